"""A verdict on each claim of both papers, computed from the tables."""
