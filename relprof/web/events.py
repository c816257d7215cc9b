"""Routes for events, and for how much each kind counts."""

from typing import Annotated

from fastapi import APIRouter, Body

from relprof.web import bodies, limits, responses
from relprof.web.routing import Json, Limit, Name, Offset, ProfileDep, StoreDep, item_summary, page
from relprof.web.store_thread import on_store_thread

router = APIRouter(prefix="/api", tags=["events"])


@router.post("/users/{user}/events", response_model=responses.Change)
@on_store_thread
def record_event(ref: ProfileDep, body: bodies.NewEvent) -> Json:
    """Record a view, a purchase or the like, which creates a user who is new. It is on disk before this answers."""
    return ref.get_or_new().record(body.item, body.event, body.time).to_dict()


@router.get("/users/{user}/events", response_model=responses.Events)
@on_store_thread
def list_events(ref: ProfileDep, limit: Limit = 50, offset: Offset = 0) -> Json:
    """The latest first. Of one kind on one item, only the latest is kept."""
    with ref.store.reading():
        found = [
            item_summary(ref.store.catalog[item]) | {"event": kind, "time": time and time.isoformat()}
            for item, kind, time in ref.get().events[::-1][offset : offset + limit + 1]
        ]
        return page("events", found, limit, offset, dict)


@router.delete("/users/{user}/events/{item}", response_model=responses.Change)
@on_store_thread
def forget_events(ref: ProfileDep, item: Name) -> Json:
    """Take back all events on an item."""
    return ref.get().forget(item).to_dict()


@router.get("/strengths", response_model=responses.Strengths)
@on_store_thread
def get_strengths(store: StoreDep) -> Json:
    return {"strengths": store.strengths}


@router.patch("/strengths", response_model=responses.Strengths)
@on_store_thread
def set_strengths(
    store: StoreDep,
    body: Annotated[dict[str, bodies.Number], Body(max_length=limits.FILTERS, examples=[{"view": 0.1, "share": 0.5}])],
) -> Json:
    """Set how much kinds of event count, from -1 to 1, for the whole store. This declares a kind of your own too."""
    store.configure(strengths=body)
    return {"strengths": store.strengths}
