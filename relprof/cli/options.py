"""The arguments and options that commands share, and the store that they name."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from relprof.errors import InputError, NotFoundError, RelprofError

if TYPE_CHECKING:
    from relprof.store import Store

_MOST_COMPLETIONS = 50


def store_path(db: Path | None) -> Path:
    named = db or os.environ.get("RELPROF_DB")
    return Path(named).expanduser() if named else _default_path()


def _default_path() -> Path:
    from platformdirs import user_data_path

    return user_data_path("relprof", appauthor=False) / "relprof.db"


def open_store(db: Path | None, create: bool = False) -> "Store":
    """Only a command that brings items in creates a store, so a mistyped path leaves no empty file behind."""
    path = store_path(db)
    if not path.exists():
        if not create:
            raise NotFoundError(
                f"There is no store at {path}. Start one with `relprof import items FILE` or `relprof fetch goodbooks`."
            )
        if path == _default_path():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    from relprof.store import Store

    return Store(path, create=create)


def pairs(texts: Iterable[str] | None, option: str) -> dict[str, str]:
    """The values of a repeated NAME=VALUE option."""
    found = {}
    for text in texts or ():
        name, equals, value = text.partition("=")
        if not equals or not name.strip():
            raise InputError(f"{option} takes NAME=VALUE, not {text!r}.")
        found[name.strip()] = value.strip()
    return found


def slot_values(
    authors: list[str] | None, tags: list[str] | None, words: list[str] | None, others: list[str] | None, option: str
) -> list[tuple[str, str]]:
    """What --author, --tag, --word and a SLOT=NAME option ask for, as (slot, name)."""
    named = {"author": authors, "tag": tags, "word": words}
    found = [(slot, name) for slot, names in named.items() for name in names or ()]
    return found + [pair for text in others or () for pair in pairs([text], option).items()]


def strengths(texts: Iterable[str] | None) -> dict[str, float]:
    try:
        return {kind: float(text) for kind, text in pairs(texts, "--strength").items()}
    except ValueError:
        raise InputError("--strength takes an event and a number from -1 to 1, such as view=0.1.") from None


def learner_settings(texts: Iterable[str] | None) -> dict[str, Any]:
    """`--set max_clauses=8` as keyword arguments. What is not JSON is text."""
    found: dict[str, Any] = {}
    for name, text in pairs(texts, "--set").items():
        try:
            value = json.loads(text.lower() if text.lower() in ("true", "false") else text)
        except ValueError:
            value = None if text.lower() == "none" else text
        found[name.replace("-", "_")] = tuple(value) if isinstance(value, list) else value
    return found


def _complete_reader(ctx: typer.Context, incomplete: str) -> list[str]:
    with suppress(RelprofError), open_store(_given_db(ctx, ctx.params.get("db"))) as store:
        names = (reader.name for reader in store.readers(containing=incomplete))
        # A shell pastes a completion unquoted, so a name such as $(...) is not offered.
        safe = (name for name in names if name.startswith(incomplete) and re.fullmatch(r"[\w.@+-]+", name))
        return list(islice(safe, _MOST_COMPLETIONS))
    return []


def _given_db(ctx: typer.Context, value: Path | None) -> Path | None:
    """--db may come before the command's name too."""
    given = value or ctx.find_root().params.get("db")
    return Path(given) if given else None


def _complete_learner() -> list[str]:
    from relprof.learners import NAMES

    return list(NAMES)


Db = Annotated[
    Path | None,
    typer.Option(
        "--db",
        metavar="FILE",
        callback=_given_db,
        help="The store. Default: $RELPROF_DB, else one in your data folder.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
User = Annotated[str, typer.Argument(metavar="USER", help="The user's name.", autocompletion=_complete_reader)]
AnyUser = Annotated[
    str | None,
    typer.Argument(metavar="[USER]", help="The user. Default: the whole store.", autocompletion=_complete_reader),
]
ItemName = Annotated[str, typer.Argument(metavar="ITEM", help="An id or a title. id:17 is only an id.")]
ItemNames = Annotated[list[str], typer.Argument(metavar="ITEM...", help="Ids or titles.")]
Category = Annotated[
    str | None, typer.Option("--category", "-c", metavar="NAME", help="Use the user's profile for this category.")
]
LearnerName = Annotated[
    str | None,
    typer.Option("--learner", metavar="NAME", help="One of `relprof learners`.", autocompletion=_complete_learner),
]
Author = Annotated[list[str] | None, typer.Option("--author", metavar="NAME", help="An author's whole name.")]
Tag = Annotated[list[str] | None, typer.Option("--tag", metavar="TAG", help="A tag.")]
Word = Annotated[list[str] | None, typer.Option("--word", metavar="WORD", help="A word, in any of its forms.")]
SlotValue = Annotated[
    list[str] | None, typer.Option("--with", metavar="SLOT=NAME", help="A name in any slot, such as series=Oz.")
]
Strength = Annotated[
    list[str] | None, typer.Option("--strength", metavar="EVENT=NUMBER", help="How much an event counts, from -1 to 1.")
]
Offset = Annotated[int, typer.Option(min=0, metavar="N", help="Skip so many first.", show_default=False)]
