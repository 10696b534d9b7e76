"""Nothing hidden becomes visible unless its owner says so, and no role's work changes what
another role's query means."""

import itertools
import random
import re
import stat
import subprocess
from contextlib import suppress

import psycopg
import pytest

import lexstore
from lexstore import InvalidOption, PermissionDenied, UnknownModel
from lexstore.build.counts import build_counts
from lexstore.build.space import build_space
from lexstore.loaders.omw import load_lemmas
from lexstore.loaders.vectors import load_vectors
from support import ROOT
from support.spaces import small_space
from support.wordnets import load_toy

NUMBERS = itertools.count()


def names(store):
    return {model.name for model in store.models()} - {"toy"}


def new_writer(group):
    role = f"role_{next(NUMBERS)}"
    group.server.add_roles(role)
    group.owner.grant(role, write=True)
    return role


def rename(group, role):
    """Rename a role, and give its old name and its access to a new one."""
    renamed = f"role_{next(NUMBERS)}"
    group.server.execute(
        f"ALTER ROLE {role} RENAME TO {renamed}",
        f"ALTER ROLE {renamed} PASSWORD 'secret-{renamed}'",
    )
    if role in group.stores:
        group.stores.pop(role).close()
    group.server.add_roles(role)
    group.owner.grant(role, write=True)
    return renamed


def load_italian(store, name, folder, word="colle", **options):
    (folder / "it.tab").write_text(f"00000003-n\tita:lemma\t{word}\n")
    return load_lemmas(store, name, folder / "it.tab", **options)


def load_toy_vectors(store, name, folder, seed=1, **options):
    (folder / "v.txt").write_text(f"a 1 {seed}\nb 2 1\nc 1 3\nd 5 1\n")
    return load_vectors(store, name, folder / "v.txt", **options)


def test_a_replacement_is_no_more_visible_than_what_it_replaces(group):
    with group.writer.private_to(["other"]):
        small_space(group.writer, "p")
    build_space(group.writer, "d", source="p")
    assert build_space(group.writer, "d", source="p", replace=True).readers is None
    assert small_space(group.writer, "d", replace=True).readers == ["other"]
    assert (names(group.reader), names(group.other)) == (set(), {"p", "d"})


def test_sharing_a_wordnet_does_not_show_anothers_files(group, tmp_path):
    with group.writer.private_to(["other"]):
        load_toy(group.writer, tmp_path, "licensed")
    load_toy_vectors(group.other, "clinic", tmp_path, wordnet="licensed")
    group.writer.set_readers("licensed", None)
    assert (names(group.reader), names(group.writer)) == ({"licensed"}, {"licensed", "clinic"})


def test_the_store_owners_changes_to_a_writers_model(group):
    small_space(group.writer, "theirs")
    replaced = small_space(group.owner, "theirs", replace=True)
    assert (replaced.owner, replaced.is_default) == ("writer", False)
    group.writer.set_readers("theirs", [])
    build_space(group.writer, "made", source="theirs")
    group.owner.transfer("theirs", "other")
    assert names(group.writer) == {"theirs", "made"}
    with group.owner.private_to():
        small_space(group.owner, "made", replace=True)
    assert names(group.writer) == {"theirs"}


def test_an_import_as_private_hides_the_same_version(group, tmp_path):
    small_space(group.writer, "q")
    group.writer.export("q", file := tmp_path / "q.lexstore")
    with group.other.private_to(), pytest.raises(PermissionDenied):
        group.other.import_archive(file, replace=True)
    with group.writer.private_to():
        assert group.writer.import_archive(file, replace=True).is_private
    assert names(group.reader) == set()
    group.writer.export("q", file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_an_export_to_another_format_is_refused(group, tmp_path):
    with pytest.raises(InvalidOption, match=r"writes no \.json"):
        group.reader.export("toy", tmp_path / "toy.json")
    assert list(tmp_path.iterdir()) == []


def test_ownership_follows_a_role_through_rename_dump_and_drop(group, tmp_path):
    role, server = new_writer(group), group.server
    with getattr(group, role).private_to():
        small_space(getattr(group, role), "mine")
    renamed, restored = rename(group, role), f"restored_{role}"
    server.execute(f"CREATE DATABASE {restored} OWNER owner")
    dump = subprocess.check_output([server.programs / "pg_dump", "-Fc", group.url("owner")])
    restore = [server.programs / "pg_restore", "-1", "-d", server.url_of("owner", restored)]
    subprocess.run(restore, input=dump, check=True)
    for database in (group.database, restored):
        with lexstore.connect(server.url_of(role, database)) as store:
            assert names(store) == set()
        with lexstore.connect(server.url_of(renamed, database)) as store:
            assert store.model("mine").owner == renamed
        server.execute(f"DROP OWNED BY {renamed}", database=database)
    server.execute(f"DROP ROLE {renamed}", f"DROP DATABASE {restored}")
    assert (group.owner.model("mine").owner, names(group.reader)) == ("owner", set())


def test_a_role_that_may_read_all_data_gets_no_private_row(group):
    with group.writer.private_to():
        small_space(group.writer, "mine")
    auditor = new_writer(group)
    group.server.execute(f"GRANT pg_read_all_data TO {auditor}")
    store = getattr(group, auditor)
    for table in ("word", "word_rows", "word_vector_rows"):
        assert store.sql(f"TABLE lex_space.{table}") == []
    assert store.sql("SELECT FROM pg_stats WHERE schemaname = 'lex_space'") == []
    assert store.sql("SELECT FROM pg_class WHERE relname ~ '^staged'") == []


def test_each_language_has_a_default_that_only_the_owner_sets(group, tmp_path):
    load_italian(group.writer, "theirs", tmp_path)
    with pytest.raises(InvalidOption, match="Name one of: theirs"):
        group.reader.model_label("path", lang="it")
    load_italian(group.owner, "italian", tmp_path)
    load_italian(group.other, "later", tmp_path)
    assert group.reader.explain("colle", "colle", "path", lang="it").model == "toy,italian"
    with pytest.raises(PermissionDenied):
        group.writer.set_default("theirs")
    group.owner.set_default("theirs")
    assert group.reader.explain("colle", "colle", "path", lang="it").model == "toy,theirs"
    with pytest.raises(PermissionDenied, match="a default"):
        load_italian(group.writer, "theirs", tmp_path, replace=True)


def test_anothers_model_answers_only_when_named(group, tmp_path):
    load_toy_vectors(group.writer, "vectors", tmp_path)
    with pytest.raises(UnknownModel, match="Name one of: vectors"):
        group.reader.analogy("a", "b", "c")
    assert group.reader.analogy("a", "b", "c", "vectors") == group.writer.analogy("a", "b", "c")


@pytest.mark.parametrize("order", [("writer", "other"), ("other", "writer")])
def test_each_can_drop_its_own_once_the_parent_is_private(group, order):
    small_space(group.writer, "writer")
    build_space(group.other, "other", source="writer")
    group.writer.set_readers("writer", [])
    for role in order:
        assert getattr(group, role).drop(role) == [role]
        assert role not in names(group.owner) and group.owner.check() == []
        assert names(group.other) == set()
    assert names(group.owner) == set()
    assert group.owner.sql("TABLE lex_space.word") == []


def meanings(store):
    """Which models answer the queries that name none."""
    found = []
    for call in (
        "lex_measure.label(lex_measure.resolve('cosine', NULL, NULL, NULL, NULL, NULL, false))",
        "lex_measure.label(lex_measure.resolve('lin', NULL, NULL, NULL, NULL, NULL, false))",
        "lex_measure.label(lex_measure.resolve('path', NULL, NULL, 'it', NULL, NULL, false))",
        "(lex_catalog.default_model('vectors')).name",
    ):
        try:
            ((label,),) = store.sql(f"SELECT {call}")
            found.append([store.model(name).uuid for name in label.split(",")])
        except UnknownModel, InvalidOption:
            found.append(None)
    return found


class History:
    """Random work by several roles, of which the test holds its own account."""

    def __init__(self, group, folder, draw):
        self.group, self.folder, self.draw = group, folder, draw
        self.roles = [new_writer(group) for _ in range(3)]

    def act(self, role):
        """Returns whom the role has asked to admit to the model it named: None for everyone."""
        draw, store, folder = self.draw, getattr(self.group, role), self.folder
        name, source = draw.choice("abcde"), draw.choice(sorted(names(store)) or "a")
        readers = draw.choice([None, None, [], draw.sample(self.roles, 1)])
        version, options = draw.randint(1, 3), {"replace": True}
        makers = [
            lambda: small_space(store, name, version, **options),
            lambda: build_space(store, name, source=source, **options),
            lambda: build_space(store, name, source=source, **options),
            lambda: build_counts(store, name, **options),
            lambda: load_italian(store, name, folder, f"colle{version}", **options),
            lambda: load_toy_vectors(store, name, folder, version, **options),
            lambda: store.import_archive(folder / "moved.lexstore", name, **options),
        ]
        action = draw.choice(["make"] * 6 + ["share", "share", "export", "drop", "rename"])
        with suppress(lexstore.Error):
            if action == "make" and readers is None:
                draw.choice(makers)()
            elif action == "make":
                with store.private_to(readers):
                    draw.choice(makers)()
                return readers
            elif action == "share":
                owner = store.model(source).owner
                store.set_readers(source, readers)
                assert owner == role
                return readers
            elif action == "export":
                store.export(source, folder / "moved.lexstore")
            elif action == "drop":
                store.drop(name, dependents=True)
            else:
                self.roles[self.roles.index(role)] = rename(self.group, role)
                assert names(getattr(self.group, role)) == names(self.group.reader)
        return []

    def views(self):
        stores = [getattr(self.group, role) for role in [*self.roles, "reader"]]
        return [({m.name: m for m in each.models()}, meanings(each)) for each in stores]


@pytest.mark.parametrize("seed", range(3))
def test_random_work_by_several_roles(group, tmp_path, seed):
    history = History(group, tmp_path, random.Random(seed))
    before, existing, hidden_seen = history.views(), {}, 0
    for _ in range(70):
        actor = history.draw.randrange(3)
        admitted = history.act(history.roles[actor])
        after, now = history.views(), {model.name: model for model in group.owner.models()}
        for number, role in enumerate([*history.roles, "reader"]):
            (saw, meant), (sees, means) = before[number], after[number]
            hidden_seen += len(now) - len(sees)
            if number == actor:
                continue
            if admitted is not None and role not in admitted:
                revealed = (sees.keys() - saw.keys()) & existing.keys()
                assert {name for name in revealed if sees[name].owner != role} == set()
            own = {model.uuid for model in saw.values() if model.owner == role}
            assert own <= {model.uuid for model in now.values()}
            # Only losing or regaining the sight of its own model may change a role's answers.
            if own == {model.uuid for model in sees.values() if model.owner == role}:
                assert means == meant
        before, existing = after, now
    assert hidden_seen and group.owner.check() == []


def test_the_documented_setup_needs_no_superuser_and_suits_a_publication(server, tmp_path):
    server.execute("CREATE ROLE dba LOGIN CREATEROLE CREATEDB PASSWORD 'secret-dba'")
    page = (ROOT / "docs/server.md").read_text().replace("choose one", "secret-lex_owner")
    with psycopg.connect(server.url_of("dba", "postgres"), autocommit=True) as connection:
        for statement in re.search(r"```sql\n(.*?)```", page, re.DOTALL)[1].splitlines():
            connection.execute(statement)
    server.execute("CREATE PUBLICATION everything FOR ALL TABLES", database="lexstore")
    with lexstore.init(server.url_of("lex_owner", "lexstore"), empty=True) as store:
        store.grant("loaders", write=True)
        small_space(store, "space"), small_space(store, "space", replace=True)
        lexstore.upgrade(store.database.server.url)
        assert store.drop("space") == ["space"]


def test_cached_arrays_are_refused_and_deleted_once_access_is_gone(group, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXSTORE_CACHE", str(tmp_path))
    model = load_toy(group.writer, tmp_path, "mine")
    group.reader.catalog.read(model, "lex_wordnet.synset", "definition")
    assert list(tmp_path.glob("arrays/*"))
    group.writer.set_readers("mine", [])
    with pytest.raises(UnknownModel):
        group.reader.catalog.read(model, "lex_wordnet.synset", "definition")
    assert not list(tmp_path.glob("arrays/*"))


def test_a_revoked_role_loses_its_cached_arrays(group, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXSTORE_CACHE", str(tmp_path))
    group.reader.preload("path")
    assert list(tmp_path.glob("arrays/*"))
    group.owner.revoke("reader")
    with pytest.raises(PermissionDenied):
        lexstore.connect(group.url("reader"))
    assert not list(tmp_path.glob("arrays/*"))


def test_a_private_corpus_shows_nothing_to_other_roles(group, tmp_path):
    (tmp_path / "diary.txt").write_text("The dugong sleeps. A dugong eats grass.\n")
    with group.writer.private_to():
        group.writer.load.corpus("diary", tmp_path / "diary.txt")
    assert len(group.writer.sql("SELECT FROM lex.concordance('dugong', 'diary')")) == 2
    for query in (
        "concordance('dugong', 'diary')",
        "concordance('dugong')",
        "keywords('diary', 'diary')",
    ):
        with pytest.raises(lexstore.UnknownModel):
            group.reader.sql(f"SELECT FROM lex.{query}")
    tables = "SELECT name FROM lex_catalog.model_tables WHERE starts_with(name, 'lex_text.')"
    filled = [name for (name,) in group.owner.sql(tables) if group.owner.sql(f"SELECT FROM {name}")]
    assert filled and not any(group.reader.sql(f"SELECT FROM {name}") for name in filled)
