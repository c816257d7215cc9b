"""What a learner is: settings that start a model, and a model that follows a history.

Every model scores items. What only some can do is in the small protocols below, which a model takes as further base
classes. They are ABCs because callers ask `isinstance` on every verdict, which is slow on a `typing.Protocol`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple, Self

from relprof.data.history import History
from relprof.data.index import Flags, Floats, Rows
from relprof.errors import InputError
from relprof.explain.change import Revisions
from relprof.explain.explanation import Explanation
from relprof.learners.edits import Edit
from relprof.relations.program import Program


class Keyword(NamedTuple):
    """A word of a profile, as `Profile.keywords` gives it.

    Attributes:
        word: The word or name, as an item writes it.
        slot: The slot that it is in.
        weight: Above 0 if it speaks for an item, and below 0 if against.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.Catalog([{"id": 1, "title": "Whales"}]), "rocchio")
        >>> _ = profile.rate(1, 5)
        >>> [(word, slot, weight > 0) for word, slot, weight in profile.keywords()]
        [('whales', 'title', True)]
    """

    word: str
    slot: str
    weight: float


@dataclass(frozen=True)
class Learner(ABC):
    """A method and its settings, as a frozen dataclass. It holds no ratings, so one learner can serve many profiles.

    Attributes:
        name: What the learner is called on the command line, in reports and in stores.

    Example:
        >>> import relprof
        >>> rules = relprof.learners.Rules(max_clauses=10)
        >>> isinstance(rules, relprof.learners.Learner), rules.name
        (True, 'rules')
    """

    name: ClassVar[str]

    def __new__(cls, /, *_: Any, **settings: Any) -> Self:
        if "__dataclass_fields__" in vars(cls):  # any other subclass has an `__init__` of its own
            known = [field.name for field in fields(cls)]
            for unknown in (setting for setting in settings if setting not in known):
                name = getattr(cls, "name", cls.__name__)
                raise InputError(f"{name} has no setting {unknown!r}. It has {', '.join(known) or 'none'}.")
        return super().__new__(cls)

    @abstractmethod
    def start(self, history: History) -> "Model":
        """Make the model that a profile will teach.

        Args:
            history: The reader's catalogue, scale and community, with no ratings yet.
        """


class Model(ABC):
    """What one learner has made of one reader's history. Items are catalogue rows.

    The profile holds a lock around every call, and throws the model away after an error. The catalogue may gain rows
    and columns between calls.
    """

    lowest_listed = float("-inf")  # a list holds only scores above this

    def __init__(self, history: History) -> None:
        self.history = history
        self.catalog = history.catalog

    @abstractmethod
    def learn(self, history: History) -> Revisions:
        """Move on to a history that continues the present one. The result is the same in one step as in many."""

    @abstractmethod
    def score(self, rows: Rows) -> Floats:
        """Above 0 for a like."""

    @abstractmethod
    def explain(self, row: int) -> Explanation:
        """The parts of an item's score."""

    def predict(self, rows: Rows) -> Flags:
        """Whether each item is a like."""
        return self.score(rows) > 0

    def rank_scores(self, rows: Rows) -> Floats:
        """What a list is ordered by."""
        return self.score(rows)

    def explain_ranks(self, rows: Rows) -> list[Explanation]:
        """The explanations of `rank_scores`, for items that are listed together."""
        return list(map(self.explain, rows.tolist()))


class Unlearning(ABC):
    """Can take ratings back. Any other model is thrown away for that, and learned again."""

    @abstractmethod
    def unlearn(self, history: History) -> Revisions:
        """Become the model of a history that lacks some of the present ratings, and may have others."""


class Editable(ABC):
    """Has a theory, which the reader can read and edit."""

    @abstractmethod
    def program(self) -> Program:
        """The clauses in force."""

    @abstractmethod
    def steer(self, edits: Sequence[Edit]) -> None:
        """Obey these bans and turns from now on. The reader's own rules and vetoes are added outside the model."""


class HasKeywords(ABC):
    """Weighs single words."""

    @abstractmethod
    def keywords(self, count: int) -> list[Keyword]:
        """The heaviest words of the profile, for and against."""


class Resumable(ABC):
    """Has state that is quicker to load than to learn again."""

    @abstractmethod
    def state(self) -> Any:
        """What `resume` needs, as JSON data."""

    @abstractmethod
    def resume(self, history: History, state: Any) -> None:
        """Become, from a fresh start, the model that gave this state on this history."""


class PredictsRatings(ABC):
    """Has scores that stand for ratings."""

    @abstractmethod
    def expected_rating(self, score: float) -> float:
        """A score on the reader's own scale."""


class BreaksTies(ABC):
    """Gives many items the same score, and has a second order for them."""

    @abstractmethod
    def tie_breaks(self, rows: Rows) -> Floats:
        """From 0 to 1, where the highest comes first."""
