"""INTHELEX, as in section 3.1 of Degemmis et al.: a theory of `likes/1` that is right on every rating so far.

The learning itself is relprof.logic's, which knows nothing of books. docs/inthelex.md names the departures.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from relprof.data.history import History
from relprof.data.index import Flags, Floats, Rows, Weighting
from relprof.errors import InputError
from relprof.explain.change import Revision
from relprof.explain.explanation import Explanation, Miss, Part
from relprof.explain.theory import Rule, Theory
from relprof.explain.word_clauses import Reading, conditions, noun
from relprof.explain.wording import Cited, cite, counted, listing, sentence, you_gave
from relprof.learners.base import Learner, Model, Ranking, best_first
from relprof.learners.settings import check_choice, check_number
from relprof.logic import export, facts, grammar
from relprof.logic import learner as logic
from relprof.logic.coverage import Coverage, as_bits, as_flags
from relprof.logic.examples import Example
from relprof.logic.starter import read_starter
from relprof.logic.terms import Clause, Goal, Literal
from relprof.logic.theory import Revision as Step

_FEW = 16  # so many items are quicker to score one by one than by scoring all
_BASE = -0.5  # so that one clause, however weak, makes a like
_WHY = {
    "generalize": "No rule covered {title}, so the rule for {old} was widened to {new}.",
    "add clause": "No rule covered {title}, and none could be widened safely, so there is a new one for {new}.",
    "positive exception": "No rule was found that covers {title} and none of your dislikes.",
    "add literals": "The rule for {old} covered {title}, which lacks something its likes have. It is now for {new}.",
    "add negation": "The rule for {old} covered {title}, which has something its likes lack. It is now for {new}.",
    "negative exception": "A rule covers {title}, and no narrower one was found that keeps its likes.",
    "split": "The rule for {old} covered {title}, and no one narrower rule keeps its likes. They now fall under {new}.",
    "drop clause": "After {title}, the rule for {old} is no longer needed.",
}


@dataclass(frozen=True, kw_only=True)
class Inthelex(Learner):
    """`theory` is Prolog text, or another profile's theory, to start from. The others bound the search."""

    name: ClassVar[str] = "inthelex"
    theory: str = ""
    max_length: int = 6  # literals and bounds in a clause
    beam: int = 1  # unfinished clauses kept at each step
    breadth: int = 2  # words whose slot and count a search looks into
    split: bool = True  # if not, a clause that cannot be narrowed gets a negative exception, as in the paper

    def __post_init__(self) -> None:
        given: Any = self.theory
        if not isinstance(given, str):
            if not isinstance(given, Iterable):
                raise InputError(f"theory must be Prolog text or a profile's theory, not {given!r}.")
            object.__setattr__(self, "theory", "\n".join(map(str, given)))
        check_number("max_length", self.max_length, 1, 50, whole=True)
        check_number("beam", self.beam, 1, 1_000, whole=True)
        check_number("breadth", self.breadth, 0, 10_000, whole=True)
        check_choice("split", self.split, (True, False))
        if self.theory:
            grammar.parse_clauses(self.theory)

    def start(self, history: History) -> Model:
        return InthelexModel(history, self)


class InthelexModel(Model):
    """Each clause that covers an item adds the number of liked items that it covers to the score, and at least 1."""

    def __init__(self, history: History, settings: Inthelex) -> None:
        super().__init__(history)
        self._starter = read_starter(settings.theory, self.catalog)
        bounds: dict[str, Any] = {name: int(getattr(settings, name)) for name in ("max_length", "beam", "breadth")}
        self._learner = logic.Learner(theory=self._starter.clauses, infer_modes=False, split=settings.split, **bounds)
        self._coverage = Coverage(self.catalog, self._learner)
        self._verdicts = dict(self._starter.verdicts)  # by row: what the reader or the starter said outright
        self._likes = 0  # a bit for each liked row
        self._scopes: dict[Clause, str] = {}

    # Learning

    def learn(self, history: History) -> Sequence[Revision]:
        examples = self._take(history)
        steps = self._learner.learn_many(examples) if examples else []
        return [self._revision(step) for step in steps]

    def state(self) -> Any:
        return "\n".join(map(str, self._learner.clauses))

    def resume(self, history: History, state: Any) -> None:
        clauses = [clause for line in state.splitlines() for clause in grammar.parse_clauses(line)]
        self._learner.restore(self._take(history), clauses)

    def _take(self, history: History) -> list[Example]:
        """Move on to a history, and give its new ratings as examples."""
        known, self.history = len(self.history), history
        new = dict(zip(history.rows[known:].tolist(), history.liked[known:].tolist(), strict=True))
        self._verdicts.update(new)
        self._likes = as_bits(history.rows[history.liked], len(self.catalog))
        return [facts.example(self.catalog, row, liked) for row, liked in new.items()]

    def _revision(self, step: Step) -> Revision:
        assert step.example
        item, sides = self.catalog[str(step.example.atom.args[0])], (step.removed, step.added)
        before, after = (" ".join(str(facts.shown(clause)) for clause in side) or None for side in sides)
        old, new = (", and ".join(map(self._scope, side)) or "other rules" for side in sides)
        for clause in step.removed:
            self._scopes.pop(clause, None)
        if step.step.endswith("exception"):
            after = str(_fact(item.id, step.example.positive))
        why = _WHY[step.step].format(title=item.short_title, old=old, new=new)
        return Revision(step.step, before, after, why, item.id)

    def _scope(self, clause: Clause) -> str:
        """`any book that mentions “sea”`."""
        if clause not in self._scopes:
            asks = Reading(self.catalog).of(clause.body)
            self._scopes[clause] = f"any {noun(self.catalog)}" + (f" that {asks}" if asks else "")
        return self._scopes[clause]

    # Judging

    def score(self, rows: Rows) -> Floats:
        if len(rows) > _FEW:
            return self.scores()[rows]
        coverage = self._coverage.by_clause().values()
        totals = {
            row: sum(self._weight(covered) for covered in coverage if covered >> row & 1) for row in rows.tolist()
        }
        return np.array([self._overruled(row, _BASE + totals[row]) for row in rows.tolist()], float)

    def scores(self) -> Floats:
        """Of the whole catalogue, by row."""
        totals = np.zeros(len(self.catalog), np.int32)
        for covered in self._coverage.by_clause().values():
            totals += as_flags(covered, len(totals)) * np.int32(self._weight(covered))
        scores = totals + _BASE
        for row in self._exceptions():
            scores[row] = self._overruled(row, scores[row])
        return scores

    def ranking(self, allowed: Flags) -> Ranking:
        """Whole shelves of items tie, so among equals those closest to the reader's likes come first."""
        scores, vectors = self.scores()[: len(allowed)], self.catalog.index.vectors(Weighting())
        closeness = (vectors @ vectors[self.history.rows[self.history.liked]].sum(axis=0))[: len(allowed)]
        order = scores + closeness / (1 + 2 * closeness.max(initial=0))  # unequal scores differ by at least 1
        return ((row, float(scores[row])) for row, _ in best_first(order, allowed))

    def _weight(self, covered: int) -> int:
        return max(1, (covered & self._likes).bit_count())

    def _overruled(self, row: int, score: float) -> float:
        """The score, unless the item is an exception."""
        liked = self._verdicts.get(row, score > 0)
        return score if liked == (score > 0) else -_BASE if liked else _BASE

    # Showing

    def theory(self) -> Theory:
        rules = [self._rule(clause) for clause in self._strongest_first()]
        for row, liked in self._exceptions().items():
            books = cite(self.history, np.flatnonzero(self.history.rows == row))
            title = self.catalog.items[row].short_title
            english = (
                f"An exception: {you_gave(books)}." if books else f"Given: {title} is {'a' if liked else 'no'} like."
            )
            fact = _fact(self.catalog.ids[row], liked)
            rules.append(Rule(fact, english, "exception" if books else "starter", right=books))
        return Theory(tuple(rules))

    def explain(self, row: int) -> Explanation:
        item, reading, coverage = self.catalog.items[row], Reading(self.catalog, row), self._coverage.by_clause()
        fired = [clause for clause in self._strongest_first() if coverage[clause] >> row & 1]
        proofs = self._proofs(row, fired)
        parts = [self._part(row, reading, clause, proofs[clause]) for clause in fired]
        reason = sentence(parts[0].text) if parts else "None of your rules covers it."
        by_rules = _BASE + sum(part.value for part in parts)
        score = self._overruled(row, by_rules)
        if score != by_rules:
            books = cite(self.history, np.flatnonzero(self.history.rows == row))
            text = f"An exception to your rules: {you_gave(books) if books else 'the given theory says so'}"
            parts.insert(0, Part("rule", score - by_rules, text, str(_fact(item.id, score > 0)), books=books))
            reason = sentence(text)
        base = Part("base", _BASE, "Not a like unless a rule covers it")
        return Explanation(item, score, score > 0, reason, (*parts, base))

    def nearest_miss(self, row: int) -> Miss | None:
        """The clause of which the item fails the fewest conditions, and among those the one that it meets most of."""
        parts = {clause: conditions(clause) for clause in self._strongest_first()}
        alone = {part: Clause(clause.head, part) for clause, each in parts.items() for part in each}
        if not alone:
            return None
        met = set(logic.Learner(theory=alone.values()).covering([facts.case(self.catalog, row, alone.values())])[0])
        failed = {clause: [part for part in each if alone[part] not in met] for clause, each in parts.items()}
        missed = [clause for clause in parts if failed[clause]]
        if not missed:
            return None
        clause = min(missed, key=lambda clause: (len(failed[clause]), -len(parts[clause])))
        rule, reading = self._rule(clause), Reading(self.catalog, row)
        lacking = {goal for part in failed[clause] for goal in part}
        literals = tuple(str(shown) for goal, shown in zip(clause.body, rule.body, strict=True) if goal in lacking)
        but = listing([reading.denied(part) for part in failed[clause]], len(lacking))
        return Miss(rule, literals, f"{rule.english} This one {but}.")

    def to_prolog(self, rows: Rows) -> str:
        exceptions = {Literal(facts.LIKES, (self.catalog.ids[row],)): like for row, like in self._exceptions().items()}
        described = (facts.describe(self.catalog, row, unique=True) for row in dict.fromkeys(rows.tolist()))
        return export.program(
            self._strongest_first(),
            concepts=[(facts.LIKES, 1)],
            excluded=[atom for atom, liked in exceptions.items() if not liked],
            background=[
                *(atom for atom, liked in exceptions.items() if liked),
                *(fact for description in described for fact in description.facts),
            ],
        )

    def _strongest_first(self) -> list[Clause]:
        coverage = self._coverage.by_clause()
        return sorted(coverage, key=lambda clause: (-self._weight(coverage[clause]), len(clause.body), clause.wire))

    def _exceptions(self) -> dict[int, bool]:
        rated = {self.catalog.row(str(each.atom.args[0])): each.positive for each in self._learner.exceptions}
        return {row: liked for row, liked in self._starter.verdicts.items() if row not in self.history.rows} | rated

    def _evidence(self, clause: Clause, liked: bool) -> tuple[Cited, ...]:
        """The likes or the dislikes that a clause covers, the best rated first."""
        history, covered = self.history, as_flags(self._coverage.by_clause()[clause], len(self.catalog))
        positions = np.flatnonzero(covered[history.rows] & (history.liked == liked))
        return cite(history, positions[np.argsort(-history.values[positions], kind="stable")])

    def _rule(self, clause: Clause) -> Rule:
        english = f"You like {self._scope(clause)}."
        right, wrong = self._evidence(clause, True), self._evidence(clause, False)
        given = clause in self._starter.clauses
        return Rule(facts.shown(clause), english, "starter" if given else "learned", right=right, wrong=wrong)

    def _part(self, row: int, reading: Reading, clause: Clause, proof: Sequence[Goal]) -> Part:
        kind, asks = noun(self.catalog), reading.of(clause.body)
        books = tuple(book for book in self._evidence(clause, True) if book.item.id != self.catalog.ids[row])
        text = f"It {asks}" if asks else f"So far your rules accept any {kind}"
        if books:
            like = f", so it fits the same rule as {counted(len(books), kind)} that you liked" if asks else ""
            text += f"{like}: {you_gave(books)}"
        weight = self._weight(self._coverage.by_clause()[clause])
        steps = tuple(str(facts.bare(goal)) for goal in proof)
        return Part("rule", weight, text, str(facts.shown(clause)), steps, books, reading.words(clause.body))

    def _proofs(self, row: int, clauses: list[Clause]) -> dict[Clause, Sequence[Goal]]:
        proofs = self._learner.classify(facts.case(self.catalog, row, clauses)).proofs if clauses else ()
        return {proof.clause: proof.instance.without_singletons().body for proof in proofs}


def _fact(item: str, liked: bool) -> Clause:
    return Clause(Literal(facts.LIKES if liked else facts.DISLIKES, (item,)))
