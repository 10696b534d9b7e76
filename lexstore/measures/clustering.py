"""The limits of `cluster`, which SQL and Python share."""

MOST_WORDS = 500
MOST_CHOSEN = 12  # clusters, where their number is not given
