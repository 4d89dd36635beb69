"""Point estimates, posterior sampling and the Bayes risk."""
