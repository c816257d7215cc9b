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
from relprof.learners.interest import Interest, rerank
from relprof.learners.likeness import WEIGHTING, Comparison, Likeness
from relprof.learners.rules.model import RulesModel
from relprof.learners.rules.steering import OUTRANKS
from relprof.learners.settings import check_number

# Scores are in units in which a rule adds exactly the weight that the theory shows.
_TASTE, _CONTRAST, _BOXED_SET = 5.0, 25.0, -4.0
_SHORTLIST = 20


class _Evidence:
    """The numeric side of one moment of a history. Each piece is worked out when first needed."""

    def __init__(self, history: History, likeness: Likeness) -> None:
        self.history, self.likeness, self.catalog_size = history, likeness, len(history.catalog)

    @cached_property
    def taste(self) -> Taste:
        return Taste(self.history, self.likeness, _TASTE)

    @cached_property
    def interest(self) -> Interest:
        return Interest(self.history, self.likeness)

    @cached_property
    def contrast(self) -> Floats | None:
        """With likes alone the regression has little to tell apart, so the rest of the catalogue stands in."""
        return _CONTRAST * contrast(self.history) if self.history and self.history.liked.all() else None


class DefaultModel(RulesModel):
    """A score is the rules' plus the taste's. A list is ordered by that plus the interest."""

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
        scores = super().score_block(rows, comparison) + self.evidence.taste.score(rows, comparison)
        if (apart := self.evidence.contrast) is not None:
            scores += self.catalog.index.vectors(WEIGHTING)[rows][:, : len(apart)] @ apart
        return scores

    def ranking(self, allowed: Flags) -> Ranking:
        """All that one sparse pass can give goes into the rough order. The rest is added for the best items only."""
        taste, head_start = self.evidence.taste, self.head_start()
        rough = self.evidence.interest.scores(taste.term_weights) + (self.fitted.base + taste.base + head_start)
        if self.history.crowd:
            rough += taste.opinion(np.arange(len(rough)))

        def refine(rows: Rows, scores: Floats) -> Floats:
            comparison = self.likeness.compare(rows)
            rules = RulesModel.score_block(self, rows, comparison) - self.fitted.base
            rest = (comparison.themes + taste.shared_readers(rows)) @ taste.shares
            sets = np.array(list(map(self._is_set, rows.tolist())))
            return scores - np.broadcast_to(head_start, len(rough))[rows] + rules + rest + _BOXED_SET * sets

        return rerank(rough, allowed, refine, _SHORTLIST, lambda last: last)

    def keywords(self, count: int) -> list[Keyword]:
        check_number("count", count, 0, whole=True)
        weights, vocabulary = self.evidence.taste.term_weights, self.catalog.vocabulary
        order = np.argsort(-abs(weights), kind="stable")
        ranked = zip(self.likeness.sample.columns[order].tolist(), weights[order].tolist(), strict=True)
        telling = islice((pair for pair in ranked if not self.likeness.traits.is_chore(pair[0])), count)
        return [Keyword(vocabulary.labels[column], vocabulary.slot(column), weight) for column, weight in telling]

    def explain(self, row: int) -> Explanation:
        reasons = NumericReasons(self.fitted.facts, self.evidence.taste, row)
        weights = reasons.of_item(self.evidence.taste.term_weights)
        if (apart := self.evidence.contrast) is not None:
            weights += apart[reasons.columns]
        return self._explanation(reasons, weights, [], recommended=False)

    def explain_rank(self, row: int) -> Explanation:
        reasons, interest = NumericReasons(self.fitted.facts, self.evidence.taste, row), self.evidence.interest
        more = [Part("rest", _BOXED_SET, "A set of several books")] if self._is_set(row) else []
        if interest.crowd_scores is not None:
            word = reasons.popularity if interest.is_popularity else reasons.also_read
            more.append(word(float(interest.crowd_scores[row])))
        picks = reasons.of_item(interest.term_weights)
        weights = reasons.of_item(self.evidence.taste.term_weights) + picks
        found = self._explanation(reasons, weights, more, recommended=True)

        reason, score_alone = found.reason, found.score - picks @ reasons.values - sum(part.value for part in more)
        if self.history.liked.all():
            score_alone = self.score(np.array([row]))[0]  # it has a contrast, which the ranking leaves out
        if not self.history.liked.any() and found.parts[0].value < OUTRANKS:
            basis = "unlike what you disliked" if self.history else "early in the catalogue"
            reason = f"You have liked nothing yet, so this is simply {'popular' if interest.is_popularity else basis}."
        return replace(found, reason=reason, liked=bool(score_alone > 0))

    def _explanation(
        self, reasons: NumericReasons, weights: Floats, more: list[Part], recommended: bool
    ) -> Explanation:
        *rules, base = self.parts(reasons.row)
        themes = self.compared(np.array([reasons.row])).themes[0]
        numeric = [*reasons.terms(weights), reasons.theme(themes), reasons.shared_readers(), reasons.opinion(), *more]
        numeric = sorted((part for part in numeric if part.value), key=lambda part: -abs(part.value))
        parts = [*rules, *numeric, replace(base, value=base.value + self.evidence.taste.base)]
        return self.explanation(reasons.row, parts, recommended)

    def _is_set(self, row: int) -> bool:
        return work(self.catalog.items[row].title).is_set
