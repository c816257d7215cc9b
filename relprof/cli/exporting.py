"""Ways out of a store, and the way back in for an archive."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from relprof.cli.options import Category, Db, Json, User, open_store, store_path
from relprof.cli.output import note, progress, show
from relprof.errors import InputError, NotFoundError
from relprof.extras import require

if TYPE_CHECKING:
    from relprof.store import Contents, SavedProfile, Store

TableFile = Annotated[Path, typer.Argument(metavar="FILE", help="A .csv, .tsv, .jsonl or .parquet file.")]
OneUser = Annotated[str | None, typer.Option("--user", metavar="NAME", help="Only this user. Default: all.")]
Force = Annotated[bool, typer.Option("--force", help="Overwrite the file if it exists.")]

_RATING_COLUMNS = {
    "user": str,
    "item_id": str,
    "title": str,
    "authors": list,
    "rating": float,
    "time": datetime,
    "scale": str,
}


def archive(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The JSON Lines file to write.")],
    user: OneUser = None,
    force: Force = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Write everything, or all of one user, to a plain file that `relprof import archive` brings back whole.

    It has the items, ratings, settings, edits and history.

    Examples:
        relprof export archive everything.jsonl
        relprof export archive me.jsonl --user me
    """
    if file.suffix.lower() in (".csv", ".tsv", ".parquet", ".xlsx"):
        raise InputError("An archive is JSON Lines: end its name in .jsonl. For a table, use `relprof export ratings`.")
    check_target(file, db, force)
    with open_store(db) as store, progress("Exporting"):
        contents = store.export(file, user)
    show({"file": file} | contents._asdict(), as_json, [f"Wrote {_listed(contents)} to {file}."])


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `relprof export archive` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Let its profiles replace the store's own.")] = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Bring back an archive, whole or not at all. Doing so twice changes nothing.

    Examples:
        relprof import archive everything.jsonl --db copy.db
        relprof import archive me.jsonl --replace
    """
    from relprof.store import is_export

    file.expanduser().open("rb").close()  # a missing file gets its own message, before any store is made
    if not is_export(file):
        raise InputError(f"{file} is not an archive. For a table, use `relprof import items` or `import ratings`.")
    with open_store(db, create=True) as store, progress("Importing"):
        added = store.restore(file, replace=replace)
    show(added._asdict(), as_json, [f"Added {_listed(added)}." if any(added) else "The store has all of it already."])


def ratings(
    file: TableFile,
    user: OneUser = None,
    category: Category = None,
    force: Force = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Write ratings and events as a table that `relprof import ratings` reads. What was only read has neither.

    Examples:
        relprof export ratings my-ratings.csv --user me
        relprof export ratings all-ratings.parquet
    """
    check_target(file, db, force)
    with open_store(db) as store, store.reading():
        if user is not None:
            store.profile(user, category, must_exist=True)
        readers = [reader for reader in store.readers(containing=user or "") if user in (None, reader.name)]
        others = sorted({name for reader in readers for name in reader.categories})
        if category and category not in others:
            raise NotFoundError(
                f"No reader has a profile for {category!r}. The categories: {', '.join(others) or 'none'}."
            )
        chosen = (each for each in store.saved_profiles(user) if each.category == (category or ""))
        total = sum(reader.ratings for reader in readers) + (events := store.count_events())
        columns = _RATING_COLUMNS | ({"event": str} if events else {})
        _write(file, _rating_rows(store, chosen), columns, total, as_json)
    if others and not category:
        note(f"Left out the categories {', '.join(others)}. Export each with --category.")


def items(file: TableFile, force: Force = False, db: Db = None, as_json: Json = False) -> None:
    """Write the items that are on offer as a table that `relprof import items` reads.

    Examples:
        relprof export items catalogue.csv
    """
    check_target(file, db, force)
    with open_store(db) as store, store.reading():
        catalog = store.catalog

        def rows() -> Iterator[dict[str, Any]]:
            return (item.to_dict() for item, offered in zip(catalog, catalog.offered, strict=True) if offered)

        columns = dict.fromkeys(["id"]) | dict.fromkeys(name for row in rows() for name in row)
        _write(file, rows(), list(columns), int(catalog.offered.sum()), as_json)


def prolog(
    user: User,
    items: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ITEM]...", help="Whose facts to include. Default: the ten best recommendations."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it here. Default: print it.")] = None,
    category: Category = None,
    force: Force = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Write a user's theory and some items' facts as a program that plain swipl loads. Then ask likes(Book).

    Examples:
        relprof export prolog me Kidnapped Emma --out me.pl
    """
    from relprof.formats import replacing

    if out:
        check_target(out, db, force)
    with open_store(db) as store:
        profile = store.profile(user, category, must_exist=True)
        chosen = [store.resolve(item, user) for item in items or ()] or [found.item for found in profile.recommend(10)]
        program = profile.to_prolog(chosen)
    data = {"items": [item.id for item in chosen]}
    if out:
        with replacing(out) as draft:
            draft.write_text(program, encoding="utf-8")
        show(data | {"file": out}, as_json, [f"Wrote {out}. Try: swipl {out}, and then likes(Book)."])
    elif as_json:
        show(data | {"program": program}, as_json)
    else:
        print(program)


def check_target(file: Path, db: Path | None, force: bool) -> None:
    target, store = file.expanduser().resolve(), store_path(db).resolve()
    if str(target) in (f"{store}{suffix}" for suffix in ("", "-wal", "-shm")):
        raise InputError(f"{file} is the store itself. Export to another file.")
    if file.suffix.lower() == ".parquet":
        require("parquet")
    if target.is_file() and not force:
        raise InputError(f"{file} exists. Choose another name, or add --force to overwrite it.")


def _rating_rows(store: "Store", profiles: Iterable["SavedProfile"]) -> Iterator[dict[str, Any]]:
    from relprof.formats.scales import scale_text

    @lru_cache(100_000)
    def naming(item_id: str) -> dict[str, Any]:
        item = store.catalog[item_id]
        return {"item_id": item_id, "title": item.fields.get("title"), "authors": item.authors}

    for profile in profiles:
        whose = {"user": profile.reader, "scale": scale_text(profile.settings["scale"])}
        yield from (whose | naming(item) | {"rating": value, "time": time} for item, value, time in profile.ratings)
        yield from (whose | naming(item) | {"event": kind, "time": time} for item, kind, time in profile.record.events)
        yield from (whose | naming(item) for item in sorted(profile.record.read - profile.record.ratings.keys()))


def _write(file: Path, rows: Iterable[dict[str, Any]], columns: Any, total: int, as_json: bool) -> None:
    from relprof.explain.wording import counted
    from relprof.formats import write_table

    def watched() -> Iterator[dict[str, Any]]:
        for done, row in enumerate(rows):
            if done % 1000 == 0:
                update(done)
            yield row

    with progress("Exporting", total) as update:
        count = write_table(file, watched(), columns)
    show({"file": file, "rows": count}, as_json, [f"Wrote {counted(count, 'row')} to {file}."])


def _listed(contents: "Contents") -> str:
    from relprof.explain.wording import counted, listing

    return listing([counted(count, noun) for count, noun in zip(contents, ("item", "profile", "rating"), strict=True)])
