"""The optional parts of an installation, as pyproject.toml declares them."""

from importlib import import_module
from typing import NamedTuple

from relprof.errors import SetupError


class Extra(NamedTuple):
    modules: tuple[str, ...]
    purpose: str  # the subject of "... needs"


EXTRAS = {
    "parquet": Extra(("pyarrow",), "Reading or writing Parquet"),
    "plots": Extra(("matplotlib",), "Drawing a report's plots"),
    "web": Extra(("fastapi", "uvicorn"), "Serving the page and the HTTP API"),
    "dask": Extra(("dask", "distributed"), "Running on a Dask scheduler"),
    "pandas": Extra(("pandas",), "Making a DataFrame"),
    "sklearn": Extra(("sklearn",), "Using relprof.sklearn"),
}


def why_missing(extra: str) -> str:
    """Import an extra's libraries. If one is missing, gives a sentence that says how to install it."""
    modules, purpose = EXTRAS[extra]
    for module in modules:
        try:
            import_module(module)
        except ImportError:
            return f"{purpose} needs {module}: pip install 'relprof[{extra}]'"
    return ""


def require(extra: str) -> None:
    """Import an extra's libraries, or raise a SetupError that says how to install them."""
    if missing := why_missing(extra):
        raise SetupError(missing)
