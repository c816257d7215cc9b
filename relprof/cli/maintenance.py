"""The store as a whole, and its readers."""

import sys
from typing import Annotated

import typer

from relprof.cli import views
from relprof.cli.exit_codes import Exit
from relprof.cli.options import Db, Json, Offset, User, open_store
from relprof.cli.output import Table, note, progress, show
from relprof.errors import InputError


def readers(
    containing: Annotated[str, typer.Argument(metavar="[TEXT]", help="Part of a name.", show_default=False)] = "",
    count: Annotated[int | None, typer.Option("-n", min=0, metavar="N", help="How many. Default: all.")] = None,
    offset: Offset = 0,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List the users, with their numbers of ratings and their categories.

    Examples:
        relprof readers
        relprof readers stories -n 5
    """
    with open_store(db) as store:
        found = store.readers(count, offset, containing=containing)
    rows = [(reader.name, reader.ratings, ", ".join(reader.categories)) for reader in found]
    table = Table(("reader", "ratings", "categories"), rows, "No reader found.")
    show({"readers": [reader.to_dict() for reader in found]}, as_json, [table])


def delete(
    user: User,
    category: Annotated[
        str | None, typer.Option("--category", "-c", metavar="NAME", help="Erase only this one.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Erase a user from the store's file: their ratings, rules and history, and their private items.

    This cannot be undone. `relprof export archive FILE --user USER` keeps a copy.

    Examples:
        relprof delete me --category bedtime --yes
        relprof delete me --yes
    """
    from relprof.explain.wording import counted

    if category == "":
        raise InputError("--category is empty. Name one, or leave it out to erase the whole reader.")
    with open_store(db) as store:
        whole = next((reader for reader in store.readers(containing=user) if reader.name == user), None)
        size = whole.ratings if whole and not category else len(store.profile(user, category, must_exist=True).ratings)
        what = f"{f'the category {category!r} of ' * bool(category)}{user!r}, with {counted(size, 'rating')}"
        if not yes and not sys.stdin.isatty():
            raise InputError(f"This would erase {what}, for good. Add --yes to go ahead.")
        if not yes and not _confirmed(f"Erase {what}, for good?"):
            note("Nothing was erased.")
            raise typer.Exit(Exit.FAILED)
        with progress("Erasing"):
            store.delete_reader(user, category)
    show({"reader": user, "category": category, "ratings": size}, as_json, [f"Erased {what}."])


def status(db: Db = None, as_json: Json = False) -> None:
    """Show where the store is and what it holds.

    Examples:
        relprof status
    """
    with open_store(db) as store:
        totals, slots = store.totals(), store.catalog.shown_slots
        events = store.count_events()
    path, size = store.path.absolute(), store.path.stat().st_size
    rows = {
        "Store": f"{path} ({_megabytes(size)})",
        "Items": f"{totals.items:,}, of which {totals.offered:,} on offer",
        "Slots": [f"{slot} ({kind})" for slot, kind in slots.items()],
        "Readers": f"{totals.readers:,}",
        "Ratings": f"{totals.ratings:,}",
        "Events": f"{events:,}",
    }
    show(
        {"path": path, "bytes": size, "slots": slots, "events": events} | totals._asdict(), as_json, views.fields(rows)
    )


def refresh(db: Db = None, as_json: Json = False) -> None:
    """Bring the community, each user's view of the others' ratings, up to date.

    It is a snapshot, so that one user's rating does not shift everyone's rules. An import refreshes it, and so do
    single ratings once there are enough of them.

    Examples:
        relprof refresh
    """
    from relprof.explain.wording import counted

    with open_store(db) as store, progress("Refreshing"):
        store.refresh_community()
        community = store.community
    sizes = {"readers": len(community.readers), "ratings": community.ratings.nnz}
    text = f"The community has {counted(sizes['ratings'], 'rating')} from {counted(sizes['readers'], 'reader')}."
    show(sizes, as_json, [text])


def compact(db: Db = None, as_json: Json = False) -> None:
    """Write the store's file anew, without its free space.

    Examples:
        relprof compact
    """
    with open_store(db) as store, progress("Compacting"):
        before = store.path.stat().st_size
        store.compact()
    after = store.path.stat().st_size
    show(
        {"before": before, "after": after},
        as_json,
        [f"The store went from {_megabytes(before)} to {_megabytes(after)}."],
    )


def _confirmed(question: str) -> bool:
    try:
        return typer.confirm(question, err=True)
    except typer.Abort:  # Ctrl-C, which typer would report as a plain failure
        raise typer.Exit(Exit.INTERRUPTED) from None


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB"
