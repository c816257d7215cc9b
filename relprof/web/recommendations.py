"""Routes for what a reader would like, and why."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from relprof.web import bodies, limits, responses
from relprof.web.routing import Json, LearnerOverride, Name, ProfileDep, ProfileRef, StoreDep, page, unvalidated
from relprof.web.store_thread import on_store_thread

router = APIRouter(prefix="/api/users/{user}", tags=["recommendations"])


@router.get("/recommendations", response_model=responses.Recommendations)
@on_store_thread
def recommend(store: StoreDep, user: Name, query: Annotated[bodies.RecommendationQuery, Query()]) -> Response:
    """The best items that the reader has not had, each with its explanation. Repeat a parameter to give a list.

    A visitor with no history gets one too, and is not saved.
    """
    return _recommend(ProfileRef(store, user, query.category or None), query)


@router.post("/recommendations", response_model=responses.Recommendations)
@on_store_thread
def recommend_among(store: StoreDep, user: Name, query: bodies.RecommendationQuery) -> Response:
    """The same as the GET, for lists of ids too long for an address. It changes nothing."""
    return _recommend(ProfileRef(store, user, query.category or None), query)


@router.get("/explanations/{item}", response_model=responses.Explanation)
@on_store_thread
def explain(ref: ProfileDep, item: Name, learner: LearnerOverride = None) -> Json:
    """Why any item gets its score, whether it is recommended or not."""
    return ref.with_learner(learner).explain(item).to_dict()


@router.get("/why-not/{item}", response_model=responses.WhyNot)
@on_store_thread
def why_not(ref: ProfileDep, item: Name, learner: LearnerOverride = None) -> Json:
    """What keeps an item out or counts against it, and the nearest rule in its favour that it misses."""
    return ref.with_learner(learner).why_not(item).to_dict()


@router.get("/counterfactuals/{item}", response_model=responses.Counterfactual)
@on_store_thread
def what_would_change(ref: ProfileDep, item: Name, learner: LearnerOverride = None) -> Json:
    """The least that flips the verdict. It learns the profile again for each set that it tries."""
    return ref.with_learner(learner).what_would_change(item).to_dict()


def _recommend(ref: ProfileRef, query: bodies.RecommendationQuery) -> Response:
    years = {">=": query.year_from, "<=": query.year_to}
    where = [*query.having, *(f"not {each}" for each in query.without)]
    where += [f"year{sign}{year}" for sign, year in years.items() if year is not None]
    count = query.offset + query.n
    found = ref.with_learner(query.learner, or_new=True).recommend(
        count,
        candidates=query.candidates,
        exclude=query.exclude,
        where=where,
        per_author=query.per_author,
        variety=query.variety,
        discover=query.discover,
        familiar=query.familiar,
        wanted=query.wanted,
        like=query.like,
        about=query.about,
    )
    # To look for one more would mean ranking ten more, so a full page is taken to have a next one.
    has_next = query.n > 0 and len(found) == count <= limits.RANK
    shown = page("recommendations", found[query.offset :], query.n, query.offset)
    return unvalidated(shown | {"next": count if has_next else None})
