"""What a reader's theory and a general task's have in common: rules in order, and how a revision prints."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from relprof.logic.terms import Clause, Goal, Literal


@dataclass(frozen=True, repr=False)
class BareRule:
    clause: Clause

    @property
    def head(self) -> Literal:
        return self.clause.head

    @property
    def body(self) -> tuple[Goal, ...]:
        return self.clause.body


R = TypeVar("R", bound=BareRule)


@dataclass(frozen=True, repr=False)
class Rules(Generic[R]):
    rules: tuple[R, ...] = ()

    def __iter__(self) -> Iterator[R]:
        return iter(self.rules)

    def __len__(self) -> int:
        return len(self.rules)

    def __getitem__(self, position: int) -> R:
        return self.rules[position]


def revision_lines(step: str, why: str, removed: Iterable[str], added: Iterable[str]) -> list[str]:
    return [f"{step}: {why}", *(f"  - {clause}" for clause in removed), *(f"  + {clause}" for clause in added)]
