"""`relprof induce`: learn a theory for any function-free task."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from relprof.cli.options import Json, learner_settings, pairs
from relprof.cli.output import note, progress, show
from relprof.errors import InputError, suggest

if TYPE_CHECKING:
    from relprof.logic import Learner, Revision, Score, Task


def _option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


def induce(
    task: Annotated[Path, typer.Argument(metavar="TASK", help="A task's folder, or one of its files.")],
    out: Annotated[Path | None, _option("--out", "FILE", "Write the theory as a program for plain swipl.")] = None,
    noise: Annotated[float, _option("--noise", "SHARE", "The share of labels that may be wrong, such as 0.1.")] = 0.0,
    folds: Annotated[int | None, _option("--folds", "N", "Also cross-validate in N folds.")] = None,
    test: Annotated[Path | None, _option("--test", "FILE", "Score the theory on the examples in this file.")] = None,
    theory: Annotated[Path | None, _option("--theory", "FILE", "Start from the clauses in this file.")] = None,
    uses: Annotated[list[str] | None, _option("--uses", "CONCEPT=A,B", "Let a concept use lower concepts.")] = None,
    mode: Annotated[
        list[str] | None, _option("--mode", "NAME=KINDS", "Each argument's kind: object, constant or number.")
    ] = None,
    hide: Annotated[list[str] | None, _option("--hide", "NAME", "Keep a predicate out of the clauses.")] = None,
    setting: Annotated[list[str] | None, _option("--set", "NAME=VALUE", "A bound of the search, as beam=6.")] = None,
    seed: Annotated[int, _option("--seed", "N", "Picks the order of the examples, and the folds.")] = 0,
    seconds: Annotated[float | None, _option("--seconds", "N", "Stop then, with the best theory so far.")] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show each revision of the theory.")] = False,
    as_json: Json = False,
) -> None:
    """Learn a theory for any relational task.

    TASK is in Popper's layout (bk.pl and exs.pl), in Aleph's (.b, .f and .n), or one file of examples with their facts
    as bodies. It needs no bias file. The files are read as data, and never run.

    Examples:
      relprof induce examples/trains --out theory.pl
      relprof induce examples/family --uses grandfather=father --uses aunt=sibling
      relprof induce molecules --noise 0.1 --folds 10
    """
    from relprof import logic
    from relprof.logic.saving import write_whole
    from relprof.logic.scoring import folds as dealt
    from relprof.logic.source import Source

    if seconds is not None and not seconds > 0:
        raise InputError(f"--seconds must be above 0, not {seconds:g}.")
    named = {"noise": noise, "uses": _lists(uses, "--uses"), "modes": _lists(mode, "--mode"), "hidden": hide or ()}
    settings = logic.Settings.of(**named | learner_settings(setting))
    read = logic.Task.read(task, contradictions=settings.noise > 0)
    held_out = logic.read_examples(test) if test else None
    if out and out.exists() and any(out.samefile(file) for file in (*read.files, test, theory) if file):
        raise InputError(f"--out would overwrite {out}, which is one of the inputs.")
    if folds is not None:
        next(dealt(read.examples, folds))  # refuse a bad number before the work, not after it
    try:
        given = logic.parse_clauses(Source.read(theory).text) if theory else []
    except InputError as error:
        raise InputError(f"{theory}: {error}") from None
    learner = logic.Learner(read.background, theory=given, settings=settings)
    _check_names(learner, read)

    revisions: list[Revision] = []
    stopped = None
    try:
        with progress("Learning", len(read.examples)) as update:
            revisions = logic.induce(learner, read.examples, seed=seed, seconds=seconds, progress=update)
        if len(learner.examples) < len(read.examples):
            stopped = f"The {seconds:g} seconds ran out"
    except KeyboardInterrupt:
        stopped = "Interrupted"
    remarks = list(_remarks(learner, read, revisions, stopped))
    learned = learner.theory
    scores = {"training": _fit(learner)}
    if held_out is not None:
        scores["test"] = logic.score(learner, held_out)
    if out and stopped != "Interrupted":
        write_whole(out, learner.to_prolog())
    each_fold = []
    if folds and stopped != "Interrupted":
        with progress("Cross-validating", folds) as update:
            for score in logic.cross_validate(learner, read.examples, folds, seed=seed, seconds=seconds):
                each_fold.append(score)
                update(len(each_fold))
        scores["held_out"] = sum(each_fold, logic.Score())

    if not as_json:
        note("\n".join([*_assumed(learner, read), *(map(str, revisions) if trace else ())]) + "\n")
    labels = {"training": "The clauses alone, on the training set", "test": "Test set", "held_out": f"In {folds} folds"}
    result = learned.to_dict() | scores | {"folds": each_fold, "modes": learner.modes, "remarks": remarks}
    result |= {"read": _counts(learner, read)} | ({"revisions": revisions} if trace else {})
    show(result, as_json, [str(learned), *(f"% {labels[name]}: {score}" for name, score in scores.items())])
    for remark in () if as_json else remarks:
        note(remark)
    if stopped == "Interrupted":
        raise KeyboardInterrupt


def _lists(texts: list[str] | None, option: str) -> dict[str, list[str]]:
    return {name: value.replace(",", " ").split() for name, value in pairs(texts, option).items()}


def _check_names(learner: Learner, task: Task) -> None:
    """A misspelt name in an option would otherwise do nothing, and say nothing."""
    settings = learner.settings
    concepts = {
        (atom.predicate, len(atom.args))
        for atom in (*(e.atom for e in task.examples), *(c.head for c in learner.given))
    }
    known = {*learner.predicates, *concepts}
    if settings.modes or settings.hidden or settings.uses:
        known |= {(fact.predicate, len(fact.args)) for each in task.examples for fact in each.description.facts}
    names = {name for name, _ in known}
    for name in (*settings.modes, *settings.hidden, *settings.uses, *(n for ns in settings.uses.values() for n in ns)):
        if name not in names:
            raise InputError(f"The task has no predicate {name!r}.{suggest(name, names)}")
    for name, kinds in settings.modes.items():
        if (name, len(kinds)) not in known:
            raise InputError(f"--mode needs one kind for each argument of {name}, and has {len(kinds)}.")


def _fit(learner: Learner) -> Score:
    from relprof.logic import Score

    wrong, seen = {each.atom for each in learner.exceptions}, learner.examples
    return Score.of([each.positive != (each.atom in wrong) for each in seen], seen)


def _counts(learner: Learner, task: Task) -> dict[str, int]:
    positives = sum(each.positive for each in task.examples)
    return {
        "facts": learner.read["fact"],
        "rules": learner.read["rule"],
        "positives": positives,
        "negatives": len(task.examples) - positives,
        "skipped": learner.read["skipped"] + task.skipped,
    }


def _assumed(learner: Learner, task: Task) -> Iterator[str]:
    counts = _counts(learner, task)
    read = "Read {facts:,} facts, {rules:,} rules, and {positives:,} positive and {negatives:,} negative examples."
    yield read.format(**counts)
    if counts["skipped"]:
        yield f"Directives and declarations skipped: {counts['skipped']:,}."
    modes = [f"{name}({', '.join(kinds)})" for name, kinds in learner.modes.items() if set(kinds) != {"object"}]
    if modes:
        more = f" and {len(modes) - 30:,} more" if len(modes) > 30 else ""
        yield f"Assumed {', '.join(modes[:30])}{more}. Every other argument is an object; --mode overrides this."
    else:
        yield "Assumed that every argument is an object; --mode overrides this."


def _remarks(learner: Learner, task: Task, revisions: list[Revision], stopped: str | None) -> Iterator[str]:
    if stopped:
        yield f"{stopped}: this is the theory after {len(learner.examples):,} of {len(task.examples):,} examples."
    if task.contradictions:
        yield f"Left out, as they have both labels: {'; '.join(task.contradictions[:20])}."
    if learner.read["skipped"] and not learner.predicates:
        yield "The background has only directives. Files that it loads are not read: put their facts in it."
    if all(each.positive for each in task.examples):
        yield "There is no negative example, so no literal is needed."
    for name in sorted({each.atom.predicate for each in task.examples} & {name for name, _ in learner.predicates}):
        yield f"The background also defines {name}. That definition was not used, and clashes with an exported theory."
    exceptions = {each.atom for each in learner.exceptions}
    last = {each.example.atom: each.cause for each in revisions if each.cause and each.example}
    causes = Counter(cause for atom, cause in last.items() if atom in exceptions)
    if causes["effort"]:
        yield f"Exceptions where the search ran out of its budget: {causes['effort']:,}. --set effort=N raises it."
    if any(each.step == "unfinished" for each in revisions):
        yield "The search for a shorter theory ran out of its budget. --set effort=N raises it."
    if causes["search"]:
        yield (
            f"Exceptions that no clause within the search's bounds could explain: {causes['search']:,}. "
            "--set max_length=N and --set beam=N widen the bounds, and --noise tolerates wrong labels."
        )
    elif not learner.settings.noise and sum(len(rule.positives) <= 3 for rule in learner.theory) >= 3:
        yield "Several clauses cover very few examples. If some labels may be wrong, try --noise 0.1."
