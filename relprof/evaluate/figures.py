"""The figures of an evaluation, with what is needed to trust them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from relprof.errors import NotFoundError
from relprof.evaluate import metrics
from relprof.evaluate.plan import Plan
from relprof.evaluate.protocols import CurvePoint, Result, mean_curve
from relprof.evaluate.significance import LEVEL, holm, wilcoxon
from relprof.explain.display import Displayed
from relprof.explain.wording import counted, listing
from relprof.learners import to_data
from relprof.learners.base import Learner

VERDICTS = {
    "auc": "AUC",
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "ap11": "11-pt AP",
}
LISTS = {"ndcg_at_k": "nDCG@{k}", "recall_at_k": "Recall@{k}"}
SIZES = {"clauses": "Clauses", "literals": "Literals", "facts": "Facts"}
TIMES = {"learn_ms": "Learn ms", "recommend_ms": "Top {k} ms"}
QUALITY = VERDICTS | LISTS
METRICS = QUALITY | SIZES | TIMES

_FEWEST_FOR_A_TEST = 6  # readers; with five, the least two-sided p is 1/16


class Comparison(NamedTuple):
    """Wilcoxon's signed-rank test between two learners, with one pair of figures from each reader.

    Attributes:
        metric: What was compared, such as "auc".
        first: The learner that is ahead.
        second: The other learner.
        wins: The readers on whom `first` did better.
        ties: The readers on whom both did the same.
        losses: The readers on whom `first` did worse.
        difference: The mean of `first`'s figure less `second`'s.
        p: The two-sided p-value.
        p_holm: `p` after Holm's correction for the number of pairs compared on this metric.

    Example:
        >>> from relprof import sample
        >>> from relprof.evaluate import evaluate
        >>> test = evaluate(sample.catalog(), sample.RATINGS, "rocchio", folds=2).comparisons[0]
        >>> test.metric, test.first, test.second, test.significant
        ('auc', 'rocchio', 'majority', True)
    """

    metric: str
    first: str
    second: str
    wins: int
    ties: int
    losses: int
    difference: float
    p: float
    p_holm: float

    @property
    def significant(self) -> bool:
        """Whether `p_holm` is below 0.05."""
        return self.p_holm < LEVEL


@dataclass(frozen=True, repr=False, eq=False)
class Figures(Displayed):
    """Each reader's results, and the statistics over them. `Report` adds the views."""

    plan: Plan
    learners: Mapping[str, Learner]
    results: Sequence[Result]
    too_few: Mapping[str, int]  # the readers left out, with their numbers of ratings
    items: int
    community: int  # how many readers' ratings the learners could consult
    remarks: Sequence[str] = ()

    @property
    def readers(self) -> list[str]:
        """The names of the readers who were tested."""
        return list(dict.fromkeys(result.reader for result in self.results))

    def by_reader(self, learner: str, metric: str) -> dict[str, float]:
        """One learner's figure for each reader.

        Args:
            learner: A label of `learners`.
            metric: A measure's name, such as "auc".
        """
        for given, known, noun in (learner, self.learners, "learner"), (metric, METRICS, "metric"):
            if given not in known:
                raise NotFoundError(f"This report has no {noun} {given!r}. It has {', '.join(known)}.")
        return {result.reader: result.figures.get(metric, math.nan) for result in self._of[learner]}

    @cached_property
    def means(self) -> dict[str, dict[str, float]]:
        """`means[learner][metric]`, over the readers for whom it is defined."""
        return {name: {metric: metrics.mean(self._defined(name, metric)) for metric in METRICS} for name in self._of}

    @cached_property
    def counts(self) -> dict[str, dict[str, int]]:
        """How many readers each mean rests on."""
        return {name: {metric: len(self._defined(name, metric)) for metric in METRICS} for name in self._of}

    def standard_error(self, learner: str, metric: str) -> float:
        """The standard error of a mean over readers.

        Args:
            learner: A label of `learners`.
            metric: A measure's name, such as "auc".
        """
        values = self._defined(learner, metric)
        return float(np.std(values, ddof=1)) / math.sqrt(len(values)) if len(values) > 1 else math.nan

    def curve(self, learner: str) -> tuple[CurvePoint, ...]:
        """Accuracy and AUC as the ratings to learn from grow. Empty without `curves=True`.

        Args:
            learner: A label of `learners`.
        """
        return mean_curve([result.curve for result in self._of[learner]])

    def precisions(self, learner: str) -> list[float]:
        """Interpolated precision at a recall of 0, 0.1, ... 1.

        Args:
            learner: A label of `learners`.
        """
        return list(map(metrics.mean, zip(*(result.precisions for result in self._of[learner]), strict=True)))

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """Every pair of learners, on every measure of quality."""
        found = []
        for metric in QUALITY:
            columns = {name: list(self.by_reader(name, metric).values()) for name in self.ranked(metric)}
            tests = {}
            for first, second in combinations(columns, 2):
                test = wilcoxon(columns[first], columns[second])
                if test.first_ahead or not test.wins + test.losses:
                    tests[first, second] = test
                else:
                    tests[second, first] = test._replace(
                        wins=test.losses, losses=test.wins, difference=-test.difference
                    )
            for (pair, test), corrected in zip(tests.items(), holm([test.p for test in tests.values()]), strict=True):
                if not math.isnan(test.p):
                    counts = test.wins, test.ties, test.losses
                    found.append(Comparison(metric, *pair, *counts, test.difference, test.p, corrected))
        return found

    def ranked(self, metric: str) -> list[str]:
        """The learners for which a metric is defined, highest mean first.

        Args:
            metric: A measure's name, such as "auc".
        """
        defined = [name for name in self.learners if self.counts[name][metric]]
        return sorted(defined, key=lambda name: -self.means[name][metric])

    def title(self, metric: str) -> str:
        """A metric's heading in tables, such as "nDCG@10".

        Args:
            metric: A measure's name, such as "auc".
        """
        return METRICS[metric].format(k=self.plan.k)

    @property
    def testable(self) -> bool:
        """Whether there are enough readers for any difference to be significant."""
        return len(self.readers) >= _FEWEST_FOR_A_TEST

    @property
    def caption(self) -> str:
        """One line on the protocol and the data."""
        ratings = sum(result.ratings for result in self.results) // len(self.learners)
        data = f"{counted(len(self.readers), 'reader')}, {counted(ratings, 'rating')}, {counted(self.items, 'item')}"
        others = f"Community of {counted(self.community, 'reader')}" if self.community > 1 else "No community"
        return f"{self.plan}. {data}. {others}."

    @property
    def notes(self) -> list[str]:
        """All that was left out, and why."""
        notes = list(self.remarks)
        if self.too_few:
            notes.append(
                f"Left out {counted(len(self.too_few), 'reader')} with fewer than {self.plan.fewest_ratings} ratings: "
                f"{listing(list(self.too_few))}."
            )
        if pairs := math.comb(len(self.learners), 2):
            needed = math.ceil(math.log2(2 * pairs / LEVEL))  # winning on all of n readers has p = 2 / 2**n
            if len(self.readers) < needed:
                notes.append(
                    f"With {len(self.learners)} learners, no difference can be significant "
                    f"on fewer than {needed} readers."
                )
        return notes

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        """The caption, and a record of means for each learner."""
        return self.caption, [{"learner": name, **means} for name, means in self.means.items()]

    def rows(self) -> list[dict[str, Any]]:
        """One record for each reader and learner."""
        return [
            {"user": result.reader, "learner": result.learner, "ratings": result.ratings}
            | {metric: _without_nan(result.figures.get(metric)) for metric in METRICS}
            for result in self.results
        ]

    def to_dict(self) -> dict[str, Any]:
        """Everything, as JSON data."""
        learners = {
            name: {
                "settings": to_data(learner)["settings"] if name != "majority" else {},
                "means": self.means[name],
                "standard_errors": {metric: self.standard_error(name, metric) for metric in METRICS},
                "readers_counted": self.counts[name],
                "precision_at_recall": self.precisions(name),
                "learning_curve": [point._asdict() for point in self.curve(name)],
            }
            for name, learner in self.learners.items()
        }
        comparisons = [each._asdict() | {"significant": each.significant} for each in self.comparisons]
        data = {"readers": len(self.readers), "items": self.items, "community": self.community}
        left_out = {"too_few_ratings": dict(self.too_few), "notes": self.notes}
        figures = {"learners": learners, "comparisons": comparisons, "by_reader": self.rows()}
        return _without_nan({"plan": asdict(self.plan)} | data | left_out | figures)

    @cached_property
    def _of(self) -> dict[str, list[Result]]:
        return {name: [result for result in self.results if result.learner == name] for name in self.learners}

    def _defined(self, learner: str, metric: str) -> list[float]:
        return [value for value in self.by_reader(learner, metric).values() if not math.isnan(value)]


def _without_nan(data: Any) -> Any:
    match data:
        case dict():
            return {key: _without_nan(value) for key, value in data.items()}
        case list():
            return [_without_nan(value) for value in data]
        case float() if math.isnan(data):
            return None
    return data.item() if isinstance(data, np.generic) else data
