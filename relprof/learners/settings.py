"""Checks for the settings of learners."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any

from relprof.errors import InputError

LARGEST = 10**9  # far above any useful setting, and far below what overflows


def check_number(name: str, value: Any, least: float, most: float = LARGEST, *, above: bool = False) -> None:
    """With `above`, `least` itself is refused."""
    number: Any = value if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not (least < number <= most if above else least <= number <= most):
        bounds = f"above {least:g} and at most" if above else f"from {least:g} to"
        raise InputError(f"{name} must be a number {bounds} {most:,.0f}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Sequence[Any]) -> None:
    if not any(isinstance(value, type(choice)) and value == choice for choice in choices):
        raise InputError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}.")
