import psycopg
import pytest

import lexstore
from lexstore import InvalidOption, ModelInUse, PermissionDenied, SchemaMismatch, UnknownModel
from lexstore.build.counts import build_counts
from lexstore.build.thesaurus import build_thesaurus
from support import run_lexstore
from support.spaces import small_space


def refused(url, statement):
    with psycopg.connect(url) as connection, pytest.raises(psycopg.errors.InsufficientPrivilege):
        connection.execute("SET TRANSACTION READ WRITE")
        connection.execute(statement)


def views(store):
    query = "SELECT schemaname || '.' || viewname FROM pg_views WHERE schemaname ~ '^lex(_d|$)'"
    return [view for (view,) in store.sql(query)]


def test_a_reader_can_use_every_view_and_measure(group):
    build_counts(group.owner, "counts")
    small_space(group.owner, "space")
    reader = group.reader
    sizes = {view: reader.sql(f"SELECT count(*) FROM {view}")[0][0] for view in views(reader)}
    assert (sizes["lex.synsets"], sizes["lex_default.features"]) == (10, 5)
    for (measure,) in reader.sql("SELECT name FROM lex.measures WHERE model_kind <> 'links'"):
        pair = ("a", "b") if reader.model_label(measure) == "space" else ("hill", "coast")
        has_scores = measure != "gloss_vector"  # the space has no word of the definitions
        assert reader.explain(*pair, measure).status == ("ok" if has_scores else "undefined")
        nearest = reader.sql("SELECT * FROM lex.nearest(%s, %s)", [pair[0], measure])
        assert bool(nearest) == has_scores
    assert reader.wordnet().synsets("geese")[0].name == "goose.n.01"
    assert reader.sql("SELECT count(*) FROM lex.disambiguate('mound', 'a pitcher')") == [(2,)]
    assert reader.check() == []
    with pytest.raises(PermissionDenied, match="lexstore grant reader --write"):
        small_space(reader, "mine")


def test_a_role_with_no_grant_sees_nothing(group):
    with pytest.raises(PermissionDenied, match="lexstore grant stranger --read"):
        lexstore.connect(group.url("stranger"))
    group.owner.revoke("writer")
    for role in ("stranger", "writer"):
        for query in ("TABLE lex.models", "SELECT lex.similarity('a', 'b', 'path')"):
            refused(group.url(role), query)


@pytest.mark.parametrize("role", ["reader", "writer"])
def test_raw_sql_changes_nothing(group, role):
    for statement in (
        "UPDATE lex_catalog.model SET audiences = NULL",
        "GRANT SELECT (owner) ON lex_access.model_1 TO writer",
        "SELECT lex_catalog.restrict_to(1, '{}')",
        "DELETE FROM lex_wordnet.synset",
        "TRUNCATE lex_wordnet.synset_rows",
        "TABLE lex_wordnet.synset_rows",
        "INSERT INTO lex_wordnet.synset_rows (model_id, id) VALUES (1, 99)",
        "SELECT lex_catalog.drop_model('toy', true)",
        "SELECT lex_catalog.remove(1, true)",
        "SELECT lex_catalog.set_default('toy')",
        "SELECT lex_catalog.set_readers('toy', '{}')",
        "SELECT lex_catalog.set_access('stranger', 'write')",
        "SELECT setval('lex_catalog.model_id_seq', 1)",
        "CREATE FUNCTION lex.mine() RETURNS int RETURN 1",
    ):
        refused(group.url(role), statement)
    with pytest.raises(PermissionDenied):
        lexstore.upgrade(group.url(role))
    assert group.owner.check() == []


def test_a_writer_cannot_add_rows_to_a_published_model(group):
    small_space(group.writer, "mine")
    with pytest.raises(lexstore.Error):
        group.writer.sql("INSERT INTO lex_space.word_rows (id) VALUES (99)")
    assert group.owner.check() == []


def test_models_belong_to_their_makers(group):
    assert not small_space(group.writer, "mine").is_default
    for attempt in (
        lambda: group.other.drop("mine"),
        lambda: small_space(group.other, "mine", replace=True),
    ):
        with pytest.raises(PermissionDenied, match="belongs to another role"):
            attempt()
    build_thesaurus(group.other, "theirs", source="mine")
    with pytest.raises(PermissionDenied, match=r"other roles .*\(theirs\)"):
        group.writer.drop("mine", dependents=True)
    group.owner.transfer("theirs", "writer")
    with pytest.raises(ModelInUse, match="theirs"):
        small_space(group.writer, "mine", replace=True)
    assert group.writer.drop("mine", dependents=True) == ["mine", "theirs"]
    with pytest.raises(InvalidOption, match="may not own models"):
        group.owner.transfer("toy", "reader")


def test_a_private_model_hides_all_that_is_made_from_it(group):
    with group.writer.private_to(["other"]):
        model = small_space(group.writer, "licensed")
    build_thesaurus(group.other, "derived", source="licensed")
    reader = group.reader
    assert [each.name for each in reader.models()] == ["toy"]
    assert reader.sql("TABLE lex.neighbors") == reader.sql("TABLE lex_space.word") == []
    by_id = "SELECT lex_measure.space_words(%s, 'a', NULL, NULL, true, false)"
    assert reader.sql(by_id, [model.id]) == [([],)]
    assert reader.explain("a", "hill", "path").details["models"] == []
    with pytest.raises(UnknownModel, match=r"Choose from: toy\.$"):
        reader.similarity("a", "b", "cosine", "derived")
    group.writer.set_readers("licensed", None)
    assert reader.similarity("a", "b", "cosine", "derived") == 0.5


def test_an_upgrade_keeps_views_and_grants_and_only_the_owner_starts_it(group):
    group.owner.sql(
        "CREATE VIEW mine AS SELECT lex.similarity(word, 'hill', 'path') FROM lex.senses"
    )
    group.owner.sql("UPDATE lex_catalog.store SET release = '0.0.1'")
    with pytest.raises(SchemaMismatch, match="lexstore upgrade"):
        lexstore.connect(group.url("owner"))
    lexstore.upgrade(group.url("owner"))
    assert group.owner.sql("SELECT max(similarity) FROM mine") == [(1,)]
    assert small_space(group.writer, "new").owner == "writer"
    assert dict(group.reader.sql("TABLE lex.roles"))["reader"] == "read"
    group.owner.sql("UPDATE lex_catalog.store SET release = '99.0.0'")
    with pytest.raises(SchemaMismatch, match="Install the newer"):
        lexstore.connect(group.url("reader"))


def test_commands_never_show_a_password(group, cli):
    wrong = group.url("reader").replace("secret-reader", "secret-wrong")
    for done in (run_lexstore("url", url=group.url("reader")), run_lexstore("models", url=wrong)):
        assert "reader" in done.stdout + done.stderr and "secret" not in done.stdout + done.stderr
    assert cli(group.writer, "build", "counts", "mine", "--reader", "other")[0] == 0
    described = cli(group.other, "models", "mine")[1]
    assert "private to other" in described and f"made from  {group.other.model('toy')}" in described
    assert (
        cli(group.owner, "grant", "stranger", "--read")[0]
        == cli(group.writer, "share", "mine", "--public")[0]
        == 0
    )
    assert "mine" in cli(group.stranger, "models")[1]
