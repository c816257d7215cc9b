"""A learner's state, and its copy in Prolog.

Python owns the background, the examples and the clauses, as plain data. prolog/bridge/learner.pl holds a copy to
reason with, which is rebuilt whenever it is lost: after pickling, a fork, an error or Ctrl-C.
"""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from relprof.errors import InputError, NotFoundError, suggest
from relprof.logic import engine
from relprof.logic.examples import Case, Example, as_example
from relprof.logic.settings import Settings
from relprof.logic.source import Source
from relprof.logic.terms import Clause, Literal, Wire, compound, quote, to_wire
from relprof.logic.theory import Revision


class LearnerState:
    _assumed: tuple[tuple[int, tuple[Literal, ...]], ...] = ()  # by the example's number

    def __init__(self, settings: Settings, given: tuple[Clause, ...]) -> None:
        self.settings, self.given = settings, given
        self.background: tuple[Source, ...] = ()
        self._arities = arities_with({}, (clause.head for clause in self.given))
        self._examples: list[Example] = []
        self._numbers: dict[Literal, int] = {}
        self._clauses = self.given
        self._exceptions: frozenset[int] = frozenset()
        self._cache, self._lock = engine.Cache("bridge/learner"), threading.RLock()

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            own = {"_examples": list(self._examples), "_numbers": dict(self._numbers)}
            return {name: value for name, value in vars(self).items() if name not in ("_lock", "_cache")} | own

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock(), _cache=engine.Cache("bridge/learner"))

    @contextmanager
    def _prolog(self) -> Iterator[Any]:
        """A function that asks this learner's copy in Prolog. Change Python's state inside the block."""
        try:
            with self._lock, self._cache.using(self._rebuild) as base:
                yield lambda request, *seconds: engine.ask("bridge/learner", f"on({base},{request})", *seconds)
        except engine.Refusal as refusal:
            if refusal.detail == "too_long":
                raise InputError(
                    "A proof takes too long. Simplify the given clauses or the background rules."
                ) from None
            raise

    def _ask(self, request: Wire) -> Any:
        with self._prolog() as ask:
            return ask(request)

    def _rebuild(self, base: int) -> Iterator[str]:
        yield compound("new", base, self.settings.wire(self.given))
        rules = self.settings.rules
        for source in (*([Source.of(rules)] if rules else []), *self.background):
            yield compound("on", base, compound("background", source.text))
        if self._examples or self._clauses:
            yield compound(
                "on", base, compound("restore", [each.wire for each in self._examples], self._assumed, self._clauses)
            )

    def _take(self, outcome: Any, new: Iterable[Example] = ()) -> list[Revision]:
        """Record what Prolog did with the `new` examples."""
        new, count = list(new), len(self._examples)
        before = self._arities, self._clauses, self._exceptions, self._assumed
        try:
            self._arities = arities_with(self._arities, (each.atom for each in new))
            self._examples += new
            self._numbers.update((each.atom, number) for number, each in enumerate(new, count))
            if outcome == "unchanged":
                return []
            revisions = [Revision.from_reply(reply, self._examples) for reply in outcome[0]]
            for revision in revisions:
                kept = [clause for clause in self._clauses if clause not in revision.removed]
                self._clauses = tuple(dict.fromkeys([*kept, *revision.added]))
                if revision.assumed and revision.example:
                    self._assumed += ((self._numbers[revision.example.atom], revision.assumed),)
            self._exceptions = frozenset(outcome[1])
            return revisions
        except BaseException:  # Ctrl-C
            self._arities, self._clauses, self._exceptions, self._assumed = before
            del self._examples[count:]
            self._numbers = {each.atom: number for number, each in enumerate(self._examples)}
            raise

    def _unseen(self, examples: Iterable[Example]) -> list[Example]:
        """The examples that are not repeats. Refuses any that contradict another."""
        new: dict[Literal, Example] = {}
        for example in (each for given in examples for each in self.settings.abstracted(given)):
            number = self._numbers.get(example.atom)
            first = new.setdefault(example.atom, example) if number is None else self._examples[number]
            if first.positive != example.positive:
                raise InputError(f"{example.atom} is labelled both positive and negative. `relabel` changes a label.")
            if first is not example and set(first.description.facts) != set(example.description.facts):
                raise InputError(f"{example.atom} comes with two different descriptions. Give each its own name.")
        arities_with(self._arities, new)
        return list(new.values())

    def _number(self, case: Case) -> int:
        atom = as_example(case).atom
        if atom not in self._numbers:
            raise NotFoundError(f"{atom} is not among the examples.")
        return self._numbers[atom]

    def _own_number(self, case: Example) -> int | None:
        """The example that a case is, unless it comes with another description."""
        number = self._numbers.get(case.atom)
        same = number is not None and (not case.description or case.description == self._examples[number].description)
        return number if same else None

    def _case(self, case: Example) -> Wire:
        name, args = case.atom.predicate, case.atom.args
        if self._arities and self._arities.get(name) != len(args):
            known = ", ".join(f"{concept}/{arity}" for concept, arity in self._arities.items())
            raise InputError(f"{name}/{len(args)} is not among the concepts: {known}.{suggest(name, self._arities)}")
        number = self._own_number(case)
        scope = f"passing({case.description.wire})" if number is None else number
        return Wire(f"case({quote(name)},{to_wire(args)},{scope})")

    def _excepted(self, case: Example) -> bool:
        return not self.settings.noise and self._own_number(case) in self._exceptions

    def _adopt(self, clone: LearnerState) -> None:
        with self._lock:
            vars(self).update(vars(clone), _lock=self._lock, _assumed=clone._assumed)


def arities_with(known: dict[str, int], atoms: Iterable[Literal]) -> dict[str, int]:
    arities = dict(known)
    for atom in atoms:
        if arities.setdefault(atom.predicate, len(atom.args)) != len(atom.args):
            raise InputError(f"The concept {atom.predicate} has {arities[atom.predicate]} arguments, unlike {atom}.")
    return arities
