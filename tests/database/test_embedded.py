import os
import signal
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import psycopg
import pytest

import lexstore
from lexstore.storage.database.claim import Place
from lexstore.storage.database.embedded import EmbeddedServer
from lexstore.storage.database.servers import Server
from support import run_lexstore


@pytest.fixture
def server_at():
    servers = []

    def make(home):
        servers.append(EmbeddedServer(home))
        return servers[-1]

    yield make
    for server in servers:
        server.stop()


def ask(server, statement):
    with Server(server.url, server).connect() as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@pytest.mark.parametrize("folder", ["it's a $tore", "long" * 30])
def test_runs_privately_in_an_awkward_place(tmp_path, server_at, folder):
    tmp_path.chmod(0o700)
    server = server_at(tmp_path / folder)
    settings = "SELECT current_setting(unnest('{listen_addresses,fsync,server_encoding}'::text[]))"
    assert ask(server, settings) == [("",), ("on",), ("UTF8",)]
    assert stat.S_IMODE(server.sockets.stat().st_mode) == 0o700
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700
    assert psutil.Process(server.pid()).uids().effective != 0
    assert server.stop()
    assert server.pid() is None


def test_comes_back_after_a_kill_with_its_process_id_reused(tmp_path, server_at):
    server = server_at(tmp_path)
    ask(server, "CREATE TABLE kept AS SELECT 7")
    os.kill(server.pid(), signal.SIGKILL)
    while server.pid():
        time.sleep(0.01)
    with subprocess.Popen(["sleep", "60"]) as stranger:
        lock = server.data / "postmaster.pid"
        lock.write_text(f"{stranger.pid}\n" + lock.read_text().partition("\n")[2])
        assert ask(server, "TABLE kept") == [(7,)]
        assert stranger.poll() is None
        stranger.kill()


def test_never_initialises_over_other_files(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "thesis.tex").write_text("years of work")
    with pytest.raises(lexstore.Unreachable, match="not a PostgreSQL data folder"):
        EmbeddedServer(tmp_path).start()
    assert [file.name for file in (tmp_path / "data").iterdir()] == ["thesis.tex"]


def test_refuses_a_socket_folder_that_others_can_enter(tmp_path):
    server = EmbeddedServer(tmp_path / ("long" * 30))
    server.sockets.mkdir()
    server.sockets.chmod(0o777)
    try:
        with pytest.raises(lexstore.Unreachable, match="not private"):
            Server(server.url, server).connect()
    finally:
        server.sockets.rmdir()


def test_two_first_uses_at_once_fill_the_store_once(tmp_path, server_at):
    server, env = server_at(tmp_path), {"LEXSTORE_HOME": str(tmp_path)}
    with ThreadPoolExecutor() as pool:
        uses = [pool.submit(run_lexstore, "similarity", "car", "bicycle", env=env) for _ in "ab"]
    first, second = (use.result() for use in uses)
    assert (first.returncode, second.returncode) == (0, 0), first.stderr + second.stderr
    assert first.stdout == second.stdout
    measures = {line.split()[0] for line in first.stdout.splitlines()}
    assert measures >= {"path", "res", "lin", "jcn", "cosine"}
    assert (first.stderr + second.stderr).count("Filling the store") == 1
    with psycopg.connect(server.url) as connection:
        names = connection.execute("SELECT name FROM lex.models ORDER BY 1").fetchall()
    assert names == [("pwn30",), ("pwn30-glosses",), ("pwn30-tags",)]
    assert "running" in run_lexstore("server", "status", env=env).stdout
    assert "has stopped" in run_lexstore("server", "stop", env=env).stdout


def test_a_second_container_is_refused_and_told_the_host(tmp_path, server_at, monkeypatch):
    server = server_at(tmp_path)
    server.start()
    pid, here = server.pid(), Place.here()
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(Place, "here", lambda: Place("other", here.boot, "pid:[1]"))
        elsewhere.setattr(EmbeddedServer, "pid", lambda _: None)
        elsewhere.setattr(EmbeddedServer, "_is_listening", lambda _: False)
        for action in (server.start, server.stop):
            with pytest.raises(lexstore.Unreachable, match=f"a server on {here.host}"):
                action()
    assert server.pid() == pid
    server.stop()
    monkeypatch.setattr(Place, "here", lambda: Place("other", here.boot, "pid:[1]"))
    assert ask(server, "SELECT 1") == [(1,)]
    server.stop()


def test_the_data_folder_may_be_a_link_and_the_programs_may_vanish(tmp_path, server_at):
    (tmp_path / "disk").mkdir(), (tmp_path / "home").mkdir()
    (tmp_path / "home/data").symlink_to(tmp_path / "disk")
    server = server_at(tmp_path / "home")
    server.start()
    pid = server.pid()
    server.start()
    assert server.pid() == pid is not None and (tmp_path / "disk/PG_VERSION").exists()
    (server.data / "postmaster.opts").write_text(f"{tmp_path}/deleted/bin/postgres\n")
    assert ask(server, "DO 'BEGIN END'") is None
    assert server.pid() not in (pid, None)
