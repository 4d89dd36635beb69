"""Drawing each figure from its table."""
