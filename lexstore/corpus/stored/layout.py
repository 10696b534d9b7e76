"""How a stored corpus is packed. sql/40_corpora.sql and the files after it read the same layout.

A token's position counts the tokens and the sentences before it. So one position stays unused
after each sentence, and no phrase can cross it.
"""

import numpy as np

# `sentence.tokens` holds one of these for each token.
TOKEN = np.dtype([("entry", "<i4"), ("head", "<i2"), ("relation", "<i2")])

# `sentence.pieces` holds each token as written, with any space before it, and this between them.
PIECE_SEPARATOR = "\t"

POSTINGS_A_BLOCK = 480  # so that four rows fill a page
MAX_SENTENCE_TOKENS = 5000
MAX_POSITIONS = 2_000_000_000
MAX_RELATIONS = 30_000
MAX_PHRASE_TOKENS = 50
CANDIDATE_EXAMPLES = 5000  # the best examples of a commoner word come from a sample of this size
SUREST_USES = 10  # of a sense, among which its best examples are sought
