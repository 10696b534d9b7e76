"""Paraphrase rules: dependency paths that take the same words (Lin and Pantel 2001)."""
