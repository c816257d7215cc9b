"""How many clauses and literals a theory still has room for."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import ceil
from typing import NamedTuple, Protocol, TypeVar

from relprof.logic.terms import Clause, literals_in


class HasClause(Protocol):
    @property
    def clause(self) -> Clause: ...


T = TypeVar("T")
C = TypeVar("C", bound=HasClause)


class Budget(NamedTuple):
    clauses: int
    literals: int
    learned: int  # clauses of the reader's own, among the others

    def share(self, fraction: float) -> "Budget":
        return Budget(ceil(self.clauses * fraction), ceil(self.literals * fraction), self.learned)

    def less(self, clauses: Iterable[Clause]) -> "Budget":
        sizes = list(map(_size, clauses))
        return Budget(self.clauses - len(sizes), self.literals - sum(sizes), self.learned)

    def take(self, things: Iterable[C]) -> tuple[list[C], "Budget"]:
        """As many as fit, in their order, and what is left."""
        return self.take_groups(things, lambda thing: [thing.clause])

    def take_groups(self, groups: Iterable[T], clauses: Callable[[T], Iterable[Clause]]) -> tuple[list[T], "Budget"]:
        taken, left = list[T](), self
        for group in groups:
            after = left.less(clauses(group))
            if after.clauses >= 0 and after.literals >= 0:
                taken, left = [*taken, group], after
        return taken, left


@lru_cache(maxsize=1_000)
def _size(clause: Clause) -> int:
    return len(list(literals_in(*clause.body)))
