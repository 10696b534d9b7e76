"""Dense vectors. Their words are stored and matched as those of a space are."""
