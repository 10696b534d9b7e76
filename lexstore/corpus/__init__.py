"""Corpora: tokenising text, and reading sentences from every format.

`tokenizer` and `stop_words` work on a string and import nothing heavy. `documents` reads a corpus
as Python objects, and `reader` as arrays, for bulk counting.
"""
