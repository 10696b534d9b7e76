"""Corpora as streams of tokens."""
