"""Routes for what a reader would like, and why."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from relprof.web import answers, bodies, limits
from relprof.web.routing import Address, Json, Name, TheStore, Trying, Who, page, unchecked
from relprof.web.turns import in_turn

router = APIRouter(prefix="/api/users/{user}", tags=["recommendations"])


@router.get("/recommendations", response_model=answers.Recommendations)
@in_turn
def recommend(store: TheStore, user: Name, wishes: Annotated[bodies.Wishes, Query()]) -> Response:
    """The best items that the reader has not had, each with its explanation. Repeat a parameter to give a list.

    A visitor with no history gets one too, and is not saved.
    """
    return _recommend(Address(store, user, wishes.category or None), wishes)


@router.post("/recommendations", response_model=answers.Recommendations)
@in_turn
def recommend_among(store: TheStore, user: Name, wishes: bodies.Wishes) -> Response:
    """The same as the GET, for lists of ids too long for an address. It changes nothing."""
    return _recommend(Address(store, user, wishes.category or None), wishes)


@router.get("/explanations/{item}", response_model=answers.Explanation)
@in_turn
def explain(who: Who, item: Name, learner: Trying = None) -> Json:
    """Why any item gets its score, whether it is recommended or not."""
    return who.seen_by(learner).explain(item).to_dict()


@router.get("/why-not/{item}", response_model=answers.WhyNot)
@in_turn
def why_not(who: Who, item: Name, learner: Trying = None) -> Json:
    """What keeps an item out or counts against it, and the nearest rule in its favour that it misses."""
    return who.seen_by(learner).why_not(item).to_dict()


@router.get("/counterfactuals/{item}", response_model=answers.Counterfactual)
@in_turn
def what_would_change(who: Who, item: Name, learner: Trying = None) -> Json:
    """The least that flips the verdict. It learns the profile again for each set that it tries."""
    return who.seen_by(learner).what_would_change(item).to_dict()


def _recommend(who: Address, wishes: bodies.Wishes) -> Response:
    years = {">=": wishes.year_from, "<=": wishes.year_to}
    where = [*wishes.having, *(f"not {each}" for each in wishes.without)]
    where += [f"year{sign}{year}" for sign, year in years.items() if year is not None]
    count = wishes.offset + wishes.n
    found = who.seen_by(wishes.learner, or_new=True).recommend(
        count,
        candidates=wishes.candidates,
        exclude=wishes.exclude,
        where=where,
        per_author=wishes.per_author,
        variety=wishes.variety,
        discover=wishes.discover,
        familiar=wishes.familiar,
        wanted=wishes.wanted,
        like=wishes.like,
        about=wishes.about,
    )
    # To look for one more would mean ranking ten more, so a full page is taken to have a next one.
    has_next = wishes.n > 0 and len(found) == count <= limits.RANK
    shown = page("recommendations", found[wishes.offset :], wishes.n, wishes.offset)
    return unchecked(shown | {"next": count if has_next else None})
