"""One reader's ratings in order, with everything else that a learner may learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from relprof.data.catalog import Catalog
from relprof.data.collaborative import CommunityView
from relprof.data.events import Implicit
from relprof.data.index import Flags, Floats, Rows
from relprof.data.scale import Scale
from relprof.errors import InputError, quoted
from relprof.formats.times import compact_date

Time = datetime | date | str | float

_LOVED, HATED = 0.875, 0.25  # shares of the scale: 5 stars, and 2 or fewer
_FADED = 1 / 8  # a rating three half-lives old is no longer evidence


class Rating(NamedTuple):
    item: str
    value: float
    time: datetime | None = None


Feedback = Rating | Implicit


def as_time(given: Time | None) -> datetime | None:
    """A moment in UTC, from a datetime, a date, ISO text or seconds since 1970. With no zone it is taken as UTC."""
    try:
        if moment := _moment(given):
            _moment(moment.timestamp())  # it must survive being stored as seconds
        return moment
    except (ValueError, TypeError, OverflowError, OSError):
        raise InputError(f"{quoted(given)} is not a time. Give a datetime, or text such as '2024-03-31'.") from None


def _moment(given: Time | None) -> datetime | None:
    match given:
        case None:
            return None
        case datetime():
            return given.astimezone(UTC) if given.tzinfo else given.replace(tzinfo=UTC)
        case date():
            return datetime(given.year, given.month, given.day, tzinfo=UTC)
        case str():
            return _moment(datetime.fromisoformat(given))
    if isinstance(given, bool | np.bool_):
        raise TypeError
    seconds = float(given)
    may_be_date = 1e7 <= seconds < 1e8 or seconds >= 1e11  # 20240131 is a date, and 2024013110 a Unix time
    return (compact_date(seconds) if may_be_date else None) or datetime.fromtimestamp(seconds, UTC)


@dataclass(frozen=True, eq=False)
class History:
    """Never changed: a new rating makes a longer history. The arrays run parallel to `ratings`."""

    catalog: Catalog
    scale: Scale
    half_life: timedelta | None = None
    community: CommunityView | None = None
    ratings: tuple[Feedback, ...] = ()
    rows: Rows = field(default_factory=lambda: np.zeros(0, np.intp))
    values: Floats = field(default_factory=lambda: np.zeros(0))
    liked: Flags = field(default_factory=lambda: np.zeros(0, bool))
    seconds: Floats = field(default_factory=lambda: np.zeros(0))  # NaN where a rating has no time
    wanted: tuple[str, ...] = ()  # the to-read list

    def __len__(self) -> int:
        return len(self.ratings)

    def extended(self, ratings: Sequence[Feedback]) -> Self:
        return replace(
            self,
            ratings=self.ratings + tuple(ratings),
            rows=np.concatenate([self.rows, self.catalog.rows(rating.item for rating in ratings)]),
            values=np.concatenate([self.values, [rating.value for rating in ratings]]),
            liked=np.concatenate([self.liked, np.array([self.scale.is_like(r.value) for r in ratings], bool)]),
            seconds=np.concatenate([self.seconds, [r.time.timestamp() if r.time else np.nan for r in ratings]]),
        )

    def first(self, count: int) -> Self:
        return self.part(slice(count))

    def part(self, positions: Rows | slice) -> Self:
        """The history that these ratings alone would make."""
        arrays = {name: getattr(self, name)[positions] for name in ("rows", "values", "liked", "seconds")}
        if isinstance(positions, slice):
            return replace(self, ratings=self.ratings[positions], **arrays)
        return replace(self, ratings=tuple(map(self.ratings.__getitem__, positions.tolist())), **arrays)

    @cached_property
    def is_rated(self) -> Flags:
        """False where an event stands in for a rating."""
        return np.array([isinstance(each, Rating) for each in self.ratings], bool)

    @property
    def has_ratings(self) -> bool:
        return any(isinstance(each, Rating) for each in self.ratings)

    @cached_property
    def shares(self) -> Floats:
        """The ratings from 0, the scale's lowest, to 1, its highest."""
        return (self.values - self.scale.low) / (self.scale.high - self.scale.low)

    @cached_property
    def targets(self) -> Floats:
        """What is worth predicting: positive for a like, and larger the further the rating is from the border.

        On five stars they are about -1.5, -1.1, -0.7, 0.7 and 1.1.
        """
        return np.where(self.liked, 0.48, -0.48) + 1.6 * (self.shares - self.scale.border)

    @cached_property
    def grades(self) -> dict[str, Flags]:
        """Which ratings are evidence, and of what."""
        fresh = self.weights >= _FADED
        liked, disliked = self.liked & fresh, ~self.liked & fresh
        loved, hated = liked & (self.shares >= _LOVED), disliked & (self.shares <= HATED)
        return {"loved": loved, "liked": liked, "disliked": disliked, "hated": hated}

    @cached_property
    def positions(self) -> dict[int, int]:
        """By row."""
        return {row: position for position, row in enumerate(self.rows.tolist())}

    def positions_of(self, rows: Rows) -> Rows:
        """Those of some rated rows."""
        return self._by_row[self.rows.searchsorted(rows, sorter=self._by_row)]

    @cached_property
    def _by_row(self) -> Rows:
        return self.rows.argsort()

    def expected_rating(self, target: float) -> float:
        """A predicted target as a rating. 0 is where likes begin, and the slope is that of the reader's own ratings."""
        scale = self.scale
        return scale.low + (scale.high - scale.low) * min(max(scale.border + self._slope * float(target), 0.0), 1.0)

    @cached_property
    def _slope(self) -> float:
        targets = self.targets * self.weights
        return float((targets @ (self.shares - self.scale.border) + 0.5) / (targets @ self.targets + 2))

    @cached_property
    def weights(self) -> Floats:
        """How much each rating still counts: 1 for the latest, halving with each half-life before it.

        A rating with no time is as old as the latest one given before it, or else as the oldest of all.
        """
        if self.half_life is None or np.isnan(self.seconds).all():
            return np.ones(len(self))
        seconds = np.where(np.isnan(self.seconds), np.fmax.accumulate(self.seconds), self.seconds)
        seconds = np.nan_to_num(seconds, nan=np.nanmin(seconds))
        half_lives = (seconds.max() - seconds) / self.half_life.total_seconds()
        return 0.5 ** np.minimum(half_lives, 30)  # never quite zero, so that learners may divide by it
