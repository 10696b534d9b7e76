"""What a wsd model holds, and which model a method uses."""

import numpy as np

from lexstore.errors import InvalidOption, UnknownModel
from lexstore.storage.catalog import Catalog, Model

from .classifier import Classifier, Labels, read_labels
from .inventory import Inventory
from .weights import UNTRAINED, Weights, read_weights
from .yarowsky import Rules

# The kinds of wsd model that each method can use. The others use none.
_TRAINING = {
    "mfs": ("tagged",),
    "corpus_lesk": ("tagged",),
    "bayes": ("tagged",),
    "predominant": ("predominant",),
    "yarowsky": ("yarowsky",),
    "combined": ("tagged", "yarowsky", "predominant"),
}
_HOW_TO_MAKE = {
    "tagged": "`lexstore load wsd` on a sense-tagged corpus",
    "predominant": "`lexstore build wsd --from THESAURUS`",
    "yarowsky": "`lexstore load wsd` with --word and --seed",
}


class Knowledge:
    """What a wsd model holds, with its labels tied to the wordnet's senses where they are some."""

    def __init__(
        self,
        inventory: Inventory,
        labels: Labels,
        weights: Weights = UNTRAINED,
        rules: Rules | None = None,
    ) -> None:
        self.labels, self.weights, self.rules = labels, weights, rules
        self.classifier = Classifier(labels)
        # Choices are numbered as the senses, and then as the labels.
        self.rows = np.append(np.full(inventory.size, -1), np.arange(len(labels.word)))
        self.senses = list(map(inventory.find, labels.word, labels.pos, labels.label, strict=True))
        words: dict[tuple[str, str | None], list[int]] = {}
        for row, (word, pos, sense) in enumerate(
            zip(labels.word, labels.pos, self.senses, strict=True)
        ):
            words.setdefault((word, pos), []).append(row)
            if sense is not None:
                self.rows[sense] = row
        self.own_choices = {
            key: [inventory.size + row for row in rows]
            for key, rows in words.items()
            if rules or not any(self.senses[row] is not None for row in rows)
        }


def read_knowledge(catalog: Catalog, model: Model, wordnet: Model, lexicon: Model) -> Knowledge:
    weights = read_weights(catalog, model)
    rules = Rules(*catalog.read(model, "lex_wsd.rule", *Rules._fields))
    inventory, labels = catalog.load(Inventory, wordnet, lexicon), read_labels(catalog, model)
    return Knowledge(inventory, labels, weights, rules if rules.word else None)


def trained_model(
    catalog: Catalog, method: str, named: Model | None, lang: str | None
) -> Model | None:
    """The wsd model for a method: the named one, the default, or else the role's only one."""
    kinds = _TRAINING.get(method, ())
    if not kinds or (method == "combined" and named and named.kind != "wsd"):
        return None
    models = [named] if named else catalog.unnamed("wsd")
    suitable = [each for each in models if each.kind == "wsd" and each.options["training"] in kinds]
    # The default serves only for the default wordnet's own words.
    usual = [
        each.name
        for each in catalog.unnamed("wordnet")
        if each.is_default and lang in (None, each.language)
    ]
    defaults = [each for each in suitable if named or (each.is_default and each.parents == usual)]
    if defaults or method == "combined":
        return defaults[0] if defaults else None
    if len(suitable) == 1:
        return suitable[0]
    if suitable:
        raise UnknownModel(
            f"{method} could use {' or '.join(each.name for each in suitable)}. Name one."
        )
    raise InvalidOption(
        f"{method} needs a model from {_HOW_TO_MAKE[kinds[0]]}. Name one, or make one."
    )
