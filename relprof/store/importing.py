"""Import files into a store. An import is all or nothing, and importing a file twice changes nothing."""

from collections.abc import Iterator, Mapping
from typing import Any

from relprof.data.items import Item
from relprof.data.scale import Scale
from relprof.errors import InputError
from relprof.formats import ItemTable, RatingTable, read_items, read_ratings
from relprof.store import settings
from relprof.store.bulk import RatingCounts
from relprof.store.matched import MatchedRatings
from relprof.store.matching import Matcher, as_ref, share_an_author, titles_agree
from relprof.store.records import Key, Records
from relprof.store.reports import ItemReport, RatingReport
from relprof.store.store import Store


class IdTakenError(InputError):
    """A file gives a known id to a plainly different item."""


def import_items(store: Store, source: Any, *, replace: bool = False, **options: Any) -> ItemReport:
    """Add a catalogue's items, and correct those that the store has. Columns that the source lacks keep their values.

    An id that the store has for a plainly different item is an error, since that item's ratings would pass to the new
    one; `replace` allows it. `source` and `options` are those of `relprof.formats.read_items`.
    """
    table = source if isinstance(source, ItemTable) else read_items(source, **options)
    with store.transaction():
        private, known = _private_ids(store), set(store.catalog.ids)
        twins = _twins(store, table, private) if table.is_site_export and known else set()
        filled: list[str] = []

        def items() -> Iterator[Mapping[str, Any]]:
            for line, fields in table.numbered():
                item_id = fields["id"]
                if item_id in twins:
                    continue
                if item_id in known:
                    old = store.catalog[item_id]
                    if _same_item(old, fields):
                        fields = old.to_dict() | fields
                    elif not replace:
                        raise IdTakenError(f"{table.where(line)}: {_taken(old, fields)}.")
                    if item_id in private:
                        filled.append(item_id)
                yield fields

        counts = store.add_items(items(), table.slots)
        if not (sum(counts) or twins):
            raise InputError(f"{table.name} has no items{_first_skipped(table)}.")
        if filled:
            store.catalog.set_status(filled, "offered")
        adopted = len(filled) + (_adopt(store, private.difference(filled)) if counts.added or counts.corrected else 0)
    origin = table.name, table.format, table.encoding, table.columns, table.skipped
    return ItemReport(*origin, table.slots, *counts, len(twins), adopted)


def import_ratings(store: Store, source: Any, *, category: str | None = None, **options: Any) -> RatingReport:
    """Add ratings, matching each row to the catalogue. A book that it lacks becomes an item that nobody is offered.

    `source` and `options` are those of `relprof.formats.read_ratings`. Nothing is learned until a profile is used.
    """
    table = source if isinstance(source, RatingTable) else read_ratings(source, **options)
    rows = MatchedRatings(table)  # before the transaction, so that other writers need not wait for the file
    if not (len(rows) or table.unread):
        raise InputError(f"{table.name} has no ratings{_first_skipped(table)}.")
    with store.transaction():
        _check_inferred_scale(store, rows, category)
        rows.match(store.catalog, _private_ids(store))
        if rows.new_items:
            store.add_items(rows.new_items, private=True)
        if table.scale_origin == "likes":  # a purchase says less than a rating, and never takes the place of one
            likes = ((reader, item, None, time) for reader, item, _, time in rows)
            counts = [store.add_ratings(likes, table.given_scale, category)]
        else:
            counts = [store.add_ratings(rows.ratings(scale), scale, category) for scale in rows.scales]
        store.add_read(unrated := rows.unrated(), category)
    return RatingReport(
        *(table.name, table.format, table.encoding, table.columns, table.skipped),
        scales=rows.scales or [table.scale],
        scale_origin=table.scale_origin,
        rows=len(rows),
        matched=dict(rows.matched.most_common()),
        unmatched=rows.unmatched,
        new_items=[item.title for item in rows.new_items],
        doubtful=rows.doubtful,
        ratings=RatingCounts(*map(sum, zip(*counts, strict=True))),
        unrated=len(unrated),
        unread=table.unread,
    )


def _private_ids(store: Store) -> set[str]:
    return set(store._db.column("SELECT id FROM items WHERE status != 'offered' AND status = 'private'"))


def _first_skipped(table: ItemTable | RatingTable) -> str:
    return f" that can be used (line {table.skipped[0].line}: {table.skipped[0].cause})" if table.skipped else ""


def _twins(store: Store, table: ItemTable, private: set[str]) -> set[str]:
    """The ids of the books in a site's export that the catalogue already has under an id of its own."""
    refs = {fields["id"]: as_ref(Item(**fields))._replace(id=None) for fields in table}
    refs = {item_id: ref for item_id, ref in refs.items() if item_id in private or item_id not in store.catalog}
    matcher = Matcher(store.catalog, refs.values(), private, by_title_alone=False)
    return {item_id for item_id, ref in refs.items() if matcher.find(ref)}


def _same_item(old: Item, fields: Mapping[str, Any]) -> bool:
    """Whether new fields can be a correction: the title is much the same, or another telling field is."""
    return (
        titles_agree(old.fields.get("title", ""), fields.get("title", ""))
        or share_an_author(old.authors, fields.get("authors", ()))
        or any(
            fields.get(name) and fields[name] == old.fields.get(name) for name in ("isbn", "goodreads_id", "annotation")
        )
    )


def _taken(old: Item, fields: Mapping[str, Any]) -> str:
    return (
        f"the id {old.id!r} is {old.title!r} in the store and {fields['title']!r} here. Give the new item another id, "
        "or pass --replace to hand it the old one's place and ratings"
    )


def _adopt(store: Store, private: set[str]) -> int:
    """Move ratings from private items to the catalogue's own, now that it has them. Gives the number of such items."""
    refs = {item_id: as_ref(store.catalog[item_id])._replace(id=None) for item_id in private}
    matcher = Matcher(store.catalog, refs.values(), private, by_title_alone=False)
    moves = {item_id: match.id for item_id, ref in refs.items() if (match := matcher.find(ref))}
    if moves:
        _move_ratings(store, moves)
        store.catalog.drop_private(moves)
        store.refresh_community()
    return len(moves)


def _move_ratings(store: Store, moves: Mapping[str, str]) -> None:
    """Where a reader has rated both items, the rating of the catalogue's item stays."""
    db = store._db
    db.run("CREATE TEMP TABLE moves (old TEXT PRIMARY KEY, new TEXT NOT NULL)")
    db.run_many("INSERT INTO moves VALUES (?, ?)", moves.items())
    moved = "item IN (SELECT old FROM moves)"
    holders = f"SELECT profile FROM ratings WHERE {moved} UNION SELECT profile FROM read_items WHERE {moved}"
    for number, *key in db.run(f"SELECT number, reader, category FROM profiles WHERE number IN ({holders})").fetchall():
        Records(db).touch(Key(*key))
        db.run("UPDATE profiles SET in_snapshot = 0 WHERE number = ?", number)
    for table in ("ratings", "read_items", "history"):
        db.run(f"UPDATE OR IGNORE {table} SET item = (SELECT new FROM moves WHERE old = item) WHERE {moved}")
        db.run(f"DELETE FROM {table} WHERE {moved}")
    db.run("DROP TABLE moves")


def _check_inferred_scale(store: Store, rows: MatchedRatings, category: str | None) -> None:
    """Ratings up to 5 look like stars, but from readers who rate up to 10 they may just be low."""
    if rows.table.scale_origin != "data":
        return
    inferred, records = Scale(*rows.scale), Records(store._db)
    for reader in rows.readers:
        own = settings.scale_of(records.own_settings(Key(reader, category or "")))
        if not own.is_stars and own.low <= inferred.low and inferred.high < own.high:
            raise InputError(
                f"{rows.table.name} looks as if it runs from {inferred}, but {reader!r} rates from {own}, which would "
                f"fit too. Say which with --scale, such as --scale {own.low:g}-{own.high:g}."
            )
