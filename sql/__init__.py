"""Views and functions, installed in the order of their file names."""
