"""What finds a word that is not spelled as a model has it, and which default was chosen last."""

import sqlalchemy as sa
from alembic import op

from lexstore.base import words
from lexstore.migrations.tables import TEXT, model_table, retire_function
from lexstore.storage.catalog.inflections import INFLECTIONS, find_inflections, read_key_style

revision = "0009"
down_revision = "0008"

_LOOSE_INDEXES = {
    "lex_wordnet.word": "word",
    "lex_space.word": "normalized",
    "lex_space.form": "form",
    INFLECTIONS: "form",
}


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _loosen() -> str:
    """Indexes depend on this function, so it is made here and never replaced."""
    plain = f"""translate(
        regexp_replace(
            normalize(replace(word COLLATE "C", '´', ''''), NFKD),
            {_literal(words.LOOSE_MARKS)}, '', 'g'),
        {_literal("".join(words.LOOSE_LETTERS))},
        {_literal("".join(words.LOOSE_LETTERS.values()))})"""
    for ligature, letters in words.LOOSE_LIGATURES.items():
        plain = f"replace({plain}, '{ligature}', '{letters}')"
    return f"""
        CREATE FUNCTION lex.loosen(word text) RETURNS text
        LANGUAGE sql IMMUTABLE PARALLEL SAFE
        RETURN CASE
            WHEN word COLLATE "C" ~ '^[a-z .-]*$' THEN translate(word COLLATE "C", ' .-', '')
            ELSE regexp_replace({plain}, {_literal(words.LOOSE_SEPARATORS)}, '', 'g') END;
        COMMENT ON FUNCTION lex.loosen IS
            'A normalised word without accents, vowel marks, spaces, hyphens or full stops.'"""


def upgrade() -> None:
    connection = op.get_bind().connection.driver_connection
    assert connection is not None
    for column in (
        sa.Column("chosen", sa.DateTime(True), comment="When it was last made the default."),
        sa.Column("key_style", TEXT, comment="tagged for dog_NOUN, conceptnet for /c/en/dog."),
    ):
        op.add_column("model", column, schema="lex_catalog")
    model_table(INFLECTIONS, indexes=["form"], form=TEXT, word=TEXT)
    models = connection.execute("SELECT id, kind, language_codes[1] FROM lex_catalog.model")
    for model_id, kind, language in models.fetchall():
        if style := read_key_style(connection, model_id, kind):
            update = "UPDATE lex_catalog.model SET key_style = %s WHERE id = %s"
            connection.execute(update, [style, model_id])
        pairs = find_inflections(connection, model_id, kind, language, style)
        with connection.cursor().copy(f"COPY {INFLECTIONS}_rows FROM STDIN") as copy:
            for number, (form, word) in enumerate(pairs):
                copy.write_row((model_id, number, form, word))
    connection.execute(_loosen().encode())
    for table, word in _LOOSE_INDEXES.items():
        # A word of plain letters is its own loose spelling, and the other index finds it.
        op.execute(
            f"CREATE INDEX ON {table} (model_id, lex.loosen({word})) WHERE {word} ~ '[^a-z]'"
        )
    retire_function("nearest", revision)
