"""A lexical knowledge store on PostgreSQL."""
