"""The routes, the page and the guard, put together."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Response

from relprof.errors import check_count
from relprof.store import Store
from relprof.web import events, guard, imports, items, limits, lists, readers, recommendations, responses, rules
from relprof.web.cancellation import Cancellation, InFlight
from relprof.web.pool import Forwarding, Pool
from relprof.web.problems import report_problems

_STATIC = Path(__file__).with_name("static")
# Stated here because a system's own table may call a script plain text, which browsers then refuse to run.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": responses.Problem, "description": "A bad request. Nothing was changed."},
    503: {"model": responses.Problem, "description": "The store is busy or cannot be written, or Prolog is missing."},
}


def create_app(store: Store, token: str | None = None, *, demo: bool = False, workers: int = 0) -> FastAPI:
    """Make the ASGI application of the page and the API, to mount or to serve yourself.

    Args:
        store: The open store to answer from.
        token: What clients must send as a bearer token. Without one, only this machine is served.
        demo: Whether the page says that nothing is kept.
        workers: How many processes answer the API. With 0, one thread of this process does.

    Example:
        >>> import relprof
        >>> from relprof.web import create_app
        >>> with relprof.open("shop.db") as store:
        ...     "/api/users/{user}/recommendations" in create_app(store).openapi()["paths"]
        True
    """
    guard.check_token(token)
    check_count("workers", workers, 0, limits.WORKERS)
    app = create_api(store, demo)
    if workers:
        pool = Pool(workers, (store.opener(), demo))
        app.add_middleware(Forwarding, pool=pool)
        app.router.lifespan_context = lambda _: pool
    app.state.in_flight = InFlight()
    app.add_middleware(Cancellation, in_flight=app.state.in_flight)
    app.add_middleware(guard.Guard, token=token)
    _add_page(app)
    if token is not None:
        _declare_token(app)
    return app


def create_api(store: Store, demo: bool) -> FastAPI:
    """The routes alone, with no guard."""
    app = FastAPI(
        title="relprof",
        version=version("relprof"),
        summary="Capture readers' ratings, and recommend with a reason.",
        docs_url=None,  # both viewers load their scripts from other hosts
        redoc_url=None,
        redirect_slashes=False,
        responses=_PROBLEMS,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.store, app.state.demo = store, demo
    report_problems(app)

    @app.head(guard.HEALTH, include_in_schema=False)
    @app.get(guard.HEALTH, tags=["health"], openapi_extra={"security": []})
    async def check_health() -> responses.Health:
        """Answers at once, whatever the store is doing, and needs no token."""
        return responses.Health(status="ok")

    for routes in (recommendations, readers, events, lists, imports, rules, items):
        app.include_router(routes.router)
    return app


def _add_page(app: FastAPI) -> None:
    files = {path.name: path for path in _STATIC.iterdir() if path.suffix in _MEDIA_TYPES}

    @app.get("/static/{name}", include_in_schema=False)
    async def get_file(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return Response(files[name].read_bytes(), media_type=_MEDIA_TYPES[files[name].suffix])

    @app.get("/", include_in_schema=False)
    async def get_page() -> Response:
        return await get_file("index.html")


def _declare_token(app: FastAPI) -> None:
    document = app.openapi()  # FastAPI keeps this very dict
    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"token": []}]
