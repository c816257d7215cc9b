"""A relational task on disk: Popper's layout, Aleph's, or one file of examples that bring their own facts."""

from __future__ import annotations

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from relprof.errors import InputError
from relprof.logic.examples import Example, numbered_examples
from relprof.logic.source import Source
from relprof.logic.terms import Literal

_ALEPH = (".b", ".f", ".n")


@dataclass(frozen=True)
class Task:
    background: Source | None
    examples: tuple[Example, ...]
    files: tuple[Path, ...] = ()
    skipped: int = 0  # directives and declarations among the examples
    contradictions: tuple[str, ...] = ()  # atoms with both labels, which are left out of `examples`

    @classmethod
    def read(cls, path: str | PathLike[str], *, contradictions: bool = False) -> Task:
        """`path` is a folder, one of the task's files, or the stem of Aleph's files.

        An atom with both labels is an error, unless `contradictions` allows them to be left out.
        """
        background, labelled = _files(Path(path))
        seen: dict[Literal, tuple[Example, str]] = {}
        clashes: dict[Literal, str] = {}
        skipped = 0
        for file, positive in labelled:
            for line, example in numbered_examples(Source.read(file), positive):
                if example is None:
                    skipped += 1
                    continue
                here = f"{file.name}, line {line}"
                first, there = seen.setdefault(example.atom, (example, here))
                if first.positive != example.positive:
                    clashes[example.atom] = f"{example.atom} ({there} and {here})"
                elif first.description != example.description:
                    raise InputError(f"{example.atom} has two different descriptions ({there} and {here}).")
        if clashes and not contradictions:
            more = f" and {len(clashes) - 5:,} more" if len(clashes) > 5 else ""
            named = "; ".join(list(clashes.values())[:5])
            raise InputError(f"Labelled both positive and negative: {named}{more}. Correct them, or allow for noise.")
        examples = tuple(example for example, _ in seen.values() if example.atom not in clashes)
        if not any(example.positive for example in examples):
            raise InputError(f"{labelled[0][0]} has no positive example, such as `pos(eastbound(train1)).`")
        if background is None and not any(example.description for example in examples):
            raise InputError(f"Nothing describes the examples in {path}: add bk.pl, or give each a body of facts.")
        files = tuple(file for file in (background, *dict(labelled)) if file)
        return cls(Source.read(background) if background else None, examples, files, skipped, tuple(clashes.values()))


def _files(path: Path) -> tuple[Path | None, list[tuple[Path, bool]]]:
    """The background file, if any, and each file of examples with the label of its bare atoms."""
    folder = path if path.is_dir() else path.parent
    files = {file.name.lower(): file for file in sorted(folder.iterdir()) if file.is_file()} if folder.is_dir() else {}
    if path.is_dir():
        stems = sorted(name.removesuffix(".f") for name in files if name.endswith(".f"))
        if "exs.pl" not in files and len(stems) != 1:
            found = f"several Aleph tasks ({', '.join(stems)}): name one" if stems else "neither exs.pl nor a .f file"
            raise InputError(f"{path} has {found}.")
        name = "exs.pl" if "exs.pl" in files else f"{stems[0]}.f"
    else:
        name = path.name.lower()
        name = f"{name}.f" if name not in files and f"{name}.f" in files else name
        if name not in files:
            raise InputError(f"There is no task at {path}.")
    if name in ("bk.pl", "exs.pl", "bias.pl"):
        if "exs.pl" not in files:
            raise InputError(f"{path} has no exs.pl beside it.")
        return files.get("bk.pl"), [(files["exs.pl"], True)]
    if name.endswith(_ALEPH):
        background, positives, negatives = (files.get(name[:-2] + suffix) for suffix in _ALEPH)
        if positives is None:
            raise InputError(f"{path} has no .f file of positive examples beside it.")
        return background, [(positives, True), *([(negatives, False)] if negatives else [])]
    return files.get("bk.pl"), [(path if path.is_file() else files[name], True)]
