"""Bradley-Terry and Thurstone: probabilities, derivatives, priors and simulation."""
