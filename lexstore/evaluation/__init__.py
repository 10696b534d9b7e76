"""Measures and models against human judgements and other references."""
