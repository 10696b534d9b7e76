"""The catalogue of models."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from lexstore.migrations.tables import TEXT, TEXTS

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "store",
        sa.Column("release", TEXT),
        sa.Column("digest", TEXT),
        sa.Column("filled", sa.Boolean, nullable=False, server_default="false"),
        schema="lex_catalog",
    )
    op.execute("INSERT INTO lex_catalog.store DEFAULT VALUES")
    op.create_table(
        "model",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("uuid", sa.Uuid, nullable=False, server_default=sa.func.gen_random_uuid()),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("version", TEXT, comment="The content hash; NULL while the model is loading."),
        sa.Column("is_default", sa.Boolean, nullable=False, server_default="false"),
        sa.Column("may_be_default", sa.Boolean, nullable=False, server_default="true"),
        sa.Column("wordnet_id", sa.Integer, comment="The wordnet whose synsets it refers to."),
        sa.Column("has_pos", sa.Boolean, nullable=False, server_default="false"),
        sa.Column("language_codes", TEXTS, comment="Its language, then that language's aliases."),
        sa.Column("owner", TEXT, nullable=False),
        sa.Column("readers", TEXTS, comment="The roles that it was made private to, if it was."),
        sa.Column(
            "audiences",
            JSONB,
            comment="The owner and readers of each private model among it and its ancestors.",
        ),
        sa.Column("created", sa.DateTime(True), nullable=False, server_default=sa.func.now()),
        sa.Column("release", TEXT, comment="The release of lexstore that made it."),
        sa.Column("size", sa.BigInteger),
        sa.Column("options", JSONB),
        sa.Column("sources", JSONB),
        sa.Column("details", JSONB),
        sa.Column("checksums", JSONB, comment="The SHA-256 of each table's rows, in COPY form."),
        sa.Column("licence", sa.Text),
        sa.Index("model_name", "name", unique=True, postgresql_where="version IS NOT NULL"),
        sa.Index("model_default", "kind", unique=True, postgresql_where="is_default"),
        schema="lex_catalog",
    )
    model = "lex_catalog.model.id"
    op.create_table(
        "lineage",
        sa.Column(
            "model_id", sa.Integer, sa.ForeignKey(model, ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("parent_id", sa.Integer, sa.ForeignKey(model), primary_key=True),
        schema="lex_catalog",
    )
