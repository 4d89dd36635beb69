"""Who meets whom and who won, as sparse edge lists."""
