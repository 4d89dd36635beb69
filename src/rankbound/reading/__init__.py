"""From a user's file or data frame to rows of results."""
