"""One reader's rules, taste and interest, and how the three add up."""

from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from relprof.data.history import History
from relprof.data.index import Flags, Floats, Rows
from relprof.data.works import work
from relprof.explain.explanation import Explanation, Part
from relprof.learners.base import Keyword, Ranking
from relprof.learners.default.reasons import NumericReasons
from relprof.learners.default.taste import Taste, contrast
from relprof.learners.interest import Interest, P, rerank
from relprof.learners.likeness import WEIGHTING, Comparison, Likeness
from relprof.learners.rules.model import RulesModel
from relprof.learners.rules.steering import OUTRANKS

D = dict(taste=3.0, contrast=20.0, first=24, slack=0.0)
_TERMS_SHOWN = {1: 4, -1: 2}  # for and against


class _Evidence:
    """The numeric side of one moment of a history. Each piece is worked out when first needed."""

    def __init__(self, history: History, likeness: Likeness) -> None:
        self.history, self.likeness, self.catalog_size = history, likeness, len(history.catalog)

    @cached_property
    def taste(self) -> Taste:
        return Taste(self.history, self.likeness)

    @cached_property
    def interest(self) -> Interest:
        return Interest(self.history, self.likeness)

    @cached_property
    def contrast(self) -> Floats | None:
        """With likes alone the regression has little to tell apart, so the rest of the catalogue stands in."""
        return D["contrast"] * contrast(self.history) if self.history and self.history.liked.all() else None


class DefaultModel(RulesModel):
    """A score is the rules' plus the regression's. A list is ordered by that, plus how likely a pick the item is.

    Scores are in units in which a rule adds exactly the weight that the theory shows.
    """

    def __init__(self, history: History, max_clauses: int, max_literals: int) -> None:
        super().__init__(history, max_clauses, max_literals)
        self.likeness = self.reasoner.likeness
        self._evidence = _Evidence(history, self.likeness)

    @property
    def evidence(self) -> _Evidence:
        if (self._evidence.history, self._evidence.catalog_size) != (self.history, len(self.catalog)):
            self._evidence = _Evidence(self.history, self.likeness)
        return self._evidence

    def score_block(self, rows: Rows, comparison: Comparison) -> Floats:
        scores, apart = self._mixed(rows, comparison), self.evidence.contrast
        return (
            scores if apart is None else scores + self.catalog.index.vectors(WEIGHTING)[rows][:, : len(apart)] @ apart
        )

    def _mixed(self, rows: Rows, comparison: Comparison) -> Floats:
        return super().score_block(rows, comparison) + D["taste"] * self.evidence.taste.score(rows, comparison)

    def ranking(self, allowed: Flags) -> Ranking:
        taste, scale = self.evidence.taste, 1 / P["taste"]
        rough = scale * self.evidence.interest.scores(D["taste"] * taste.term_weights / scale)
        if self.history.crowd:
            rough += D["taste"] * taste.opinion(np.arange(len(rough)))
        head_start = np.broadcast_to(self.head_start(), len(rough))
        base = self.fitted.base + D["taste"] * taste.base

        def refine(rows: Rows, scores: Floats) -> Floats:
            comparison = self.likeness.compare(rows)
            counted_already = (
                D["taste"] * (comparison.terms @ taste.shares + taste.opinion(rows)) + head_start[rows] + base
            )
            sets = np.array([work(self.catalog.items[row].title).is_set for row in rows.tolist()])
            later = np.array([bool(p := self.catalog.items[row].places) and p[0].first > 1 for row in rows.tolist()])
            return (
                scores
                - counted_already
                + self._mixed(rows, comparison)
                - scale * (P["box"] * sets + P["later"] * later)
            )

        return rerank(rough + head_start + base, allowed, refine, D["first"], D["slack"])

    def keywords(self, count: int) -> list[Keyword]:
        weights, vocabulary = D["taste"] * self.evidence.taste.term_weights, self.catalog.vocabulary
        ranked = (
            (int(self.likeness.sample.columns[n]), float(weights[n])) for n in np.argsort(-abs(weights), kind="stable")
        )
        telling = ((column, weight) for column, weight in ranked if not self.likeness.traits.is_chore(column))
        return [
            Keyword(vocabulary.labels[column], vocabulary.slot(column), weight)
            for column, weight in islice(telling, count)
        ]

    def explain(self, row: int) -> Explanation:
        reasons, apart = NumericReasons(self.fitted.facts, row), self.evidence.contrast
        weights = reasons.of_item(D["taste"] * self.evidence.taste.term_weights)
        if apart is not None:
            weights += np.append(apart, 0).take(reasons.columns, mode="clip")
        return self.explanation(row, self._parts(reasons, weights), recommended=False)

    def explain_rank(self, row: int) -> Explanation:
        reasons, interest, scale = NumericReasons(self.fitted.facts, row), self.evidence.interest, 1 / P["taste"]
        weights = reasons.of_item(D["taste"] * self.evidence.taste.term_weights + scale * interest.term_weights)
        parts = self._parts(reasons, weights)
        if picked := scale * float(interest.crowd_scores[row]):
            parts.insert(-1, reasons.popularity(picked) if interest.is_popularity else reasons.also_read(picked))
        if work(self.catalog.items[row].title).is_set:
            parts.insert(-1, Part("rest", -scale * P["box"], "A set of several books"))
        explanation = replace(
            self.explanation(row, parts, recommended=True), liked=bool(self.predict(np.array([row]))[0])
        )
        if self.history.liked.any() or any(part.value >= OUTRANKS for part in parts):
            return explanation
        basis = (
            "popular"
            if interest.is_popularity
            else "unlike what you disliked"
            if self.history
            else "first in the catalogue"
        )
        return replace(explanation, reason=f"You have liked nothing yet, so this is simply {basis}.")

    def _parts(self, reasons: NumericReasons, term_weights: Floats) -> list[Part]:
        rows, taste = np.array([reasons.row]), self.evidence.taste
        *rules, base = self.parts(reasons.row)
        shares = D["taste"] * taste.shares
        numeric = [
            *reasons.terms(term_weights),
            reasons.theme(self.likeness.compare(rows).themes[0] * shares),
            reasons.shared_readers(taste.shared_readers(rows)[0] * shares),
            reasons.opinion(D["taste"] * float(taste.opinion(rows)[0])),
        ]
        numeric = sorted((part for part in numeric if part.value), key=lambda part: -abs(part.value))
        return [*rules, *numeric, replace(base, value=base.value + D["taste"] * taste.base)]
