"""Dictionary encoding: a long column as its few distinct values, and a code for each row."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from relprof.formats.cells import BadCell

Value = TypeVar("Value")
Codes = NDArray[np.int32]

_MOST_SPELLINGS = 2**18  # that an Encoder remembers


@dataclass(frozen=True)
class Categorical(Generic[Value]):
    """Row n holds `values[codes[n]]`."""

    codes: Codes
    values: Sequence[Value]

    def __iter__(self) -> Iterator[Value]:
        return map(self.values.__getitem__, self.codes.data)

    def __getitem__(self, rows: Any) -> "Categorical[Value]":
        return Categorical(self.codes[rows], self.values)

    def each(self, function: Callable[[Value], Any], dtype: Any = bool) -> NDArray[Any]:
        """By row, what a function gives for its value. It is called once a value."""
        return np.fromiter(map(function, self.values), dtype, len(self.values))[self.codes]

    def where(self, test: Callable[[Value], bool]) -> NDArray[np.bool_]:
        """As `each`, for a few rows of many values. A row that holds an error passes no test."""
        passes = np.zeros(len(self.values) + 1, bool)
        used = np.flatnonzero(np.bincount(self.codes[self.codes >= 0])).tolist()
        passes[used] = [test(self.values[code]) for code in used]
        return passes[np.maximum(self.codes, -1)]

    def counts(self) -> list[int]:
        """By value, its number of rows."""
        return np.bincount(self.codes, minlength=len(self.values)).tolist()

    def tally(self) -> dict[Value, int]:
        """The values that some row holds, each with its number of rows."""
        codes, counts = np.unique(self.codes, return_counts=True)
        return {self.values[code]: count for code, count in zip(codes.data, counts.data, strict=True)}

    def compact(self) -> "Categorical[Value]":
        """With only the values that some row holds, in order of arrival."""
        first = np.full(len(self.values), len(self.codes))
        np.minimum.at(first, self.codes, np.arange(len(self.codes)))
        order = first.argsort()
        used = order[: np.count_nonzero(first < len(self.codes))].tolist()
        return Categorical(order.argsort().astype(np.int32)[self.codes], [self.values[code] for code in used])


class Encoder(dict[Any, int], Generic[Value]):
    """Parses some columns of a table into one Categorical. Each distinct spelling is parsed once.

    `parse` is given a row's cells in those columns, by place. If it raises BadCell, the row holds that error.
    """

    def __init__(self, places: Sequence[int], parse: Callable[[Mapping[int, str]], Value]) -> None:
        self._places, self._parse = places, parse
        self._codes: dict[Value, int] = {}
        self.parsed: list[Value] = []
        self._errors: list[BadCell] = []  # their codes are negative

    def __missing__(self, spelling: Any) -> int:
        cells = [spelling] if len(self._places) == 1 else spelling
        if len(self) >= _MOST_SPELLINGS:
            self.clear()
        try:
            code = self.code(self._parse(dict(zip(self._places, cells, strict=True))))
        except BadCell as error:
            self._errors.append(error.with_traceback(None))
            code = -len(self._errors)
        self[spelling] = code
        return code

    def code(self, value: Value) -> int:
        if (code := self._codes.setdefault(value, len(self.parsed))) == len(self.parsed):
            self.parsed.append(value)
        return code

    def encode(self, columns: Mapping[int, Sequence[str]], size: int) -> Categorical[Value]:
        own = [columns[place] for place in self._places]
        if not own:
            return Categorical(np.full(size, self[()], np.int32), self.parsed)
        spellings = own[0] if len(own) == 1 else zip(*own, strict=True)
        return Categorical(np.fromiter(map(self.__getitem__, spellings), np.int32, size), self.parsed)

    def recode(self, spellings: Categorical[tuple[str, ...]]) -> Categorical[Value]:
        """Encode rows whose cells in these columns have been numbered already."""
        used, rows = np.unique(spellings.codes, return_inverse=True)
        columns = zip(*(spellings.values[code] for code in used.data), strict=True) if len(used) else repeat(())
        return self.encode(dict(zip(self._places, columns, strict=False)), len(used))[rows]

    def errors(self, column: Categorical[Value]) -> dict[int, BadCell]:
        """By row, for the rows of an encoded column that hold no value."""
        return {row: self._errors[-column.codes[row] - 1] for row in np.flatnonzero(column.codes < 0).tolist()}
