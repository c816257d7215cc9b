"""Every failure as one shape of JSON, whose `detail` is fit to show a user."""

import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from relprof.errors import InputError, NotFoundError, RelprofError
from relprof.logic.grammar import ClauseError

_LISTED = 3
_ADVICE = {
    "string_too_short": "That cannot be left empty.",
    "string_too_long": "That is too long. Use at most {max_length:,} characters.",
    "less_than_equal": "That number is too large. The most is {le:,}.",
    "greater_than_equal": "That number is too small. The least is {ge:,}.",
    "float_type": "That should be a number.",
}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None, **more: Any) -> JSONResponse:
    # A message may quote a request, and JSON can carry half of a surrogate pair.
    return JSONResponse({"detail": detail.encode(errors="backslashreplace").decode(), **more}, status, headers)


def report_problems(app: FastAPI) -> None:
    @app.exception_handler(RelprofError)
    async def refused(_: Request, error: RelprofError) -> JSONResponse:
        match error:
            case NotFoundError():
                return problem(404, str(error))
            case ClauseError():
                return problem(422, str(error), line=error.line, column=error.column)
            case InputError():
                return problem(422, str(error))
        logging.getLogger("uvicorn.error").error("%s", error)  # a busy or full store, or no Prolog
        return problem(503, str(error), {"Retry-After": "5"})

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = error.errors()[:_LISTED]
        return problem(422, " ".join(dict.fromkeys(map(_sentence, faults))), advice=_advice(faults[0]))

    @app.exception_handler(HTTPException)
    async def misdirected(request: Request, error: HTTPException) -> JSONResponse:
        unrouted = f"There is no {request.method} {request.scope['path'][:200]}. /openapi.json lists the routes."
        is_bare = error.detail in ("Not Found", "Method Not Allowed")
        return problem(error.status_code, unrouted if is_bare else error.detail, error.headers)

    @app.exception_handler(Exception)
    async def crashed(_: Request, error: Exception) -> JSONResponse:
        return problem(
            500, "relprof met a fault of its own. The server's log has the details.", {"Connection": "close"}
        )


def _advice(error: Mapping[str, Any]) -> str:
    """For someone who filled in a form, and never saw the request."""
    return _ADVICE.get(error["type"], "That cannot be used as it is.").format_map(error.get("ctx", {}))


def _sentence(error: Mapping[str, Any]) -> str:
    source, *path = error["loc"]
    name = ".".join(map(str, path))[:100] or source
    match error["type"]:
        case "json_invalid":
            return f"The body is not JSON. At character {name}: {error['ctx']['error']}."
        case "missing":
            return f"The {source} lacks {name!r}." if path else "This request needs a JSON body."
        case "extra_forbidden":
            return f"The {source} has {name!r}, which this route does not take."
    return f"{name}: {error['msg'].removeprefix('Value error, ').removesuffix('.')}."
