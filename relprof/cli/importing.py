"""`relprof import items`, `relprof import ratings` and `relprof fetch goodbooks`."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from relprof.cli.options import Category, Db, Json, Strength, open_store, pairs, strengths
from relprof.cli.output import note, progress, show
from relprof.errors import InputError, RelprofError

if TYPE_CHECKING:
    from relprof.formats import ItemTable, RatingTable
    from relprof.formats.table import Progress

File = Annotated[
    Path, typer.Argument(metavar="FILE", help="CSV, TSV, JSON Lines, Parquet or Excel.", show_default=False)
]
Columns = Annotated[
    list[str] | None, typer.Option("--column", metavar="OURS=THEIRS", help="Use a column that has an unusual name.")
]
SkipBad = Annotated[bool, typer.Option("--skip-bad", help="Skip bad rows and list them, instead of stopping.")]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The text's encoding, such as cp1252.")]
Sheet = Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")]


def items(
    file: File,
    slots: Annotated[
        list[str] | None,
        typer.Option(
            "--slot",
            metavar="NAME[=KIND]",
            help="A column to learn from; KIND is text, names, tags, number or yes-or-no. "
            "Default: inferred. Other columns are kept.",
        ),
    ] = None,
    columns: Columns = None,
    language: Annotated[
        str | None, typer.Option(metavar="NAME", help="The language to stem in, or none. Default: english.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Let a different item take over a known id.")] = False,
    skip_bad: SkipBad = False,
    encoding: Encoding = None,
    sheet: Sheet = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Add a file of items to the catalogue, and correct those that it has already.

    The file needs an id and a column to learn from. The report says which are, and which are only kept. Exports of
    sites such as Goodreads, Calibre, IMDb and Zotero are known by their headers.
    Either the whole file is imported or nothing is.

    Examples:
        relprof import items books.csv
        relprof import items stock.xlsx --column id=Code --column annotation="Back cover"
        relprof import items films.parquet --slot title --slot plot --slot directors=names
    """
    from relprof.formats import read_items, slot_kinds
    from relprof.store.importing import import_items

    kinds: dict[str, str] = {}
    for slot in slots or ():
        kinds |= pairs([slot], "--slot") if "=" in slot else slot_kinds(slot.split(","))
    _refuse_archive(file)
    table = read_items(
        file, kinds or None, pairs(columns, "--column"), skip_bad=skip_bad, encoding=encoding, sheet=sheet
    )
    with open_store(db, create=True) as store, _following(table), store.transaction():
        if language:
            store.catalog.set_language(None if language.lower() == "none" else language.lower())
        report = import_items(store, table, replace=replace)
    show(report, as_json, [report.text(most_skipped=None)])


def ratings(
    file: File,
    user: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whose ratings these are or, if the file names users, whose to take."),
    ] = None,
    scale: Annotated[
        str | None, typer.Option(metavar="LOW-HIGH", help="Such as 1-10. Default: from the format or the ratings.")
    ] = None,
    likes: Annotated[bool, typer.Option("--likes", help="Take every row as a like.")] = False,
    event: Annotated[str | None, typer.Option(metavar="NAME", help="Take every row as this event.")] = None,
    strength: Strength = None,
    dates: Annotated[
        str | None, typer.Option(metavar="ORDER", help="dmy, mdy or ymd, where 01/02/2024 is in doubt.")
    ] = None,
    category: Category = None,
    columns: Columns = None,
    skip_bad: SkipBad = False,
    encoding: Encoding = None,
    sheet: Sheet = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Add a table of ratings, a log of events, or the export of a site such as Goodreads or Letterboxd.

    Rows are matched to the catalogue by id, ISBN, or title and author. A rated book that the catalogue lacks is
    learned from, and private to its user. Either the whole file is imported or nothing is. Importing it again
    changes nothing, and no undated or older row undoes what a user did by hand.

    Examples:
        relprof import ratings goodreads_library_export.csv --user me
        relprof import ratings ratings.csv --scale 1-10 --skip-bad
        relprof import events log.csv --strength share=0.5
        relprof import ratings orders.xlsx --column user=Account --column item=Code
    """
    from relprof.formats import read_ratings
    from relprof.store.importing import import_ratings

    _refuse_archive(file)
    with progress(f"Checking {file.name}"):
        table = read_ratings(
            *(file, user, scale, pairs(columns, "--column")),
            skip_bad=skip_bad,
            likes=likes,
            event=event,
            dates=dates,
            encoding=encoding,
            sheet=sheet,
        )
    with open_store(db, create=True) as store, _following(table):
        report = import_ratings(store, table, category=category, strengths=strengths(strength))
        has_catalogue = store.catalog.offered.any()
    show(report, as_json, [report.text(most_skipped=None)])
    if not has_catalogue:
        note("There is nothing to recommend yet: run `relprof fetch goodbooks` or `relprof import items FILE`.")


def goodbooks(
    with_ratings: Annotated[
        bool, typer.Option("--ratings", help="Make the 53,424 raters users of the store, named by number.")
    ] = False,
    books_only: Annotated[bool, typer.Option("--books-only", help="Leave out the ratings (69 MB).")] = False,
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="ADDRESS", help="Another base address, or a local copy of the repository."),
    ] = None,
    cache: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where downloads are kept. Default: your cache folder.")
    ] = None,
    unverified: Annotated[bool, typer.Option("--no-verify", help="Accept an altered or shortened copy.")] = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Download goodbooks-10k, 10,000 books with descriptions and tags, and import it.

    Its six million ratings become the community, which improves every user's list. The data is from
    github.com/zygmuntz/goodbooks-10k, under CC BY-SA 4.0. Each file is checked against its git blob id, and is
    downloaded only once.

    Examples:
        relprof fetch goodbooks
        relprof fetch goodbooks --books-only
        relprof fetch goodbooks --from ~/goodbooks-10k
    """
    from relprof.formats import read_items, read_ratings
    from relprof.formats.goodbooks import ADDRESS, LICENCE, fetch_goodbooks, fetch_ratings
    from relprof.store.identity import IdTakenError
    from relprof.store.importing import import_items, import_ratings

    if with_ratings and books_only:
        raise InputError("--ratings brings the ratings and --books-only leaves them out. Give one of them.")
    note(LICENCE)
    with _stages() as stage:
        options: dict[str, Any] = {"cache": cache, "verify": not unverified, "progress": stage}
        files = fetch_goodbooks(source or ADDRESS, ratings=with_ratings, **options)
        try:
            community = None if with_ratings or books_only else fetch_ratings(source or ADDRESS, **options)
        except RelprofError as error:  # the books are worth having alone
            community = None
            note(f"{error}\nThe books are imported without the ratings.")
    with open_store(db, create=True) as store, store.transaction():
        elsewhere = "Keep goodbooks in a store of its own, with --db FILE."
        try:
            with _following(books := read_items(files.catalog)):
                reports: dict[str, object] = {"items": import_items(store, books)}
        except IdTakenError:
            raise InputError(f"This store has other items under goodbooks' ids. {elsewhere}") from None
        if community:
            with _following(table := read_ratings(community, scale=(1, 5))):
                reports["community"] = store.import_community(table, "goodbooks")
        if files.ratings:
            store.remove_community("goodbooks")
            with _following(table := read_ratings(files.ratings, scale=(1, 5))):
                reports["ratings"] = report = import_ratings(store, table)
            if report.ratings.unchanged < report.ratings.readers - report.ratings.new_readers:
                raise InputError(f"This store has other readers under goodbooks' numbers. {elsewhere}")
    show({"licence": LICENCE, **reports}, as_json, map(str, reports.values()))


def _refuse_archive(file: Path) -> None:
    from relprof.store import is_export

    if file.is_file() and is_export(file):
        raise InputError(f"{file} is an archive of a store. Bring it back with `relprof import archive FILE`.")


@contextmanager
def _following(table: "ItemTable | RatingTable") -> Iterator[None]:
    from relprof.formats import BadRowError

    try:
        with _stages() as table.progress:
            yield
    except BadRowError as error:
        advice = "--skip-bad skips such rows and lists them." if table.skipping_helps() else "No other row can be used."
        raise InputError(f"{error}\nNothing was imported. {advice}") from None


@contextmanager
def _stages() -> Iterator["Progress"]:
    """One bar at a time: each stage's takes the place of the last."""
    with ExitStack() as bar:
        updates: dict[str, Callable[..., None]] = {}

        def stage(what: str, done: int, total: int | None) -> None:
            if what not in updates:
                bar.close()
                updates.clear()
                updates[what] = bar.enter_context(progress(what, in_bytes=what.startswith("Downloading")))
            updates[what](done, total)

        yield stage
