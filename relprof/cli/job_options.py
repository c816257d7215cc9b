"""What `evaluate` and `batch` share: where the readers come from, and where the work runs."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from relprof.cli.options import learner_settings, open_store, pairs
from relprof.errors import InputError

if TYPE_CHECKING:
    from relprof.learners.base import Learner


def _option(name: str, metavar: str, text: str, **more: Any) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False, **more)


Items = Annotated[Path | None, _option("--items", "FILE", "A catalogue to use in place of the store's.")]
RatingsFile = Annotated[Path | None, _option("--ratings", "FILE", "Ratings to use in place of the store's.")]
Sample = Annotated[bool, typer.Option("--sample", help="Use the bundled sample.")]
Slots = Annotated[str | None, _option("--slots", "LIST", "The slots of --items, as title,authors or cast=names.")]
Language = Annotated[str, _option("--language", "NAME", "The language of --items, or none. Default: english.")]
ItemColumns = Annotated[list[str] | None, _option("--item-column", "OURS=THEIRS", "Name a column of --items.")]
Columns = Annotated[list[str] | None, _option("--column", "OURS=THEIRS", "Name a column of --ratings.")]
Scale = Annotated[str | None, _option("--scale", "LOW-HIGH", "The scale of --ratings. Default: as they suggest.")]
LikeFrom = Annotated[float | None, _option("--like-from", "RATING", "The lowest like. Default: above the middle.")]
Likes = Annotated[bool, typer.Option("--likes", help="Take every row of --ratings as a like.")]
Dates = Annotated[str | None, _option("--dates", "ORDER", "How dates are written: dmy, mdy or ymd.")]
Encoding = Annotated[str | None, _option("--encoding", "NAME", "The encoding of the files.")]
Sheet = Annotated[str | None, _option("--sheet", "NAME", "The sheet of --ratings, in a workbook.")]
SkipBad = Annotated[bool, typer.Option("--skip-bad", help="Skip and count bad rows of --ratings.")]
UseCommunity = Annotated[bool, typer.Option("--community/--no-community", help="Let learners consult other users.")]
CommunitySize = Annotated[int | None, _option("--community-size", "N", "Consult only so many users.", min=1)]
Workers = Annotated[int | None, _option("--workers", "N", "Local processes. Default: one a core.", min=1)]
Scheduler = Annotated[str | None, _option("--scheduler", "ADDRESS", "Run on this Dask cluster instead.")]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.")]


@dataclass(frozen=True)
class Files:
    items: Path | None
    ratings: Path | None
    slots: str | None
    language: str
    item_columns: list[str] | None
    columns: list[str] | None
    scale: str | None
    likes: bool
    dates: str | None
    encoding: str | None
    sheet: str | None
    skip_bad: bool


@contextmanager
def opened(db: Path | None, sample: bool, files: Files, reader: str | None) -> Iterator[tuple[Any, Any]]:
    """The source and the ratings that `evaluate` and `recommend_all` take. `reader` owns a file that names none."""
    from relprof import formats
    from relprof import sample as bundled
    from relprof.data.catalog import Catalog
    from relprof.runner.ratings import as_table

    items, ratings = (bundled.CATALOG, bundled.RATINGS) if sample else (files.items, files.ratings)
    if sample + bool(files.items or files.ratings) > 1 or (db and items):
        raise InputError("Choose one of the store, --sample, and --items with --ratings.")
    _check_needless(files, items, ratings)
    table = None
    if ratings:
        reading = {name: getattr(files, name) for name in ("likes", "dates", "encoding", "sheet", "skip_bad")}
        table = as_table(ratings, files.scale, reader, columns=pairs(files.columns, "--column"), **reading)
    if items:
        columns = pairs(files.item_columns, "--item-column")
        records = formats.read_items(items, _slots(files.slots), columns, encoding=files.encoding)
        yield Catalog(records, language=None if files.language.lower() == "none" else files.language), table
    else:
        with open_store(db) as store:
            yield (store, None) if table is None else (store.catalog, table)


def _check_needless(files: Files, items: Path | None, ratings: Path | None) -> None:
    if items and not ratings:
        raise InputError("--items needs --ratings too.")
    if not items and (files.slots or files.item_columns or files.language != "english"):
        raise InputError("--slots, --item-column and --language describe --items. A store has its own.")
    if not ratings and any((files.columns, files.scale, files.likes, files.dates, files.encoding, files.sheet)):
        raise InputError("--column, --scale, --likes, --dates, --encoding and --sheet describe --ratings.")


def _slots(text: str | None) -> dict[str, str] | None:
    from relprof.formats import slot_kinds

    if text is None:
        return None
    slots: dict[str, str] = {}
    for name, _, kind in (part.replace(":", "=").partition("=") for part in text.split(",")):
        slots |= {name.strip(): kind.strip()} if kind else slot_kinds([name.strip()])
    return slots


def parse_learner(text: str) -> "Learner":
    """`rules:max_clauses=8,other=1`, the form in which a report labels it."""
    from relprof.learners import learner

    name, _, settings = text.partition(":")
    given = re.split(r",(?=\s*[\w-]+\s*=)", settings) if settings else []
    if given and "=" not in given[0]:
        raise InputError(f"A learner with settings reads NAME:SETTING=VALUE,SETTING=VALUE, not {text!r}.")
    return learner(name.strip(), **learner_settings(given))
