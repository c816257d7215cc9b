"""Routes for readers, their ratings and their history."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query

from relprof.store import StoredProfile
from relprof.web import answers, bodies, limits
from relprof.web.lists import changing
from relprof.web.routing import Json, Limit, Name, Offset, Search, TheStore, Who, credited, page
from relprof.web.turns import in_turn
from relprof.web.wording import worder

router = APIRouter(prefix="/api/users", tags=["readers"])


@router.put("/{user}/ratings/{item}", response_model=answers.ItemChange)
@in_turn
def rate(who: Who, item: Name, body: bodies.NewRating) -> Json:
    """Rate an item, which creates a reader who is new. The rating is on disk before this answers with what changed."""
    profile = who.new_or_known()
    return changing(who, profile, item, lambda: profile.rate(item, body.rating, body.time))


@router.delete("/{user}/ratings/{item}", response_model=answers.ItemChange)
@in_turn
def unrate(who: Who, item: Name) -> Json:
    """The profile becomes what it would have been without this rating."""
    profile = who.known()
    return changing(who, profile, item, lambda: profile.unrate(item))


@router.get("/{user}/ratings", response_model=answers.Ratings)
@in_turn
def list_ratings(
    who: Who,
    items: Annotated[list[str] | None, Query(max_length=limits.PAGE_SIZE, description="Only of these.")] = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Json:
    """The latest first."""
    with who.store.reading():
        ratings, catalog = who.known().ratings, who.store.catalog
        ids = [item for item in reversed(list(ratings)) if items is None or item in items][offset:]
        return page("ratings", ids, limit, offset, lambda item: credited(catalog[item]) | {"rating": ratings[item]})


@router.get("/{user}/history", response_model=answers.History)
@in_turn
def list_history(who: Who, limit: Limit = 50, offset: Offset = 0) -> Json:
    """What the reader did and what it changed in the theory, the latest first."""
    with worder(who, profile := who.known()) as worded:
        return page("history", profile.history(limit + 1, offset), limit, offset, worded.entry)


@router.get("", response_model=answers.Readers)
@in_turn
def list_readers(store: TheStore, q: Search = "", limit: Limit = 50, offset: Offset = 0) -> Json:
    """By name. With `q`, those whose name contains it."""
    return page("users", store.readers(limit + 1, offset, containing=q), limit, offset)


@router.get("/{user}", response_model=answers.Profile)
@in_turn
def get_reader(who: Who) -> Json:
    return _view(who.known())


@router.patch("/{user}", response_model=answers.Change)
@in_turn
def configure_reader(who: Who, body: bodies.Settings) -> Json:
    """Choose a learner, a scale or a half-life. This too creates a reader who is new."""
    return who.new_or_known().configure(**body.model_dump(exclude_unset=True)).to_dict()


@router.delete("/{user}", status_code=204)
@in_turn
def delete_reader(who: Who) -> None:
    """Erase a reader for good, or with `category` that one profile of theirs."""
    who.store.delete_reader(who.user, who.category)


def _view(profile: StoredProfile) -> Json:
    return {
        "name": profile.user,
        "category": profile.category or None,
        "version": str(profile.version),
        "ratings": len(profile.ratings),
        "learner": profile.learner.name,
        "scale": (profile.scale.low, profile.scale.high),
        "like_from": profile.scale.like_from,
        "half_life": profile.half_life and profile.half_life / timedelta(days=1),
    }
