"""Sentence encoders: their files, the network that runs them, and the vectors that they gave."""
