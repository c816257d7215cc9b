"""The SQLite file: opening it safely, transactions, and its failures as clear errors."""

import json
import os
import random
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from relprof.errors import InputError, RelprofError
from relprof.store import schema

_SMALLEST_DATABASE = 512  # bytes; SQLite takes a file of one byte for empty, and would overwrite it
_BRIEF_WAIT_MS = 5_000  # for the locks that SQLite takes by itself, as when it recovers after a crash
_PRAGMAS = ("synchronous = FULL", "secure_delete = ON", "cache_size = -32000", "journal_size_limit = 16000000")


class StoreError(RelprofError):
    """A store's file cannot be read or written."""


class BusyError(StoreError):
    """Another process kept the store for longer than this one would wait."""


to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def new_version() -> int:
    """Random rather than counted, so that the number of a change that was rolled back never comes again."""
    return int.from_bytes(os.urandom(7))


class Database:
    """One connection, which threads use in turn. Every statement runs within `reading` or `writing`."""

    def __init__(self, path: Path, create: bool, timeout: float) -> None:
        self.path, self.timeout = path, timeout
        self.lock = threading.RLock()
        self.state: dict[str, Any] = {}  # the one row of the table `state`, as this transaction sees it
        self.on_begin: list[Callable[[], None]] = []  # brings what is held in memory up to date
        self.depth = 0
        self.is_writing = False
        self._on_rollback: list[Callable[[], None]] = []
        self._after_commit: dict[Callable[[], None], None] = {}
        self._process: int | None = os.getpid()
        with self._translated():
            self._check_path(create)
            self._connection = sqlite3.connect(
                path.absolute(), _BRIEF_WAIT_MS / 1000, isolation_level=None, check_same_thread=False
            )
            try:
                self._prepare()
            except BaseException:
                self._connection.close()
                raise

    def _check_path(self, create: bool) -> None:
        try:
            if self.path.exists():
                if not self.path.is_file() or 0 < self.path.stat().st_size < _SMALLEST_DATABASE:
                    raise self._not_a_store()
            elif not create:
                raise StoreError(f"There is no store at {self.path}.")
            elif not self.path.parent.is_dir():
                raise StoreError(f"Cannot make a store at {self.path}: there is no folder {self.path.parent}.")
        except OSError as error:
            raise StoreError(f"Cannot open {self.path}: {error.strerror}.") from None

    def _prepare(self) -> None:
        outdated = self._format() < len(schema.MIGRATIONS)  # before anything is written
        for pragma in _PRAGMAS:
            self.run(f"PRAGMA {pragma}")
        if self.value("PRAGMA journal_mode") != "wal":
            self._insist("PRAGMA journal_mode = WAL", self.timeout)
        if outdated:
            self._insist("BEGIN IMMEDIATE", self.timeout)
            for step in schema.MIGRATIONS[self._format() :]:  # another process may have been quicker
                step(self._connection)
            self.run(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")
            self.run("COMMIT")

    def _format(self) -> int:
        application, version, tables = self.run(
            "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application != schema.APPLICATION_ID and (application or version or tables):
            raise self._not_a_store()
        if version > len(schema.MIGRATIONS):
            raise StoreError(
                f"{self.path} was written by a newer relprof: it has format {version}, and this one reads up to "
                f"{len(schema.MIGRATIONS)}. Upgrade relprof. The file is unchanged."
            )
        return version

    def close(self) -> None:
        with self.lock:
            if self._process == os.getpid():
                self._connection.close()
            self._process = None

    # Statements

    def run(self, sql: str, *values: Any) -> sqlite3.Cursor:
        return self._connection.execute(sql, values)

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> int:
        """Gives the number of rows changed."""
        return self._connection.executemany(sql, rows).rowcount

    def value(self, sql: str, *values: Any) -> Any:
        """The first value of the first row, or None."""
        rows = self.run(sql, *values).fetchall()
        return rows[0][0] if rows else None

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    def set_state(self, **values: Any) -> None:
        self.run(f"UPDATE state SET {', '.join(f'{name} = ?' for name in values)}", *values.values())
        self.state |= values

    # Transactions

    @contextmanager
    def reading(self) -> Iterator[None]:
        """One consistent view of the file. It keeps no other process waiting."""
        with self.lock, self._translated():
            if self.depth:
                yield
                return
            try:
                self.depth = 1
                self.run("BEGIN")
                self._catch_up()
                yield
            finally:
                self.depth = 0
                self._connection.rollback()

    @contextmanager
    def standing_still(self) -> Iterator[None]:
        """Like `reading`, but what is in memory stays as it is, even if the file has moved on."""
        with self.lock:
            try:
                self.depth += 1
                yield
            finally:
                self.depth -= 1

    @contextmanager
    def writing(self, wait: bool = True) -> Iterator[None]:
        """All or nothing. Within another `writing`, a failure undoes only this part."""
        with self.lock, self._translated():
            if self.depth and not self.is_writing:
                raise StoreError("A store cannot be changed while it is answering a question.")
            with self._part() if self.depth else self._whole(self.timeout if wait else 0):
                yield

    def on_rollback(self, forget: Callable[[], None]) -> None:
        """Have `forget` called if what is being written now is undone."""
        self._on_rollback.append(forget)

    def after_commit(self, step: Callable[[], None]) -> None:
        self._after_commit[step] = None

    @contextmanager
    def _whole(self, patience: float) -> Iterator[None]:
        try:
            self.depth, self.is_writing = 1, True
            self._insist("BEGIN IMMEDIATE", patience)
            self._catch_up()
            yield
            self._check_unbroken()
            self.run("COMMIT")
            steps = list(self._after_commit)
        except BaseException:
            self._undo(0)
            self._connection.rollback()
            raise
        finally:
            self.depth, self.is_writing = 0, False
            self._on_rollback, self._after_commit = [], {}
        for step in steps:
            step()

    @contextmanager
    def _part(self) -> Iterator[None]:
        self._check_unbroken()
        undone, name = len(self._on_rollback), f"part{self.depth}"
        self.run(f"SAVEPOINT {name}")
        try:
            self.depth += 1
            yield
            self.run(f"RELEASE {name}")
        except BaseException as error:
            self._undo(undone)
            if not isinstance(error, Exception):
                self._connection.rollback()  # Ctrl-C ends the whole, and must not wait for a reload
            if self._connection.in_transaction:
                self.run(f"ROLLBACK TO {name}")
                self.run(f"RELEASE {name}")
                self._catch_up()
            raise
        finally:
            self.depth -= 1

    def _undo(self, first: int) -> None:
        for forget in self._on_rollback[first:]:
            forget()
        del self._on_rollback[first:]

    def _check_unbroken(self) -> None:
        if not self._connection.in_transaction:
            raise StoreError("An earlier failure undid this transaction. Nothing of it was saved.")

    def _catch_up(self) -> None:
        found = self.run("SELECT * FROM state, pragma_user_version")
        self.state = dict(zip((column[0] for column in found.description), found.fetchall()[0], strict=True))
        if self.state["user_version"] > len(schema.MIGRATIONS):
            self._format()
        for catch_up in self.on_begin:
            catch_up()

    def _insist(self, sql: str, patience: float) -> None:
        """Wait for other writers here, because SQLite's own waiting is deaf to Ctrl-C and favours newcomers."""
        deadline = time.monotonic() + patience
        self.run("PRAGMA busy_timeout = 0")
        try:
            while True:
                try:
                    self.run(sql).fetchall()
                    return
                except sqlite3.OperationalError as error:
                    if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() >= deadline:
                        raise
                time.sleep(random.SystemRandom().uniform(0.0005, 0.004))
        finally:
            self.run(f"PRAGMA busy_timeout = {_BRIEF_WAIT_MS}")

    # Erasing

    def scrub(self, *tables: str) -> None:
        """Deleted rows are zeroed, but a page that was once split may hold a stray copy. So move to fresh pages."""
        for table in tables:
            self.run(f"CREATE TEMP TABLE moving AS SELECT * FROM {table}")
            self.run(f"DELETE FROM {table}")
            self.run(f"INSERT INTO {table} SELECT * FROM moving")
            self.run("DROP TABLE moving")

    def empty_log(self) -> None:
        """Older copies of pages linger in the write-ahead log. If it is in use, they go when the store is closed."""
        with suppress(sqlite3.OperationalError):
            self.run("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def rewrite(self) -> None:
        """Scrub the whole file, and give back its free space."""
        try:
            self._insist("VACUUM", self.timeout)
        except sqlite3.OperationalError as error:
            raise StoreError(
                f"The data is deleted, but {self.path} could not be rewritten to clear its last traces: {error}. "
                "Compact the store once that is put right."
            ) from error
        finally:
            self.empty_log()

    # Errors

    @contextmanager
    def _translated(self) -> Iterator[None]:
        if self._process != os.getpid():
            why = "was opened by another process. Open it again in this one" if self._process else "is closed"
            raise StoreError(f"The store {self.path} {why}.")
        try:
            yield
        except UnicodeEncodeError as error:
            raise InputError(f"{error.object[:80]!r} is not valid Unicode text.") from None
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def _explained(self, error: sqlite3.DatabaseError) -> StoreError:
        match _code(error):
            case sqlite3.SQLITE_NOTADB:
                return self._not_a_store()
            case sqlite3.SQLITE_BUSY:
                return BusyError(f"Another process is still writing to {self.path}. Nothing was changed. Try again.")
            case sqlite3.SQLITE_FULL:
                return StoreError(f"The disk is full, so nothing was changed in {self.path}. Free some space.")
            case sqlite3.SQLITE_IOERR:
                return StoreError(f"{self.path} could not be written or read. The disk may be full, or failing.")
            case sqlite3.SQLITE_CORRUPT:
                return StoreError(f"{self.path} is damaged or cut short. Go back to a backup or an export.")
            case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                return StoreError(f"No permission to write to {self.path}, or to its folder.")
        return StoreError(f"{self.path} cannot be used: {error}.")

    def _not_a_store(self) -> StoreError:
        return StoreError(f"{self.path} is not a relprof store. It was left as it is.")


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
