"""Concept counts and information content."""
