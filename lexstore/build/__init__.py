"""Make a model from another model."""
