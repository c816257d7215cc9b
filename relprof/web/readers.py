"""Routes for readers, their ratings and their history."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query

from relprof.store import StoredProfile
from relprof.web import bodies, limits, responses
from relprof.web.english import english_view
from relprof.web.lists import changing
from relprof.web.routing import Json, Limit, Name, Offset, ProfileDep, Search, StoreDep, item_summary, page
from relprof.web.store_thread import on_store_thread

router = APIRouter(prefix="/api/users", tags=["readers"])


@router.put("/{user}/ratings/{item}", response_model=responses.ItemChange)
@on_store_thread
def rate(ref: ProfileDep, item: Name, body: bodies.NewRating) -> Json:
    """Rate an item, which creates a reader who is new. The rating is on disk before this answers with what changed."""
    profile = ref.get_or_new()
    return changing(ref, profile, item, lambda: profile.rate(item, body.rating, body.time))


@router.delete("/{user}/ratings/{item}", response_model=responses.ItemChange)
@on_store_thread
def unrate(ref: ProfileDep, item: Name) -> Json:
    """The profile becomes what it would have been without this rating."""
    profile = ref.get()
    return changing(ref, profile, item, lambda: profile.unrate(item))


@router.get("/{user}/ratings", response_model=responses.Ratings)
@on_store_thread
def list_ratings(
    ref: ProfileDep,
    items: Annotated[list[str] | None, Query(max_length=limits.PAGE_SIZE, description="Only of these.")] = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Json:
    """The latest first."""
    with ref.store.reading():
        ratings, catalog = ref.get().ratings, ref.store.catalog
        ids = [item for item in reversed(list(ratings)) if items is None or item in items][offset:]
        return page("ratings", ids, limit, offset, lambda item: item_summary(catalog[item]) | {"rating": ratings[item]})


@router.get("/{user}/history", response_model=responses.History)
@on_store_thread
def list_history(ref: ProfileDep, limit: Limit = 50, offset: Offset = 0) -> Json:
    """What the reader did and what it changed in the theory, the latest first."""
    with english_view(ref, profile := ref.get()) as view:
        return page("history", profile.history(limit + 1, offset), limit, offset, view.entry)


@router.get("", response_model=responses.Readers)
@on_store_thread
def list_readers(store: StoreDep, q: Search = "", limit: Limit = 50, offset: Offset = 0) -> Json:
    """By name. With `q`, those whose name contains it."""
    return page("users", store.readers(limit + 1, offset, containing=q), limit, offset)


@router.get("/{user}", response_model=responses.Profile)
@on_store_thread
def get_reader(ref: ProfileDep) -> Json:
    return _view(ref.get())


@router.patch("/{user}", response_model=responses.Change)
@on_store_thread
def configure_reader(ref: ProfileDep, body: bodies.Settings) -> Json:
    """Choose a learner, a scale or a half-life. This too creates a reader who is new."""
    return ref.get_or_new().configure(**body.model_dump(exclude_unset=True)).to_dict()


@router.delete("/{user}", status_code=204)
@on_store_thread
def delete_reader(ref: ProfileDep) -> None:
    """Erase a reader for good, or with `category` that one profile of theirs."""
    ref.store.delete_reader(ref.user, ref.category)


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
