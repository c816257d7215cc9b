"""A learner as one JSON file, whose facts, examples and clauses are Prolog text."""

import json
import math
import tempfile
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from relprof.errors import InputError
from relprof.logic.examples import Example, read_examples
from relprof.logic.grammar import parse_clause
from relprof.logic.settings import Abstraction, Settings
from relprof.logic.source import Source
from relprof.logic.terms import Clause, Interval

FORMAT = "relprof-learner-1"


class Saved(NamedTuple):
    settings: Settings
    background: Sequence[Source]
    given: Sequence[Clause]
    examples: Sequence[Example]
    clauses: Sequence[Clause]


def write(path: str | PathLike[str], saved: Saved) -> None:
    document = {
        "format": FORMAT,
        "settings": vars(saved.settings),
        "clauses": list(map(str, saved.clauses)),
        "given": list(map(str, saved.given)),
        "examples": list(map(str, saved.examples)),
        "background": [source.text for source in saved.background],
    }
    write_whole(path, json.dumps(document, default=_plain, ensure_ascii=False, indent=1) + "\n")


def write_whole(path: str | PathLike[str], text: str) -> None:
    """Replace a file's text, so that a failure halfway leaves the old one."""
    target = Path(path)
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {target}: there is no folder {target.parent}.")
    if target.exists() and not target.is_file():  # such as /dev/stdout
        target.write_text(text, encoding="utf-8")
        return
    with tempfile.TemporaryDirectory(dir=target.resolve().parent) as folder:
        draft = Path(folder, "draft")
        draft.write_text(text, encoding="utf-8")
        draft.replace(target.resolve())


def read(path: str | PathLike[str]) -> Saved:
    try:
        document = json.loads(Path(path).read_bytes())
        if document["format"] != FORMAT:
            raise ValueError(f"its format is {document['format']!r}")
        settings = document["settings"]
        return Saved(
            Settings.of(**settings | {"abstractions": tuple(map(_abstraction, settings["abstractions"]))}),
            [Source(text, f"the background in {path}") for text in document["background"]],
            list(map(parse_clause, document["given"])),
            read_examples(Source("\n".join(document["examples"]), f"the examples in {path}")),
            list(map(parse_clause, document["clauses"])),
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is not a learner that relprof saved: {error}") from None


def _plain(value: Any) -> Any:
    if isinstance(value, Interval):
        return {name: end for name, end in vars(value).items() if math.isfinite(end)}
    return vars(value) if isinstance(value, Abstraction) else list(value)


def _abstraction(plain: dict[str, Any]) -> Abstraction:
    symbols = {name: Interval(**each) if isinstance(each, dict) else each for name, each in plain["symbols"].items()}
    return Abstraction(plain["predicate"], symbols, plain["arity"])
