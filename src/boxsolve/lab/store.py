"""A run's SQLite database. schema.sql describes its tables."""

import json
import os
import sqlite3
import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from importlib.resources import files
from itertools import count
from pathlib import Path
from typing import Any

from boxsolve.core.errors import InputWarning, InvalidInput
from boxsolve.lab.rows import Done, Row, TrialKey

FILE_NAME = "run.sqlite"
SCHEMA_VERSION = 2

_APPLICATION_ID = int.from_bytes(b"BoxS")
_LOCK_NAME = "run.lock"
_SAVE_TRIAL = f"INSERT OR REPLACE INTO trials VALUES ({'?, ' * len(Row._fields)}?)"


class Store:
    """The rows of one run. What `save` is given is in the database's own file when it returns."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self._behind = False

    def rows(self, query: str, *values: object) -> sqlite3.Cursor:
        """The result of a query."""
        return self.connection.execute(query, values)

    def facts(self) -> dict[str, Any]:
        """The table `experiment`, which is empty before the first session."""
        return {key: json.loads(value) for key, value in self.rows("SELECT * FROM experiment")}

    def sessions(self) -> list[dict[str, Any]]:
        """Every session in order, with its JSON decoded."""
        found = self.rows("SELECT * FROM sessions ORDER BY id")
        columns = [column[0] for column in found.description]
        return [
            {
                column.removesuffix("_json"): json.loads(value) if "_json" in column else value
                for column, value in zip(columns, row, strict=True)
            }
            for row in found
        ]

    def definitions(self, table: str) -> dict[int, dict[str, Any]]:
        """The `sources` or the `configurations`, by id."""
        found = self.rows(f"SELECT id, definition_json FROM {table} ORDER BY id")
        return {number: json.loads(text) for number, text in found}

    def tried(self) -> dict[int, dict[str, Any]]:
        """The configurations that have trials, by id."""
        used = {number for (number,) in self.rows("SELECT DISTINCT configuration FROM trials")}
        return {n: each for n, each in self.definitions("configurations").items() if n in used}

    def versions_of_trials(self) -> list[dict[str, str]]:
        """The versions of each session that has trials."""
        used = {number for (number,) in self.rows("SELECT DISTINCT session FROM trials")}
        return [each["versions"] for each in self.sessions() if each["id"] in used]

    def statuses(self) -> Counter[str]:
        """How many trials ended in each way."""
        return Counter(dict(self.rows("SELECT status, count(*) FROM trials GROUP BY status")))

    def settled(self, source: int, numbers: range, retried: Collection[str]) -> set[TrialKey]:
        """The trials of some boards that need not be run again."""
        found = self.rows(
            "SELECT source, number, configuration, repeat, status FROM trials"
            " WHERE source = ? AND number >= ? AND number < ?",
            *(source, numbers.start, numbers.stop),
        )
        return {row[:4] for row in found if row[4] not in retried}

    def boards(self, source: int, numbers: range) -> dict[int, str]:
        """The JSON of those of some boards that are stored."""
        query = "SELECT number, puzzle_json FROM boards WHERE source = ? AND number BETWEEN ? AND ?"
        return dict(self.rows(query, source, numbers.start, numbers.stop - 1))

    def begin(
        self,
        facts: Mapping[str, Any],
        sources: Sequence[tuple[int, str, str, str | None]],
        configurations: Sequence[tuple[int, str]],
        session: Mapping[str, Any],
    ) -> int:
        """Record a new session and what it will run, and return its id."""
        values = {"started": _now()} | {
            key: json.dumps(value) if key.endswith("_json") else value
            for key, value in session.items()
        }
        shared = [(key, json.dumps(value)) for key, value in facts.items()]
        with self.connection as database:
            database.executemany("INSERT OR REPLACE INTO experiment VALUES (?, ?)", shared)
            database.executemany("INSERT OR IGNORE INTO sources VALUES (?, ?, ?, ?)", sources)
            database.executemany(
                "INSERT OR IGNORE INTO configurations VALUES (?, ?)", configurations
            )
            marks = ", ".join("?" * len(values))
            query = f"INSERT INTO sessions ({', '.join(values)}) VALUES ({marks})"
            number = self.rows(query, *values.values()).lastrowid or 0
        self._checkpoint()
        return number

    def save(self, session: int, ended: Sequence[Done]) -> None:
        """Store trials with their boards, all or none."""
        with self.connection as database:
            boards = [done.board for done in ended if done.board]
            database.executemany("INSERT OR IGNORE INTO boards VALUES (?,?,?,?,?,?,?)", boards)
            database.executemany(_SAVE_TRIAL, [(*done.row, session) for done in ended])
        self._checkpoint()

    def catch_up(self) -> None:
        """Move what a reader has kept waiting in the log."""
        if self._behind:
            self._checkpoint()

    def describe(self, session: int, hardware: object, versions: object, finished: bool) -> None:
        """Record the machines that a session has used, and whether it has run all its trials."""
        query = (
            "UPDATE sessions SET finished = ?, hardware_json = ?, versions_json = ? WHERE id = ?"
        )
        with self.connection:
            when = _now() if finished else None
            self.rows(query, when, json.dumps(hardware), json.dumps(versions), session)
        self._checkpoint()

    def _checkpoint(self) -> None:
        """Copy the log into the database, which must stand alone if the run is killed."""
        _, logged, copied = self.rows("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
        self._behind = copied < logged


@contextmanager
def writing(folder: Path) -> Iterator[Store]:
    """The store of a folder, made if need be, for this run alone."""
    if folder.exists() and not folder.is_dir():
        raise InvalidInput("this is a file, and a folder is needed", str(folder))
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / FILE_NAME
    with _explained(path), _locked(folder), closing(sqlite3.connect(path, timeout=60)) as database:
        version = _version(database, path)
        if version is None:
            _create(database)
        elif version < SCHEMA_VERSION:
            _keep_a_copy(database, folder)
            _migrate(database)
        # With a write-ahead log, `report` can read while the run goes on.
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = NORMAL")  # each checkpoint syncs both files
        try:
            yield Store(database)
        finally:
            # A run at rest is one file, which can be copied and read where nothing may be written.
            with suppress(sqlite3.OperationalError):
                database.execute("PRAGMA busy_timeout = 0")
                database.execute("PRAGMA journal_mode = DELETE")


@contextmanager
def reading(folder: str | os.PathLike[str] | None, *, or_empty: bool = False) -> Iterator[Store]:
    """A folder's store as it stands at this moment, whether or not a run is writing to it.

    An older run is migrated in a temporary copy, so reading never changes it.
    """
    if folder is not None and (path := Path(folder) / FILE_NAME).is_file():
        with _explained(path), closing(sqlite3.connect(path, timeout=60)) as database:
            database.execute("PRAGMA query_only = ON")
            database.execute("BEGIN")
            version = _version(database, path)
            if version == SCHEMA_VERSION and Store(database).sessions():
                yield Store(database)
                return
            if version is not None and Store(database).sessions():
                with closing(sqlite3.connect("")) as copy:
                    database.backup(copy)
                    _migrate(copy)
                    yield Store(copy)
                return
    if not or_empty:
        raise InvalidInput("there is no run here; give the folder that `run` wrote", str(folder))
    with closing(sqlite3.connect(":memory:")) as database:
        _create(database)
        yield Store(database)


def _create(database: sqlite3.Connection) -> None:
    schema = files("boxsolve.lab").joinpath("schema.sql").read_text("utf-8")
    marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {SCHEMA_VERSION};"
    database.executescript(f"BEGIN; {schema} {marks} COMMIT;")


def _migrate(database: sqlite3.Connection) -> None:
    from boxsolve.lab.migration import from_version_1

    with database:  # all or nothing
        database.execute("BEGIN")
        from_version_1(database)
        database.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _keep_a_copy(database: sqlite3.Connection, folder: Path) -> None:
    """The version that wrote a run cannot read it once it is migrated."""
    names = (folder / f"{FILE_NAME}.~{number}~" for number in count(1))
    kept = next(path for path in names if not path.exists())
    with closing(sqlite3.connect(kept)) as copy:
        database.backup(copy)
    cause = f"this run is being converted to today's format; {kept} keeps it as it was"
    warnings.warn(cause, InputWarning, stacklevel=2)


def _version(database: sqlite3.Connection, path: Path) -> int | None:
    """The schema's version, or None before it is made. One that cannot be read is refused."""
    if not database.execute("SELECT 1 FROM sqlite_master").fetchall():
        return None
    if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise InvalidInput("this database was not written by boxsolve", str(path))
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > SCHEMA_VERSION:
        cause = (
            f"this run has schema version {version}, and this boxsolve reads up to "
            f"{SCHEMA_VERSION}; upgrade boxsolve"
        )
        raise InvalidInput(cause, str(path))
    return version


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    # SQLite's lock works on every system, dies with its process, and is not handed to the workers.
    with closing(sqlite3.connect(folder / _LOCK_NAME, timeout=0.2)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise InvalidInput("another run is using this folder", str(folder)) from None
        yield


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Turn a full disk or a damaged file into a message."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        raise InvalidInput(f"the database cannot be used: {error}", str(path)) from None


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
