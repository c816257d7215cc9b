"""Events: views, carts, purchases and the like."""

from typing import Annotated

import typer

from relprof.cli import views
from relprof.cli.options import Category, Db, ItemName, Json, User, open_store
from relprof.cli.output import Table, show
from relprof.cli.rating import profile_to_change


def record(
    user: User,
    item: ItemName,
    event: Annotated[
        str, typer.Argument(metavar="EVENT", help="view, click, cart, purchase, return, like, or a kind of your own.")
    ],
    when: Annotated[str | None, typer.Option(metavar="DATE", help="When it happened. Default: now.")] = None,
    category: Category = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Record what someone did with an item. `relprof settings --strength` says how much each kind counts.

    Examples:
        relprof record me Dracula purchase
        relprof record me 17 view --when 2024-03-31
    """
    with open_store(db) as store, profile_to_change(store, user, category) as profile:
        change = profile.record(store.resolve(item, user), event, when)
        show(change, as_json, views.change(change))


def events(
    user: User,
    count: Annotated[int | None, typer.Option("-n", min=0, metavar="N", help="How many. Default: all.")] = None,
    forget: Annotated[str | None, typer.Option(metavar="ITEM", help="Take back all events on this item.")] = None,
    category: Category = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List someone's events, latest first, or take back those on an item.

    Examples:
        relprof events me -n 20
        relprof events me --forget Dracula
    """
    with open_store(db) as store:
        profile = store.profile(user, category, must_exist=True)
        if forget is not None:
            change = profile.forget(store.resolve(forget, user))
            return show(change, as_json, views.change(change))
        records = [
            {"id": item, "event": kind, "time": time and time.isoformat(), "title": store.catalog[item].title}
            for item, kind, time in profile.events[::-1][:count]
        ]
    rows = [(each["id"], each["event"], (each["time"] or "")[:10], each["title"]) for each in records]
    return show({"events": records}, as_json, [Table(("id", "event", "date", "title"), rows, "No events yet.")])
