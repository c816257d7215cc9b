"""A relational task on disk: Popper's layout, Aleph's two, CSV tables, or examples that bring their own facts."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from relprof.errors import InputError
from relprof.logic.bias import Bias
from relprof.logic.examples import Example, numbered_examples
from relprof.logic.source import Source
from relprof.logic.terms import Literal

_ALEPH = (".b", ".f", ".n")
_TABLES = (".csv", ".tsv")
_SECTION = re.compile(r"^[ \t]*:-\s*begin_in_(pos|neg)\s*\.(.*?)(?::-\s*end_in_\1\s*\.|\Z)", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Task:
    """A relational task, as `Task.read` finds it in files.

    Attributes:
        background: The shared facts and rules, to give to a `Learner`.
        examples: The examples, each once.
        files: The files that were read.
        skipped: How many directives and declarations stood among the examples.
        contradictions: Atoms with both labels, which are left out of `examples`.
        bias: The language bias, if the task has one.
        modes: For a task of CSV tables, what each column holds.

    Example:
        >>> from pathlib import Path
        >>> from relprof.logic import Task
        >>> _ = Path("birds.pl").write_text("bird(a) :- wings(a). neg(bird(b)) :- fur(b).")
        >>> len(Task.read("birds.pl").examples)
        2
    """

    background: Source | None
    examples: tuple[Example, ...]
    files: tuple[Path, ...] = ()
    skipped: int = 0
    contradictions: tuple[str, ...] = ()
    bias: Bias | None = None
    modes: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @classmethod
    def read(
        cls, path: str | PathLike[str], *, contradictions: bool = False, target: str | None = None, bias: bool = True
    ) -> Task:
        """Read a task in Popper's layout, in Aleph's, as CSV tables or as ground clauses.

        Args:
            path: A folder, one of the task's files, or the stem of Aleph's files.
            contradictions: Leave out an atom that has both labels. By default it is an error.
            target: The column of a table to learn, as `COLUMN` or `COLUMN=VALUE`.
            bias: Whether to read the task's bias.
        """
        if tables := _tables(Path(path), target):
            return cls._of_tables(tables, target, contradictions)
        if target:
            raise InputError(f"--target names a column of a CSV table, and {path} has none.")
        background, labelled = _files(Path(path))
        files = [file for file in (background, *dict(labelled)) if file]
        source = Source.read(background) if background else None
        texts = [(Source.read(file), positive) for file, positive in labelled]
        if "begin_in_pos" in texts[0][0].text and _SECTION.search(texts[0][0].text):
            source, texts = _sections(texts[0][0])
        read = [
            (f"{Path(text.name).name}, line {line}", example)
            for text, positive in texts
            for line, example in numbered_examples(text, positive)
        ]
        examples, clashes = _distinct(((here, each) for here, each in read if each), contradictions)
        if not any(example.positive for example in examples):
            raise InputError(f"{labelled[0][0]} has no positive example, such as `pos(eastbound(train1)).`")
        if source is None and not any(example.description for example in examples):
            raise InputError(f"Nothing describes the examples in {path}: add bk.pl, or give each a body of facts.")
        declared = Bias.of_aleph(source) if bias and source else None
        if (beside := files[-1].with_name("bias.pl")).is_file():
            files.append(beside)
            declared = declared or (Bias.declared_in(Source.read(beside)) if bias else None)
        return cls(source, examples, tuple(files), sum(each is None for _, each in read), clashes, declared)

    @classmethod
    def _of_tables(cls, files: list[Path], target: str | None, contradictions: bool) -> Task:
        from relprof.logic.tables import read_tables

        tables = read_tables(files, target)
        examples, clashes = _distinct((("a row", each) for each in tables.examples), contradictions)
        if not any(example.positive for example in examples):
            raise InputError("No row is a positive example. Choose the positive value with --target COLUMN=VALUE.")
        source = Source(Source.of(tables.facts).text, "the tables")
        return cls(source, examples, tuple(files), contradictions=clashes, modes=tables.modes)


def _distinct(read: Iterable[tuple[str, Example]], lenient: bool) -> tuple[tuple[Example, ...], tuple[str, ...]]:
    """Each example once, and the atoms with both labels. Each example comes with the place where it was read."""
    seen: dict[Literal, tuple[Example, str]] = {}
    clashes: dict[Literal, str] = {}
    for here, example in read:
        first, there = seen.setdefault(example.atom, (example, here))
        if first.positive != example.positive:
            clashes[example.atom] = f"{example.atom} ({there} and {here})"
        elif first.description != example.description:
            raise InputError(f"{example.atom} has two different descriptions ({there} and {here}).")
    if clashes and not lenient:
        more = f" and {len(clashes) - 5:,} more" if len(clashes) > 5 else ""
        named = "; ".join(list(clashes.values())[:5])
        raise InputError(f"Labelled both positive and negative: {named}{more}. Correct them, or allow for noise.")
    return tuple(example for example, _ in seen.values() if example.atom not in clashes), tuple(clashes.values())


def _sections(whole: Source) -> tuple[Source, list[tuple[Source, bool]]]:
    """Aleph's one file as its background and its examples, each part on the lines where it stood."""

    def parts() -> Iterator[tuple[Source, bool]]:
        for found in _SECTION.finditer(whole.text):
            yield Source("\n" * whole.text.count("\n", 0, found.start(2)) + found[2], whole.name), found[1] == "pos"

    return Source(_SECTION.sub(lambda found: "\n" * found[0].count("\n"), whole.text), whole.name), list(parts())


def _tables(path: Path, target: str | None) -> list[Path]:
    """The task's tables. Beside Prolog files they are only read for a `target`."""
    if not path.is_dir():
        return [path] if path.suffix.lower() in _TABLES else []
    files = [file for file in sorted(path.iterdir()) if file.is_file() and not file.name.startswith(".")]
    in_prolog = any(file.name.lower() == "exs.pl" or file.suffix.lower() == ".f" for file in files)
    return [file for file in files if file.suffix.lower() in _TABLES] if target or not in_prolog else []


def _files(path: Path) -> tuple[Path | None, list[tuple[Path, bool]]]:
    """The background file, if any, and each file of examples with the label of its bare atoms."""
    folder = path if path.is_dir() else path.parent
    files = {file.name.lower(): file for file in sorted(folder.iterdir()) if file.is_file()} if folder.is_dir() else {}
    if path.is_dir():
        stems = sorted(name.removesuffix(".f") for name in files if name.endswith(".f"))
        programs = [file for name, file in files.items() if name.endswith(".pl")]
        if not stems and len(programs) == 1 and _SECTION.search(Source.read(programs[0]).text):
            return None, [(programs[0], True)]
        if "exs.pl" not in files and len(stems) != 1:
            found = (
                f"several Aleph tasks ({', '.join(stems)}): name one"
                if stems
                else "neither exs.pl nor a .f or .csv file"
            )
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
