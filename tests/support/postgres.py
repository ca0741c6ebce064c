"""A real PostgreSQL with pgvector, in a temporary folder."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from uuid import uuid4

import psycopg

from tests.support.ports import free_port
from tests.support.programs import missing, require


class Postgres:
    def __init__(self, fsync="off"):
        self._fsync = fsync
        self._bin = Path(require("initdb")).resolve().parent
        self._folder = Path(tempfile.mkdtemp(prefix="studyhall-pg-"))
        self._user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self.port = free_port()

    def __enter__(self):
        self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        self.start()
        if not self._sql("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'").rowcount:
            self.__exit__()
            missing("pgvector is not installed")
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-p {self.port} -k '' -h 127.0.0.1 -c fsync={self._fsync} -c max_connections=300"
        self._run("pg_ctl", "start", "-o", options, "-l", self._folder / "log")

    def stop(self):
        self._run("pg_ctl", "stop", "-m", "immediate")

    def new_database(self):
        name = f"test_{uuid4().hex}"
        self._sql(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{name}"

    def _sql(self, statement):
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            return connection.execute(statement)

    def _run(self, program, *arguments):
        command = [self._bin / program, "-D", self._folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)
