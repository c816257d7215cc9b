"""`relprof induce`: learn a theory for any relational task."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from relprof.cli.options import Json, learner_settings, pairs
from relprof.cli.output import note, progress, show
from relprof.errors import InputError, suggest
from relprof.files import replacing

if TYPE_CHECKING:
    from relprof.logic import Learner, Revision, Score, Task


def _option(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, show_default=False)


def _switch(name: str, text: str) -> Any:
    return typer.Option(f"--{name}/--no-{name}", help=text, show_default=False)


def induce(
    task: Annotated[Path, typer.Argument(metavar="TASK", help="A task's folder, or one of its files.")],
    out: Annotated[Path | None, _option("--out", "FILE", "Write the theory as a program for plain swipl.")] = None,
    noise: Annotated[float, _option("--noise", "SHARE", "The share of labels that may be wrong, such as 0.1.")] = 0.0,
    folds: Annotated[int | None, _option("--folds", "N", "Also cross-validate in N folds.")] = None,
    test: Annotated[Path | None, _option("--test", "FILE", "Score the theory on the examples in this file.")] = None,
    theory: Annotated[Path | None, _option("--theory", "FILE", "Start from the clauses in this file.")] = None,
    target: Annotated[str | None, _option("--target", "COLUMN[=VALUE]", "The column of a CSV table to learn.")] = None,
    bias: Annotated[bool, typer.Option(help="Follow bias.pl or Aleph's modes, if the task has them.")] = True,
    recursion: Annotated[
        bool | None, _switch("recursion", "Recursive clauses. Default: if the bias says, or needed.")
    ] = None,
    invention: Annotated[bool | None, _switch("invention", "Invented predicates. Default: likewise.")] = None,
    closed_world: Annotated[
        bool | None, _switch("closed-world", "What is not listed is negative. Default: if no negative is listed.")
    ] = None,
    paper: Annotated[bool, typer.Option("--paper", help="Run INTHELEX as its paper prints it.")] = False,
    abduce: Annotated[
        list[str] | None, _option("--abduce", "NAME", "Let missing facts of a predicate be assumed.")
    ] = None,
    constraints: Annotated[
        Path | None, _option("--constraints", "FILE", "Clauses `false :- ...` for --abduce.")
    ] = None,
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

    TASK is in Popper's layout (bk.pl and exs.pl), in Aleph's (.b, .f and .n, or one file), a folder of CSV tables, or
    one file of examples with their facts as bodies. It needs no bias, and follows one that is there. Its rules run in a
    sandbox, where they can reach no file, process or network.

    Examples:
        relprof induce examples/trains --out theory.pl
        relprof induce examples/family --uses grandfather=father --uses aunt=sibling
        relprof induce examples/loans --target repaid
        relprof induce molecules --noise 0.1 --folds 10
    """
    start = time.monotonic()
    from relprof import logic
    from relprof.logic.scoring import folds as dealt
    from relprof.logic.source import Source, read_clauses

    if seconds is not None and not seconds > 0:
        raise InputError(f"--seconds must be above 0, not {seconds:g}.")
    named: dict[str, Any] = {
        "noise": noise,
        "uses": _lists(uses, "--uses"),
        "modes": _lists(mode, "--mode"),
        "hidden": hide or (),
    }
    named |= {"recursion": recursion, "invention": invention, "paper": paper, "abducibles": abduce or ()}
    named |= {"constraints": Source.read(constraints).text if constraints else ""}
    settings = logic.Settings.of(**named | learner_settings(setting))
    read = logic.Task.read(task, contradictions=settings.noise > 0, target=target, bias=bias)
    held_out = logic.read_examples(test) if test else None
    if out and out.exists() and any(out.samefile(file) for file in (*read.files, test, theory, constraints) if file):
        raise InputError(f"--out would overwrite {out}, which is one of the inputs.")
    try:
        given = read_clauses(Source.read(theory).text) if theory else []
    except InputError as error:
        raise InputError(f"{theory}: {error}") from None
    learner = logic.Learner(
        read.background,
        theory=given,
        settings=settings,
        bias=settings.bias or read.bias,
        modes={**read.modes, **settings.modes},
    )
    _check_names(learner, read)
    only_positives = not given and all(each.positive and not each.description for each in read.examples)
    is_closed = only_positives if closed_world is None else closed_world
    unlisted = logic.closed_world(learner, read.examples, seed) if is_closed else []
    told, read = _counts(learner, read), replace(read, examples=(*read.examples, *unlisted))
    if folds is not None:
        next(dealt(read.examples, folds))  # refuse a bad number before the work, not after it

    revisions: list[Revision] = []
    stopped = None
    left = None if seconds is None else max(0.0, start + seconds - time.monotonic())
    try:
        with progress("Learning", len(read.examples)) as update:
            revisions = logic.induce(learner, read.examples, seed=seed, seconds=left, progress=update)
        if seconds is not None and time.monotonic() >= start + seconds:
            stopped = f"The {seconds:g} seconds ran out"
    except KeyboardInterrupt:
        stopped = "Interrupted"
    remarks = list(_remarks(learner, read, revisions, stopped))
    if unlisted:
        remarks.append(f"In a closed world, {len(unlisted):,} atoms that are not listed were taken as negative.")
    learned = learner.theory
    scores = {"training": _fit(learner)}
    if held_out is not None:
        scores["test"] = logic.score(learner, held_out)
    if out and stopped != "Interrupted":
        _write(out, learner, read)
    each_fold = []
    if folds and stopped != "Interrupted":
        with progress("Cross-validating", folds) as update:
            for score in logic.cross_validate(learner, read.examples, folds, seed=seed, seconds=seconds):
                each_fold.append(score)
                update(len(each_fold))
        scores["held_out"] = sum(each_fold, logic.Score())

    if not as_json:
        note("\n".join([*_assumed(learner, told), *(map(str, revisions) if trace else ())]) + "\n")
    labels = {"training": "The clauses alone, on the training set", "test": "Test set", "held_out": f"In {folds} folds"}
    result = learned.to_dict() | scores | {"folds": each_fold, "modes": learner.modes, "remarks": remarks}
    result |= {"read": told} | ({"revisions": revisions} if trace else {})
    show(result, as_json, [str(learned), *(f"% {labels[name]}: {score}" for name, score in scores.items())])
    for remark in () if as_json else remarks:
        note(remark)
    if stopped == "Interrupted":
        raise KeyboardInterrupt


def _lists(texts: list[str] | None, option: str) -> dict[str, list[str]]:
    return {name: value.replace(",", " ").split() for name, value in pairs(texts, option).items()}


def _write(out: Path, learner: Learner, task: Task) -> None:
    """Tables are no Prolog to load beside a theory, so their facts go into its file."""
    with replacing(out) as draft:
        draft.write_text(learner.to_prolog(facts=bool(task.modes)), encoding="utf-8")


def _check_names(learner: Learner, task: Task) -> None:
    """A misspelt name in an option would otherwise do nothing, and say nothing."""
    settings = learner.settings
    concepts = {
        (atom.predicate, len(atom.args))
        for atom in (*(e.atom for e in task.examples), *(c.head for c in learner.given))
    }
    known = {*learner.predicates, *concepts}
    if settings.modes or settings.hidden or settings.uses or settings.abducibles:
        known |= {(fact.predicate, len(fact.args)) for each in task.examples for fact in each.description.facts}
    names = {name for name, _ in known}
    lower = (name for each in settings.uses.values() for name in each)
    for name in (*settings.modes, *settings.hidden, *settings.abducibles, *settings.uses, *lower):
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


def _assumed(learner: Learner, counts: dict[str, int]) -> Iterator[str]:
    read = "Read {facts:,} facts, {rules:,} rules, and {positives:,} positive and {negatives:,} negative examples."
    yield read.format(**counts)
    if counts["skipped"]:
        yield f"Directives and declarations skipped: {counts['skipped']:,}."
    if bias := learner.settings.bias:
        skipped = f" Skipped {bias.skipped:,} of its statements." if bias.skipped else ""
        allowed = {mode.predicate for mode in bias.bodies}
        yield f"The bias allows {len(allowed):,} predicates; --no-bias ignores it.{skipped}"
        return
    modes = [f"{name}({', '.join(kinds)})" for name, kinds in learner.modes.items() if set(kinds) != {"object"}]
    if modes:
        more = f" and {len(modes) - 30:,} more" if len(modes) > 30 else ""
        yield f"Assumed {', '.join(modes[:30])}{more}. Every other argument is an object; --mode overrides this."
    else:
        yield "Assumed that every argument is an object; --mode overrides this."


def _remarks(learner: Learner, task: Task, revisions: list[Revision], stopped: str | None) -> Iterator[str]:
    from relprof.logic import Var

    if stopped:
        yield f"{stopped}: this is the theory after {len(learner.examples):,} of {len(task.examples):,} examples."
    if task.contradictions:
        yield f"Left out, as they have both labels: {'; '.join(task.contradictions[:20])}."
    if learner.read["skipped"] and not learner.predicates:
        yield "The background has only directives. Files that it loads are not read: put their facts in it."
    yield from learner.warnings[:10]
    for atom, facts in list(learner.assumed.items())[:10]:
        yield f"Assumed for {atom}: {', '.join(map(str, facts))}."
    for rule in learner.theory:
        if rule.body and Var("_") in rule.clause.without_singletons().head.args:
            yield f"Anything at all fits the _ in the head of `{rule}`"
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
    reasons = [] if stopped or learner.settings.noise else learner.inseparable()
    yield from reasons
    unexplained = 0 if stopped or learner.settings.noise else len(exceptions) - causes["effort"] - len(reasons)
    if unexplained > 0:
        wider = (
            "--set effort=N and --no-bias widen"
            if learner.settings.bias
            else "--set max_length=N and --set beam=N widen"
        )
        yield (
            f"Exceptions that no clause within the search's bounds could explain: {unexplained:,}. "
            f"{wider} the bounds, and --noise tolerates wrong labels."
        )
    elif not learner.settings.noise and sum(0 < len(rule.positives) <= 3 for rule in learner.theory) >= 3:
        yield "Several clauses cover very few examples. If some labels may be wrong, try --noise 0.1."
