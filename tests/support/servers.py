"""A PostgreSQL like a group's own: started apart from lexstore, with passwords."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import psycopg

from lexstore.storage.database import binaries

# The `bin` folder of a PostgreSQL to run the whole suite on.
CHOSEN_PROGRAMS = os.environ.get("LEXSTORE_TEST_POSTGRES")


def programs():
    """The chosen programs, or else the system's oldest that will do, or else the bundled ones."""
    installed = sorted(Path("/usr/lib/postgresql").glob("1[5-9]/bin/initdb"))
    if CHOSEN_PROGRAMS or installed:
        return Path(CHOSEN_PROGRAMS or installed[0].parent)
    return bundled_programs()


def bundled_programs():
    bundled = binaries.bundled("initdb")
    return (binaries.reachable_copy(bundled) if binaries.server_account() else bundled).parent


class Server:
    def __init__(self, logins="scram-sha-256", chosen=None):
        self.folder, self.programs = Path(tempfile.mkdtemp()), Path(chosen or programs())
        (self.folder / "password").write_text("secret-admin")
        self.identity = {}
        if account := binaries.server_account():
            self.identity = {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
            os.chown(self.folder, account.pw_uid, account.pw_gid)
        options = ["-E", "UTF8", "--locale=C", "-U", "admin", "-A", logins, "--no-sync"]
        self._run("initdb", *options, "--pwfile=password")
        with (self.folder / "data/postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = ''\nunix_socket_directories = '{self.folder}'\n")
        self.url = self.url_of("admin", "postgres")

    def url_of(self, role, database):
        return f"postgresql://{role}:secret-{role}@/{database}?host={self.folder}"

    def execute(self, *statements, database="postgres"):
        with psycopg.connect(self.url_of("admin", database), autocommit=True) as connection:
            cursors = [connection.execute(statement) for statement in statements]
            return cursors[-1].fetchall() if cursors[-1].description else None

    def add_roles(self, *roles):
        self.execute(*(f"CREATE ROLE {role} LOGIN PASSWORD 'secret-{role}'" for role in roles))

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log=server.log")

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def processes(self):
        pid = int((self.folder / "data/postmaster.pid").read_text().split()[0])
        return [psutil.Process(pid), *psutil.Process(pid).children()]

    def kill(self):
        """End every process at once, as a power cut would, and start again."""
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        for _ in range(100):
            for lock in (self.folder / "data/postmaster.pid", *self.folder.glob(".s.*.lock")):
                lock.unlink(missing_ok=True)
            with suppress(subprocess.CalledProcessError):
                return self.start()
            time.sleep(0.1)
        raise AssertionError((self.folder / "server.log").read_text())

    def remove(self):
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        command = [self.programs / program, *arguments, "-D", "data"]
        environment = {"PATH": os.defpath, "LC_ALL": "C"}
        subprocess.run(
            command,
            cwd=self.folder,
            env=environment,
            check=True,
            capture_output=True,
            **self.identity,
        )
