"""The hybrid of Degemmis et al., end of section 4.1: a numeric learner selects, and the theory puts its items first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

import numpy as np

from relprof.data.history import History
from relprof.data.index import Flags, Floats, Rows
from relprof.errors import InputError
from relprof.explain.change import Revisions
from relprof.explain.explanation import Explanation, Part
from relprof.learners.base import Editable, HasKeywords, Keyword, Learner, Model, Resumable, Unlearning
from relprof.learners.edits import Edit
from relprof.learners.inthelex import Inthelex, InthelexModel
from relprof.learners.registry import as_learner
from relprof.learners.settings import check_choice
from relprof.relations.program import Program

_WITH_CLAUSES = ("default", "rules", "inthelex", "hybrid")


@dataclass(frozen=True)
class Hybrid(Inthelex):
    """Rocchio selects, and the exact theory puts its items first.

    Args:
        selector: The numeric learner that gives the verdicts, or its name.
        strict: Whether a like must also be covered by the theory. Lists then hold likes only.
        theory: As for `Inthelex`.
        max_length: As for `Inthelex`.
        beam: As for `Inthelex`.
        breadth: As for `Inthelex`.
        split: As for `Inthelex`.
        paper: As for `Inthelex`.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog(), relprof.learners.Hybrid("bayes", strict=True))
        >>> _ = profile.rate_many(relprof.sample.ratings()["sea-stories"][:20])
        >>> all(each.score > 0 for each in profile.recommend(5))
        True
    """

    name: ClassVar[str] = "hybrid"
    selector: str | Learner = "rocchio"
    strict: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("strict", self.strict, (True, False))
        name = self.selector.name if isinstance(self.selector, Learner) else self.selector
        if name in _WITH_CLAUSES:
            raise InputError(f"The selector must be a numeric learner, such as rocchio or bayes, not {name}.")
        object.__setattr__(self, "selector", as_learner(self.selector))

    def start(self, history: History) -> Model:
        return HybridModel(history, self)


class HybridModel(Model, Editable, Unlearning, Resumable, HasKeywords):
    """The selector's score s becomes s / (1 + |s|), which keeps its order and its sign and lies between -1 and 1.

    An item that both accept then gains 1, which puts it above all others. With `strict` every item loses 1.
    """

    def __init__(self, history: History, settings: Hybrid) -> None:
        super().__init__(history)
        self._start_selector = partial(as_learner(settings.selector).start, history)
        self._selector, self._rules = self._start_selector(), InthelexModel(history, settings)
        self._strict = settings.strict
        self.lowest_listed = 0 if settings.strict else -np.inf

    def learn(self, history: History) -> Revisions:
        self.history = history
        self._selector.learn(history)
        return self._rules.learn(history)

    def unlearn(self, history: History) -> Revisions:
        self.history, self._selector = history, self._start_selector()
        self._selector.learn(history)
        return self._rules.unlearn(history)

    def state(self) -> Any:
        return self._rules.state()

    def resume(self, history: History, state: Any) -> None:
        self.history = history
        self._selector.learn(history)
        self._rules.resume(history, state)

    def score(self, rows: Rows) -> Floats:
        return self._combined(self._selector.score(rows), self._rules.predict(rows))

    def _combined(self, selected: Floats, covered: Flags) -> Floats:
        return selected / (1 + np.abs(selected)) + ((covered & (selected > 0)) - float(self._strict))

    def explain(self, row: int) -> Explanation:
        return self._explanation(self._selector.explain(row), self._rules.explain(row))

    def explain_ranks(self, rows: Rows) -> list[Explanation]:
        return list(map(self._explanation, self._selector.explain_ranks(rows), self._rules.explain_ranks(rows)))

    def _explanation(self, numeric: Explanation, logical: Explanation) -> Explanation:
        both = numeric.liked and logical.liked
        score = float(self._combined(np.array([numeric.score]), np.array([logical.liked]))[0])
        parts = [replace(part, value=part.value / (1 + abs(numeric.score))) for part in numeric.parts]
        if logical.liked:
            strongest = logical.parts[0]
            idle = f"{strongest.text}. That counts only for an item that the other evidence favours"
            parts.insert(0, replace(strongest, value=1.0) if both else replace(strongest, value=0.0, text=idle))
        if self._strict:
            parts.append(Part("base", -1.0, "Not a like unless a rule covers it too"))
        decided_by_rules = both or (self._strict and numeric.liked)
        return Explanation(numeric.item, score, score > 0, (logical if decided_by_rules else numeric).reason, (*parts,))

    def program(self) -> Program:
        return self._rules.program()

    def keywords(self, count: int) -> list[Keyword]:
        return self._selector.keywords(count) if isinstance(self._selector, HasKeywords) else []

    def steer(self, edits: Sequence[Edit]) -> None:
        self._rules.steer(edits)
