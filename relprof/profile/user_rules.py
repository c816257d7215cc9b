"""A learner's model with the reader's own rules and vetoes added to it. They hold under every learner."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from relprof.data.history import History
from relprof.data.index import Flags, Floats, Rows
from relprof.errors import InputError
from relprof.explain.explanation import Explanation, LazyParts, Part
from relprof.explain.theory import Rule, Theory
from relprof.explain.wording import sentence
from relprof.learners.base import Editable, HasKeywords, Keyword, Model, PredictsRatings
from relprof.learners.edits import Edit
from relprof.relations import evaluator, export
from relprof.relations.coverage import Coverage
from relprof.relations.english import reading
from relprof.relations.facts import Facts
from relprof.relations.joins import TooHard
from relprof.relations.language import SIGNS, Language
from relprof.relations.program import OUTRANKS, Program, Weighted
from relprof.relations.query import query
from relprof.relations.reasons import Reasons

_SECTIONS = {"picks": 1, "skips": 1, "likes": 2, "dislikes": 2}


class _InForce(NamedTuple):
    """The reader's rules at one moment, with the rows of which each holds."""

    program: Program
    rows: list[Rows]
    set_aside: list[Weighted]  # those that have come to take too long


class EditedModel:
    def __init__(self, model: Model, edits: Sequence[Edit]) -> None:
        self.model, self.catalog = model, model.catalog
        self.steer(edits)

    @property
    def history(self) -> History:
        return self.model.history

    def steer(self, edits: Sequence[Edit]) -> None:
        if isinstance(self.model, Editable):
            self.model.steer(edits)
        self.edits = [edit for edit in edits if edit.kind in ("add", "veto")]
        self._in_force: tuple[object, _InForce] | None = None

    @property
    def own(self) -> _InForce:
        moment = self.history, len(self.catalog)
        if self._in_force is None or self._in_force[0] != moment:
            self._in_force = moment, self._judge()
        return self._in_force[1]

    def _judge(self) -> _InForce:
        facts = program.facts if (program := self.learned()) else Facts(self.history)
        language = Language.of(self.catalog, self.history.scale)
        everything, weights = np.arange(facts.size), {edit.clause(language): edit.weight for edit in self.edits}
        outright = [clause for clause, weight in weights.items() if weight is None]
        least = OUTRANKS
        if outright:
            learned = self.model.rank_scores(np.flatnonzero(self.catalog.public & (facts.of(Facts.rated) == 0)))
            spread = 4 * (abs(learned[np.isfinite(learned)]).max(initial=0) + sum(filter(None, weights.values())))
            least *= 10 ** max(0, np.ceil(np.log10(spread / OUTRANKS + 1e-9)))
        ayes = sum(SIGNS[clause.head.predicate] > 0 for clause in outright)
        clauses, rows, set_aside = [], [], []
        for clause, weight in weights.items():
            sign = SIGNS[clause.head.predicate]
            size = float(least * (1 if sign > 0 else 1 + ayes) if weight is None else weight)  # a no beats every yes
            try:
                rows.append(np.flatnonzero(evaluator.holds(facts, query(language, clause), everything)))
                clauses.append(Weighted(clause, sign * size, "reader"))
            except TooHard:
                set_aside.append(Weighted(clause, 0.0, "reader"))
        return _InForce(Program(facts, 0.0, tuple(clauses)), rows, set_aside)

    def _added(self, rows: Rows, for_lists: bool) -> Floats:
        added = np.zeros(len(self.catalog))
        for weighted, holders in zip(self.own.program.clauses, self.own.rows, strict=True):
            added[holders] += weighted.weight * (for_lists or weighted.is_about_enjoying)
        return added[rows]

    def outright(self, sign: int) -> Flags:
        """By row: whether a rule with no weight of its own asks for the item (1), or rules it out (-1)."""
        found = np.zeros(len(self.catalog), bool)
        for weighted, holders in zip(self.own.program.clauses, self.own.rows, strict=True) if self.edits else ():
            found[holders] |= weighted.is_outright and sign * weighted.weight > 0
        return found

    # Scores

    def score(self, rows: Rows) -> Floats:
        return self.model.score(rows) + self._added(rows, for_lists=False) if self.edits else self.model.score(rows)

    def predict(self, rows: Rows) -> Flags:
        if not self.edits:
            return self.model.predict(rows)
        return np.where(self._added(rows, for_lists=False), self.score(rows) > 0, self.model.predict(rows))

    def rank_scores(self, rows: Rows) -> Floats:
        scores = self.model.rank_scores(rows)
        return scores + self._added(rows, for_lists=True) if self.edits else scores

    # Explanations

    def explain(self, row: int) -> Explanation:
        found = self.model.explain(row)
        found = self._with_own(found, self._own_parts(np.array([row]))[0], for_lists=False) if self.edits else found
        return self._with_rating(found, sum(part.value for part in found.parts if part.question == "likes"))

    def explain_ranks(self, rows: Rows) -> list[Explanation]:
        found = self.model.explain_ranks(rows)
        if self.edits:
            found = list(map(partial(self._with_own, for_lists=True), found, self._own_parts(rows)))
        if isinstance(self.model, PredictsRatings):
            found = list(map(self._with_rating, found, self.score(rows).tolist()))
        return found

    def _own_parts(self, rows: Rows) -> list[list[Part]]:
        return Reasons(self.own.program, rows).parts()

    def _with_own(self, found: Explanation, own: list[Part], for_lists: bool) -> Explanation:
        counted, learned = [part for part in own if for_lists or part.question == "likes"], found.parts
        found = replace(
            found,
            parts=LazyParts(lambda: (*counted, *learned)),
            list_parts=(*(part for part in own if part not in counted), *found.list_parts),
            score=found.score + sum(part.value for part in counted),
        )
        if any(part.question == "likes" for part in own):
            found = replace(found, liked=bool(self.score(self.catalog.rows([found.item]))[0] > 0))
        if telling := [part for part in counted if (part.value > 0) == (found.liked or for_lists)]:
            found = replace(found, reason=sentence(telling[0].text))
        return found

    def _with_rating(self, found: Explanation, enjoyment: float) -> Explanation:
        if not isinstance(self.model, PredictsRatings) or not self.history.has_ratings:
            return found
        rating = self.model.expected_rating(enjoyment)
        return replace(found, expected_rating=rating, expected=f"about {self.history.scale.describe(round(rating, 1))}")

    def keywords(self, count: int) -> list[Keyword]:
        return self.model.keywords(count) if isinstance(self.model, HasKeywords) else []

    # The theory

    def learned(self) -> Program | None:
        """The model's clauses, if it has any, without the reader's own."""
        return self.model.program() if isinstance(self.model, Editable) else None

    def program(self) -> Program | None:
        learned = self.learned()
        return learned.extended(self.own.program.clauses) if learned and self.edits else learned

    def clauses(self) -> list[str]:
        """Those in force, as text, without judging the reader's own."""
        learned, language = self.learned(), Language.of(self.catalog, self.history.scale)
        clauses = (
            [*(edit.clause(language) for edit in self.edits), *(each.clause for each in learned.clauses)]
            if learned
            else []
        )
        return list(map(str, clauses))

    def theory(self) -> Theory | None:
        if (program := self.program()) is None:
            return None
        rules = [Coverage(program, weighted).rule() for weighted in program.clauses]
        for weighted in self.own.set_aside if self.edits else ():
            english = reading(program.language, weighted.clause, "outright")
            rules.append(
                Rule(weighted.clause, f"{english} Not in force: it now takes too long to prove.", "reader", 0.0)
            )
        rules.sort(
            key=lambda rule: (
                (0, 0, 0)
                if rule.origin == "reader"
                else (_SECTIONS[rule.head.predicate], not rule.clause.variables, -abs(rule.weight or 0))
            )
        )
        return Theory(tuple(rules), program.base)

    def to_prolog(self, rows: Rows) -> str:
        if (program := self.program()) is None:
            raise InputError("This learner has no clauses to export. Use default, rules, inthelex or hybrid.")
        return export.to_prolog(program, rows)
