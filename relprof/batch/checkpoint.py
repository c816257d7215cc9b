"""The finished readers of an unfinished batch, in a folder beside its output."""

import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from relprof.errors import InputError

_FILE = "progress.db"


class Checkpoint:
    """Packed rows by key. `draft` is where the output is to be written."""

    def __init__(self, db: sqlite3.Connection, draft: Path) -> None:
        self._db, self.draft = db, draft

    def __contains__(self, key: bytes) -> bool:
        return self._db.execute("SELECT 1 FROM done WHERE key = ?", [key]).fetchone() is not None

    def get(self, key: bytes) -> bytes | None:
        return (self._db.execute("SELECT rows FROM done WHERE key = ?", [key]).fetchone() or [None])[0]

    def save(self, done: Iterable[tuple[bytes, bytes]]) -> None:
        with self._db:
            self._db.executemany("INSERT OR REPLACE INTO done VALUES (?, ?)", done)


@contextmanager
def checkpoint(out: Path, resume: bool) -> Iterator[Checkpoint]:
    """If the block ends well, its draft takes the place of `out` and the folder goes. If not, `out` is as it was."""
    folder = out.with_name(f"{out.name}.partial")
    draft = folder / out.name
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        if any(folder.iterdir()) and not (folder / _FILE).exists():
            raise InputError(f"{folder} is in the way: a batch keeps its progress there. Move it, or write elsewhere.")
        with ExitStack() as last, closing(sqlite3.connect(folder / _FILE, timeout=0)) as db:
            _take(db, resume)
            for left_over in folder.glob(".*.part"):  # a draft of a run that was killed
                left_over.unlink()
            try:
                yield Checkpoint(db, draft)
            except BaseException:
                if not db.execute("SELECT 1 FROM done").fetchone():  # nothing to go on from
                    last.callback(shutil.rmtree, folder)
                raise
            if out.exists():
                shutil.copymode(out, draft)
            draft.replace(out)
            last.callback(shutil.rmtree, folder)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise InputError(f"Another batch is writing {out}.") from None
        if isinstance(error, sqlite3.OperationalError):
            raise InputError(f"Cannot keep progress in {folder}: {error}.") from None
        raise InputError(f"The progress kept in {folder} is damaged. Delete that folder to start over.") from None
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror or error}.") from None


def _take(db: sqlite3.Connection, resume: bool) -> None:
    """Lock the file until this process closes it or dies."""
    db.executescript(
        "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
        "BEGIN EXCLUSIVE; CREATE TABLE IF NOT EXISTS done (key BLOB PRIMARY KEY, rows BLOB NOT NULL);"
        f"{'' if resume else 'DELETE FROM done;'} COMMIT"
    )
