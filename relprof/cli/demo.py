"""A short tour: ratings arrive, the theory changes, and then come the rules and the recommendations."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from relprof import sample
from relprof.cli import views
from relprof.cli.options import Json, LearnerName
from relprof.cli.output import Block, Line, progress, say, show
from relprof.errors import InputError, NotFoundError, suggest

if TYPE_CHECKING:
    from relprof.data.catalog import Catalog
    from relprof.explain.change import Change, Revision
    from relprof.explain.explanation import Explanation
    from relprof.profile import Profile
    from relprof.store.matched import MatchedRatings

_SAMPLE_READER = "sea-stories"
_ONE_AT_A_TIME = 300  # ratings; the rest of a long history arrives together
_SHOWN_STEPS = 3
_SHOWN_RULES = 5
_SHOWN_PARTS = 4
_LONGEST_PROOF = 4
_KEYWORDS = 20

Row = tuple[str, float, float | None]


class Step(NamedTuple):
    number: int
    item: str
    rating: float
    change: "Change"


def demo(
    items: Annotated[Path | None, typer.Option(metavar="FILE", help="A catalogue. Default: the sample.")] = None,
    ratings: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of ratings, or a book site's export.")
    ] = None,
    user: Annotated[str | None, typer.Option(metavar="ID", help="The user to follow. Default: the first.")] = None,
    scale: Annotated[
        str | None, typer.Option(metavar="LOW-HIGH", help="The ratings' scale, if it is in doubt.")
    ] = None,
    count: Annotated[int, typer.Option("-n", min=1, metavar="N", help="How many recommendations.")] = 5,
    learner: LearnerName = None,
    as_json: Json = False,
) -> None:
    """Take a tour: ratings arrive, the rules change, and recommendations come with reasons. Nothing is saved.

    Examples:
        relprof demo
        relprof demo --user gothic-nights --learner inthelex
        relprof demo --items books.csv --ratings ratings.csv --user detective-stories
    """
    from relprof.data.catalog import Catalog

    if items and not ratings:
        raise InputError("--items needs --ratings too: the tour follows one reader's ratings.")
    with progress("Reading"):
        catalog = Catalog.read(items or sample.CATALOG)
        table = _read_ratings(catalog, ratings or sample.RATINGS, user, scale, needs_titles=bool(ratings and not items))
        reader = user or (table.readers[0] if ratings else _SAMPLE_READER)
        profile, rows = _start(catalog, table, reader, learner or "default")
    with progress("Learning", len(rows)) as update:
        steps = []
        for number, (item, rating, time) in enumerate(rows[:_ONE_AT_A_TIME], 1):
            steps.append(Step(number, item, rating, profile.rate(item, rating, time)))
            update(number)
        profile.rate_many(rows[_ONE_AT_A_TIME:])
    found = profile.recommend(count, exclude=table.in_doubt[reader])
    if as_json:
        changes = [{"id": step.item, "rating": step.rating} | step.change.to_dict() for step in steps]
        show({"reader": reader, "changes": changes, "theory": profile.theory} | found.to_dict(), as_json)
        return
    say(*_opening(profile, reader, len(table.readers) - 1, is_sample=not ratings))
    say(*_chapter(1, "Ratings arrive, and the theory changes"), *_learning(profile, steps))
    say(*_chapter(2, "What it has learned"), *_learned(profile))
    say(*_chapter(3, "What to read next"), *(views.recommendations(found) if found else ["Nothing is left unread."]))
    if found:
        say(*_chapter(4, f"Why {found[0].item.short_title}?"), *views.sum_of_parts(_abridged(found[0].explanation)))
    say("", *_closing())


def _read_ratings(
    catalog: "Catalog", file: Path, user: str | None, scale: str | None, needs_titles: bool
) -> "MatchedRatings":
    from relprof.formats import read_ratings
    from relprof.store.matched import match_ratings

    table = read_ratings(file, user or "you", scale)
    if "user" in table.columns:  # then the name would filter the rows, and the others are wanted as a community
        table = read_ratings(file, None, scale)
    if needs_titles and "title" not in table.columns:
        raise InputError(f"{file} names its items by id alone. Give their catalogue with --items.")
    matched = match_ratings(catalog, table)
    if not matched.readers:
        raise InputError(f"{file} has no ratings.")
    return matched


def _start(catalog: "Catalog", table: "MatchedRatings", reader: str, learner: str) -> tuple["Profile", list[Row]]:
    """An empty profile among the file's other readers, and the ratings that are to arrive, oldest first."""
    from relprof.data.community import Community
    from relprof.data.scale import as_stars
    from relprof.profile import Profile

    if reader not in table.readers:
        some = f" The first few: {', '.join(table.readers[:8])}."
        raise NotFoundError(f"{table.table.name} has no reader {reader!r}.{suggest(reader, table.readers) or some}")
    own = {scale: [row[1:] for row in table.ratings(scale) if row[0] == reader] for scale in table.scales}
    if len(used := [scale for scale, rows in own.items() if rows]) != 1:
        raise InputError(f"The tour needs ratings on one scale, and {reader!r} has {'several' if used else 'none'}.")
    scale = used[0]
    community = Community(
        (who, item, as_stars(rating, low, high))
        for low, high in table.scales
        for who, item, rating, _ in table.ratings((low, high))
        if who != reader
    )
    profile = Profile(catalog, learner, scale, community or None, user=reader)
    profile.mark_read(item for who, item in table.unrated() if who == reader)
    return profile, sorted(own[scale], key=lambda row: row[2] or 0)


def _chapter(number: int, title: str) -> tuple[Block, ...]:
    return "", "", Line((title, "bold magenta"), lead=(f"[{number}] ", "magenta")), ""


def _opening(profile: "Profile", reader: str, others: int, is_sample: bool) -> Iterator[Block]:
    from relprof.explain.wording import counted

    likes = sum(map(profile.scale.is_like, profile.ratings.values()))
    yield Line(("relprof", "bold magenta"), " learns what a reader likes as a few rules that they can read.")
    yield ""
    yield Line(
        f"Here are {counted(int(profile.catalog.offered.sum()), 'item')}, and the reader ",
        (reader, "bold"),
        f", who rated {len(profile.ratings):,} and liked {likes:,}.",
        f" The ratings of {counted(others, 'other reader')} are at hand too." * bool(others),
        (" The sample's descriptions and readers are model-written." * is_sample, "dim"),
    )


def _learning(profile: "Profile", steps: Sequence[Step]) -> Iterator[Block]:
    telling = [step for step in steps if step.change.revisions]
    lasting = set(map(str, profile.theory or ()))
    for step, revision in _highlights(telling, lasting) or [(step, None) for step in steps[:_SHOWN_STEPS]]:
        colour = "green" if profile.scale.is_like(step.rating) else "red"
        rating = (f": {profile.scale.describe(step.rating)}", colour)
        yield Line((profile.catalog[step.item].title, "bold"), rating, lead=(f"#{step.number:<4}", "dim"))
        if revision:
            yield from views.revision(revision, 5)
        yield ""
    if profile.theory is None:
        yield views.aside(
            f"And so on. The learner {profile.learner.name} has no rules: each rating shifts its weights."
        )
    else:
        watched = f"{'the first ' * (len(steps) < len(profile.ratings))}{len(steps):,}"
        yield views.aside(f"In all, {len(telling):,} of {watched} ratings changed the rules.")


def _highlights(steps: Sequence[Step], lasting: set[str]) -> list[tuple[Step, "Revision | None"]]:
    """A few revisions, each from another rating and if possible of another kind, and by choice ones that lasted."""
    pairs = [(step, revision) for step in steps for revision in step.change.revisions]
    pairs.sort(key=lambda pair: (pair[1].after not in lasting, pair[1].after is None))
    first_of_kind = [
        next(pair for pair in pairs if pair[1].step == kind) for kind in dict.fromkeys(r.step for _, r in pairs)
    ]
    chosen: dict[int, tuple[Step, Revision | None]] = {}
    for step, revision in first_of_kind + pairs:
        chosen.setdefault(step.number, (step, revision))
    return [chosen[number] for number in sorted(list(chosen)[:_SHOWN_STEPS])]


def _learned(profile: "Profile") -> Iterator[Block]:
    theory = profile.theory
    if theory is None:
        return views.keywords(profile.keywords(_KEYWORDS))
    return views.theory(theory, _SHOWN_RULES, most_facts=3)


def _abridged(explanation: "Explanation") -> "Explanation":
    """For each question the largest parts, without long proofs. With one part for the rest they still add up."""
    from relprof.explain.explanation import Part

    parts: list[Part] = []
    for _, some, _, _ in replace(explanation, reason="").sections():
        by_size = sorted(some, key=lambda part: -abs(part.value))
        shown, rest = by_size[:_SHOWN_PARTS], by_size[_SHOWN_PARTS:]
        total = sum(part.value for part in rest)
        parts += (
            [*shown, Part("rest", total, f"{len(rest)} smaller parts", question=rest[0].question)]
            if len(rest) > 1
            else by_size
        )
    brief = (replace(part, proof=()) if len(part.proof) > _LONGEST_PROOF else part for part in parts)
    return replace(explanation, parts=tuple(brief))


def _closing() -> Iterator[Block]:
    yield from ("", Line(("Now with your own books", "bold magenta")), "")
    for command in ("fetch goodbooks", "import ratings goodreads_library_export.csv --user me", "recommend me"):
        yield Line((f"relprof {command}", "cyan"), lead="  ")
