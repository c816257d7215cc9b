"""A profile's history: what the reader did, when, and how the theory was revised for it."""

import json
import re
import time
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from relprof.explain.change import Change, Revision
from relprof.explain.display import Displayed
from relprof.logic.terms import atom, quote
from relprof.store.database import Database, page, to_json
from relprof.store.records import as_moment

_ATOM = re.compile(r"'(?:[^'\\]|\\.)*'|\w+")


@dataclass(frozen=True)
class Entry:
    """One change in a profile's history.

    Attributes:
        time: When it was made, in UTC.
        change: The `Change`, with its revisions of the theory.
        item: The id of the item that it is about, if it was just one.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> report = store.import_items(relprof.sample.CATALOG)
        >>> change = store.profile("me").dismiss(["3"])
        >>> entry = store.profile("me").history()[0]
        >>> entry.item, entry.change.summary
        ('3', 'Dismissed Emma.')
        >>> store.close()
    """

    time: datetime
    change: Change
    item: str | None = None

    def __str__(self) -> str:
        return f"{self.time.astimezone():%Y-%m-%d %H:%M}  {self.change}"

    def to_dict(self) -> dict[str, Any]:
        """The entry as JSON data."""
        return {"time": self.time.isoformat(), "item": self.item, **self.change.to_dict()}


class Journal(list[Entry], Displayed):
    """A profile's history: a list of `Entry`s, latest first.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> store.profile("me").history()
        Nothing has happened yet.
        >>> store.close()
    """

    def __str__(self) -> str:
        return "\n".join(map(str, self)) or "Nothing has happened yet."

    __repr__ = __str__

    def to_dict(self) -> dict[str, Any]:
        return {"history": [entry.to_dict() for entry in self]}

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        return "History", [entry.to_dict() | {"revisions": len(entry.change.revisions)} for entry in self]


def write(db: Database, profile: int, change: Change, item: str | None = None, when: datetime | None = None) -> None:
    row = time.time() if when is None else when.timestamp(), item, change.summary, _encoded(change.revisions)
    db.run("INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?)", profile, *row)


def read(db: Database, profile: int | None, limit: int | None = None, offset: int = 0) -> Journal:
    found = db.run(
        "SELECT time, summary, revisions, item FROM history WHERE profile = ? ORDER BY number DESC LIMIT ? OFFSET ?",
        *(profile, *page(limit, offset)),
    )
    return Journal(Entry(as_moment(at), Change(summary, _decoded(steps)), item) for at, summary, steps, item in found)


def erase(db: Database, profile: int, item: str) -> None:
    """Remove an item's entries, the revisions that name it, and those of clauses that descend from its own."""
    descendants: set[str | None] = set()
    sql = "SELECT number, item, revisions FROM history WHERE profile = ? ORDER BY number"
    for number, rated, text in db.run(sql, profile).fetchall():
        revisions, kept = _decoded(text), []
        for step in revisions:
            inherited = step.before is not None and step.before in descendants
            if inherited or item in (rated, step.item) or _names(step, item):
                descendants.add(step.after)
            else:
                kept.append(step)
        if rated == item:
            db.run("DELETE FROM history WHERE number = ?", number)
        elif len(kept) < len(revisions):
            db.run("UPDATE history SET revisions = ? WHERE number = ?", _encoded(kept), number)


def note_removal(db: Database, profile: int, change: Change, item: str, own_terms: Set[str], was_rated: bool) -> None:
    """An entry for what was taken back. A rule that would give the item away, by its id or by a term that no
    other rated item has, is counted and not quoted.
    """
    what = "rating" if was_rated else "record of events"

    def discreet(step: Revision) -> Revision:
        terms = {text.strip("'").removeprefix("w_") for text in _ATOM.findall(step.before or "")}
        if _names(step, item) or not terms.isdisjoint(own_terms):
            after = None if _names(replace(step, before=None), item) else step.after
            return Revision(step.step, None, after, f"It rested on that {what}, so it is not quoted.")
        return replace(step, why=f"A {what} was removed.", item=None)

    write(db, profile, Change(f"Removed a {what}.", tuple(map(discreet, change.revisions))))


def _names(step: Revision, item: str) -> bool:
    return bool(re.search(rf"[(\[,] ?{re.escape(atom(item))}[)\],]", f"{step.before} {step.after}"))


def rename(db: Database, profile: int, ids: Mapping[str, str]) -> None:
    for number, item, text in db.run(
        "SELECT number, item, revisions FROM history WHERE profile = ?", profile
    ).fetchall():
        revisions = (
            replace(
                step,
                before=step.before and renamed(step.before, ids),
                after=step.after and renamed(step.after, ids),
                item=step.item and ids.get(step.item, step.item),
            )
            for step in _decoded(text)
        )
        sql = "UPDATE history SET item = ?, revisions = ? WHERE number = ?"
        db.run(sql, ids.get(item, item), _encoded(revisions), number)


def renamed(clause: str, ids: Mapping[str, str]) -> str:
    """Prolog text with other ids. Only a quoted atom is taken for one, since a bare one may be a word."""
    for old, new in ids.items():
        clause = clause.replace(quote(old), atom(new))
    return clause


def _encoded(revisions: Iterable[Revision]) -> str:
    return to_json([vars(revision) for revision in revisions])


def _decoded(text: str) -> tuple[Revision, ...]:
    steps: Sequence[dict[str, Any]] = json.loads(text)
    return tuple(Revision(**step) for step in steps)
