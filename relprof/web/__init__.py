"""The HTTP API and the page, as a thin layer over a store. docs/web.md is their manual."""

from importlib.util import find_spec

from relprof.errors import SetupError

if not (find_spec("fastapi") and find_spec("uvicorn")):
    raise SetupError('Serving needs FastAPI and uvicorn. In a checkout of relprof, run: pip install ".[web]"')

from relprof.web.app import create_app
from relprof.web.server import Server

__all__ = ["Server", "create_app"]
