"""Wordnets and concept counts. A synset's `id` is the same in every model of its wordnet."""

import sqlalchemy as sa

from lexstore.migrations.tables import DOUBLES, INTEGERS, REALS, TEXT, TEXTS, model_table

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    model_table(
        "lex_wordnet.synset",
        indexes=[
            "name",
            "offset_id",
            "source_id WHERE source_id IS DISTINCT FROM offset_id",
            "ili WHERE ili IS NOT NULL",
        ],
        depth=sa.SmallInteger,
        name=TEXT,
        pos=TEXT,
        source_id=TEXT,
        offset_id=TEXT,  # as 02084071-n, with satellites as -a
        ili=TEXT,
        lexname=TEXT,
        definition=sa.Text,
        lemmas=TEXTS,
        examples=TEXTS,
    )
    model_table(
        "lex_wordnet.sense",  # in order of word, part of speech and sense number
        indexes=["word", "synset_id", "sense_key WHERE sense_key IS NOT NULL"],
        synset_id=sa.Integer,
        sense_number=sa.Integer,
        tag_count=sa.Integer,
        is_satellite=sa.Boolean,
        word=TEXT,
        lemma=TEXT,
        pos=TEXT,
        sense_key=TEXT,
        adjective_position=TEXT,
        frames=TEXTS,
        examples=TEXTS,
        pronunciations=TEXTS,
    )
    model_table(
        "lex_wordnet.relation",  # in order of source
        indexes=["source_id", "target_id"],
        source_id=sa.Integer,
        target_id=sa.Integer,
        relation=TEXT,
        source_lemma=TEXT,
        target_lemma=TEXT,
    )
    model_table("lex_wordnet.irregular_form", indexes=["form"], form=TEXT, pos=TEXT, base=TEXT)
    # What morphology finds for each lemma, so that the usual query needs none. `pos` has a letter
    # for each synset.
    model_table("lex_wordnet.word", indexes=["word"], word=TEXT, pos=TEXT, synset_ids=INTEGERS)
    # For nouns and verbs, in a wordnet and again with IC in each of its counts models. The arrays
    # run in step, and include the synset itself. The verbs' virtual root follows the last synset.
    model_table(
        "lex_wordnet.ancestry",
        indexes=["name"],
        taxonomy_depth=sa.Integer,
        ic=sa.Double,
        name=TEXT,
        ancestor_ids=INTEGERS,
        distances=INTEGERS,
        ancestor_depths=INTEGERS,
        ancestor_ics=DOUBLES,
    )
    model_table("lex_wordnet.descent", descendant_ids=INTEGERS, distances=INTEGERS)
    model_table(
        "lex_wordnet.gloss",
        tokens=INTEGERS,  # ids of gloss words, negated for stop words
        example_tokens=INTEGERS,
        related_ids=INTEGERS,  # the synsets whose glosses extend this one's, itself included
        extends_ids=INTEGERS,  # the reverse
    )
    model_table(
        "lex_wordnet.gloss_word",
        indexes=["word"],
        stem_id=sa.Integer,  # the gloss word that it is a form of; 0 for a stop word
        synset_ids=INTEGERS,
        word=TEXT,
    )
    # Where a random walk can go from each synset, the likeliest first. A cost is one over that
    # probability, and `~id` stands for an antonym.
    model_table("lex_wordnet.step", target_ids=INTEGERS, costs=REALS)
    model_table(
        "lex_corpus.concept",
        own_count=sa.Double,
        observed_count=sa.Double,
        count=sa.Double,
        ic=sa.Double,
        least_ic_below=sa.Double,  # bounds a search for the nearest
    )
