"""Doubtful matches: a reader's private item that may be one of the catalogue's, until the reader says."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from relprof.data.items import Item, ItemId, as_id
from relprof.data.linkage import SAME
from relprof.errors import InputError, NotFoundError
from relprof.store import owners
from relprof.store.catalog import StoredCatalog
from relprof.store.database import Database
from relprof.store.identity import as_ref
from relprof.store.lookup import label
from relprof.store.matching import Matcher
from relprof.store.records import Records
from relprof.store.snapshot import Snapshot

Named = ItemId | Item | None


class DoubtfulMatch(NamedTuple):
    """An imported item that may be one of the catalogue's.

    Attributes:
        item: The reader's private `Item`.
        candidates: The catalogue's `Item`s that it may be.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> report = store.import_items(relprof.sample.CATALOG)
        >>> report = store.import_ratings([{"title": "Persuasian", "author": "Jane Austen", "rating": 5}], user="me")
        >>> [(match.item.title, match.candidates[0].title) for match in store.doubtful("me")]
        [('Persuasian', 'Persuasion')]
        >>> store.close()
    """

    item: Item
    candidates: tuple[Item, ...]


class DoubtfulMatches:
    """The `DoubtfulMatch`es that one reader has yet to answer.

    An answer holds for all their categories, and for later imports.

    Example:
        >>> import relprof
        >>> store = relprof.open("books.db")
        >>> report = store.import_items(relprof.sample.CATALOG)
        >>> titles = "Persuasian", "Emma: The Graphic Novel"
        >>> rows = [{"title": title, "author": "Jane Austen", "rating": 5} for title in titles]
        >>> report = store.import_ratings(rows, user="me")
        >>> matches = store.doubtful("me")
        >>> matches.confirm(candidate="4").title
        'Persuasion'
        >>> [item.title for item in matches.reject(candidate="3")]
        ['Emma']
        >>> len(matches)
        0
        >>> store.close()
    """

    def __init__(self, db: Database, catalog: StoredCatalog, reader: str) -> None:
        self._db, self._catalog, self._reader = db, catalog, reader

    def __iter__(self) -> Iterator[DoubtfulMatch]:
        found = defaultdict(list)
        with self._db.reading():
            for item, candidate in self._pairs():
                found[self._catalog[item]].append(self._catalog[candidate])
        return (DoubtfulMatch(item, tuple(candidates)) for item, candidates in found.items())

    def __len__(self) -> int:
        with self._db.reading():
            return len(dict(self._pairs()))

    def __repr__(self) -> str:
        asked = (f"Is {label(item)} {' or '.join(map(label, candidates))}?" for item, candidates in self)
        return "\n".join(asked) or "No match is in doubt."

    def confirm(self, item: Named = None, candidate: Named = None) -> Item:
        """Pass an item's ratings on to its candidate, which is returned. Name either, or both if need be.

        Args:
            item: The reader's private item, or its id.
            candidate: The catalogue's item, or its id.
        """
        with self._db.writing():
            (own, same), *others = pairs = self._chosen(item, candidate)
            if others:
                listed = (f"  {label(self._catalog[one])} is {label(self._catalog[other])}" for one, other in pairs)
                raise InputError("\n".join(["Name both the item and the candidate, to say which holds:", *listed]))
            note(self._db, self._reader, own, [same], is_same=True)
            self._catalog.adopt({own: same})
            Snapshot(self._db).refresh()
            return self._catalog[same]

    def reject(self, item: Named = None, candidate: Named = None) -> list[Item]:
        """Reject every match of an item, or of a candidate, or just that of both. Returns the candidates.

        Args:
            item: The reader's private item, or its id.
            candidate: The catalogue's item, or its id.
        """
        with self._db.writing():
            pairs = self._chosen(item, candidate)
            for own, other in pairs:
                note(self._db, self._reader, own, [other], is_same=False)
            return list(dict.fromkeys(self._catalog[other] for _, other in pairs))

    def _pairs(self) -> list[tuple[str, str]]:
        Records(self._db).numbers(self._reader)  # an unknown reader is an error
        return [(item, candidate) for item, candidate, is_same in answers(self._db, self._reader) if is_same is None]

    def _chosen(self, item: Named, candidate: Named) -> list[tuple[str, str]]:
        if item is None and candidate is None:
            raise InputError("Name the imported item, its candidate in the catalogue, or both.")
        pairs = self._pairs()
        if item is not None:
            own = owners.own_id(self._db, self._reader, _id(item))
            pairs = [pair for pair in pairs if pair[0] == own]
        if not (pairs := [pair for pair in pairs if candidate is None or pair[1] == _id(candidate)]):
            named = " and ".join(repr(_id(each)) for each in (item, candidate) if each is not None)
            raise NotFoundError(f"{self._reader!r} has no doubtful match of {named} to answer.")
        return pairs


def _id(item: ItemId | Item) -> str:
    return item.id if isinstance(item, Item) else as_id(item)


def answers(db: Database, reader: str) -> list[Any]:
    """(item, candidate, whether they are the same work), with None for no answer yet."""
    return db.run("SELECT item, candidate, is_same FROM doubtful WHERE reader = ? ORDER BY rowid", reader).fetchall()


def note(db: Database, reader: str, item: str, candidates: Iterable[str], is_same: bool | None = None) -> None:
    """Record a doubt, or the answer to one. An earlier answer stays."""
    sql = "INSERT INTO doubtful VALUES (?, ?, ?, ?4) ON CONFLICT DO UPDATE SET is_same = coalesce(is_same, ?4)"
    db.run_many(sql, ((reader, item, candidate, is_same) for candidate in candidates))


def forget_unused(db: Database, reader: str) -> None:
    """A confirmed match outlives its private item, but not the last profile that has its candidate."""
    records = Records(db)
    used = records.items(records.of_reader(reader).values())
    gone = ((reader, candidate) for _, candidate, is_same in answers(db, reader) if is_same and candidate not in used)
    db.run_many("DELETE FROM doubtful WHERE reader = ? AND candidate = ? AND is_same", gone)


def match_again(db: Database, catalog: StoredCatalog, claims: Iterable[owners.Claim], *, adopt: bool) -> None:
    """Look for these private items in the catalogue. Without `adopt`, even a sure match waits for its reader."""
    if not (refs := {claim: as_ref(catalog[claim[1]])._replace(id=None) for claim in claims}):
        return
    matcher, moves = Matcher(catalog, set(refs.values()), by_title_alone=False), {}
    rejected = set(db.run("SELECT reader, item, candidate FROM doubtful WHERE NOT is_same"))
    for claim, ref in refs.items():
        verdict, candidates = matcher.link(ref)
        if adopt and verdict is SAME and (*claim, candidates[0].id) not in rejected:
            moves[claim[1]] = str(candidates[0].id)
        else:
            note(db, *claim, (str(candidate.id) for candidate in candidates))
    if moves:
        catalog.adopt(moves)
        Snapshot(db).refresh()
