"""A rating scale, and where its likes begin."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

from relprof.errors import InputError, quoted


def _is_number(value: Any) -> bool:
    is_real = isinstance(value, (int, float, Real)) and not isinstance(value, bool)  # `Real` alone is slow to ask
    return is_real and bool(-1e9 <= value <= 1e9)  # larger ones would overflow in sums


def as_stars(ratings: Any, low: float, high: float) -> Any:
    """A rating, or an array of them, brought from its own scale to that of 1 to 5, which a community shares."""
    return 1 + 4 * (ratings - low) / (high - low)


@dataclass(frozen=True)
class Scale:
    """A like is a rating above the midpoint, or from `like_from` on. On any five-star scale the midpoint is 3."""

    low: float = 1
    high: float = 5
    like_from: float | None = None
    has_events: bool = False  # whether some values stand for events, so that none may be spoken of as stars

    def __post_init__(self) -> None:
        if not (_is_number(self.low) and _is_number(self.high) and self.low < self.high):
            ends = f"{quoted(self.low)} to {quoted(self.high)}"
            raise InputError(f"A scale runs from a lower number to a higher one, not {ends}.")
        if self.like_from is not None and not (_is_number(self.like_from) and self.low <= self.like_from <= self.high):
            raise InputError(f"like_from is {quoted(self.like_from)}, which is outside the scale of {self}.")

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"

    @property
    def is_stars(self) -> bool:
        return self.high == 5 and 0 <= self.low <= 1

    @property
    def border(self) -> float:
        """Roughly where dislikes end and likes begin, as a share of the scale."""
        if self.like_from is not None:
            return (self.like_from - self.low) / (self.high - self.low) - 1 / 8
        return (3.5 - self.low) / (self.high - self.low) if self.is_stars else 1 / 2

    def checked(self, rating: float) -> float:
        if not _is_number(rating):
            raise InputError(f"A rating must be a number from {self}, not {quoted(rating)}.")
        if not self.low <= rating <= self.high:
            raise InputError(f"The rating {float(rating):g} is outside the scale of {self}.")
        return float(rating)

    def is_like(self, rating: float) -> bool:
        if self.like_from is not None:
            return rating >= self.like_from
        return rating > self._midpoint

    def at_strength(self, strength: float) -> float:
        """The rating that an event stands for: 1 is the top and -1 the bottom, and the sign is the verdict."""
        border = self.low + self.border * (self.high - self.low)
        if strength > 0:
            return self.high - (1 - strength) * (self.high - (border if self.like_from is None else self.like_from))
        return self.low + (1 + strength) * max((self._midpoint if self.like_from is None else border) - self.low, 0)

    @property
    def you_liked(self) -> str:
        return "you showed interest in" if self.has_events else "you liked"

    @property
    def short_of_likes(self) -> str:
        """`3 stars or lower`."""
        if self.like_from is not None:
            return f"below {self.describe(self.like_from)}"
        return f"{self.describe(self._midpoint // 1 if self.high - self.low >= 1 else self._midpoint)} or lower"

    @property
    def _midpoint(self) -> float:
        return 3 if self.is_stars else (self.low + self.high) / 2

    def describe(self, rating: float) -> str:
        """`4 stars`, or `7 out of 10`."""
        return f"{rating:g} star{'s' * (rating != 1)}" if self.is_stars else f"{rating:g} out of {self.high:g}"
