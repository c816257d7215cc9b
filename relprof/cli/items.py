"""Finding and looking after the catalogue's items."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from relprof.cli import views
from relprof.cli.options import Db, ItemName, ItemNames, Json, Offset, open_store, pairs
from relprof.cli.output import Line, Table, note, show
from relprof.errors import InputError, suggest

if TYPE_CHECKING:
    from relprof.data.catalog import Catalog
    from relprof.data.items import Item
    from relprof.store import Store

Fields = Annotated[
    list[str], typer.Argument(metavar="FIELD=VALUE...", help="Such as title=Emma. Put | between names or tags.")
]

Owner = Annotated[str | None, typer.Option("--user", metavar="NAME", help="Also look among this user's private items.")]

_BESIDE_SLOTS = ("title", "authors", "year", "isbn", "goodreads_id")


def similar(
    item: ItemName,
    count: Annotated[int, typer.Option("-n", min=0, metavar="N", help="How many.")] = 10,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List the items most like one, for nobody in particular. For a user, use `recommend --like`.

    Examples:
        relprof similar Dracula -n 5
    """
    with open_store(db) as store:
        found = store.catalog.similar(store.resolve(item), count)
        show(found, as_json, views.recommendations(found))


def search(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="Starts of words. Default: every item.")
    ] = None,
    count: Annotated[int, typer.Option("-n", min=0, metavar="N", help="How many.")] = 20,
    offset: Offset = 0,
    user: Owner = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Find items by the words of their titles and names, likeliest first.

    Examples:
        relprof search treasure
        relprof search austen pers
    """
    query = " ".join(words or ())
    with open_store(db) as store:
        found = store.search(query, min(count, 2**62) + 1, offset, reader=user)
        records = [_record(store, item) for item in found[:count]]
        close = store.suggest(query, reader=user) if query and not found and not offset else []
    rows = [
        (item.id, item.title, views.authors(item), record["status"].replace("offered", ""))
        for item, record in zip(found, records, strict=False)
    ]
    hint = f" Did you mean {' or '.join(repr(item.title) for item in close)}?" * bool(close)
    show({"items": records}, as_json, [Table(("id", "title", "by", ""), rows, f"No item found.{hint}")])
    if len(found) > count and not as_json:
        note(f"There are more: add --offset {offset + count}.")


def show_item(item: ItemName, user: Owner = None, db: Db = None, as_json: Json = False) -> None:
    """Show all that is known of an item.

    Examples:
        relprof item show Dracula
    """
    with open_store(db) as store:
        record = _record(store, store.resolve(item, user))
    show(record, as_json, views.fields({name: value for name, value in record.items() if value not in ("", ())}))


def add(
    item_id: Annotated[str, typer.Argument(metavar="ID", help="An id that no item has yet.")],
    fields: Fields,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Add one item. It can be rated and recommended at once.

    Examples:
        relprof item add n1 title="The Salt Road" authors="Ann Lee" tags="sea|adventure"
    """
    with open_store(db, create=True) as store:
        if store.catalog.lists(item_id):
            title = store.catalog[item_id].title
            raise InputError(f"The id {item_id!r} is taken by {title!r}. `relprof item correct` changes that item.")
        values = _parsed(fields, store.catalog, next(iter(store.catalog), None))
        store.catalog.add({"id": item_id} | {name: value for name, value in values.items() if value != ""})
        _confirm(store, "Added", [store.catalog[item_id]], as_json)


def correct(item: ItemName, fields: Fields, user: Owner = None, db: Db = None, as_json: Json = False) -> None:
    """Change some of an item's fields. Its ratings stay. An empty value removes the field.

    Examples:
        relprof item correct Dracula year=1897 tags="gothic|vampires"
    """
    with open_store(db) as store:
        with store.transaction():
            old = store.resolve(item, user)
            values = _parsed(fields, store.catalog, old)
            store.catalog.correct({name: value for name, value in (old.to_dict() | values).items() if value != ""})
        _confirm(store, "Corrected", [store.catalog[old.id]], as_json)


def withdraw(items: ItemNames, db: Db = None, as_json: Json = False) -> None:
    """Stop recommending items. Their ratings stay, and are still learned from.

    Examples:
        relprof item withdraw Dracula
    """
    _set_status(db, items, None, "withdrawn", as_json)


def offer(items: ItemNames, user: Owner = None, db: Db = None, as_json: Json = False) -> None:
    """Recommend items again that were withdrawn, or make a user's private items public.

    Examples:
        relprof item offer Dracula
    """
    _set_status(db, items, user, "offered", as_json)


def _set_status(
    db: Path | None, items: list[str], user: str | None, status: Literal["offered", "withdrawn"], as_json: bool
) -> None:
    with open_store(db) as store:
        ids = store.catalog.set_status([store.resolve(item, user) for item in items], status)
        found = [store.catalog[item] for item in ids]
        _confirm(store, "On offer:" if status == "offered" else "Withdrawn:", found, as_json)


def _confirm(store: "Store", verb: str, items: list["Item"], as_json: bool) -> None:
    view = [Line(f"{verb} ", *views.named(item)) for item in items]
    show({"items": [_record(store, item) for item in items]}, as_json, view)


def _record(store: "Store", item: "Item") -> dict[str, Any]:
    return item.to_dict() | {"status": store.catalog.status(item)}


def _parsed(fields: list[str], catalog: "Catalog", like: "Item | None") -> dict[str, Any]:
    """A field that is only kept gets the type that it has in the item `like`."""
    from relprof.formats.cells import BadCell, parse_isbn, parse_number, parse_year, parse_yes_or_no

    kept = {name: value for name, value in (like.fields if like else {}).items() if name not in catalog.slots}
    by_type: dict[type, Any] = {bool: parse_yes_or_no, int: parse_number, float: parse_number}
    parsers = {name: by_type.get(type(value)) for name, value in kept.items()} | {
        "year": parse_year,
        "isbn": parse_isbn,
    }
    known = list(dict.fromkeys([*catalog.slots, *kept, *_BESIDE_SLOTS]))
    aliases = {"author": "authors", "tag": "tags", "description": "annotation"}
    values: dict[str, Any] = {}
    for typed, text in pairs(fields, "A field").items():
        name = typed if typed in known else aliases.get(typed, typed)
        if name not in known:
            raise InputError(
                f"There is no field {typed!r} to set.{suggest(typed, known)} Choose from {', '.join(known)}."
            )
        try:
            values[name] = parse(text) if (parse := parsers.get(name)) and text else text
        except BadCell:
            values[name] = None
        if values[name] is None:
            raise InputError(f"{text!r} is not a valid {name}.")
    return values
