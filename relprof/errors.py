"""The errors that relprof raises on purpose. Each message names the cause and is fit to show a user."""

from collections.abc import Iterable
from difflib import get_close_matches


class RelprofError(Exception):
    """The base of every error below."""


class InputError(RelprofError, ValueError):
    """A value, setting, rule or file that cannot be used."""


class NotFoundError(RelprofError, KeyError):
    """An item, reader or rule that does not exist."""

    __str__ = Exception.__str__  # KeyError would quote the message


class SetupError(RelprofError, RuntimeError):
    """Something that must be installed is missing."""


def suggest(given: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, naming the closest known spellings; empty if none is close."""
    close = get_close_matches(given, list(known), n=3)
    return f" Did you mean {' or '.join(map(repr, close))}?" if close else ""
