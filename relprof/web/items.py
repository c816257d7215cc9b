"""Routes for the catalogue."""

from collections.abc import Callable
from functools import partial
from math import isfinite
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request

from relprof.data.items import Item, as_id
from relprof.errors import InputError
from relprof.learners import NAMES, summaries
from relprof.store import Store
from relprof.web import bodies, limits, responses
from relprof.web.cold_start import diverse_popular
from relprof.web.routing import Json, Limit, Name, Offset, Search, StoreDep, item_summary, page
from relprof.web.store_thread import on_store_thread

router = APIRouter(prefix="/api", tags=["items"])

Owner = Annotated[str | None, Query(description="The reader whose private items count too.")]


@router.get("/store", response_model=responses.Overview)
@on_store_thread
def describe_store(store: StoreDep, request: Request) -> Json:
    choices = {"slots": store.catalog.shown_slots, "learners": NAMES, "scale": store.defaults["scale"]}
    about = {"learner_notes": summaries(), "upload_bytes": limits.UPLOAD_BYTES, "demo": request.app.state.demo}
    return store.totals()._asdict() | choices | about


@router.get("/background", response_model=responses.Background)
@on_store_thread
def get_background(store: StoreDep) -> Json:
    """The Prolog facts and rules that clauses may use."""
    return {"background": store.catalog.background}


@router.put("/background", response_model=responses.Background)
@on_store_thread
def set_background(store: StoreDep, body: bodies.Background) -> Json:
    """Replace them. They are checked in a sandbox first, and on an error nothing changes. Empty text clears them."""
    store.catalog.set_background(body.background)
    return {"background": store.catalog.background}


@router.get("/items", response_model=responses.Items)
@on_store_thread
def search_items(
    store: StoreDep,
    q: Search = "",
    offered_only: bool = True,
    limit: Limit = 20,
    offset: Offset = 0,
    user: Owner = None,
) -> Json:
    """Items by their titles and names, even if cut short or misspelt, likeliest first. With no `q`, all in order."""
    with store.reading():
        found = store.search(q, limit + 1, offset, offered_only=offered_only, reader=user)
        close = [_view(store, item) for item in store.suggest(q, reader=user)] if q and not (found or offset) else []
        close = [view for view in close if view["status"] == "offered" or not offered_only]
        return page("items", found, limit, offset, partial(_view, store)) | {"suggestions": close}


@router.get("/starters", response_model=responses.Items)
@on_store_thread
def list_starters(store: StoreDep, limit: Limit = 12, offset: Annotated[int, Query(ge=0, le=limits.RANK)] = 0) -> Json:
    """Well-known items that differ from each other, for a new reader to rate first."""
    with store.reading():
        found = diverse_popular(store.catalog, store.community, offset + limit + 1)[offset:]
        return page("items", found, limit, offset, partial(_view, store))


@router.post("/items", response_model=responses.Item, status_code=201)
@on_store_thread
def add_item(store: StoreDep, body: bodies.NewItem) -> Json:
    """It can be rated and recommended at once. An id that is taken gets a 409."""
    with store.transaction():
        if store.catalog.lists(as_id(body.id)):
            raise HTTPException(409, f"There is an item with the id {body.id!r} already. PATCH corrects it.")
        store.catalog.add(_checked(store, body.model_dump(exclude_unset=True)))
        return _view(store, store.catalog[body.id])


@router.get("/items/{item}", response_model=responses.Item)
@on_store_thread
def get_item(store: StoreDep, item: Name, user: Owner = None) -> Json:
    with store.reading():
        return _view(store, store.item(item, user))


@router.patch("/items/{item}", response_model=responses.Item)
@on_store_thread
def correct_item(store: StoreDep, item: Name, body: bodies.Fields, user: Owner = None) -> Json:
    """Change the fields that are given, and remove those given as null. The item's ratings stay."""
    given = body.model_dump(exclude_unset=True)
    if str(given.pop("id", item)) != item:
        raise InputError("An item's id cannot be changed. Add a new item, and withdraw this one.")
    with store.transaction():
        if "description" in given and "description" not in store.catalog.slots:
            given.setdefault("annotation", given.pop("description"))
        old = store.item(item, user)
        kept = {name: value for name, value in old.to_dict().items() if name not in given}
        store.catalog.correct(kept | _checked(store, given))
        return _view(store, store.catalog[old.id])


@router.delete("/items/{item}", response_model=responses.Item)
@on_store_thread
def withdraw_item(store: StoreDep, item: Name) -> Json:
    """Stop recommending an item. Its ratings still count."""
    with store.transaction():
        store.catalog.withdraw(store.item(item).id)
        return _view(store, store.catalog[item])


@router.post("/items/{item}/offer", response_model=responses.Item)
@on_store_thread
def offer_item(store: StoreDep, item: Name, user: Owner = None) -> Json:
    """Recommend a withdrawn item again, or make a private one public under the id from its reader's file."""
    with store.transaction():
        (offered,) = store.catalog.set_status([store.item(item, user)], "offered")
        return _view(store, store.catalog[offered])


def _view(store: Store, item: Item) -> Json:
    return item_summary(item) | {"status": store.catalog.status(item), "fields": item.fields}


def _checked(store: Store, fields: Json) -> Json:
    """The fields that hold something, once each is known to suit its slot."""
    kinds = {"description": "text"} | store.catalog.slots
    given = {name: value for name, value in fields.items() if value is not None}
    for name, value in given.items():
        wanted, fits = _FITS[kinds.get(name)]
        if not fits(value):
            raise InputError(f"The field {name[:100]!r} must hold {wanted}.")
    return given


def _is_names(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and all(isinstance(name, str) for name in value))


def _is_plain(value: Any) -> bool:
    return _is_names(value) or isinstance(value, int) or (isinstance(value, float) and isfinite(value))


_NAMES = "text or a list of text", _is_names
_FITS: dict[str | None, tuple[str, Callable[[Any], bool]]] = {
    "text": ("text", lambda value: isinstance(value, str)),
    "names": _NAMES,
    "tags": _NAMES,
    "number": ("a number", lambda value: isinstance(value, str | int | float)),
    "yes-or-no": ("true or false", lambda value: isinstance(value, str | int)),
    None: ("text, a finite number, a truth value or a list of text", _is_plain),
}
