"""Control the embedded PostgreSQL server."""
