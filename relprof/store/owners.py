"""Whose each private item is.

A private item's id names its reader, so that no two readers' files can meet in one item. An item that is nothing but
an id tells no reader anything of another, and they share it: a file of millions of ratings may precede its catalogue.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from urllib.parse import unquote

from relprof.data.catalog import Catalog
from relprof.data.items import Item
from relprof.store import journal
from relprof.store.database import Database, new_version
from relprof.store.provenance import Provenance
from relprof.store.records import ITEM_TABLES, Records

PREFIX = "private:"

Claim = tuple[str, str]  # a reader, and an item's id


def private_id(reader: str, item: str) -> str:
    """`private:ann:17` for what is 17 in Ann's file."""
    return f"{PREFIX}{reader.replace('%', '%25').replace(':', '%3A')}:{given_id(item)}"


def given_id(item: str) -> str:
    """The id without any reader's name."""
    while item.startswith(PREFIX):
        item = item.split(":", 2)[-1]
    return item


def reader_in(item: str) -> str:
    """The reader whom an id names, or nobody."""
    return unquote(item.split(":")[1]) if item.startswith(PREFIX) else ""


def is_bare(item: Item) -> bool:
    return not any(item.fields.values())


def new_id(catalog: Catalog, reader: str, item: Item) -> str:
    """The id under which an item becomes a reader's own."""
    given = given_id(item.id)
    if is_bare(item) and (given not in catalog or (not catalog.public[catalog.row(given)] and is_bare(catalog[given]))):
        return given
    return private_id(reader, given)


def own_id(db: Database, reader: str, item: str) -> str | None:
    """The id of the reader's private item that has this id, in the store or in their file."""
    sql = "SELECT item FROM owners WHERE reader = ?1 AND item IN (?2, ?3) ORDER BY item != ?2"
    return db.value(sql, reader, item, item if item.startswith(PREFIX) else private_id(reader, item))


def as_own(db: Database, catalog: Catalog, reader: str, item: Item) -> Item:
    """The item under the id that it has, or would get, as a reader's own. A bare id takes on no fields."""
    own = own_id(db, reader, given_id(item.id))
    return Item(own if own and not is_bare(catalog[own]) else new_id(catalog, reader, item), **item.fields)


def owned(db: Database, reader: str) -> list[str]:
    return db.column("SELECT item FROM owners WHERE reader = ?", reader)


def described(db: Database) -> list[Claim]:
    """The claims on items that are more than an id."""
    private = "SELECT id FROM items JOIN fields ON item = number WHERE status = 'private' AND json != '{}'"
    return db.run(f"SELECT reader, item FROM owners WHERE item IN ({private})").fetchall()


def claims(db: Database, items: Iterable[str]) -> list[Claim]:
    wanted = set(items)
    return [claim for claim in db.run("SELECT reader, item FROM owners") if claim[1] in wanted] if wanted else []


def claim(db: Database, new: Iterable[Claim]) -> None:
    db.run_many("INSERT OR IGNORE INTO owners VALUES (?, ?)", new)


def release(db: Database, old: Collection[Claim]) -> None:
    db.run_many("DELETE FROM owners WHERE reader = ? AND item = ?", old)
    db.run_many("DELETE FROM doubtful WHERE reader = ? AND item = ? AND is_same IS NOT 1", old)


def unused(db: Database, reader: str) -> list[str]:
    """The reader's private items that no profile of theirs has rated, read or wanted."""
    records, own = Records(db), owned(db, reader)
    return sorted(set(own) - records.items(records.of_reader(reader).values())) if own else []


def move(db: Database, moves: Mapping[Claim, str]) -> None:
    """Pass all that readers have said of their private items on to others, and give up the private ones."""
    by_reader: dict[str, dict[str, str]] = defaultdict(dict)
    for (reader, old), new in moves.items():
        by_reader[reader][old] = new
    for reader, ids in by_reader.items():
        for profile in Records(db).of_reader(reader).values():
            if changed := {old: new for old, new in ids.items() if old != new}:
                _rename(db, profile, changed)
            db.run("UPDATE profiles SET version = ?, in_snapshot = 0 WHERE number = ?", new_version(), profile)
            db.run("DELETE FROM models WHERE profile = ?", profile)
    release(db, moves)


def reassign_ids(db: Database, are_bare: Mapping[str, bool]) -> None:
    """Give private items other ids. The ratings of a bare id stay with the id, and any others go with their item."""
    moves = {held: held[1] if are_bare[held[1]] else private_id(*held) for held in claims(db, are_bare)}
    kept = {held: new for held, new in moves.items() if not are_bare[held[1]]}
    db.run_many("UPDATE doubtful SET item = ?3 WHERE reader = ?1 AND item = ?2", ((*held, kept[held]) for held in kept))
    move(db, moves)
    claim(db, ((reader, new) for (reader, _), new in kept.items()))
    ids = {item: private_id("", item) for item in are_bare} | {old: new for (_, old), new in kept.items()}
    db.run_many("UPDATE items SET id = ?2 WHERE id = ?1", ids.items())


def _rename(db: Database, profile: int, ids: Mapping[str, str]) -> None:
    """Where both items are rated, the later rating stays."""
    rows = [(profile, old, new) for old, new in ids.items()]
    db.run_many(
        "DELETE FROM ratings AS new WHERE profile = ?1 AND item = ?3 AND EXISTS (SELECT 1 FROM ratings "
        "WHERE profile = ?1 AND item = ?2 AND time > coalesce(new.time, time - 1))",
        rows,
    )
    for table in ITEM_TABLES:
        db.run_many(f"UPDATE OR IGNORE {table} SET item = ?3 WHERE profile = ?1 AND item = ?2", rows)
        db.run_many(f"DELETE FROM {table} WHERE profile = ? AND item = ?", (row[:2] for row in rows))
    records = Records(db)
    if edits := records.edits(profile):
        records.set_edits(profile, [replace(edit, text=journal.renamed(edit.text, ids)) for edit in edits])
    journal.rename(db, profile, ids)
    Provenance(db, profile).rename(ids)
