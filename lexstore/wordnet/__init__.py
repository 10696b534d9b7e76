"""Wordnets: their storage, navigation and measures."""
