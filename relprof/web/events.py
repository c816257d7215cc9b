"""Routes for events, and for how much each kind counts."""

from typing import Annotated

from fastapi import APIRouter, Body

from relprof.web import answers, bodies, limits
from relprof.web.routing import Json, Limit, Name, Offset, TheStore, Who, credited, page
from relprof.web.turns import in_turn

router = APIRouter(prefix="/api", tags=["events"])


@router.post("/users/{user}/events", response_model=answers.Change)
@in_turn
def record_event(who: Who, body: bodies.NewEvent) -> Json:
    """Record a view, a purchase or the like, which creates a user who is new. It is on disk before this answers."""
    return who.new_or_known().record(body.item, body.event, body.time).to_dict()


@router.get("/users/{user}/events", response_model=answers.Events)
@in_turn
def list_events(who: Who, limit: Limit = 50, offset: Offset = 0) -> Json:
    """The latest first. Of one kind on one item, only the latest is kept."""
    with who.store.reading():
        found = [
            credited(who.store.catalog[item]) | {"event": kind, "time": time and time.isoformat()}
            for item, kind, time in who.known().events[::-1][offset : offset + limit + 1]
        ]
        return page("events", found, limit, offset, dict)


@router.delete("/users/{user}/events/{item}", response_model=answers.Change)
@in_turn
def forget_events(who: Who, item: Name) -> Json:
    """Take back all events on an item."""
    return who.known().forget(item).to_dict()


@router.get("/strengths", response_model=answers.Strengths)
@in_turn
def get_strengths(store: TheStore) -> Json:
    return {"strengths": store.strengths}


@router.patch("/strengths", response_model=answers.Strengths)
@in_turn
def set_strengths(
    store: TheStore,
    body: Annotated[dict[str, bodies.Number], Body(max_length=limits.FILTERS, examples=[{"view": 0.1, "share": 0.5}])],
) -> Json:
    """Set how much kinds of event count, from -1 to 1, for the whole store. This declares a kind of your own too."""
    store.configure(strengths=body)
    return {"strengths": store.strengths}
