"""PostgreSQL, and the catalogue of models in it."""
