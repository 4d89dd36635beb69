"""The formulas of Alsan et al., each computed along two independent routes, and the verdicts that follow."""
