"""An incremental learner of first-order clauses, after INTHELEX."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from relprof.errors import InputError, NotFoundError, check_count
from relprof.logic import export, saving
from relprof.logic.examples import Case, Example, Examples, Facts, as_example, as_examples, read_examples
from relprof.logic.settings import Settings
from relprof.logic.source import Knowledge, Source, read_clauses, worded
from relprof.logic.state import LearnerState, arities_with
from relprof.logic.terms import Argument, Clause, Literal, Wire, compound, from_wire, literals_in
from relprof.logic.theory import Proof, Revision, Rule, Theory, Verdict

_ALIKE = {
    "same": "The positive {} and the negative {} have the same facts, so no clause can tell them apart.",
    "fewer": "The facts of the positive {} are all true of the negative {}, so only a negation can tell them apart.",
}


class Learner(LearnerState):
    """Learns clauses for one or more concepts, one example at a time, and is right on every example so far.

    It is safe to use from threads, and a call that raises leaves it as it was.

    Args:
        background: Shared facts and rules: Prolog text, a `Path`, or a list of facts and rules.
        theory: Clauses to start from, or their text.
        settings: A `Settings`.
        **changes: Arguments of `Settings`, which override those of `settings`.

    Example:
        >>> from relprof.logic import Learner
        >>> learner = Learner("wings(tweety). wings(polly). fur(rex).")
        >>> _ = learner.learn("bird(tweety)")
        >>> _ = learner.learn_many("neg(bird(rex)).")
        >>> print(learner.theory)
        bird(A) :- wings(A).  % 1 positive, 0 negative
        >>> learner.predict(["bird(polly)", "bird(rex)"])
        [True, False]
        >>> print(learner.classify("bird(kiwi)", facts="wings(kiwi)"))
        bird(kiwi) :- wings(kiwi).
        >>> print(*learner.classify_many(["bird(rex)"]))
        No clause covers bird(rex).
        >>> [len(clauses) for clauses in learner.covering(["bird(polly)", "bird(rex)"])]
        [1, 0]
        >>> print(*learner.describe("bird(rex)"))
        fur(rex)
        >>> "bird(" in learner.to_prolog()
        True
        >>> learner.save("birds.json")
        >>> Learner.load("birds.json").theory == learner.theory
        True
    """

    def __init__(
        self,
        background: Knowledge | None = None,
        *,
        theory: str | Iterable[Clause] = (),
        settings: Settings | None = None,
        **changes: Any,
    ) -> None:
        super().__init__(Settings.of(**(vars(settings) if settings else {}) | changes), _clauses(theory))
        self.read: Counter[str] = Counter()  # how many of "fact", "rule" and "skipped" the background held
        self.settings.hierarchy(self.given)
        if background is not None:
            self.add_background(background)

    @property
    def examples(self) -> tuple[Example, ...]:
        """The examples, in the order learned."""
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
        """The clauses, each with the examples that it covers, and the exceptions."""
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

    @property
    def assumed(self) -> dict[Literal, tuple[Literal, ...]]:
        """The facts that abduction added to each example."""
        with self._lock:
            assumed: dict[Literal, tuple[Literal, ...]] = {}
            for number, facts in self._assumed:
                atom = self._examples[number].atom
                assumed[atom] = assumed.get(atom, ()) + facts
            return assumed

    @property
    def domains(self) -> dict[str, list[list[Argument]]]:
        """For each argument of each concept, the values of its type that the shared facts and the positives have."""
        return dict(from_wire(self._ask(Wire("domains"))))

    @property
    def warnings(self) -> list[str]:
        """What in the background cannot be used."""
        refused, undefined = self._ask(Wire("unusable"))
        lines = [f"No clause may use {name}. On line {line}, {worded(problem)}" for name, line, problem in refused]
        return lines + [
            f"Rules call {name}/{arity}, which nothing defines, so it is false." for name, arity in undefined
        ]

    def inseparable(self, most: int = 5) -> list[str]:
        """Sentences on the exceptions that no clause could get right, since the other label has the same facts.

        Args:
            most: How many exceptions to look at.

        Example:
            >>> from relprof.logic import Learner
            >>> learner = Learner("wings(a). wings(b).")
            >>> _ = learner.learn_many("bird(a). neg(bird(b)).")
            >>> print(*learner.inseparable())
            The positive bird(a) and the negative bird(b) have the same facts, so no clause can tell them apart.
        """
        with self._lock:
            reasons = []
            for number, other, how in self._ask(compound("alike", sorted(self._exceptions)[:most])):
                pair = sorted((self._examples[number], self._examples[other]), key=lambda each: not each.positive)
                reasons.append(_ALIKE[how].format(*(each.atom for each in pair)))
            return list(dict.fromkeys(reasons))

    def add_background(self, knowledge: Knowledge) -> list[Revision]:
        """Add shared facts and rules, and return the revisions that they call for.

        Args:
            knowledge: Prolog text, a `Path`, or a list of facts and rules.

        Example:
            >>> from relprof.logic import Learner
            >>> learner = Learner("wings(tweety). sings(tweety).", theory="bird(X) :- wings(X).")
            >>> _ = learner.learn_many("bird(tweety). neg(bird(bat)).")
            >>> [revision.step for revision in learner.add_background("wings(bat).")]
            ['add literals']
        """
        source = Source.of(knowledge)
        with source.naming_errors(), self._prolog() as ask:
            counts, outcome = ask(compound("background", source.text))
            revisions = self._take(outcome)
            self.background += (source,)
            self.read = self.read + Counter(dict(counts))
        return revisions

    def learn(self, example: Case, positive: bool = True, facts: Facts | None = None) -> list[Revision]:
        """Learn from one example, and return the revisions. There are none if the theory was right about it.

        Args:
            example: An `Example`, an atom, or its text.
            positive: The label, if the example has none of its own.
            facts: Facts that describe this example alone.
        """
        return self.learn_many([as_example(example, positive, facts)])

    def learn_many(self, examples: Examples, *, seconds: float | None = None) -> list[Revision]:
        """Do the same as `learn` on each example in turn.

        Args:
            examples: Examples, (atom, label) pairs, Prolog text or a `Path`.
            seconds: After this long the theory stays as it is, and the examples that it gets wrong become exceptions.
        """
        return self._change("learn", seconds, examples)

    def add_examples(self, examples: Examples) -> None:
        """Remember examples and revise nothing, so that `simplify` can learn from all of them at once.

        Args:
            examples: As for `learn_many`.

        Example:
            >>> from relprof.logic import Learner
            >>> learner = Learner("wings(tweety).")
            >>> learner.add_examples("bird(tweety). neg(bird(rex)).")
            >>> learner.clauses
            ()
        """
        self._change("take", None, examples)

    def simplify(self, *, seconds: float | None = None) -> list[Revision]:
        """Look again at the whole theory with all examples in view, and keep a shorter or better one if there is one.

        Args:
            seconds: Stop then, with the best theory so far.

        Example:
            >>> from relprof.logic import Learner
            >>> learner = Learner("wings(tweety).")
            >>> learner.add_examples("bird(tweety). neg(bird(rex)).")
            >>> _ = learner.simplify()
            >>> print(*learner.clauses)
            bird(A) :- wings(A).
        """
        return self._change("simplify", seconds)

    def reconsider(self, *, seconds: float | None = None) -> list[Revision]:
        """If the theory does not fit, search for a whole program, and keep it only if the examples bear it out.

        Args:
            seconds: Stop then.

        Example:
            >>> from relprof.logic import Learner
            >>> learner = Learner("wings(a). wings(b). wings(c). wings(d). fur(e).")
            >>> learner.add_examples("bird(a). bird(b). bird(c). bird(d). neg(bird(e)).")
            >>> _ = learner.reconsider()
            >>> print(*learner.clauses)
            bird(A) :- wings(A).
        """
        return self._change("reconsider", seconds)

    def _change(self, verb: str, seconds: float | None, examples: Examples | None = None) -> list[Revision]:
        with self._lock:
            new = [] if examples is None else self._unseen(as_examples(examples))
            request = compound(verb) if examples is None else compound(verb, [each.wire for each in new])
            with self._prolog() as ask:
                reply = ask(request) if seconds is None else ask(compound("within", seconds, request), seconds)
                return self._take(reply, new)

    def forget(self, atom: Case) -> None:
        """Remove an example and all its influence, by learning the others again in their order.

        Args:
            atom: The example, its atom, or the atom's text.

        Example:
            >>> from relprof.logic import Learner
            >>> learner = Learner()
            >>> _ = learner.learn("bird(tweety)")
            >>> learner.forget("bird(tweety)")
            >>> learner.clauses
            ()
        """
        gone = {each.atom for each in self.settings.abstracted(as_example(atom))}
        with self._lock:
            for unknown in gone - self._numbers.keys():
                raise NotFoundError(f"{unknown} is not among the examples.")
            self._replay([each for each in self._examples if each.atom not in gone])

    def relabel(self, atom: Case, positive: bool) -> None:
        """Change an example's label, as if it had had that label from the start.

        Args:
            atom: The example, its atom, or the atom's text.
            positive: The new label.

        Example:
            >>> from relprof.logic import Learner
            >>> learner = Learner()
            >>> _ = learner.learn("bird(bat)")
            >>> learner.relabel("bird(bat)", False)
            >>> learner.predict(["bird(bat)"])
            [False]
        """
        with self._lock:
            examples, number = list(self._examples), self._number(atom)
            examples[number] = replace(examples[number], positive=positive)
            self._replay(examples)

    def restore(
        self,
        examples: Iterable[Example],
        clauses: str | Iterable[Clause],
        assumed: Mapping[Literal, Sequence[Literal]] | None = None,
    ) -> None:
        """Take on the state of an earlier learner with the same background and settings, without learning.

        Args:
            examples: Its `examples`.
            clauses: Its `clauses`, or their text.
            assumed: Its `assumed`, if it abduced any facts.

        Example:
            >>> from relprof.logic import Learner, read_examples
            >>> learner = Learner("wings(tweety).")
            >>> learner.restore(read_examples("bird(tweety)."), "bird(X) :- wings(X).")
            >>> print(learner.theory)
            bird(A) :- wings(A).  % 1 positive, 0 negative
        """
        clone = self.blank()
        clone._clauses = _clauses(clauses)
        listed = clone._unseen(examples)
        named = {each.atom.predicate for each in listed}.union(clone._arities)
        invented = {each.predicate for clause in clone._clauses for each in literals_in(*clause.body)} - named
        clone._arities = arities_with(
            clone._arities, (each.head for each in clone._clauses if each.head.predicate not in invented)
        )
        declared = self.settings.hierarchy(self.given)
        for concept, lower in self.settings.hierarchy((*self.given, *clone._clauses)).items():
            for name in set(lower) - invented - set(declared.get(concept, ())) - {name for name, _ in clone.predicates}:
                raise InputError(
                    f"A clause for {concept} uses the concept {name}, which the setting `uses` must allow."
                )
        extra = tuple(
            (n, tuple(assumed[each.atom])) for n, each in enumerate(listed) if assumed and each.atom in assumed
        )
        with clone._prolog() as ask:
            clone._take(ask(compound("restore", [each.wire for each in listed], extra, clone._clauses)), listed)
        clone._assumed = extra
        self._adopt(clone)

    def rollback(self, count: int, clauses: str | Iterable[Clause]) -> None:
        """Go back to an earlier moment. Unlike `restore`, this reads none of the examples that stay again.

        Args:
            count: How many examples the learner had then. The later ones are forgotten.
            clauses: What `clauses` was then.

        Example:
            >>> from relprof.logic import Learner
            >>> learner = Learner("wings(tweety).")
            >>> _ = learner.learn("bird(tweety)")
            >>> earlier = learner.clauses
            >>> _ = learner.learn("bird(rex)", positive=False)
            >>> learner.rollback(1, earlier)
            >>> print(learner.theory)
            bird(_).  % 1 positive, 0 negative
        """
        with self._lock:
            check_count("count", count, 0, len(self._examples))
            if self._assumed:
                raise InputError("Abduced facts cannot be rolled back. Use `restore`.")
            examples, earlier = self._examples[:count], _clauses(clauses)
            numbers = {each.atom: number for number, each in enumerate(examples)}
            with self._prolog() as ask:
                _, exceptions = ask(compound("rollback", count, earlier))
                vars(self).update(  # in one step, for Ctrl-C
                    _examples=examples, _numbers=numbers, _clauses=earlier, _exceptions=frozenset(exceptions)
                )

    def blank(self) -> Learner:
        """A learner with the same background, settings and given theory, and no examples."""
        clone = Learner(theory=self.given, settings=self.settings)
        clone.background, clone.read = self.background, self.read
        return clone

    def classify(self, atom: Case, facts: Facts | None = None) -> Verdict:
        """Give the `Verdict` of the theory on an atom, with proofs.

        Args:
            atom: A ground atom, its text, or an `Example`.
            facts: Facts that describe it. They are not kept.
        """
        return self.classify_many([as_example(atom, facts=facts)])[0]

    def classify_many(self, cases: Iterable[Case]) -> list[Verdict]:
        """Give the `Verdict` on each of several atoms.

        Args:
            cases: Atoms, their texts, or examples, whose labels are ignored.
        """
        listed = list(map(as_example, cases))
        with self._lock:
            replies = self._ask(compound("prove", list(map(self._case, listed))))
            excepted = list(map(self._excepted, listed))
        return [
            Verdict(case.atom, bool(proofs) != exception, tuple(map(Proof.from_reply, proofs)), exception)
            for case, proofs, exception in zip(listed, replies, excepted, strict=True)
        ]

    def covering(self, cases: Iterable[Case]) -> list[list[Clause]]:
        """For each atom, the clauses that cover it, exceptions aside. This is quicker than proofs.

        Args:
            cases: Atoms, their texts, or examples, whose labels are ignored.
        """
        listed = list(map(as_example, cases))
        with self._lock:
            replies = self._ask(compound("judge", self._clauses, list(map(self._case, listed))))
            return [[self._clauses[position] for position in positions] for positions in replies]

    def predict(self, cases: Iterable[Case]) -> list[bool]:
        """For each atom, whether it holds: the verdict of `classify`, without proofs.

        Args:
            cases: Atoms, their texts, or examples, whose labels are ignored.
        """
        listed = list(map(as_example, cases))
        with self._lock:
            return [bool(by) != self._excepted(case) for case, by in zip(listed, self.covering(listed), strict=True)]

    def describe(self, atom: Case) -> list[Literal]:
        """The facts that the learner sees around one of its examples, with what can be deduced.

        Args:
            atom: The example, its atom, or the atom's text.
        """
        with self._lock:
            return from_wire(self._ask(compound("describe", self._number(atom))))

    def to_prolog(self, *, facts: bool = False) -> str:
        """A program that gives the theory's verdicts in plain SWI-Prolog, when loaded beside the background.

        Args:
            facts: Put the background into the program too. It must then be ground facts alone.
        """
        with self._lock:
            clauses = [rule.clause for rule in self.theory]
            exceptions = () if self.settings.noise else self.exceptions
            used = {literal.predicate for clause in clauses for literal in literals_in(*clause.body)}
            rules = self.settings.rules
            symbols = {rule.head.predicate for rule in rules}
            own = [each.atom for source in self.background if facts for each in read_examples(source)]
            return export.program(
                export.apart_from_exceptions(clauses, {each.atom.predicate for each in exceptions}),
                concepts=self._arities.items(),
                excluded=[each.atom for each in exceptions if not each.positive],
                background=[
                    *(each.atom for each in exceptions if each.positive),
                    *self.assumed,
                    *own,
                    *(rule for rule in rules if rule.head.predicate in used),
                ],
                external=[predicate for predicate in self.predicates if predicate[0] not in symbols and not facts],
                identity=self.settings.bias is None,
            )

    def save(self, path: str | PathLike[str]) -> None:
        """Write all that `load` needs to go on exactly where this learner is.

        Args:
            path: The JSON file to write.
        """
        with self._lock:
            saving.write(
                path,
                saving.Saved(self.settings, self.background, self.given, self.examples, self._clauses, self.assumed),
            )

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Learner:
        """Read a learner back.

        Args:
            path: A file that `save` wrote.
        """
        saved = saving.read(path)
        learner = cls(theory=saved.given, settings=saved.settings)
        for source in saved.background:
            learner.add_background(source)
        learner.restore(saved.examples, saved.clauses, saved.assumed)
        return learner

    def __repr__(self) -> str:
        return f"<Learner: {len(self._clauses)} clauses from {len(self._examples):,} examples>"

    def _replay(self, examples: list[Example]) -> None:
        clone = self.blank()
        clone.learn_many(examples)
        self._adopt(clone)


def _clauses(theory: str | Iterable[Clause]) -> tuple[Clause, ...]:
    listed = read_clauses(theory) if isinstance(theory, str) else [getattr(each, "clause", each) for each in theory]
    return tuple(dict.fromkeys(listed))
