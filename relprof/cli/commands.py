"""The typer application: every command, under its heading in the help.

Each run imports all the commands' modules, so they import anything heavy inside their functions.
"""

from collections.abc import Callable
from inspect import cleandoc
from typing import Annotated, Any

import typer

from relprof.cli import (
    background,
    batch,
    demo,
    doctor,
    evaluate,
    events,
    exporting,
    importing,
    induce,
    items,
    lists,
    maintenance,
    matches,
    rating,
    recommending,
    rules,
    serve,
    settings,
)
from relprof.cli.options import Db

START, RATINGS, PROFILE = "Start here", "Ratings and recommendations", "A user's profile"
STORE, RESEARCH = "The store", "Research and service"


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"relprof {version('relprof')}")
        raise typer.Exit


def _root(
    db: Db = None,
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Learn what someone likes as a few Prolog clauses that they can read.

    Items, ratings and rules are kept in one file, the store.

    Examples:
        relprof demo
        relprof import items books.csv
        relprof import ratings goodreads_library_export.csv --user me
        relprof recommend me
        relprof recommend --help
    """


def _help(function: Callable[..., None]) -> dict[str, Any]:
    """A docstring as typer's `help` and `epilog`. typer keeps line breaks, so each paragraph becomes one line."""
    text, heading, examples = cleandoc(function.__doc__ or "").partition("Examples:")
    return {"help": "\n\n".join(" ".join(each.split()) for each in text.split("\n\n")), "epilog": heading + examples}


def _command(parent: typer.Typer, name: str, function: Callable[..., None], summary: str, panel: str = "") -> None:
    parent.command(name, short_help=summary, rich_help_panel=panel or None, **_help(function))(function)


def _group(name: str, summary: str, panel: str) -> typer.Typer:
    group = typer.Typer(help=summary, no_args_is_help=True)
    app.add_typer(group, name=name, rich_help_panel=panel)
    return group


app = typer.Typer(
    callback=_root,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    **_help(_root),
)

_command(app, "demo", demo.demo, "Take a tour, on the bundled sample or on your files.", START)
_command(app, "doctor", doctor.doctor, "Check the set-up.", START)

_fetch = _group("fetch", "Download a public catalogue.", START)
_command(_fetch, "goodbooks", importing.goodbooks, "10,000 books, with six million ratings as the community.")

_import = _group("import", "Bring in items, ratings, events, knowledge or an archive.", START)
_command(_import, "items", importing.items, "Add a file of items to the catalogue.")
_command(_import, "ratings", importing.ratings, "Add a table of ratings or a book site's export.")
_command(_import, "events", importing.ratings, "Add a log of views, carts, purchases and the like.")
_command(_import, "background", background.set_background, "Set Prolog facts and rules to learn over.")
_command(_import, "archive", exporting.restore, "Bring back what `relprof export archive` wrote.")

_command(app, "rate", rating.rate, "Rate an item, and see what that changed.", RATINGS)
_command(app, "unrate", rating.unrate, "Take a rating back.", RATINGS)
_command(app, "record", events.record, "Record a view, a purchase or another event.", RATINGS)
_command(app, "want", lists.want, "Keep a to-read list, and rank it.", RATINGS)
_command(app, "read", lists.read, "Mark items as read, without rating them.", RATINGS)
_command(app, "dismiss", lists.dismiss, "Keep items out of a user's lists.", RATINGS)
_command(app, "doubtful", matches.doubtful, "Confirm or reject the matches that an import left in doubt.", RATINGS)
_command(app, "recommend", recommending.recommend, "List what a user would like next, with reasons.", RATINGS)
_command(app, "explain", recommending.explain, "Show why an item gets its score, or why not.", RATINGS)

_command(app, "rules", rules.rules, "Show the rules, or add, ban and restore one.", PROFILE)
_command(app, "veto", rules.veto, "Rule out an author, a tag or a word.", PROFILE)
_command(app, "ratings", rating.ratings, "List a user's ratings.", PROFILE)
_command(app, "events", events.events, "List someone's events, or forget some.", PROFILE)
_command(app, "history", rating.history, "Show what a user did and how the rules changed.", PROFILE)
_command(app, "settings", settings.settings, "Show or choose the learner, scale and half-life.", PROFILE)
_command(app, "learners", settings.learners, "List the learners and their settings.", PROFILE)

_command(app, "search", items.search, "Find items by title or name.", STORE)
_command(app, "similar", items.similar, "List the items most like one.", STORE)
_command(app, "readers", maintenance.readers, "List the users.", STORE)
_command(app, "delete", maintenance.delete, "Erase a user, or one of their categories.", STORE)
_command(app, "status", maintenance.status, "Show where the store is and what it holds.", STORE)
_command(app, "refresh", maintenance.refresh, "Bring the community up to date with all ratings.", STORE)
_command(app, "compact", maintenance.compact, "Give the store's free space back to the disk.", STORE)

_item = _group("item", "Show, add, correct, withdraw or offer an item.", STORE)
_command(_item, "show", items.show_item, "Show all that is known of an item.")
_command(_item, "add", items.add, "Add one item.")
_command(_item, "correct", items.correct, "Change an item's fields, keeping its ratings.")
_command(_item, "withdraw", items.withdraw, "Stop recommending items, keeping their ratings.")
_command(_item, "offer", items.offer, "Bring withdrawn items back.")

_export = _group("export", "Write out an archive, a table or a Prolog program.", STORE)
_command(_export, "archive", exporting.archive, "Everything, or all of one user, to import again whole.")
_command(_export, "ratings", exporting.ratings, "Ratings as a table.")
_command(_export, "items", exporting.items, "The catalogue as a table.")
_command(_export, "background", background.write_background, "The background knowledge as Prolog.")
_command(_export, "prolog", exporting.prolog, "A user's theory as a program for plain swipl.")

_command(app, "evaluate", evaluate.evaluate, "Compare learners on ratings.", RESEARCH)
_command(app, "induce", induce.induce, "Learn a theory for any relational task.", RESEARCH)
_command(app, "batch", batch.batch, "Recommend for every user, in parallel.", RESEARCH)
_command(app, "serve", serve.serve, "Start the web app and the HTTP API.", RESEARCH)
