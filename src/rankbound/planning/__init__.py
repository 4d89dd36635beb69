"""Budgets and their allocation."""
