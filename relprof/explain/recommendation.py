"""A ranked list of items, each with its explanation."""

from collections.abc import Callable
from typing import Any

from relprof.data.items import Item
from relprof.explain.display import Displayed, lines
from relprof.explain.explanation import Explanation


class Recommendation:
    """`score` is what the list is ordered by. The explanation is worded when first read."""

    def __init__(self, item: Item, score: float, explanation: Explanation | Callable[[], Explanation]) -> None:
        self.item, self.score, self._explanation = item, score, explanation
        self.wanted = False  # whether it is on the reader's to-read list

    @property
    def explanation(self) -> Explanation:
        if callable(pending := self._explanation):
            self._explanation = pending = pending()
        return pending

    def __reduce__(self) -> tuple[Any, ...]:
        return Recommendation, (self.item, self.score, self.explanation), {"wanted": self.wanted}

    def __repr__(self) -> str:
        expected = f" ({self.explanation.expected})" if self.explanation.expected else ""
        return lines(f"{self.item.title}{expected}.{' On your to-read list.' * self.wanted} {self.explanation.reason}")

    def to_dict(self) -> dict[str, Any]:
        item = {"id": self.item.id, "title": self.item.title, "authors": list(self.item.authors)}
        return item | {"score": self.score, "wanted": self.wanted, "explanation": self.explanation.to_dict()}


class Recommendations(Displayed, list[Recommendation]):
    """A list. Within each ten places the scores fall."""

    def __str__(self) -> str:
        return "\n".join(f"{rank:>2}. {found}" for rank, found in enumerate(self, 1)) or "Nothing to recommend."

    def to_dict(self) -> dict[str, Any]:
        return {"recommendations": [found.to_dict() for found in self]}

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        return "Recommendations", [
            {"id": found.item.id, "title": found.item.title, "score": found.score, "reason": found.explanation.reason}
            for found in self
        ]
