"""The three questions that users ask of their own results, answered in tables and words."""
