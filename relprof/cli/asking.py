"""Recommendations and explanations."""

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from relprof.cli import views
from relprof.cli.options import (
    Author,
    Category,
    Db,
    ItemName,
    Json,
    LearnerName,
    Tag,
    Trait,
    User,
    Word,
    open_store,
    traits,
)
from relprof.cli.output import note, show
from relprof.errors import InputError

if TYPE_CHECKING:
    from relprof.data.catalog import Catalog
    from relprof.data.items import Item
    from relprof.profile import Profile
    from relprof.store import Store


def recommend(
    user: User,
    count: Annotated[int, typer.Option("-n", min=0, metavar="N", help="How many.")] = 10,
    full: Annotated[bool, typer.Option("--full", help="Show how each score adds up.")] = False,
    author: Author = None,
    tag: Tag = None,
    word: Word = None,
    having: Trait = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="SLOT=NAME", help="Leave out an author, tag, word or other name.")
    ] = None,
    years: Annotated[str | None, typer.Option(metavar="FROM-TO", help="Such as 1850-1900, or 1990- for since.")] = None,
    among: Annotated[list[str] | None, typer.Option(metavar="ITEM", help="Rank only these items.")] = None,
    exclude: Annotated[list[str] | None, typer.Option(metavar="ITEM", help="Leave out this item.")] = None,
    per_author: Annotated[int | None, typer.Option(min=1, metavar="N", help="At most so many by one author.")] = None,
    like: Annotated[str | None, typer.Option(metavar="ITEM", help="More like this item.")] = None,
    about: Annotated[str | None, typer.Option(metavar="WORDS", help="A wish in words.")] = None,
    discover: Annotated[bool, typer.Option("--discover", help="Only by authors that are new to the reader.")] = False,
    variety: Annotated[
        bool, typer.Option(help="Vary the authors and keep series in order, or go by score alone.")
    ] = True,
    learner: LearnerName = None,
    category: Category = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List what a reader would like next, each with its reason. Nothing that they have had, in any edition.

    Filters may be repeated. An item must have one of the authors, one of the tags, and so on. With --learner, another
    learner answers this once.

    Examples:
        relprof recommend me
        relprof recommend me --discover
        relprof recommend me --about "whales and sea voyages"
        relprof recommend me -n 5 --per-author 1 --full
        relprof recommend me --tag adventure --without author="Jules Verne" --years 1850-1900
        relprof recommend me --among Dracula --among Emma
    """
    wanted, unwanted = traits(author, tag, word, having, "--with"), traits(None, None, None, without, "--without")
    where = _published(years) if years else None
    with open_store(db) as store:
        profile, catalog = _profile(store, user, category, learner), store.catalog
        choices = [_holders(catalog, (pair for pair in wanted if pair[0] == slot)) for slot in dict(wanted)]
        choices += [{store.resolve(item, user).id for item in among}] if among else []
        found = profile.recommend(
            count,
            candidates=set.intersection(*choices) if choices else None,
            exclude=_holders(catalog, unwanted).union(store.resolve(item, user).id for item in exclude or ()),
            where=where,
            per_author=per_author,
            variety=variety,
            discover=discover,
            like=store.resolve(like, user) if like else None,
            about=about,
        )
        show(found, as_json, views.recommendations(found, full))
        if count and not found:
            why = (
                "no unread item passes these filters"
                if choices or where or unwanted or discover
                else "no unread item is on offer"
            )
            note(f"Nothing to recommend: {why}.")


def explain(
    user: User,
    item: ItemName,
    why_not: Annotated[
        bool,
        typer.Option("--why-not", help="Where it stands, what counts against it, and the nearest rule that it misses."),
    ] = False,
    what_would_change: Annotated[
        bool, typer.Option("--what-would-change", help="The least that would flip the verdict.")
    ] = False,
    most: Annotated[int, typer.Option(min=1, metavar="N", help="For that search: remove at most so many.")] = 3,
    among: Annotated[int, typer.Option(min=1, metavar="N", help="For that search: try so many ratings.")] = 6,
    learner: LearnerName = None,
    category: Category = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show why any item gets its score: one sentence, and then the parts that add up to it.

    Examples:
        relprof explain me Kidnapped
        relprof explain me Emma --why-not
        relprof explain me Kidnapped --what-would-change
    """
    if why_not and what_would_change:
        raise InputError("Ask one thing at a time: --why-not or --what-would-change.")
    with open_store(db) as store:
        profile, found = _profile(store, user, category, learner), store.resolve(item, user)
        if why_not:
            doubt = profile.why_not(found)
            show(doubt, as_json, views.why_not(doubt))
        elif what_would_change:
            flip = profile.what_would_change(found, most, among)
            show(flip, as_json, views.counterfactual(flip))
        else:
            explanation = profile.explain(found)
            show(explanation, as_json, views.explanation(explanation))


def _profile(store: "Store", user: str, category: str | None, learner: str | None) -> "Profile":
    profile = store.profile(user, category, must_exist=True)
    return profile.preview(learner) if learner else profile


def _holders(catalog: "Catalog", wanted: Iterable[tuple[str, str]]) -> set[str]:
    """The ids of the items that have any of these traits: those that vetoes of them would rule out."""
    from relprof.learners.edits import veto

    columns = []
    for slot, name in wanted:
        try:
            columns += veto(catalog, slot, name).columns(catalog)
        except InputError:
            slots = ", ".join(catalog.name_slots)
            names = f", or a name in one of these slots: {slots}" * bool(slots)
            raise InputError(f"Cannot filter by {slot}={name!r}. Give one word that is no stop word{names}.") from None
    return {catalog.ids[row] for column in columns for row in catalog.index.holders(column) if catalog.public[row]}


def _published(years: str) -> Callable[["Item"], bool]:
    found = re.fullmatch(r"(\d{0,4}) *(?:([-–]) *(\d{0,4}))?", years.strip())
    if not found or not (found[1] or found[3]):
        raise InputError(f"--years takes a year or a span, such as 1850-1900, 1990- or -1900, not {years!r}.")
    first, last = float(found[1] or "-inf"), float((found[3] if found[2] else found[1]) or "inf")
    return lambda item: isinstance(year := item.fields.get("year"), int) and first <= year <= last
