"""Checks of the set-up. Each one does the real thing, and none changes anything."""

import os
import platform
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

import typer

from relprof.cli.exit_codes import Exit
from relprof.cli.options import Db, Json, open_store, store_path
from relprof.cli.output import Block, Line, progress, show
from relprof.errors import RelprofError, SetupError
from relprof.extras import EXTRAS, why_missing

_LIBRARIES = "numpy scipy nltk lark regex rich narwhals python_calamine rapidfuzz stdnum".split()  # noqa: SIM905
_COLOURS = {"ok": "green", "absent": "yellow", "failed": "bold red"}


class Finding(NamedTuple):
    check: str
    status: Literal["ok", "absent", "failed"]
    detail: str


def doctor(db: Db = None, as_json: Json = False) -> None:
    """Check that all that relprof needs is there and works, and say how to mend what does not.

    Examples:
        relprof doctor
    """
    needed: dict[str, Callable[[], str]] = {
        "relprof": _python,
        "Libraries": _libraries,
        "SQLite": _sqlite,
        "SWI-Prolog": _prolog,
        "Learning": _learning,
        "Store": lambda: _store(db),
    }
    with progress("Checking"):
        found = [_attempt(name, check) for name, check in needed.items()] + [*map(_extra, EXTRAS)]
    failed = [each.check for each in found if each.status == "failed"]

    def view() -> Iterator[Block]:
        for check, status, detail in found:
            yield Line(detail, lead=(f"{status:8}{check:12}", _COLOURS[status]))
        yield ""
        yield f"To mend: {', '.join(failed)}." if failed else "All is well."

    show({"ok": not failed, "checks": [each._asdict() for each in found]}, as_json, view())
    if failed:
        raise typer.Exit(Exit.STORE if failed == ["Store"] else Exit.SETUP)


def _attempt(name: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(name, "ok", check())
    except RelprofError as error:
        return Finding(name, "failed", str(error))
    except Exception as error:  # a broken installation can raise anything
        return Finding(name, "failed", f"{type(error).__name__}: {error}. Installing relprof again may mend it.")


def _python() -> str:
    from importlib import metadata

    system = f"{platform.system()} {platform.machine()}"
    return f"{metadata.version('relprof')}, on Python {platform.python_version()}, {system}"


def _libraries() -> str:
    from importlib import metadata

    for name in _LIBRARIES:
        import_module(name)
    return ", ".join(f"{name} {metadata.version(name)}" for name in ("numpy", "scipy", "nltk", "lark", "pyswip"))


def _sqlite() -> str:
    import sqlite3

    from relprof.store import Store

    with TemporaryDirectory() as folder, Store(Path(folder, "trial.db")):
        return sqlite3.sqlite_version


def _prolog() -> str:
    from relprof.logic import engine

    return f"{engine.version()}, with relprof's programs from {engine.PROLOG_DIR}"


def _learning() -> str:
    from relprof import sample
    from relprof.profile import Profile

    catalog, ratings = sample.catalog(), next(iter(sample.ratings().values()))

    def tried(learner: str) -> Profile:
        profile = Profile(catalog, learner)
        profile.rate_many(ratings)
        profile.recommend(1).to_dict()
        return profile

    tried("rocchio")
    try:
        theory = tried("default").theory
    except SetupError:
        raise SetupError(
            "Only the numeric learners work: choose one with `relprof settings --learner rocchio`."
        ) from None
    return f"{len(theory or ())} rules from {len(ratings)} sample ratings, and a recommendation with its reason"


def _store(db: Path | None) -> str:
    from relprof.explain.wording import counted

    path = store_path(db).absolute()
    if not path.exists():
        return f"none yet; the first import makes it at {path}"
    with open_store(db) as store:
        store.check()
        totals = store.totals()
    sizes = (counted(getattr(totals, f"{noun}s"), noun) for noun in ("item", "reader", "rating"))
    return f"{path}: {', '.join(sizes)}{'' if os.access(path, os.W_OK) else '; read-only'}"


def _extra(extra: str) -> Finding:
    if missing := why_missing(extra):
        return Finding(extra, "absent", missing)
    return Finding(
        extra, "ok", ", ".join(f"{name} {import_module(name).__version__}" for name in EXTRAS[extra].modules)
    )
