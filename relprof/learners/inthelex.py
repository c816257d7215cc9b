"""INTHELEX, as in section 3.1 of Degemmis et al.: a theory of `likes/1` that is right on every rating so far.

The learning itself is relprof.logic's, which knows nothing of books. docs/inthelex.md names the departures.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from relprof import logic
from relprof.data.history import History
from relprof.data.index import Floats, Rows, Weighting
from relprof.errors import InputError, check_count
from relprof.explain.change import Revision, difference
from relprof.learners.base import BreaksTies, Learner, Model, Resumable, Unlearning
from relprof.learners.checkpoints import Checkpoints, kept
from relprof.learners.clauses import ClauseModel
from relprof.learners.examples import Examples
from relprof.learners.settings import check_choice
from relprof.logic import grammar
from relprof.logic.examples import Example
from relprof.logic.steps import Step
from relprof.logic.terms import Clause, Literal
from relprof.relations import evaluator
from relprof.relations.checking import checked, refusal
from relprof.relations.english import asked
from relprof.relations.facts import Facts
from relprof.relations.language import ITEM
from relprof.relations.program import Program, Weighted
from relprof.relations.query import query

_MOST_LITERALS = 100  # in a given clause
_MOST_WORDED = 40  # literals in a clause that a revision puts into words; the paper's can hold a whole book
_BASE = -0.5  # so that one clause, however weak, makes a like
_WHY: dict[str, str] = {
    Step.GENERALIZE: "No rule covered {title}, so the rule for {old} was widened to {new}.",
    Step.ADD_CLAUSE: "No rule covered {title}, and none could be widened safely, so there is a new one for {new}.",
    Step.POSITIVE_EXCEPTION: "No rule was found that covers {title} and none of your dislikes.",
    Step.ADD_LITERALS: "The rule for {old} covered {title}, which lacks something its likes have. It is now for {new}.",
    Step.ADD_NEGATION: "The rule for {old} covered {title}, which has something its likes lack. It is now for {new}.",
    Step.NEGATIVE_EXCEPTION: "A rule covers {title}, and no narrower one was found that keeps its likes.",
    Step.SPLIT: (
        "The rule for {old} covered {title}, and no one narrower rule keeps its likes. They now fall under {new}."
    ),
    Step.DROP_CLAUSE: "After {title}, the rule for {old} is no longer needed.",
}


@dataclass(frozen=True, kw_only=True)
class Inthelex(Learner):
    """The exact learner: a theory that is right on every rating.

    Args:
        theory: Clauses for `likes(B)` to start from, as Prolog text or as another profile's theory.
        max_length: The most literals and bounds in a clause, from 1 to 50.
        beam: How many unfinished clauses a search keeps at each step.
        breadth: For how many words a search also tries their slot and their count.
        split: Whether a clause that cannot be specialized is split. If not, it gets an exception, as in the paper.
        paper: Follow section 3.1 as printed, where a clause keeps all that its likes have in common.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog(), relprof.learners.Inthelex(max_length=4))
        >>> _ = profile.rate_many(relprof.sample.ratings()["sea-stories"][:20])
        >>> profile.predict(profile.ratings).tolist() == [stars > 3 for stars in profile.ratings.values()]
        True
    """

    name: ClassVar[str] = "inthelex"
    theory: str = ""
    max_length: int = 6
    beam: int = 1
    breadth: int = 2
    split: bool = True
    paper: bool = False

    def __post_init__(self) -> None:
        given: Any = self.theory
        if not isinstance(given, str):
            if not isinstance(given, Iterable):
                raise InputError(f"theory must be Prolog text or a profile's theory, not {given!r}.")
            object.__setattr__(self, "theory", "\n".join(map(str, given)))
        check_count("max_length", self.max_length, 1, 50)
        check_count("beam", self.beam, 1, 1_000)
        check_count("breadth", self.breadth, 0, 10_000)
        check_choice("split", self.split, (True, False))
        check_choice("paper", self.paper, (True, False))
        if self.theory:
            grammar.parse_clauses(self.theory)

    def start(self, history: History) -> Model:
        return InthelexModel(history, self)


class InthelexModel(ClauseModel, Unlearning, Resumable, BreaksTies):
    """Each clause that covers an item adds the number of liked items that it covers to the score, and at least 1."""

    def __init__(self, history: History, settings: Inthelex) -> None:
        super().__init__(history)
        examples, given = Examples(Facts(history)), grammar.parse_clauses(settings.theory) if settings.theory else []
        self._given_verdicts = dict(self._verdict(clause) for clause in given if not clause.variables)
        rules = (checked(clause, history, ["likes"], _MOST_LITERALS) for clause in given if clause.variables)
        bounds: dict[str, Any] = {name: int(getattr(settings, name)) for name in ("max_length", "beam", "breadth")}
        self._learner = logic.Learner(
            theory=[examples.encoded(rule) for rule in rules],
            infer_modes=False,
            modes=dict.fromkeys(examples.numbers, ("object", "number")),
            split=settings.split,
            paper=settings.paper,
            **bounds,
        )
        self._checkpoints = Checkpoints({0: tuple(map(str, self._learner.clauses))})
        self._decoded: dict[Clause, Clause] = {}
        self._program: Program | None = None

    def _verdict(self, fact: Clause) -> tuple[int, bool]:
        match fact:
            case Clause(Literal("likes" | "dislikes" as name, (str() | int() as item,)), ()):
                if item not in self.catalog:
                    raise refusal(fact.head, f"The catalogue has no item with the id {str(item)!r}.")
                return self.catalog.row(item), name == "likes"
        raise refusal(
            fact.head, "A rule's head must be likes(B). A fact about one item reads likes('5') or dislikes('5')."
        )

    def learn(self, history: History) -> Sequence[Revision]:
        return [self._revision(revision) for revision in self._learn(history)]

    def unlearn(self, history: History) -> Sequence[Revision]:
        """Learn again from the last checkpoint before the first rating that differs."""
        before, old = [each.clause for each in self.program().clauses], self.history
        shared = min(len(old), len(history))
        differs = (old.rows[:shared] != history.rows[:shared]) | (old.liked[:shared] != history.liked[:shared])
        count, clauses = self._checkpoints.back_to(int(np.append(differs, True).argmax()))
        self._learner.rollback(count, self._parsed(clauses))
        self.history = history.part(np.arange(count))
        self._learn(history)
        return difference(before, [each.clause for each in self.program().clauses], "The profile was learned again.")

    def state(self) -> Any:
        return self._checkpoints.to_dict()

    def resume(self, history: History, state: Any) -> None:
        self._checkpoints = Checkpoints.from_dict(state)
        self._learner.restore(self._take(history), self._parsed(self._checkpoints.theories[len(history)]))

    def _learn(self, history: History) -> list[logic.Revision]:
        known, revisions = len(self.history), []
        examples, counts = self._take(history), kept(len(history))
        for start, stop in pairwise([known, *(count for count in counts if count > known)]):
            revisions += self._learner.learn_many(examples[start - known : stop - known])
            self._checkpoints.add(stop, self._learner.clauses)
        self._checkpoints.keep(counts)
        return revisions

    def _parsed(self, texts: Iterable[str]) -> list[Clause]:
        known = {str(clause): clause for clause in self._learner.clauses}
        return [known.get(text) or grammar.parse_clause(text) for text in texts]

    def _take(self, history: History) -> list[Example]:
        """Move on to a history, and give its new ratings as examples."""
        known, self.history, self._program = len(self.history), history, None
        return Examples(Facts(history)).of(history.rows[known:], history.liked[known:].tolist(), self._learner.given)

    def _shown(self, clause: Clause) -> Clause:
        if clause not in self._decoded:
            self._decoded[clause] = Examples(Facts(self.history)).decoded(clause)
        return self._decoded[clause]

    def _revision(self, made: logic.Revision) -> Revision:
        assert made.example
        item = self.catalog[str(made.example.atom.args[0])]
        sides = [list(map(self._shown, side)) for side in (made.removed, made.added)]
        before, after = (" ".join(map(str, side)) or None for side in sides)
        old, new = (", and ".join(map(self._scope, side)) or "other rules" for side in sides)
        if made.cause:
            after = str(_fact(item.id, made.example.positive))
        why = _WHY[made.step].format(title=item.short_title, old=old, new=new)
        return Revision(made.step, before, after, why, item.id)

    def _scope(self, clause: Clause) -> str:
        """`any book that mentions “sea”`."""
        if len(clause.body) > _MOST_WORDED:
            return f"any {self.language.noun} that meets all of {len(clause.body):,} conditions"
        asks = asked(self.language, clause.body, ITEM)
        return f"any {self.language.noun}" + (f" that {asks}" if asks else "")

    def learned(self, for_lists: bool) -> Program:
        if self._program is None or self._program.facts.size != len(self.catalog):
            history, facts, clauses = self.history, Facts(self.history), []
            for clause in self._learner.clauses:
                likes = evaluator.holds(
                    facts, query(self.language, self._shown(clause)), history.rows[history.liked]
                ).sum()
                clauses.append(
                    Weighted(
                        self._shown(clause),
                        float(max(1, likes)),
                        "starter" if clause in self._learner.given else "learned",
                    )
                )
            rules = Program(
                facts,
                _BASE,
                tuple(sorted(clauses, key=lambda each: (len(each.clause.body), str(each.clause)))),
                is_exact=True,
            )
            self._decoded = {clause: self._decoded[clause] for clause in self._learner.clauses}
            self._program = rules.extended(tuple(self._exceptions(rules)))
        return self._program

    def _exceptions(self, rules: Program) -> Iterable[Weighted]:
        """A fact for each item that the rules get wrong, with the weight that brings its score to 0.5 or -0.5."""
        verdicts = self._given_verdicts | dict(
            zip(self.history.rows.tolist(), self.history.liked.tolist(), strict=True)
        )
        for (row, liked), score in zip(
            verdicts.items(), rules.scores(np.array(list(verdicts), np.intp)).tolist(), strict=True
        ):
            is_rated = row in self.history.positions
            if liked != (score > 0) or not is_rated:
                weight = (-_BASE if liked else _BASE) - score if liked != (score > 0) else 0.0
                yield Weighted(_fact(self.catalog.ids[row], liked), weight, "exception" if is_rated else "starter")

    def tie_breaks(self, rows: Rows) -> Floats:
        """Many items tie, so among equals those closest to the reader's likes come first."""
        vectors = self.catalog.index.vectors(Weighting())
        closeness = (vectors @ vectors[self.history.rows[self.history.liked]].sum(axis=0))[rows].astype(float)
        return closeness / (1 + closeness.max(initial=0))


def _fact(item: str, liked: bool) -> Clause:
    return Clause(Literal("likes" if liked else "dislikes", (item,)))
