"""What the routes share: their parameters and their paging."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Depends, Path, Query, Request, Response
from pydantic import AfterValidator
from pydantic_core import to_json

from relprof.data.items import Item
from relprof.profile import Profile
from relprof.store import Store, StoredProfile
from relprof.web import limits
from relprof.web.bodies import LearnerName

Json = dict[str, Any]


def _decoded(segment: str) -> str:
    try:
        return unquote(segment, errors="strict")
    except UnicodeDecodeError:
        raise ValueError("It should be percent-encoded UTF-8") from None


Name = Annotated[str, Path(), AfterValidator(_decoded)]
Search = Annotated[str, Query(max_length=limits.NAME_CHARS)]
Limit = Annotated[int, Query(ge=1, le=limits.PAGE_SIZE, description="The size of a page.")]
Offset = Annotated[int, Query(ge=0, le=limits.OFFSET, description="Where the page starts: the last page's `next`.")]
LearnerOverride = Annotated[LearnerName | None, Query(description="Answer as this learner would. Nothing is saved.")]


async def _store(request: Request) -> Store:
    return request.app.state.store


StoreDep = Annotated[Store, Depends(_store)]


@dataclass(frozen=True)
class ProfileRef:
    """Where a profile is, or will be once something is rated."""

    store: Store
    user: str
    category: str | None

    def get_or_new(self) -> StoredProfile:
        return self.store.profile(self.user, self.category)

    def get(self) -> StoredProfile:
        return self.store.profile(self.user, self.category, must_exist=True)

    def with_learner(self, learner: str | None, or_new: bool = False) -> Profile:
        profile = self.get_or_new() if or_new and self.category is None else self.get()
        return profile if learner in (None, profile.learner.name) else profile.preview(str(learner))


async def _profile_ref(
    request: Request,
    user: Name,
    category: Annotated[str, Query(description="One of the reader's other profiles.")] = "",
) -> ProfileRef:
    return ProfileRef(request.app.state.store, user, category or None)


ProfileDep = Annotated[ProfileRef, Depends(_profile_ref)]


def page(name: str, found: Sequence[Any], limit: int, offset: int, view: Callable[[Any], Json] | None = None) -> Json:
    """`found` starts at `offset`, and runs past `limit` if there is more."""
    shown = [view(each) if view else each.to_dict() for each in found[:limit]]
    return {name: shown, "next": offset + limit if len(found) > limit else None}


def unvalidated(answer: Json) -> Response:
    """Checking hundreds of cited books against the route's model would cost as much as the rest of this layer."""
    return Response(to_json(answer, inf_nan_mode="null", fallback=float), media_type="application/json")


def item_summary(item: Item) -> Json:
    return {"id": item.id, "title": item.title, "authors": item.authors}
