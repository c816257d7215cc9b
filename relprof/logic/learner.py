"""An incremental learner of function-free clauses, after INTHELEX.

Python owns the background, the examples and the clauses, as plain data. prolog/bridge/learner.pl holds a copy to
reason with, which is rebuilt whenever it is lost: after pickling, a fork, an error or Ctrl-C.
"""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from typing import Any, TypeAlias

from relprof.errors import InputError, NotFoundError, suggest
from relprof.logic import engine, export, saving
from relprof.logic.examples import Example, Facts, as_example, read_examples
from relprof.logic.grammar import parse_clauses
from relprof.logic.settings import Settings
from relprof.logic.source import Knowledge, Source
from relprof.logic.terms import Clause, Literal, Wire, compound, from_wire, literals_in, quote, to_wire
from relprof.logic.theory import Proof, Revision, Rule, Theory, Verdict

Case: TypeAlias = Example | Literal | str


class Learner:
    """Learns clauses for one or more concepts, one example at a time, and is right on every example so far.

    `background` holds shared facts and non-recursive rules. `theory` holds clauses to start from. Other keywords are
    the fields of `Settings`. A call that raises leaves the learner as it was.
    """

    def __init__(
        self,
        background: Knowledge | None = None,
        *,
        theory: str | Iterable[Clause] = (),
        settings: Settings | None = None,
        **changes: Any,
    ) -> None:
        self.settings = Settings.of(**(vars(settings) if settings else {}) | changes)
        self.given = _clauses(theory)
        self.background: tuple[Source, ...] = ()
        self.read: Counter[str] = Counter()  # how many of "fact", "rule" and "skipped" the background held
        self.settings.hierarchy(self.given)
        self._arities = _arities({}, (clause.head for clause in self.given))
        self._examples: list[Example] = []
        self._numbers: dict[Literal, int] = {}
        self._clauses = self.given
        self._exceptions: frozenset[int] = frozenset()
        self._cache, self._lock = engine.Cache("bridge/learner"), threading.RLock()
        if background is not None:
            self.add_background(background)

    @property
    def examples(self) -> tuple[Example, ...]:
        """In the order learned."""
        return tuple(self._examples)

    @property
    def clauses(self) -> tuple[Clause, ...]:
        """The theory's clauses, oldest first, without asking Prolog what they cover."""
        return self._clauses

    @property
    def exceptions(self) -> tuple[Example, ...]:
        """The examples that the clauses alone get wrong."""
        with self._lock:
            return tuple(self._examples[number] for number in sorted(self._exceptions))

    @property
    def theory(self) -> Theory:
        with self._lock:
            rules = []
            for clause, numbers in self._ask(Wire("coverage")):
                covered = [self._examples[number] for number in numbers]
                positives, negatives = (
                    tuple(e.atom for e in covered if e.positive == label) for label in (True, False)
                )
                rules.append(Rule(from_wire(clause), positives, negatives))
            return Theory(tuple(rules), self.exceptions)

    @property
    def modes(self) -> dict[str, tuple[str, ...]]:
        """What each argument of each predicate is taken to hold. The setting `modes` overrides it."""
        return {name: tuple(kinds) for name, kinds in self._ask(Wire("modes"))}

    @property
    def predicates(self) -> list[tuple[str, int]]:
        """The name and arity of each predicate that the background and the abstractions define."""
        return [(name, arity) for name, arity in self._ask(Wire("predicates"))]

    def add_background(self, knowledge: Knowledge) -> list[Revision]:
        """Add shared facts and rules, and revise the theory wherever they make it wrong."""
        source = Source.of(knowledge)
        with source.naming_errors(), self._prolog() as ask:
            counts, outcome = ask(compound("background", source.text))
            revisions = self._take(outcome)
            self.background += (source,)
            self.read = self.read + Counter(dict(counts))
        return revisions

    def learn(self, example: Case, positive: bool = True, facts: Facts | None = None) -> list[Revision]:
        """Learn from one example, which may bring `facts` of its own. An empty result means that nothing changed."""
        return self.learn_many([as_example(example, positive, facts)])

    def learn_many(self, examples: str | PathLike[str] | Iterable[Case | tuple[Case, bool]]) -> list[Revision]:
        """The same as `learn` on each in turn. Takes examples, (atom, label) pairs, Prolog text or a `Path`."""
        if isinstance(examples, str | PathLike):
            examples = read_examples(examples)
        listed = [as_example(*each) if isinstance(each, tuple) else as_example(each) for each in examples]
        with self._lock:
            new = self._unseen(listed)
            with self._prolog() as ask:
                return self._take(ask(compound("learn", [each.wire for each in new])), new)

    def simplify(self) -> list[Revision]:
        """Look again at the whole theory with all examples in view, and keep a shorter one if there is one."""
        with self._prolog() as ask:
            return self._take(ask(Wire("simplify")))

    def forget(self, atom: Case) -> None:
        """Remove an example and all its influence, by learning the others again in their order."""
        gone = {each.atom for each in self.settings.abstracted(as_example(atom))}
        with self._lock:
            for unknown in gone - self._numbers.keys():
                raise NotFoundError(f"{unknown} is not among the examples.")
            self._become([each for each in self._examples if each.atom not in gone])

    def relabel(self, atom: Case, positive: bool) -> None:
        """Change an example's label, as if it had had that label from the start."""
        with self._lock:
            examples, number = list(self._examples), self._number(atom)
            examples[number] = replace(examples[number], positive=positive)
            self._become(examples)

    def restore(self, examples: Iterable[Example], clauses: str | Iterable[Clause]) -> None:
        """Resume from the `examples` and `clauses` of an earlier learner with the same set-up, without learning."""
        twin = self.blank()
        twin._clauses = _clauses(clauses)
        twin._arities = _arities(twin._arities, (clause.head for clause in twin._clauses))
        declared = self.settings.hierarchy(self.given)
        for concept, lower in self.settings.hierarchy((*self.given, *twin._clauses)).items():
            for name in set(lower) - set(declared.get(concept, ())) - {name for name, _ in twin.predicates}:
                raise InputError(
                    f"A clause for {concept} uses the concept {name}, which the setting `uses` must allow."
                )
        listed = twin._unseen(examples)
        with twin._prolog() as ask:
            twin._take(ask(compound("restore", [each.wire for each in listed], twin._clauses)), listed)
        self._adopt(twin)

    def blank(self) -> Learner:
        """A learner with the same background, settings and given theory, and no examples."""
        twin = Learner(theory=self.given, settings=self.settings)
        twin.background, twin.read = self.background, self.read
        return twin

    def classify(self, atom: Case, facts: Facts | None = None) -> Verdict:
        """Whether the theory holds of an atom, with proofs. `facts` describe it, and are not kept."""
        return self.classify_many([as_example(atom, facts=facts)])[0]

    def classify_many(self, cases: Iterable[Case]) -> list[Verdict]:
        listed = list(map(as_example, cases))
        with self._lock:
            replies = self._ask(compound("prove", list(map(self._case, listed))))
            excepted = list(map(self._excepted, listed))
        return [
            Verdict(case.atom, bool(proofs) != exception, tuple(map(Proof.from_reply, proofs)), exception)
            for case, proofs, exception in zip(listed, replies, excepted, strict=True)
        ]

    def covering(self, cases: Iterable[Case]) -> list[list[Clause]]:
        """For each case the clauses that cover it, exceptions aside. Quicker than proofs. Labels are ignored."""
        listed = list(map(as_example, cases))
        with self._lock:
            replies = self._ask(compound("judge", self._clauses, list(map(self._case, listed))))
            return [[self._clauses[position] for position in positions] for positions in replies]

    def predict(self, cases: Iterable[Case]) -> list[bool]:
        """The verdict of `classify` on each case."""
        listed = list(map(as_example, cases))
        with self._lock:
            return [bool(by) != self._excepted(case) for case, by in zip(listed, self.covering(listed), strict=True)]

    def describe(self, atom: Case) -> list[Literal]:
        """The facts that the learner sees around one of its examples, with what can be deduced."""
        with self._lock:
            return from_wire(self._ask(compound("describe", self._number(atom))))

    def to_prolog(self) -> str:
        """A program that gives the theory's verdicts in plain SWI-Prolog, when loaded beside the background."""
        with self._lock:
            clauses = [rule.clause for rule in self.theory]
            exceptions = () if self.settings.noise else self.exceptions
            used = {literal.predicate for clause in clauses for literal in literals_in(*clause.body)}
            rules = self.settings.rules
            symbols = {rule.head.predicate for rule in rules}
            return export.program(
                clauses,
                concepts=self._arities.items(),
                excluded=[each.atom for each in exceptions if not each.positive],
                background=[
                    *(each.atom for each in exceptions if each.positive),
                    *(rule for rule in rules if rule.head.predicate in used),
                ],
                external=[predicate for predicate in self.predicates if predicate[0] not in symbols],
            )

    def save(self, path: str | PathLike[str]) -> None:
        """Write all that `load` needs to go on exactly where this learner is, as one JSON file."""
        with self._lock:
            saving.write(path, saving.Saved(self.settings, self.background, self.given, self.examples, self._clauses))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Learner:
        saved = saving.read(path)
        learner = cls(theory=saved.given, settings=saved.settings)
        for source in saved.background:
            learner.add_background(source)
        learner.restore(saved.examples, saved.clauses)
        return learner

    def __repr__(self) -> str:
        return f"<Learner: {len(self._clauses)} clauses from {len(self._examples):,} examples>"

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            own = {
                "_examples": list(self._examples),
                "_numbers": dict(self._numbers),
                "_cache": engine.Cache("bridge/learner"),
            }
            return {name: value for name, value in vars(self).items() if name != "_lock"} | own

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock())

    @contextmanager
    def _prolog(self) -> Iterator[Any]:
        """A function that asks this learner's copy in Prolog. Change Python's state inside the block."""
        try:
            with self._lock, self._cache.using(self._rebuild) as base:
                yield lambda request: engine.ask("bridge/learner", f"on({base},{request})")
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
            yield compound("on", base, compound("restore", [each.wire for each in self._examples], self._clauses))

    def _take(self, outcome: Any, new: Iterable[Example] = ()) -> list[Revision]:
        """Mirror what Prolog did with the `new` examples."""
        new, count = list(new), len(self._examples)
        before = self._arities, self._clauses, self._exceptions
        try:
            self._arities = _arities(self._arities, (each.atom for each in new))
            self._examples += new
            self._numbers.update((each.atom, number) for number, each in enumerate(new, count))
            if outcome == "unchanged":
                return []
            revisions = [Revision.from_reply(reply, self._examples) for reply in outcome[0]]
            for revision in revisions:
                kept = [clause for clause in self._clauses if clause not in revision.removed]
                self._clauses = tuple(dict.fromkeys([*kept, *revision.added]))
            self._exceptions = frozenset(outcome[1])
            return revisions
        except BaseException:  # Ctrl-C
            self._arities, self._clauses, self._exceptions = before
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
        _arities(self._arities, new)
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

    def _become(self, examples: list[Example]) -> None:
        twin = self.blank()
        twin.learn_many(examples)
        self._adopt(twin)

    def _adopt(self, twin: Learner) -> None:
        with self._lock:
            vars(self).update(vars(twin), _lock=self._lock)


def _clauses(theory: str | Iterable[Clause]) -> tuple[Clause, ...]:
    listed = parse_clauses(theory) if isinstance(theory, str) else [getattr(each, "clause", each) for each in theory]
    return tuple(dict.fromkeys(listed))


def _arities(known: dict[str, int], atoms: Iterable[Literal]) -> dict[str, int]:
    arities = dict(known)
    for atom in atoms:
        if arities.setdefault(atom.predicate, len(atom.args)) != len(atom.args):
            raise InputError(f"The concept {atom.predicate} has {arities[atom.predicate]} arguments, unlike {atom}.")
    return arities
