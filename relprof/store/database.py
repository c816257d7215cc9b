"""The SQLite file: opening it safely, transactions, and its failures as clear errors."""

import json
import os
import random
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from relprof.errors import InputError, RelprofError, SetupError, check_count
from relprof.store import schema
from relprof.store.connection import BRIEF_WAIT_MS, Connection

_SMALLEST_DATABASE = 512  # bytes; SQLite takes a file of one byte for empty, and would overwrite it
_ROWS_A_STATEMENT = 50  # each smaller number is a statement too, and sqlite3 keeps 128 of them prepared
_OLDEST_SQLITE = 3, 35  # for RETURNING


class StoreError(RelprofError):
    """A store's file cannot be read or written.

    Example:
        >>> import relprof
        >>> relprof.open("missing.db", create=False)
        Traceback (most recent call last):
        relprof.store.database.StoreError: There is no store at missing.db.
    """


class BusyError(StoreError):
    """Another process kept the store for longer than this one would wait. Nothing was changed.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> with store.transaction(), relprof.open("books.db", timeout=0) as other:
        ...     other.configure(learner="rocchio")
        Traceback (most recent call last):
        relprof.store.database.BusyError: Another process is still writing to books.db...
        >>> store.close()
    """


to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def new_version() -> int:
    """Random rather than counted, so that the number of a change that was rolled back never comes again."""
    return int.from_bytes(os.urandom(7))


def page(limit: int | None, offset: int) -> tuple[int, int]:
    """The values for LIMIT and OFFSET."""
    check_count("limit", 0 if limit is None else limit)
    check_count("offset", offset)
    return -1 if limit is None else int(limit), int(offset)


class Database:
    """One connection, which threads use in turn. Every statement runs within `reading` or `writing`."""

    def __init__(self, path: Path, create: bool, timeout: float) -> None:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise SetupError(
                f"A store needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or later, and this Python has "
                f"{sqlite3.sqlite_version}. Use a newer build of Python, such as one from uv or conda-forge."
            )
        self.path, self.timeout = path, timeout
        self.state: dict[str, Any] = {}  # the one row of the table `state`, as this transaction sees it
        self.on_begin: list[Callable[[], None]] = []  # brings what is held in memory up to date
        self.depth = 0
        self.is_writing = False
        self._on_rollback: list[Callable[[], None]] = []
        self._after_commit: dict[Callable[[], None], None] = {}
        self._is_closed = self._log_has_traces = False
        self._check_path(create)
        self._connection = Connection(path, timeout)
        with self.lock, self._translated():
            try:
                self._prepare()
            except BaseException:
                self._connection.close()
                raise

    @property
    def lock(self) -> "threading.RLock":
        return self._connection.lock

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
        if self.value("PRAGMA journal_mode") != "wal":
            self._insist("PRAGMA journal_mode = WAL", self.timeout)
        if outdated:
            self._insist("BEGIN IMMEDIATE", self.timeout)
            for step in schema.MIGRATIONS[self._format() :]:  # another process may have been quicker
                step(self._connection.get())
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
            self._connection.close()
            self._is_closed = True

    # Statements

    def run(self, sql: str, *values: Any) -> sqlite3.Cursor:
        return self._connection.get().execute(sql, values)

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> int:
        """Gives the number of rows changed."""
        return self._connection.get().executemany(sql, rows).rowcount

    def insert(self, command: str, rows: Sequence[Sequence[Any]]) -> None:
        """Run a command such as `INSERT INTO ratings` on many rows a statement, which spares SQLite half its work."""
        for start in range(0, len(rows), _ROWS_A_STATEMENT):
            part = rows[start : start + _ROWS_A_STATEMENT]
            marks = ",".join([f"({','.join('?' * len(part[0]))})"] * len(part))
            self._connection.get().execute(f"{command} VALUES {marks}", list(chain.from_iterable(part)))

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
        if self._log_has_traces:
            with suppress(sqlite3.OperationalError):  # the change itself is saved
                self._empty_log(0)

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
        if not self._connection.get().in_transaction:
            raise StoreError("An earlier failure undid this transaction. Nothing of it was saved.")

    def _catch_up(self) -> None:
        found = self.run("SELECT * FROM state, pragma_user_version")
        self.state = dict(zip((column[0] for column in found.description), found.fetchall()[0], strict=True))
        if self.state["user_version"] > len(schema.MIGRATIONS):
            self._format()
        for catch_up in self.on_begin:
            catch_up()

    def _insist(self, sql: str, patience: float) -> None:
        with self._attempts(patience) as attempts:
            for is_last in attempts:
                try:
                    self.run(sql).fetchall()
                    return
                except sqlite3.OperationalError as error:
                    if _code(error) != sqlite3.SQLITE_BUSY or is_last:
                        raise

    @contextmanager
    def _attempts(self, patience: float) -> Iterator[Iterator[bool]]:
        """Wait for others here, because SQLite's own waiting is deaf to Ctrl-C and favours newcomers."""

        def until(deadline: float) -> Iterator[bool]:
            while time.monotonic() < deadline:
                yield False
                time.sleep(random.SystemRandom().uniform(0.0005, 0.004))
            yield True

        self.run("PRAGMA busy_timeout = 0")
        try:
            yield until(time.monotonic() + patience)
        finally:
            self.run(f"PRAGMA busy_timeout = {BRIEF_WAIT_MS}")

    # Erasing

    def scrub(self, *tables: str) -> None:
        """Deleted rows are zeroed, but a page that was once split may hold a stray copy. So move to fresh pages."""
        for table in tables:
            self.run(f"CREATE TEMP TABLE moving AS SELECT * FROM {table}")
            self.run(f"DELETE FROM {table}")
            self.run(f"INSERT INTO {table} SELECT * FROM moving")
            self.run("DROP TABLE moving")

    def empty_log_soon(self) -> None:
        """Older copies of pages linger in the write-ahead log. Clear it after the first commit that finds it idle."""
        self._log_has_traces = True

    def rewrite(self) -> None:
        """Scrub the whole file and its log, and give back the free space."""
        self.empty_log_soon()
        try:
            self._insist("VACUUM", self.timeout)
            if not self._empty_log(self.timeout):
                raise sqlite3.OperationalError("another process is still reading it")
        except sqlite3.OperationalError as error:
            raise StoreError(
                f"The data is deleted, but {self.path} could not be rewritten to clear its last traces: {error}. "
                "Compact the store once that is put right."
            ) from error

    def _empty_log(self, patience: float) -> bool:
        """A checkpoint that waited for readers by itself would hold the write lock meanwhile."""
        with self._attempts(patience) as attempts:
            self._log_has_traces = all(self.value("PRAGMA wal_checkpoint(TRUNCATE)") for _ in attempts)  # 1 if busy
        return not self._log_has_traces

    # Errors

    @contextmanager
    def _translated(self) -> Iterator[None]:
        if self._is_closed:
            raise StoreError(f"The store {self.path} is closed.")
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
