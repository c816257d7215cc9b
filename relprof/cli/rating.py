"""Giving ratings, taking them back, and looking at what was given."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from relprof.cli import views
from relprof.cli.options import Category, Db, ItemName, Json, Offset, User, open_store
from relprof.cli.output import Table, note, show
from relprof.errors import NotFoundError, suggest

if TYPE_CHECKING:
    from relprof.store import Store, StoredProfile


@contextmanager
def profile_to_change(store: "Store", user: str, category: str | None) -> Iterator["StoredProfile"]:
    """A profile to change, which may be new. A new one is announced, since its name may be a slip."""
    try:
        profile, is_new = store.profile(user, category, must_exist=True), False
    except NotFoundError:
        profile, is_new = store.profile(user, category), True
    yield profile
    if is_new:
        others = {reader.name: reader for reader in store.readers()}
        own = others.pop(user, None)
        if category and own:
            hint = suggest(category, set(own.categories) - {category})
            note(f"This began a profile of {user!r} for {category!r}.{hint}")
        elif own and not own.categories:
            note(f"{user!r} is a new reader.{suggest(user, others)}")


def rate(
    user: User,
    item: ItemName,
    rating: Annotated[float, typer.Argument(metavar="RATING", help="On the user's scale, which starts as 1 to 5.")],
    when: Annotated[str | None, typer.Option(metavar="DATE", help="When it was given. Default: now.")] = None,
    category: Category = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Rate an item, or rate it anew, and see what that changed in the rules. A user who is new is created.

    Examples:
        relprof rate me "Treasure Island" 5
        relprof rate me 17 2.5 --when 2024-03-31
        relprof rate me "The Wind in the Willows" 4 --category bedtime
    """
    with open_store(db) as store, profile_to_change(store, user, category) as profile:
        change = profile.rate(store.resolve(item, user), rating, when)
        is_quiet = not (as_json or change.revisions) and profile.theory
        show(change, as_json, [*views.change(change), *([views.aside("No rule came or went.")] if is_quiet else [])])


def unrate(user: User, item: ItemName, category: Category = None, db: Db = None, as_json: Json = False) -> None:
    """Take a rating back. The profile becomes what it would have been without it, and its history forgets the item.

    Examples:
        relprof unrate me "Treasure Island"
    """
    with open_store(db) as store:
        change = store.profile(user, category, must_exist=True).unrate(store.resolve(item, user))
        show(change, as_json, views.change(change))


def ratings(
    user: User,
    count: Annotated[int | None, typer.Option("-n", min=0, metavar="N", help="How many. Default: all.")] = None,
    category: Category = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List a user's ratings, latest first.

    Examples:
        relprof ratings me -n 20
    """
    with open_store(db) as store, store.reading():
        given = list(store.profile(user, category, must_exist=True).ratings.items())[::-1][:count]
        found = [(store.catalog[item], value) for item, value in given]
    records = [{"id": i.id, "title": i.title, "authors": i.authors, "rating": value} for i, value in found]
    rows = [(item.id, value, item.title, views.authors(item)) for item, value in found]
    show({"ratings": records}, as_json, [Table(("id", "rating", "title", "by"), rows, "No ratings yet.")])


def history(
    user: User,
    count: Annotated[int, typer.Option("-n", min=0, metavar="N", help="How many entries.")] = 20,
    offset: Offset = 0,
    category: Category = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show what a user did and how the rules changed for it, latest first. Imported ratings leave no entries.

    Examples:
        relprof history me
        relprof history me -n 50 --offset 20
    """
    with open_store(db) as store:
        journal = store.profile(user, category, must_exist=True).history(count, offset)
    entries = (views.change(each.change, (f"{each.time.astimezone():%Y-%m-%d %H:%M}  ", "dim")) for each in journal)
    empty = "No entries. Imported ratings leave none: `relprof ratings` lists them."
    show(journal, as_json, chain.from_iterable(entries) if journal else [empty])
