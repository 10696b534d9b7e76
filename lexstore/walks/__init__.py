"""Measures from random walks over a wordnet."""
