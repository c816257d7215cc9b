"""One reader's ratings in order, with everything else that a learner may learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from relprof.data.catalog import Catalog
from relprof.data.crowd import Crowd
from relprof.data.index import Flags, Floats, Rows
from relprof.data.scale import Scale
from relprof.errors import InputError, quoted
from relprof.formats.times import compact_date

Time = datetime | date | str | float


class Rating(NamedTuple):
    item: str
    value: float
    time: datetime | None = None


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
    crowd: Crowd | None = None
    ratings: tuple[Rating, ...] = ()
    rows: Rows = field(default_factory=lambda: np.zeros(0, np.intp))
    values: Floats = field(default_factory=lambda: np.zeros(0))
    liked: Flags = field(default_factory=lambda: np.zeros(0, bool))
    seconds: Floats = field(default_factory=lambda: np.zeros(0))  # NaN where a rating has no time

    def __len__(self) -> int:
        return len(self.ratings)

    def extended(self, ratings: Sequence[Rating]) -> Self:
        return replace(
            self,
            ratings=self.ratings + tuple(ratings),
            rows=np.concatenate([self.rows, self.catalog.rows(rating.item for rating in ratings)]),
            values=np.concatenate([self.values, [rating.value for rating in ratings]]),
            liked=np.concatenate([self.liked, np.array([self.scale.is_like(r.value) for r in ratings], bool)]),
            seconds=np.concatenate([self.seconds, [r.time.timestamp() if r.time else np.nan for r in ratings]]),
        )

    def first(self, count: int) -> Self:
        """The history as it was after so many ratings."""
        parallel = ("ratings", "rows", "values", "liked", "seconds")
        return replace(self, **{name: getattr(self, name)[:count] for name in parallel})

    @cached_property
    def shares(self) -> Floats:
        """The ratings from 0, the scale's lowest, to 1, its highest."""
        return (self.values - self.scale.low) / (self.scale.high - self.scale.low)

    @cached_property
    def leanings(self) -> Floats:
        """What is worth predicting: positive for a like, and larger the further the rating is from the border.

        On five stars they are about -1.5, -1.1, -0.7, 0.7 and 1.1.
        """
        return np.where(self.liked, 0.48, -0.48) + 1.6 * (self.shares - self.scale.border)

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
