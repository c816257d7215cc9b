"""The errors that relprof raises on purpose. Each message names the cause and is fit to show a user."""

import sys
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral


class RelprofError(Exception):
    """The base of every error that relprof raises on purpose. Its message is fit to show a user.

    Example:
        >>> import relprof
        >>> try:
        ...     relprof.learner("rulez")
        ... except relprof.RelprofError as error:
        ...     print(error)
        There is no learner 'rulez'. Did you mean 'rules'? ...
    """


class InputError(RelprofError, ValueError):
    """A value, setting, rule or file that cannot be used. It is also a `ValueError`.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> profile.rate("62", 6)
        Traceback (most recent call last):
        relprof.errors.InputError: ...
    """


class NotFoundError(RelprofError, KeyError):
    """An item, reader or rule that does not exist. It is also a `KeyError`.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> profile.unrate("62")
        Traceback (most recent call last):
        relprof.errors.NotFoundError: 'Treasure Island' has no rating to remove.
    """

    __str__ = Exception.__str__  # KeyError would quote the message


class SetupError(RelprofError, RuntimeError):
    """Something that must be installed is missing, such as SWI-Prolog or an extra. It is also a `RuntimeError`.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> try:
        ...     table = profile.recommend(3).to_frame()
        ... except relprof.errors.SetupError as error:
        ...     print(error)  # without pandas, it says how to install that
    """


def suggest(given: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, naming the closest known spellings; empty if none is close."""
    close = get_close_matches(given, list(known), n=3)
    return f" Did you mean {' or '.join(map(repr, close))}?" if close else ""


def quoted(value: object) -> str:
    """A value for a message. Python refuses to write out the longest integers."""
    return "a number of over 20 digits" if isinstance(value, int) and abs(value) >= 10**20 else repr(value)


def check_count(name: str, value: object, least: int = 0, most: int = sys.maxsize) -> None:
    number = int(value) if isinstance(value, Integral) and not isinstance(value, bool) else least - 1
    if not least <= number <= most:
        bounds = f"of at least {least:,}" if number < least and most == sys.maxsize else f"from {least:,} to {most:,}"
        raise InputError(f"{name} must be a whole number {bounds}, not {quoted(value)}.")
