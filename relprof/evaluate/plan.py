"""What an evaluation is to do: its protocol, and its learners with their labels."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, dataclass, fields
from numbers import Real
from typing import Any

from relprof.errors import InputError, check_count, suggest
from relprof.evaluate.baseline import Majority
from relprof.explain.display import plain
from relprof.explain.wording import counted
from relprof.learners import NAMES, as_learner
from relprof.learners.base import Learner

PROTOCOLS = ("k-fold", "time", "test-then-learn")

Learners = str | Learner | Iterable[str | Learner] | Mapping[str, str | Learner]


@dataclass(frozen=True)
class Plan:
    """The settings of `evaluate`, which describes them."""

    protocol: str
    folds: int
    test_share: float
    warm_up: int
    k: int
    min_ratings: int
    max_ratings: int | None
    curves: bool
    sizes: bool
    seed: int

    def __post_init__(self) -> None:
        if self.protocol not in PROTOCOLS:
            hint = suggest(str(self.protocol), PROTOCOLS)
            raise InputError(f"There is no protocol {self.protocol!r}.{hint} Choose from {', '.join(PROTOCOLS)}.")
        for name, least in {"folds": 2, "warm_up": 0, "k": 0, "min_ratings": 0, "seed": 0}.items():
            check_count(name, getattr(self, name), least)
        if not isinstance(self.test_share, Real) or not 0 < self.test_share < 1:
            raise InputError(f"test_share must be between 0 and 1, not {self.test_share!r}.")
        if self.max_ratings is not None:
            check_count("max_ratings", self.max_ratings, self._fewest_possible)

    @property
    def _fewest_possible(self) -> int:
        return {"k-fold": self.folds, "time": 2, "test-then-learn": self.warm_up + 1}[self.protocol]

    @property
    def fewest_ratings(self) -> int:
        return max(self._fewest_possible, self.min_ratings)

    def __str__(self) -> str:
        whose = f"each reader's {f'first {self.max_ratings} ' if self.max_ratings else ''}ratings"
        if self.protocol == "k-fold":
            return f"{self.folds} folds of {whose}, seed {self.seed}"
        if self.protocol == "time":
            return f"Tested on the latest {self.test_share:.0%} of {whose}"
        return f"Tested on every one of {whose} before learning it, after {counted(self.warm_up, 'rating')}"


def labelled(learners: Learners) -> dict[str, Learner]:
    """The learners by label, and last the baseline."""
    given: Iterable[tuple[str | None, str | Learner]]
    if isinstance(learners, Mapping):
        given = [(str(label), each) for label, each in learners.items()]
    else:
        several = learners if isinstance(learners, Iterable) and not isinstance(learners, str) else [learners]
        given = [(None, name) for each in several for name in (NAMES if each == "all" else [each])]
    found: dict[str, Learner] = {}
    for label, each in given:
        if each == Majority.name:
            continue
        learner = as_learner(each)
        label = plain(label or describe(learner))
        if label == Majority.name or found.setdefault(label, learner) != learner:
            raise InputError(f"The label {label!r} is taken. Give the learners as a dict, under labels of your own.")
    return found | {Majority.name: Majority()}


def describe(learner: Learner) -> str:
    """`rules:max_clauses=8`: the name, and the settings that are not at their defaults."""
    changed = []
    for field in fields(learner):
        default = field.default if field.default_factory is MISSING else field.default_factory()
        if (value := getattr(learner, field.name)) != default:
            changed.append(f"{field.name}={_written(value)}")
    return f"{learner.name}:{','.join(changed)}" if changed else learner.name


def _written(value: Any) -> str:
    return describe(value) if isinstance(value, Learner) else f"{value:g}" if isinstance(value, float) else str(value)
