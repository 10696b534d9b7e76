"""How strongly a feature marks a word. A cell with no count has no weight."""

from collections.abc import Callable
from typing import Protocol

from .operators import Number, ln, maximum, minimum, ratio, sqrt, where

DEFAULT_WEIGHT = "ppmi_smoothed"
SMOOTHING = 0.75


class Cell(Protocol):
    """A word and one of its features."""

    observed: Number  # its count
    word_total: Number  # the sums of its row, its column and the whole table
    feature_total: Number
    total: Number
    smoothed_feature_total: Number  # with each column's sum raised to SMOOTHING
    smoothed_total: Number
    word_relation_total: Number  # the sums of its row and of the table, within its relation
    relation_total: Number
    collocate_total: Number  # the sum of the columns that have the feature's word, in any relation
    word_frequency: Number  # in the corpus, of the word and of the word in the feature
    feature_frequency: Number
    tokens: Number


Weight = Callable[[Cell], Number]
WEIGHTS: dict[str, Weight] = {}


def weight(formula: Weight) -> Weight:
    WEIGHTS[formula.__name__] = formula
    return formula


def log2(x: Number) -> Number:
    return ln(x) * 1.4426950408889634


def confidence(count: Number) -> Number:
    """Near 1 for a large count, and less for one that may be chance."""
    return ratio(count, count + 1)


@weight
def binary(cell: Cell) -> Number:
    return 1


@weight
def count(cell: Cell) -> Number:
    return cell.observed


@weight
def frequency(cell: Cell) -> Number:
    return ratio(cell.observed, cell.total)


@weight
def prob(cell: Cell) -> Number:
    """The probability of the feature, given the word."""
    return ratio(cell.observed, cell.word_total)


@weight
def pmi(cell: Cell) -> Number:
    """Pointwise mutual information."""
    return log2(ratio(cell.observed * cell.total, cell.word_total * cell.feature_total))


@weight
def ppmi(cell: Cell) -> Number:
    return maximum(pmi(cell), 0)


@weight
def ppmi_smoothed(cell: Cell) -> Number:
    """Positive PMI that favours rare features less (Levy, Goldberg and Dagan 2015)."""
    expected = cell.word_total * cell.smoothed_feature_total
    return maximum(log2(ratio(cell.observed * cell.smoothed_total, expected)), 0)


@weight
def pmi_discounted(cell: Cell) -> Number:
    """PMI, discounted for rare cells, words and features (Pantel and Lin 2002)."""
    rarer = minimum(cell.word_total, cell.feature_total)
    return pmi(cell) * confidence(cell.observed) * confidence(rarer)


@weight
def pmi_tokens(cell: Cell) -> Number:
    """PMI from the two words' own frequencies (Church and Hanks 1989)."""
    return log2(ratio(cell.observed * cell.tokens, cell.word_frequency * cell.feature_frequency))


@weight
def pmi_corrected(cell: Cell) -> Number:
    return pmi_tokens(cell) * confidence(minimum(cell.word_frequency, cell.feature_frequency))


@weight
def lmi(cell: Cell) -> Number:
    """Local mutual information."""
    return cell.observed * pmi(cell)


@weight
def relation_pmi(cell: Cell) -> Number:
    """PMI within the feature's relation (Lin 1998)."""
    expected = cell.word_relation_total * cell.feature_total
    return log2(ratio(cell.observed * cell.relation_total, expected))


@weight
def ttest(cell: Cell) -> Number:
    """The t-test statistic against independence (Curran and Moens 2002)."""
    expected = ratio(cell.word_total, cell.total) * ratio(cell.feature_total, cell.total)
    return ratio(ratio(cell.observed, cell.total) - expected, sqrt(expected))


def log_dice(observed: Number, word_total: Number, collocate_total: Number) -> Number:
    return 14 + log2(ratio(2 * observed, word_total + collocate_total))


@weight
def logdice(cell: Cell) -> Number:
    """A collocation's strength, up to 14, whatever the corpus's size (Rychlý 2008)."""
    return log_dice(cell.observed, cell.word_relation_total, cell.collocate_total)


def _surprise(observed: Number, row: Number, column: Number, total: Number) -> Number:
    return where(observed > 0, observed * ln(ratio(observed * total, row * column)), 0)


def g_squared(observed: Number, row: Number, column: Number, total: Number) -> Number:
    """Of a two-by-two table, given one cell and its sums. Negative under the expectation."""
    statistic = 2 * (
        _surprise(observed, row, column, total)
        + _surprise(row - observed, row, total - column, total)
        + _surprise(column - observed, total - row, column, total)
        + _surprise(total - row - column + observed, total - row, total - column, total)
    )
    return where(observed * total < row * column, -1, 1) * maximum(statistic, 0)


@weight
def log_likelihood(cell: Cell) -> Number:
    """G², the log-likelihood ratio against independence (Dunning 1993)."""
    return g_squared(cell.observed, cell.word_total, cell.feature_total, cell.total)
