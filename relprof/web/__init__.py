"""The HTTP API and the page, as a thin layer over a store. docs/web.md is their manual."""

from relprof.extras import require

require("web")

from relprof.web.app import create_app  # noqa: E402
from relprof.web.server import Server  # noqa: E402

__all__ = ["Server", "create_app"]
