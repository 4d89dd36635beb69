"""The experiments, figures, identities and claims of both papers."""
