"""What a reader wants, has read and has dismissed."""

from pathlib import Path
from typing import Annotated

import typer

from relprof.cli import views
from relprof.cli.options import Category, Db, Json, User, open_store
from relprof.cli.output import Table, show
from relprof.errors import InputError

Items = Annotated[
    list[str] | None, typer.Argument(metavar="[ITEM...]", help="Ids or titles. Without any, the list is shown.")
]
Undo = Annotated[bool, typer.Option("--undo", help="Take them off the list again.")]


def want(
    user: User,
    items: Items = None,
    undo: Undo = False,
    ranked: Annotated[bool, typer.Option("--ranked", help="Show the list best first, with reasons.")] = False,
    category: Category = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Put items on the to-read list, or show it, latest first. An item leaves it once it is rated or read.

    Examples:
        relprof want me Kidnapped Persuasion
        relprof want me --ranked
        relprof want me Kidnapped --undo
    """
    if not ranked:
        return _keep("want", "wanted", user, items, undo, category, db, as_json)
    if items or undo:
        raise InputError("--ranked shows the whole list, so it takes no ITEM and no --undo.")
    with open_store(db) as store:
        profile = store.profile(user, category, must_exist=True)
        found = profile.recommend(len(profile.wanted), wanted=True, variety=False)
        return show(found, as_json, views.recommendations(found) if found else ["Nothing is marked as wanted."])


def read(
    user: User, items: Items = None, undo: Undo = False, category: Category = None, db: Db = None, as_json: Json = False
) -> None:
    """Mark items as read, or list those that are. They are no longer recommended, and nothing is learned from them.

    Examples:
        relprof read me Dracula Frankenstein
        relprof read me
        relprof read me Dracula --undo
    """
    _keep("mark_read", "read", user, items, undo, category, db, as_json)


def dismiss(
    user: User, items: Items = None, undo: Undo = False, category: Category = None, db: Db = None, as_json: Json = False
) -> None:
    """Say "not for me" of items, or list those that are dismissed, latest first. They are no longer recommended.

    Examples:
        relprof dismiss me Middlemarch
        relprof dismiss me
        relprof dismiss me Middlemarch --undo
    """
    _keep("dismiss", "dismissed", user, items, undo, category, db, as_json)


def _keep(
    verb: str,
    name: str,
    user: str,
    items: list[str] | None,
    undo: bool,
    category: str | None,
    db: Path | None,
    as_json: bool,
) -> None:
    if undo and not items:
        raise InputError("Name the items that --undo should take off the list.")
    with open_store(db) as store:
        profile = store.profile(user, category, must_exist=True)
        if items:
            change = getattr(profile, verb)([store.resolve(item, user) for item in items], not undo)
            return show(change, as_json, views.change(change))
        found = [store.catalog[item] for item in reversed(getattr(profile, name))]
    records = [{"id": item.id, "title": item.title, "authors": item.authors} for item in found]
    rows = [(item.id, item.title, views.authors(item)) for item in found]
    return show({name: records}, as_json, [Table(("id", "title", "by"), rows, f"Nothing is marked as {name}.")])
