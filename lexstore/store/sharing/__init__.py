"""One store for many people: access, integrity and moving models."""
