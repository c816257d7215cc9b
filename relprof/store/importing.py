"""Import files into a store. An import is all or nothing, and importing a file twice changes nothing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from functools import partial
from itertools import chain, compress, islice
from typing import Any

from relprof.data.events import Strengths, check_kinds, implicit, standing
from relprof.data.items import Item
from relprof.data.scale import Scale, as_stars
from relprof.errors import InputError
from relprof.formats import ItemTable, RatingTable, read_items, read_ratings
from relprof.formats.items import DETAILS
from relprof.store import bulk, doubtful, outsiders, owners, provenance, settings
from relprof.store.bulk import RatingCounts
from relprof.store.catalog import StoredCatalog
from relprof.store.core import StoreCore
from relprof.store.identity import IdTakenError, as_ref, is_correction, taken
from relprof.store.matched import MatchedRatings
from relprof.store.matching import Matcher
from relprof.store.records import Key, Records, as_key
from relprof.store.reports import ItemReport, RatingReport

_SAMPLE = 1_000  # items that tell which fields a store keeps


def import_items(store: StoreCore, source: Any, *, replace: bool = False, **options: Any) -> ItemReport:
    """Add a catalogue's items, and correct those that the store has. Columns that the source lacks keep their values.

    An id that the store has for a plainly different item is an error, since that item's ratings would pass to the new
    one; `replace` allows it. `source` and `options` are those of `relprof.formats.read_items`.
    """
    table = source if isinstance(source, ItemTable) else read_items(source, **options)
    with store.transaction():
        catalog = store.catalog
        private, known = int((~catalog.public).sum()), set(compress(catalog.ids, catalog.public))
        if known:
            sample = islice(compress(catalog, catalog.public), _SAMPLE)
            table.conform(catalog.slots, {name for item in sample for name in item.fields})
        duplicates = _duplicates(catalog, table) if table.is_site_export and known else set()
        emptied = table.kept.keys() - set(DETAILS)  # an empty cell takes such a field away

        def items() -> Iterator[Mapping[str, Any]]:
            for line, fields in table.numbered():
                if fields["id"] in known:
                    old, new = catalog[fields["id"]], Item(**fields)
                    if is_correction(old, new):
                        fields = {name: value for name, value in old.to_dict().items() if name not in emptied} | fields
                    elif not replace:
                        raise IdTakenError(f"{table.where(line)}: the {taken(old, new, '--replace')}")
                if fields["id"] not in duplicates:
                    yield fields

        counts = store.add_items(items(), table.slots, existing="correct")
        if not (sum(counts) or duplicates):
            raise InputError(f"{table.name} has no items{_first_skipped(table)}.")
        if counts.added or counts.corrected:
            doubtful.match_again(store._db, catalog, owners.described(store._db), adopt=True)
        adopted = private - int((~catalog.public).sum())
    origin = table.name, table.format, table.encoding, table.columns, table.skipped, table.notes()
    return ItemReport(*origin, table.slots, table.kept, *counts, len(duplicates), adopted)


def import_ratings(
    store: StoreCore, source: Any, *, category: str | None = None, strengths: Strengths | None = None, **options: Any
) -> RatingReport:
    """Add ratings and events, matched to the catalogue. An item that it lacks becomes private to the row's reader.

    `strengths` become the store's.
    `source` and `options` are those of `relprof.formats.read_ratings`. Nothing is learned until a profile is used.
    """
    table = source if isinstance(source, RatingTable) else read_ratings(source, **options)
    rows = MatchedRatings(table)  # before the transaction, so that other writers need not wait for the file
    if not (len(rows) or table.unread):
        raise InputError(f"{table.name} has no ratings{_first_skipped(table)}.")
    with store.transaction():
        db, records, digest = store._db, Records(store._db), rows.digest
        keys = [as_key(reader, category) for reader in dict.fromkeys([*rows.readers, *rows.wanting])]
        fresh = {key.reader for key in keys if not provenance.has_imported(db, digest, key)}
        _check_inferred_scale(store, rows, fresh, category)
        _match(store, rows, fresh)
        if strengths:
            store.configure(strengths=strengths)
        check_kinds(kinds := rows.kinds, store.strengths)
        counts = (
            RatingCounts() if table.scale_origin in ("likes", "events") else _add_ratings(store, rows, fresh, category)
        )
        events = (
            store.add_events((row for row in rows.events() if row[0] in fresh), category) if kinds else RatingCounts()
        )
        store.add_read((row for row in rows.unrated() if row[0] in fresh), category)
        wanted = defaultdict[Key, list[tuple[str, float | None]]](list)
        for reader, item, time in rows.wanted:
            if reader in fresh:
                wanted[as_key(reader, category)].append((item, time))
        for key, shelved in wanted.items():
            said = provenance.Provenance(db, number := records.touch(key))
            records.want(number, [row for row in shelved if not said.overrules(*row, "wanted")])
        provenance.note_imports(db, digest, keys)
    return RatingReport(
        *(table.name, table.format, table.encoding, table.columns, table.skipped, table.notes()),
        scales=rows.scales or [table.scale],
        scale_origin=table.scale_origin,
        rows=len(rows),
        matched=dict(rows.matched.most_common()),
        unmatched=rows.unmatched,
        new_items=[item.title for item in rows.new_items],
        doubtful=rows.doubtful,
        ratings=counts,
        events=events,
        kinds=dict(kinds.most_common()),
        unrated=len(rows.unrated()),
        unread=table.unread,
        wanted=len(table.wanted),
        imported_before=bool(keys) and not fresh,
    )


def import_community(store: StoreCore, source: Any, name: str, **options: Any) -> outsiders.OutsiderCounts:
    """`source` and `options` are those of `relprof.formats.read_ratings`."""
    rows = MatchedRatings(source if isinstance(source, RatingTable) else read_ratings(source, **options))
    if not len(rows):
        raise InputError(f"{rows.table.name} has no ratings{_first_skipped(rows.table)}.")
    with store.transaction():
        rows.match(store.catalog)
        stars = (
            (person, item, as_stars(rating, low, high))
            for low, high in rows.scales
            for person, item, rating, _ in rows.ratings((low, high))
        )
        check_kinds(rows.kinds, strengths := store.strengths)
        implied = (
            (person, each.item, each.value)
            for person, events in rows.events_by_reader().items()
            for each in implicit(standing(events, strengths).values(), strengths, Scale())
        )
        return outsiders.replace(store._db, store.catalog, name, chain(implied, stars))


def _match(store: StoreCore, rows: MatchedRatings, readers: Set[str]) -> None:
    """Tie the rows to items, and give these readers the ones that the catalogue lacks."""
    db, catalog = store._db, store.catalog
    asked = readers & set(db.column("SELECT DISTINCT reader FROM doubtful"))
    waiting = {(reader, item) for reader in asked for item, _, same in doubtful.answers(db, reader) if same is None}
    doubtful.match_again(db, catalog, waiting, adopt=True)  # an upgrade leaves sure matches, not to be rated twice
    said = ((reader, *answer) for reader in asked for answer in doubtful.answers(db, reader))
    answers = {(reader, item, candidate): bool(same) for reader, item, candidate, same in said if same is not None}
    rows.match(catalog, partial(owners.owned, db), answers)
    catalog.add_private((reader, item) for reader, own in rows.brought.items() if reader in readers for item in own)
    for (reader, own), candidates in rows.candidates.items():
        if reader in readers:
            doubtful.note(db, reader, own.id, candidates)


def _add_ratings(store: StoreCore, rows: MatchedRatings, readers: Set[str], category: str | None) -> RatingCounts:
    """Add the ratings of these readers. The others have had this file before."""
    counts = [RatingCounts(readers=len(set(rows.readers) - readers))]
    for scale in rows.scales:
        given = rows.arrays(scale)
        is_fresh = given.readers.each(readers.__contains__)
        counts.append(RatingCounts(unchanged=int((~is_fresh).sum())))
        counts.append(bulk.merge_ratings(store._db, store.catalog, given.take(is_fresh), Scale(*scale), category))
    return RatingCounts(*map(sum, zip(*counts, strict=True)))


def _first_skipped(table: ItemTable | RatingTable) -> str:
    return f" that can be used (line {table.skipped[0].line}: {table.skipped[0].cause})" if table.skipped else ""


def _duplicates(catalog: StoredCatalog, table: ItemTable) -> set[str]:
    """The ids of the books in a site's export that the catalogue already has under an id of its own."""
    refs = [as_ref(Item(**fields)) for fields in table if not catalog.lists(fields["id"])]
    matcher = Matcher(catalog, refs, by_title_alone=False)
    return {str(ref.id) for ref in refs if matcher.find(ref._replace(id=None))}


def _check_inferred_scale(store: StoreCore, rows: MatchedRatings, readers: Set[str], category: str | None) -> None:
    """Ratings up to 5 look like stars, but from readers who rate up to 10 they may just be low."""
    if rows.table.scale_origin != "data":
        return
    inferred, records = Scale(*rows.scale), Records(store._db)
    for reader in sorted(readers):
        own = settings.scale_of(records.own_settings(Key(reader, category or "")))
        if not own.is_stars and own.low <= inferred.low and inferred.high < own.high:
            raise InputError(
                f"{rows.table.name} looks as if it runs from {inferred}, but {reader!r} rates from {own}, which would "
                f"fit too. Say which with --scale, such as --scale {own.low:g}-{own.high:g}."
            )
