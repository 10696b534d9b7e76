"""Corpora as models: how they are laid out, written, and read again as runs."""
