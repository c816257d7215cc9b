"""Recommendations and explanations."""

import re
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
    User,
    Word,
    open_store,
    slot_values,
)
from relprof.cli.output import note, show
from relprof.errors import InputError

if TYPE_CHECKING:
    from relprof.profile import Profile
    from relprof.store import Store


def recommend(
    user: User,
    count: Annotated[int, typer.Option("-n", min=0, metavar="N", help="How many.")] = 10,
    full: Annotated[bool, typer.Option("--full", help="Show how each score adds up.")] = False,
    author: Author = None,
    tag: Tag = None,
    word: Word = None,
    having: Annotated[
        list[str] | None,
        typer.Option("--where", "--with", metavar="CONDITION", help="On any field, such as brand=Dune or 'price<100'."),
    ] = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="CONDITION", help="Leave out the items that meet it.")
    ] = None,
    years: Annotated[str | None, typer.Option(metavar="FROM-TO", help="Such as 1850-1900, or 1990- for since.")] = None,
    among: Annotated[list[str] | None, typer.Option(metavar="ITEM", help="Rank only these items.")] = None,
    exclude: Annotated[list[str] | None, typer.Option(metavar="ITEM", help="Leave out this item.")] = None,
    per_author: Annotated[int | None, typer.Option(min=1, metavar="N", help="At most so many by one author.")] = None,
    like: Annotated[str | None, typer.Option(metavar="ITEM", help="More like this item.")] = None,
    about: Annotated[str | None, typer.Option(metavar="WORDS", help="A wish in words.")] = None,
    discover: Annotated[bool, typer.Option("--discover", help="Only by authors that are new to the user.")] = False,
    variety: Annotated[
        bool, typer.Option(help="Vary the authors and keep series in order, or go by score alone.")
    ] = True,
    learner: LearnerName = None,
    category: Category = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """List what a user would like next, each with its reason. Nothing that they have had, in any edition.

    Filters may be repeated. An item must have one of the authors, one of the tags, and so on. With --learner, another
    learner answers this once.

    Examples:
        relprof recommend me
        relprof recommend me --discover
        relprof recommend me --about "whales and sea voyages"
        relprof recommend me -n 5 --per-author 1 --full
        relprof recommend me --tag adventure --without author="Jules Verne" --years 1850-1900
        relprof recommend me --where "year<1900" --where tag!=sea
        relprof recommend me --among Dracula --among Emma
    """
    where = [f"{slot}={name}" for slot, name in slot_values(author, tag, word, None, "--with")]
    where += [*(having or ()), *(f"not {each}" for each in without or ()), *(_published(years) if years else ())]
    with open_store(db) as store:
        found = _profile(store, user, category, learner).recommend(
            count,
            candidates=[store.resolve(item, user) for item in among] if among else None,
            exclude=[store.resolve(item, user) for item in exclude or ()],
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
                "no item that is left passes these filters"
                if where or among or discover
                else "no item is left on offer"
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
            answer = profile.why_not(found)
            show(answer, as_json, views.why_not(answer))
        elif what_would_change:
            flip = profile.what_would_change(found, most, among)
            show(flip, as_json, views.counterfactual(flip))
        else:
            explanation = profile.explain(found)
            show(explanation, as_json, views.explanation(explanation))


def _profile(store: "Store", user: str, category: str | None, learner: str | None) -> "Profile":
    profile = store.profile(user, category, must_exist=True)
    return profile.preview(learner) if learner else profile


def _published(years: str) -> list[str]:
    found = re.fullmatch(r"(\d{0,4}) *(?:([-–]) *(\d{0,4}))?", years.strip())
    if not found or not (found[1] or found[3]):
        raise InputError(f"--years takes a year or a span, such as 1850-1900, 1990- or -1900, not {years!r}.")
    ends = {">=": found[1], "<=": found[3] if found[2] else found[1]}
    return [f"year{sign}{year}" for sign, year in ends.items() if year]
