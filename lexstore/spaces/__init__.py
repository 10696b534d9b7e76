"""Sparse feature spaces."""
