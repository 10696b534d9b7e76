"""The queries besides the five verbs. They import their subjects late, to start quickly."""
