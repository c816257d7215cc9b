"""A learner as one JSON file, whose facts, examples and clauses are Prolog text."""

import json
import math
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from relprof.errors import InputError
from relprof.files import replacing
from relprof.logic.bias import Bias, Mode
from relprof.logic.examples import Description, Example, read_examples
from relprof.logic.settings import Abstraction, Settings
from relprof.logic.source import Source, read_clauses
from relprof.logic.terms import Clause, Interval, Literal

FORMAT = "relprof-learner-1"


class Saved(NamedTuple):
    settings: Settings
    background: Sequence[Source]
    given: Sequence[Clause]
    examples: Sequence[Example]
    clauses: Sequence[Clause]
    assumed: Mapping[Literal, Sequence[Literal]]


def write(path: str | PathLike[str], saved: Saved) -> None:
    document = {
        "format": FORMAT,
        "settings": vars(saved.settings),
        "clauses": list(map(str, saved.clauses)),
        "given": list(map(str, saved.given)),
        "examples": list(map(str, saved.examples)),
        "assumed": [str(Example(atom, True, Description.of(facts))) for atom, facts in saved.assumed.items()],
        "background": [source.text for source in saved.background],
    }
    with replacing(path) as temporary:
        temporary.write_text(
            json.dumps(document, default=_plain, ensure_ascii=False, indent=1) + "\n", encoding="utf-8"
        )


def read(path: str | PathLike[str]) -> Saved:
    try:
        document = json.loads(Path(path).read_bytes())
        if document["format"] != FORMAT:
            raise ValueError(f"its format is {document['format']!r}")
        settings = document["settings"]
        settings["bias"] = Bias.from_dict(settings["bias"]) if settings.get("bias") else None
        return Saved(
            Settings.of(**settings | {"abstractions": tuple(map(_abstraction, settings["abstractions"]))}),
            [Source(text, f"the background in {path}") for text in document["background"]],
            [clause for text in document["given"] for clause in read_clauses(text)],
            read_examples(Source("\n".join(document["examples"]), f"the examples in {path}")),
            [clause for text in document["clauses"] for clause in read_clauses(text)],
            {each.atom: each.description.facts for each in read_examples(document.get("assumed", ()))},
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is not a learner that relprof saved: {error}") from None


def _plain(value: Any) -> Any:
    if isinstance(value, Interval):
        return {name: end for name, end in vars(value).items() if math.isfinite(end)}
    return vars(value) if isinstance(value, Abstraction | Bias | Mode) else list(value)


def _abstraction(plain: dict[str, Any]) -> Abstraction:
    symbols = {name: Interval(**each) if isinstance(each, dict) else each for name, each in plain["symbols"].items()}
    return Abstraction(plain["predicate"], symbols, plain["arity"])
