"""Small array operations for which scipy's own calls cost more than the work."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relprof.data.index import Flags, Floats, Rows


def spans(starts: NDArray[Any], stops: NDArray[Any]) -> tuple[Rows, Rows]:
    """Several ranges end to end, and the number of the range that each position comes from."""
    lengths = stops - starts
    owners = np.arange(len(starts)).repeat(lengths)
    return np.arange(len(owners)) + (stops - lengths.cumsum())[owners], owners


def locate(columns: NDArray[Any], wanted: NDArray[Any]) -> tuple[Rows, Flags]:
    """Where each wanted column stands among sorted ones, and whether it is there at all."""
    places = np.minimum(columns.searchsorted(wanted), len(columns) - 1)
    return places, columns[places] == wanted if len(columns) else np.zeros(len(wanted), bool)


def solve(times: Callable[[Floats], Floats], target: Floats, steps: int) -> Floats:
    """Conjugate gradients for a positive definite system. scipy's would add 0.1 s of imports to each command."""
    solution, left = np.zeros(len(target)), np.array(target, float)
    direction, error = left, left @ left
    for _ in range(steps):
        if error < 1e-12:
            break
        image = times(direction)
        stride = error / (direction @ image)
        solution, left = solution + stride * direction, left - stride * image
        error, last = left @ left, error
        direction = left + error / last * direction
    return solution
