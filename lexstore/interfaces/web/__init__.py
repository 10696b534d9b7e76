"""The explorer: read-only pages and a JSON API."""
