"""A ranked list of items, each with its explanation."""

from collections.abc import Callable
from typing import Any

from relprof.data.items import Item
from relprof.explain.display import Displayed, lines
from relprof.explain.explanation import Explanation
from relprof.explain.wording import wish_list


class Recommendation:
    """One item of a list.

    Attributes:
        item: The `Item`.
        score: What the list is ordered by.
        explanation: Why it is there, as an `Explanation`. It is worded when first read.
        wanted: Whether it is on the reader's to-read list.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> change = profile.rate("1", 5)
        >>> (found,) = profile.recommend(candidates=["3"])
        >>> found.item.title, found.wanted, "Jane Austen" in found.explanation.reason
        ('Emma', False, True)
    """

    def __init__(self, item: Item, score: float, explanation: Explanation | Callable[[], Explanation]) -> None:
        self.item, self.score, self._explanation = item, score, explanation
        self.wanted = False

    @property
    def wish_list(self) -> str:
        return wish_list("book" if self.item.authors else "item")

    @property
    def explanation(self) -> Explanation:
        if callable(pending := self._explanation):
            self._explanation = pending = pending()
        return pending

    def __reduce__(self) -> tuple[Any, ...]:
        return Recommendation, (self.item, self.score, self.explanation), {"wanted": self.wanted}

    def __repr__(self) -> str:
        expected = f" ({self.explanation.expected})" if self.explanation.expected else ""
        wanted = f" On {self.wish_list}." * self.wanted
        return lines(f"{self.item.title}{expected}.{wanted} {self.explanation.reason}")

    def to_dict(self) -> dict[str, Any]:
        item = {"id": self.item.id, "title": self.item.title, "authors": list(self.item.authors)}
        return item | {"score": self.score, "wanted": self.wanted, "explanation": self.explanation.to_dict()}


class Recommendations(Displayed, list[Recommendation]):
    """A Python list of `Recommendation`s, the best first. With variety, scores fall within each ten places.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> change = profile.rate("62", 5)
        >>> listed = profile.recommend(3)
        >>> len(listed), listed[0].score >= listed[1].score
        (3, True)
    """

    def __str__(self) -> str:
        return "\n".join(f"{rank:>2}. {found}" for rank, found in enumerate(self, 1)) or "Nothing to recommend."

    def to_dict(self) -> dict[str, Any]:
        return {"recommendations": [found.to_dict() for found in self]}

    def table(self) -> tuple[str, list[dict[str, Any]]]:
        return "Recommendations", [
            {"id": found.item.id, "title": found.item.title, "score": found.score, "reason": found.explanation.reason}
            for found in self
        ]
