"""Users' files: opened, decoded and split into rows in one place."""
