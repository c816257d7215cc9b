"""What a `Learner` gives back: its theory, each revision of it, and verdicts with their proofs."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from relprof.logic import engine
from relprof.logic.examples import Example
from relprof.logic.rules import BareRule, Rules, revision_lines
from relprof.logic.steps import Step
from relprof.logic.terms import Clause, Literal, Term, compound, from_wire, literals_in

_MISSED = "No clause covered the positive example {}"
_COVERED = "The negative example {} was covered"
_WHY: dict[str, str] = {  # by step, or by the cause of an exception
    Step.GENERALIZE: f"{_MISSED}, and this one could be widened to cover it.",
    Step.ADD_CLAUSE: f"{_MISSED}, and none could be widened to cover it.",
    Step.ADD_LITERALS: f"{_COVERED}, and lacks something that this clause's positive examples have.",
    Step.ADD_NEGATION: f"{_COVERED}, and has something that this clause's positive examples lack.",
    Step.SPLIT: f"{_COVERED}, and no one clause could keep this clause's positive examples without it.",
    Step.NEW_PROGRAM: "The clauses were wrong about {}, and the search for a program found these.",
    Step.ABDUCE: f"{_MISSED}, but one does with what it may have left unsaid: {{}}.",
    Step.DROP_CLAUSE: "After {} this clause is no longer needed.",
    Step.SIMPLIFY: "With all the examples in view, this is shorter or fits better.",
    Step.UNFINISHED: "The search for a shorter theory ran out of its budget of inferences (`effort`).",
    "search": "No clause within the bounds of the search tells {} from the examples with the other label.",
    "effort": "The search for a clause that gets {} right ran out of its budget of inferences (`effort`).",
    "time": "The time was up before {} could be learned.",
    "noise": "No change that pays for itself gets {} right, so its label is put down to noise.",
}


def compact(clause: Clause) -> str:
    """With `_` for each variable that occurs once. A background rule may hide more occurrences inside its terms."""
    terms = (arg.text for each in literals_in(clause.head, *clause.body) for arg in each.args if isinstance(arg, Term))
    return str(clause if any(re.search(r"\b[A-Z]\d*\b", text) for text in terms) else clause.without_singletons())


@dataclass(frozen=True)
class Revision:
    """One change to the theory.

    Attributes:
        step: The `Step` that was taken.
        example: The example that led to it, if one did.
        removed: The clauses that went.
        added: The clauses that came.
        cause: Why an exception was made: "search", "effort", "time" or "noise".
        assumed: The facts that abduction added to the example.
        why: The reason, as a sentence.

    Example:
        >>> from relprof.logic import Learner
        >>> learner = Learner("wings(tweety).", theory="bird(X) :- wings(X), sings(X).")
        >>> print(*learner.learn("bird(tweety)"))
        generalize: No clause covered the positive example bird(tweety), and this one could be widened to cover it.
          - bird(A) :- wings(A), sings(A).
          + bird(_).
    """

    step: Step
    example: Example | None
    removed: tuple[Clause, ...] = ()
    added: tuple[Clause, ...] = ()
    cause: str | None = None
    assumed: tuple[Literal, ...] = ()

    @classmethod
    def from_reply(cls, reply: Any, examples: list[Example]) -> Revision:
        step, number, removed, added = reply["revision"]
        example = None if number == "none" else examples[number]
        if isinstance(step, dict):
            [(step, [detail])] = step.items()
            if step == Step.ABDUCE:
                return cls(Step.ABDUCE, example, assumed=tuple(from_wire(detail)))
            return cls(Step(step), example, cause=detail)
        return cls(Step(step), example, tuple(from_wire(removed)), tuple(from_wire(added)))

    @property
    def why(self) -> str:
        return _WHY[self.cause or self.step].format(
            self.example.atom if self.example else "", ", ".join(map(str, self.assumed))
        )

    def __str__(self) -> str:
        return "\n".join(revision_lines(self.step, self.why, map(compact, self.removed), map(compact, self.added)))

    def to_dict(self) -> dict[str, Any]:
        """As JSON data."""
        return {
            "step": self.step,
            "example": str(self.example.atom) if self.example else None,
            "removed": list(map(compact, self.removed)),
            "added": list(map(compact, self.added)),
            "assumed": list(map(str, self.assumed)),
            "why": self.why,
        }


@dataclass(frozen=True)
class Rule(BareRule):
    """A clause of a theory, with the examples that it covers. `str()` is its Prolog text.

    Attributes:
        clause: The `Clause`.
        head: Its head.
        body: Its body.
        positives: The atoms of the positive examples that it covers.
        negatives: Those of the negative ones.

    Example:
        >>> from relprof.logic import Learner
        >>> learner = Learner("wings(tweety).", theory="bird(X) :- wings(X).")
        >>> _ = learner.learn("bird(tweety)")
        >>> print(*learner.theory[0].positives)
        bird(tweety)
    """

    positives: tuple[Literal, ...] = ()
    negatives: tuple[Literal, ...] = ()

    def __str__(self) -> str:
        return compact(self.clause)

    def to_dict(self) -> dict[str, Any]:
        """As JSON data, with the examples counted."""
        shown = self.clause.without_singletons()
        return {
            "clause": str(shown),
            "head": str(shown.head),
            "body": list(map(str, shown.body)),
            "positives": len(self.positives),
            "negatives": len(self.negatives),
        }


@dataclass(frozen=True, repr=False)
class Theory(Rules[Rule]):
    """A sequence of rules, and the examples that they get wrong.

    `str()` is Prolog text that parses back to the rules. It is read under Object Identity: `Learner.to_prolog` gives
    a program for plain Prolog.

    Attributes:
        rules: Each concept's rules, with those that cover the most positives first.
        exceptions: The examples that the rules get wrong.

    Example:
        >>> from relprof.logic import Learner
        >>> learner = Learner("wings(tweety). wings(bat).")
        >>> _ = learner.learn_many("neg(bird(rex)). bird(tweety). neg(bird(bat)).")
        >>> print(learner.theory)
        bird(A) :- wings(A).  % 1 positive, 1 negative
        % negative exceptions: bird(bat)
    """

    exceptions: tuple[Example, ...] = ()

    def __str__(self) -> str:
        lines = [f"{rule}  % {len(rule.positives):,} positive, {len(rule.negatives):,} negative" for rule in self.rules]
        for label, positive in (("positive", True), ("negative", False)):
            if atoms := [str(each.atom) for each in self.exceptions if each.positive == positive]:
                more = f" and {len(atoms) - 5:,} more" if len(atoms) > 5 else ""
                lines.append(f"% {label} exceptions: {', '.join(atoms[:5])}{more}")
        return "\n".join(lines) or "% No clauses."

    __repr__ = __str__

    def to_dict(self) -> dict[str, Any]:
        """As JSON data."""
        return {
            "rules": [rule.to_dict() for rule in self.rules],
            "exceptions": [{"atom": str(each.atom), "positive": each.positive} for each in self.exceptions],
        }


@dataclass(frozen=True)
class Proof:
    """Why one clause covers an atom.

    Attributes:
        clause: The clause, or a rule of the background.
        instance: The same, with the values that make its body true.
        below: The proofs of those of its literals that were deduced.

    Example:
        >>> from relprof.logic import Learner
        >>> learner = Learner("wings(tweety). flies(X) :- wings(X).", theory="bird(X) :- flies(X).")
        >>> print(learner.classify("bird(tweety)").proofs[0])
        bird(tweety) :- flies(tweety).
          flies(tweety) :- wings(tweety).
    """

    clause: Clause
    instance: Clause
    below: tuple[Proof, ...] = ()

    @classmethod
    def from_reply(cls, reply: Any) -> Proof:
        clause, instance, below = reply
        return cls(from_wire(clause), from_wire(instance), tuple(map(cls.from_reply, below)))

    def __str__(self) -> str:
        below = [f"  {line}" for proof in self.below for line in str(proof).splitlines()]
        return "\n".join([compact(self.instance), *below])

    def to_dict(self) -> dict[str, Any]:
        """As JSON data."""
        below = [proof.to_dict() for proof in self.below]
        return {"clause": compact(self.clause), "instance": compact(self.instance), "below": below}


@dataclass(frozen=True)
class Verdict:
    """What a theory says of an atom.

    Attributes:
        atom: The atom.
        holds: Whether it is true, which is also this object's truth value.
        proofs: A `Proof` from each clause that covers it.
        exception: Whether the verdict is an example's own label, against what the clauses say.

    Example:
        >>> from relprof.logic import Learner
        >>> verdict = Learner(theory="bird(X) :- wings(X).").classify("bird(rex)")
        >>> verdict.holds, str(verdict)
        (False, 'No clause covers bird(rex).')
    """

    atom: Literal
    holds: bool
    proofs: tuple[Proof, ...] = ()
    exception: bool = False

    def __bool__(self) -> bool:
        return self.holds

    def __str__(self) -> str:
        if self.exception:
            return f"{self.atom} is a {'positive' if self.holds else 'negative'} exception."
        return str(self.proofs[0]) if self.proofs else f"No clause covers {self.atom}."

    def to_dict(self) -> dict[str, Any]:
        """As JSON data."""
        proofs = [proof.to_dict() for proof in self.proofs]
        return {"atom": str(self.atom), "holds": self.holds, "exception": self.exception, "proofs": proofs}


def subsumes(general: Clause, specific: Clause) -> bool:
    """Whether a one-to-one substitution, numbers aside, maps `general` into `specific`.

    False if `general` negates, counts or compares.
    """
    return bool(engine.ask("bridge/learner", compound("subsumes", general, specific)))
