"""Stored corpora, the places behind other models' counts, sketches, and one-slot entailments."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from lexstore.migrations.tables import (
    DOUBLES,
    INTEGERS,
    TEXT,
    TEXTS,
    model_table,
    retire_function,
)

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    _corpora()
    _sketches()
    model_table(
        "lex_paraphrase.entailment",
        indexes=["slot_id", "pattern"],
        slot_id=sa.Integer,  # of the pattern that entails it
        evidence_id=sa.Integer,
        score=sa.REAL,
        precision=sa.REAL,
        recall=sa.REAL,
        pattern=TEXT,  # with X for its one slot
        shared=TEXTS,
    )
    retire_function("paraphrases", revision)


def _corpora() -> None:
    """`lexstore.corpus.stored.layout` explains positions, and the two packed columns."""
    model_table(
        "lex_text.document",
        first_position=sa.Integer,
        last_position=sa.Integer,
        sentences=sa.Integer,
        tokens=sa.Integer,
        name=TEXT,
        fields=TEXTS,
        field_values=TEXTS,
    )
    model_table(
        "lex_text.sentence",  # its id is its first token's position
        document_id=sa.Integer,
        number=sa.Integer,
        quality=sa.SmallInteger,
        begins_paragraph=sa.Boolean,
        pieces=TEXT,
        tokens=sa.LargeBinary,
    )
    model_table(
        "lex_text.entry",  # each distinct token
        indexes=[
            *("form_key", "lemma_key"),
            "lex.loosen(form_key) WHERE form_key ~ '[^a-z]'",
            "lex.loosen(lemma_key) WHERE lemma_key ~ '[^a-z]'",
        ],
        first_posting=sa.Integer,
        count=sa.Integer,
        is_word=sa.Boolean,
        **dict.fromkeys(("form", "lemma", "tag", "fine_tag", "sense_key", "pos"), TEXT),
        form_key=TEXT,
        lemma_key=TEXT,  # guessed, where the corpus gives no lemma
    )
    model_table("lex_text.relation", name=TEXT)
    model_table("lex_text.contraction", indexes=["key"], key=TEXT, parts=TEXTS)
    # One long list for each model, in blocks. What has postings says where its own are.
    model_table(
        "lex_text.posting",
        positions=INTEGERS,
        other_positions=INTEGERS,
        places=ARRAY(sa.BigInteger),
    )
    # Its id is that of a space's word, a paraphrase pattern or a pair of a lexical pattern.
    model_table("lex_text.evidence", first_posting=sa.BigInteger, count=sa.BigInteger)
    model_table(
        "lex_text.sense",
        indexes=["word"],
        first_posting=sa.Integer,
        count=sa.Integer,
        **dict.fromkeys(("word", "pos", "synset", "definition"), TEXT),
        examples=INTEGERS,  # the numbers of its surest postings
    )


def _sketches() -> None:
    """The tables of `lex_index` follow from a model's own rows: see sql/57_sketches.sql."""
    model_table(
        "lex_index.collocate",
        indexes=["collocate"],
        count=sa.Double,
        is_function_word=sa.Boolean,
        collocate=TEXT,
    )
    # One row: where each run of features with one relation starts, and a number for that relation.
    model_table("lex_index.relation_runs", first_ids=INTEGERS, numbers=INTEGERS)
    model_table(
        "lex_index.sketch",  # its id is its word's
        relations=TEXTS,
        titles=TEXTS,
        lengths=INTEGERS,
        collocates=TEXTS,
        counts=DOUBLES,
        scores=DOUBLES,
    )
