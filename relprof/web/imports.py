"""Routes for bringing in a reader's library, and for the matches that this leaves in doubt."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request

from relprof.errors import InputError
from relprof.formats import read_ratings
from relprof.store import is_export
from relprof.web import bodies, limits, responses
from relprof.web.routing import Json, Limit, Name, Offset, StoreDep, item_summary, page
from relprof.web.store_thread import on_store_thread

router = APIRouter(prefix="/api/users/{user}", tags=["imports"])

_FILE = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


async def _content(request: Request) -> bytes:
    return await request.body()


def _check_length(name: str, _: str, done: int, total: int | None) -> None:
    if done > limits.UPLOAD_ROWS:
        raise HTTPException(413, f"{name} has over {limits.UPLOAD_ROWS:,} rows. Use `relprof import ratings FILE`.")


@router.post("/imports", response_model=responses.Imported, openapi_extra={"requestBody": _FILE})
@on_store_thread
def import_library(
    store: StoreDep, user: Name, how: Annotated[bodies.Upload, Query()], content: Annotated[bytes, Depends(_content)]
) -> Json:
    """The body is the file itself: a site's export or a table of ratings. All of it is imported, or nothing."""
    if not content:
        raise InputError(f"{how.name} is empty.")
    options = how.model_dump(exclude={"name", "category", "column"})
    columns = {ours.strip(): theirs.strip() for ours, _, theirs in (each.partition("=") for each in how.column)}
    with TemporaryDirectory(prefix="relprof-upload-") as folder:
        path = Path(folder, "upload")
        path.write_bytes(content)
        try:
            if is_export(path):
                raise InputError(f"{path} is an archive of a store. Bring it back with `relprof import archive FILE`.")
            table = read_ratings(path, user, columns=columns, progress=partial(_check_length, how.name), **options)
            return store.import_ratings(table, category=how.category or None).to_dict()
        except InputError as error:
            raise InputError(str(error).replace(str(path), how.name)) from None


@router.get("/doubtful", response_model=responses.DoubtfulMatches)
@on_store_thread
def list_doubtful_matches(store: StoreDep, user: Name, limit: Limit = 50, offset: Offset = 0) -> Json:
    """Imported items that may be in the catalogue. Until it is answered, a candidate is not rated or recommended."""
    found = [
        item_summary(item) | {"candidates": list(map(item_summary, others))} for item, others in store.doubtful(user)
    ]
    return page("matches", found[offset:], limit, offset, dict)


@router.put("/doubtful/{item}", response_model=responses.Candidates)
@on_store_thread
def answer_doubtful_match(store: StoreDep, user: Name, item: Name, body: bodies.Verdict) -> Json:
    """Confirm a match, which passes the rating on, or reject it. Answers with the candidates that this was about."""
    matches = store.doubtful(user)
    found = [matches.confirm(item, body.candidate)] if body.same else matches.reject(item, body.candidate)
    return {"candidates": list(map(item_summary, found))}
