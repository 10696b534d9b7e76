"""Encodes a wordnet's senses and words with a sentence encoder."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import numpy as np
from scipy.sparse import csr_array

from lexstore.applications.texts import oddness
from lexstore.applications.texts.proofreading import Spellings
from lexstore.base import progress
from lexstore.base.arrays import Array, Ragged
from lexstore.encoders import files, projection
from lexstore.encoders.readings import units
from lexstore.encoders.stored import Vectors, write_matrices
from lexstore.parameters import NewName, Replace, WordnetName
from lexstore.scoring.session import Session
from lexstore.storage.catalog import Model
from lexstore.storage.catalog.draft import Draft
from lexstore.wordnet import encoded_texts
from lexstore.wordnet.lexicon import Lexicon

if TYPE_CHECKING:
    from lexstore.encoders.network import Network

_ENOUGH_EXAMPLES = 200  # to tell what running text is like
# What the learnt projection starts from: odds for a cosine with a meaning, and with a sense.
_MEANING_SHARPNESS, _SENSE_SHARPNESS = 8, 4


def load_encoder(
    store: Session,
    name: NewName,
    encoder: Annotated[str | Path, "A model's name on the Hugging Face Hub, or its folder."],
    *,
    wordnet: WordnetName = None,
    replace: Replace = False,
) -> Model:
    """Store a sentence encoder's vector for each sense and word of a wordnet."""
    parent = store.catalog.find(wordnet, "wordnet")
    with store.catalog.new_model(name, "encoder", replace=replace, parents=[parent]) as draft:
        folder = files.obtain(encoder)
        sha256 = files.hash_of_weights(folder)
        if Path(encoder).expanduser().is_dir():
            draft.details["folder"] = str(folder)
        else:
            draft.details |= {"hub_name": encoder, "revision": folder.name}
        from lexstore.encoders.network import Network

        network = Network(folder)
        size = sum(file.stat().st_size for file in files.weights_in(folder))
        shown = draft.details.get("hub_name", folder.name)
        draft.sources = [{"file": shown, "bytes": size, "sha256": sha256}]
        draft.details |= {"sha256": sha256, "dimensions": network.dimensions}
        _encode(draft, network, store.catalog.load(Lexicon, parent, parent))
        files.remember(folder, sha256)
    return draft.model


def _encode(draft: Draft, network: "Network", lexicon: Lexicon) -> None:
    defined, used = encoded_texts.glosses(lexicon), encoded_texts.examples(lexicon)
    words = encoded_texts.spellings(lexicon)
    spellings = lexicon.catalog.load(Spellings, lexicon.wordnet)
    spoilt = oddness.planted(
        used.texts, lambda word: spellings.variations(word) if word in spellings.frequencies else ()
    )
    size = sum(map(network.cost, (defined.texts, used.texts, words, spoilt.texts)))
    with progress.estimated(f"Encoding {lexicon.model.name}", size) as advance:
        glosses, lemmas = network.read(defined.texts, defined.spans, advance)
        sentences, contexts = network.read(used.texts, used.spans, advance)
        alone = network.read(words, advance=advance).pooled
        suspects = network.read(spoilt.texts, spoilt.spans, advance).spans
    if spoilt.texts:
        weights, draft.details["oddness"] = oddness.learn(suspects, spoilt.is_error)
        write_matrices(draft, oddness=weights)
    has_examples = len(contexts) >= _ENOUGH_EXAMPLES
    means = {
        "mean_gloss": glosses.mean(axis=0),
        "mean_word": alone.mean(axis=0),
        "mean_sentence": (sentences if has_examples else glosses).mean(axis=0),
        "mean_span": (contexts if has_examples else lemmas).mean(axis=0),
    }
    glosses, contexts = units(glosses - means["mean_gloss"]), units(contexts - means["mean_span"])
    meanings = Vectors.of(glosses + units(_steps(lexicon) @ glosses))
    senses = Vectors.of((lemmas - lemmas.mean(axis=0))[np.argsort(defined.senses)])

    draft.write(
        "lex_encoder.synset", gloss=Vectors.of(glosses).as_bytes(), meaning=meanings.as_bytes()
    )
    draft.write("lex_encoder.sense", vector=senses.as_bytes())
    draft.write(
        "lex_encoder.word",
        word=list(lexicon.words),
        vector=Vectors.of(alone - means["mean_word"]).as_bytes(),
    )
    write_matrices(draft, **means, **_projections(lexicon, contexts, used.senses, meanings, senses))
    draft.details |= {"synsets": len(glosses), "senses": len(lemmas), "words": len(alone)}


def _steps(lexicon: Lexicon) -> csr_array:
    """The chance that a walk's step leads from each synset to each other."""
    targets, costs = lexicon.catalog.read(
        lexicon.wordnet, "lex_wordnet.step", "target_ids", "costs"
    )
    cells = 1 / costs.values.astype(np.float32), np.maximum(targets.values, ~targets.values)
    return csr_array((*cells, targets.starts), (lexicon.size, lexicon.size))


def _projections(
    lexicon: Lexicon, contexts: Array, answers: Array, meanings: Vectors, senses: Vectors
) -> dict[str, Array]:
    """The wordnet's own examples show where a word in use lies beside its sense."""
    synsets, pos = lexicon.sense_column("synset_id"), lexicon.sense_column("pos")
    to_meaning = projection.by_least_squares(contexts, meanings.take(synsets[answers]))
    own = (lexicon.index.own_senses(lexicon.index.words[each], pos[each]) for each in answers)
    rivals = Ragged.of(list(own), np.int64)
    to_sense = projection.by_likelihood(
        np.hstack([_MEANING_SHARPNESS * to_meaning, _SENSE_SHARPNESS * np.eye(len(to_meaning))]),
        contexts,
        rivals,
        is_right=rivals.values == answers[rivals.owners()],
        vectors_of=lambda rows: np.hstack([meanings.take(synsets[rows]), senses.take(rows)]),
        other_scores=np.zeros(len(rivals.values)),
    )
    return {"to_meaning": to_meaning, "to_sense": to_sense}
