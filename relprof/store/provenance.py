"""Which files a profile has imported, and what its reader has said by hand, which no import may undo."""

import time
from collections.abc import Iterable, Mapping
from functools import cached_property
from hashlib import sha256
from typing import Any

from relprof.store.database import Database

NO_FILE = ""  # stands for rows that were added from no file


def _digest(item: str, verb: str) -> str:
    """Items go by a digest here, so that a rating that is taken back leaves no id behind."""
    return sha256(f"{verb} {item}".encode()).hexdigest()[:16]


def has_imported(db: Database, file: str, profile: tuple[str, str]) -> bool:
    """Whether the profile of this reader and category has imported the file with this digest."""
    sql = "SELECT 1 FROM profiles JOIN imports ON profile = number WHERE digest = ? AND reader = ? AND category = ?"
    return bool(db.value(sql, file, *profile))


def note_imports(db: Database, file: str, profiles: Iterable[tuple[str, str]]) -> None:
    sql = "INSERT OR IGNORE INTO imports SELECT number, ? FROM profiles WHERE reader = ? AND category = ?"
    db.run_many(sql, ((file, *profile) for profile in profiles))


class Provenance:
    """Its methods run within the caller's transaction. A verb is "rate", "events", or the name of a list."""

    def __init__(self, db: Database, profile: int | None) -> None:
        self._db, self._profile = db, profile

    @property
    def files(self) -> list[str]:
        return self._db.column("SELECT digest FROM imports WHERE profile = ?", self._profile)

    def note_import(self, file: str = NO_FILE) -> None:
        self._db.run("INSERT OR IGNORE INTO imports VALUES (?, ?)", self._profile, file)

    def note_by_hand(self, item: str, seconds: float, verb: str = "rate") -> None:
        self._put([(_digest(item, verb), seconds)])

    def note_removal(self, item: str, verb: str = "rate") -> None:
        """Only a profile that has imported something needs to remember a removal."""
        if self.files:
            self.note_by_hand(item, time.time(), verb)
        else:
            self._db.run("DELETE FROM by_hand WHERE profile = ? AND digest = ?", self._profile, _digest(item, verb))

    def overrules(self, item: str, seconds: float | None, verb: str = "rate") -> bool:
        """Whether the reader's own word on an item stands against an imported row of this time."""
        said = self._by_hand.get(_digest(item, verb)) if self._by_hand else None
        return said is not None and (seconds is None or seconds <= said)

    def rename(self, ids: Mapping[str, str]) -> None:
        for verb in ("rate", "read", "wanted", "events") if self._by_hand else ():
            for old, new in ids.items():
                if (said := self._by_hand.get(_digest(old, verb))) is not None:
                    self.note_by_hand(new, max(said, self._by_hand.get(_digest(new, verb), said)), verb)

    def infer(self) -> None:
        """Format 1 kept none of this, but its history tells. Where it names no item, any dated rating may be meant."""
        history = self._db.run("SELECT item, summary FROM history WHERE profile = ?", self._profile).fetchall()
        named = {item for item, _ in history}
        is_vague = any(item is None and summary.startswith("Rated") for item, summary in history)
        if any(summary.startswith(("Imported", "Marked")) for _, summary in history):
            self.note_import()
        if is_vague or any(named):
            dated = self._db.run("SELECT item, time FROM ratings WHERE profile = ? AND time NOT NULL", self._profile)
            self._put([(_digest(item, "rate"), seconds) for item, seconds in dated if is_vague or item in named])

    def to_dict(self) -> dict[str, Any]:
        return {"files": self.files, "by_hand": self._by_hand}

    def restore(self, data: Mapping[str, Any]) -> None:
        for file in data["files"]:
            self.note_import(str(file))
        self._put((digest, float(seconds)) for digest, seconds in data["by_hand"].items())

    @cached_property
    def _by_hand(self) -> dict[str, float]:
        return dict(self._db.run("SELECT digest, time FROM by_hand WHERE profile = ?", self._profile))

    def _put(self, rows: Iterable[tuple[str, float]]) -> None:
        self._db.run_many("INSERT OR REPLACE INTO by_hand VALUES (?, ?, ?)", ((self._profile, *row) for row in rows))
