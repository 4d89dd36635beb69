"""Linear algebra on matrices with the sparsity of a comparison graph."""
