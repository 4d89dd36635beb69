"""Choosing the next comparison."""
