"""Paraphrases, typed neighbours, text similarity and proofreading."""
