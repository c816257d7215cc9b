"""A SQLite connection that is never carried across a fork.

SQLite remembers a process's file locks in memory. A child inherits that memory but not the locks, so even a new
connection there believes that it holds them, and what it commits can be deleted by whoever closes the file last.
See "How To Corrupt An SQLite Database File", on sqlite.org.
"""

import ctypes
import os
import sqlite3
import threading
from contextlib import ExitStack
from pathlib import Path
from weakref import WeakSet

import relprof.logic.engine  # noqa: F401  # its hook must pause Prolog after ours has waited for the threads that use it

BRIEF_WAIT_MS = 5_000  # for the locks that SQLite takes by itself, as when it recovers after a crash

_PRAGMAS = ("synchronous = FULL", "secure_delete = ON", "cache_size = -32000", "journal_size_limit = 16000000")

_connections: "WeakSet[Connection]" = WeakSet()
_registry = threading.RLock()
_paused = ExitStack()
_inherited: set[Path] = set()  # files whose locks this process can no longer take


class Connection:
    """It is closed before a fork, and parent and child each open their own on next use. Its users hold `lock`."""

    def __init__(self, path: Path, timeout: float) -> None:
        self.lock = threading.RLock()
        self.path, self.timeout = path.resolve(), timeout
        self._open: sqlite3.Connection | None = None
        self._mode = "rwc"
        with _registry:
            _connections.add(self)

    @property
    def is_inherited(self) -> bool:
        """Whether this process was forked in the middle of a transaction on the file."""
        return self.path in _inherited

    @property
    def in_transaction(self) -> bool:
        return self._open is not None and self._open.in_transaction

    def get(self) -> sqlite3.Connection:
        if self.is_inherited:
            raise sqlite3.OperationalError(
                "this process was forked in the middle of a transaction on it. Start processes outside "
                "`store.transaction()` and `store.reading()`"
            )
        if self._open is None:
            address = f"{self.path.as_uri()}?mode={self._mode}"
            self._open = sqlite3.connect(
                address, timeout=BRIEF_WAIT_MS / 1000, isolation_level=None, check_same_thread=False, uri=True
            )
            self._mode = "rw"  # a file that has been deleted since is not made again
            self._open.create_function("casefold", 1, str.casefold, deterministic=True)  # lower() knows only ASCII
            for pragma in _PRAGMAS:
                self._open.execute(f"PRAGMA {pragma}")
        return self._open

    def rollback(self) -> None:
        if self._open is not None:
            self._open.rollback()

    def close(self) -> None:
        if self._open is not None:
            self._open.close()
            self._open = None


def _close_all() -> None:
    _registry.acquire()
    for connection in list(_connections):
        if connection.lock.acquire(timeout=connection.timeout):
            _paused.callback(connection.lock.release)
            if not connection.in_transaction:
                connection.close()


def _resume() -> None:
    _paused.close()
    _registry.release()


def _abandon_open_ones() -> None:
    for connection in _connections:
        if connection._open is not None:
            _inherited.add(connection.path)
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(connection._open))  # even closing it at exit would do harm
            connection._open, connection.lock = None, threading.RLock()
    _resume()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_all, after_in_parent=_resume, after_in_child=_abandon_open_ones)
