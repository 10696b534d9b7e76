"""The one path from files, rows and strings to sentences of tokens.

`files` opens a corpus, `tokenizer` holds the rules, and `reader` gives runs of numbers for bulk
work. `documents` gives the same runs as sentences, with each token's span, lemma and tag.
"""
