"""Routes for what a reader wants, has read and has dismissed."""

from collections.abc import Callable, Iterable
from typing import Annotated, Literal

from fastapi import APIRouter, Query

from relprof.explain.change import Change
from relprof.store import StoredProfile
from relprof.web import limits, responses
from relprof.web.routing import Json, Limit, Name, Offset, ProfileDep, item_summary, page
from relprof.web.store_thread import on_store_thread

router = APIRouter(prefix="/api/users/{user}", tags=["lists"])

_VERBS = {"wanted": "want", "read": "mark_read", "dismissed": "dismiss"}


def marks(profile: StoredProfile, items: Iterable[str]) -> list[Json]:
    ratings, times = profile.ratings, profile.rating_times
    lists = {name: set(getattr(profile, name)) for name in _VERBS}
    return [
        {"id": item, "rating": ratings.get(item), "time": (time := times.get(item)) and time.isoformat()}
        | {name: item in listed for name, listed in lists.items()}
        for item in items
    ]


def changing(ref: ProfileDep, profile: StoredProfile, item: str, act: Callable[[], Change]) -> Json:
    """The change, with the item's marks before it: a client cannot know them, since another may have come between."""
    with profile.transaction():
        (previous,) = marks(profile, [ref.store.item(item, ref.user).id])
        return act().to_dict() | {"previous": previous}


@router.get("/marks", response_model=responses.AllMarks)
@on_store_thread
def get_marks(ref: ProfileDep, items: Annotated[list[str], Query(max_length=limits.PAGE_SIZE)]) -> Json:
    """The rating of each of these items, and which lists it is on."""
    with ref.store.reading():
        return {"marks": marks(ref.get(), items)}


def _add_routes(name: Literal["wanted", "read", "dismissed"], meaning: str) -> None:
    def change(ref: ProfileDep, profile: StoredProfile, item: str, is_on: bool) -> Json:
        return changing(ref, profile, item, lambda: getattr(profile, _VERBS[name])([item], is_on))

    @router.get(f"/{name}", name=f"list_{name}", response_model=responses.Listed)
    @on_store_thread
    def list_items(ref: ProfileDep, limit: Limit = 50, offset: Offset = 0) -> Json:
        with ref.store.reading():
            ids = getattr(ref.get(), name)[::-1][offset:]
            return page("items", ids, limit, offset, lambda item: item_summary(ref.store.catalog[item]))

    @router.put(f"/{name}/{{item}}", name=f"mark_{name}", description=meaning, response_model=responses.ItemChange)
    @on_store_thread
    def put_on(ref: ProfileDep, item: Name) -> Json:
        return change(ref, ref.get_or_new(), item, True)

    @router.delete(f"/{name}/{{item}}", name=f"mark_un{name}", response_model=responses.ItemChange)
    @on_store_thread
    def take_off(ref: ProfileDep, item: Name) -> Json:
        return change(ref, ref.get(), item, False)


_add_routes("wanted", "Put an item on the to-read list, until it is rated or read.")
_add_routes("read", "Keep an item out of recommendations without rating it.")
_add_routes("dismissed", "Not for me: keep an item out of recommendations, and off the to-read list.")
