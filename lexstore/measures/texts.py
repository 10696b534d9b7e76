"""How two texts are scored from their words, in both engines. `fitting/texts.py` fits the numbers.

Each word takes its best match in the other text (Mihalcea et al. 2006), and the score is the
weighted mean of the matches of both texts' words.
"""

from .operators import Number, is_defined, ln, maximum, minimum, power, ratio, where
from .registry import MEASURES

CHANCE_SCORE = 0.1  # what unrelated words get, which counts as no match
SPELLING_MATCH = 0.8  # of two words that have no score, and begin alike
NUMBER_WEIGHT, VERB_WEIGHT = 2.0, 0.6
SHORTNESS = 1.0  # how far a partial match counts for less between texts of few words
LEAST_PREFIX, PREFIX_SHARE = (
    4,
    0.7,
)  # words begin alike in so many letters, and this much of the shorter
# Two words in opposed clauses keep this share of their match. That loss counts in full only for
# texts that are otherwise the same: a "not" in texts that differ anyway seldom denies anything.
OPPOSED_SHARE, CONTRADICTION_POWER = 0.5, 4

ALIGNMENT_SHARE = 0.25  # beside an encoder's cosine, where one reads the whole texts
NUMBER_PATTERN = "[0-9][0-9.,:/]*"
TIE_SCALE = 1e6  # labels whose scores agree to this precision tie, and the first wins
MOST_WORD_PAIRS = 25_000_000  # of two texts
MOST_EXPANSIONS = 3000  # words, the commonest first
MOST_TERMS = 50_000  # of `similar_pairs`


def bounded_measures() -> list[str]:
    """Those that give a word 1 with itself, as texts need."""
    return [
        name
        for name, each in MEASURES.items()
        if not each.is_distance and each.range is not None and each.range[1] == 1
    ]


def word_weight(rarity: Number, is_number: Number, is_verb: Number) -> Number:
    """`rarity` is a corpus's size over the word's frequency in it."""
    return ln(1 + rarity) * where(is_number > 0, NUMBER_WEIGHT, where(is_verb > 0, VERB_WEIGHT, 1))


def word_match(score: Number, begin_alike: Number) -> Number:
    """Of two different words that are not both numbers."""
    above_chance = maximum(ratio(score - CHANCE_SCORE, 1 - CHANCE_SCORE), 0)
    return where(is_defined(score), above_chance, SPELLING_MATCH * begin_alike)


def text_score(plain: Number, opposed: Number, words: Number) -> Number:
    """From the mean match, without and with the loss for opposed clauses."""
    return maximum(
        power(plain, 1 + ratio(SHORTNESS, words))
        - (plain - opposed) * power(plain, CONTRADICTION_POWER),
        0,
    )


def with_encoder(aligned: Number, cosine: Number) -> Number:
    """Texts with no content word have only their cosine."""
    whole = minimum(maximum(cosine, 0), 1)
    return where(
        is_defined(aligned), ALIGNMENT_SHARE * aligned + (1 - ALIGNMENT_SHARE) * whole, whole
    )
