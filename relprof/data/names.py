"""Whether two ways of writing a name mean one person."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

import regex
from rapidfuzz.distance import OSA

from relprof.data.text import unaccented
from relprof.formats.cells import first_name_first

MAX_NAME_CHARS = 100  # only so much of a name is compared

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\d{4}-(?:\d{4})?|\bPh\. ?D\b|(?<=,) ?M\.D\.")  # a role, dates, a degree
_INITIALS = re.compile(r"\b[A-Z]{2,3}\b(?= .*[a-z])")  # "JRR Tolkien"
_TITLES = frozenset({"jr", "sr", "ii", "iii", "iv", "phd", "md", "esq", "dr", "sir", "prof", "rev", "mr", "mrs"})
# What transliterations disagree on: Dostoevsky and Dostoïevski, Chekhov and Tchekhov, Nabokov and Nabokoff.
_SOUNDS = {"tsch": "ch", "tch": "ch", "kh": "h", "ph": "f", "ff": "v", "x": "ks", "w": "v"}
_SOUNDS |= {"ou": "u", "yo": "e", "io": "e", "y": "i", "j": "i"}
_SOUND = re.compile("|".join(_SOUNDS))

Words = tuple[str, ...]


class Verdict(IntEnum):
    """Whether two records mean the same work: `DIFFERENT`, `DOUBTFUL` or `SAME`.

    They are ordered, so that `min` is the verdict on two conditions together.

    Example:
        >>> from relprof.data.linkage import Verdict
        >>> min(Verdict.SAME, Verdict.DOUBTFUL).name
        'DOUBTFUL'
    """

    DIFFERENT = 0
    DOUBTFUL = 1
    SAME = 2


@lru_cache(maxsize=50_000)
def name_words(name: str) -> Words:
    """The given names or initials and then the surname, without accents, titles and suffixes."""
    written = first_name_first(_ASIDE.sub("", name[:MAX_NAME_CHARS]))
    spaced = _INITIALS.sub(lambda run: run[0] if run[0].lower() in _TITLES - {"jr"} else " ".join(run[0]), written)
    words = _WORD.findall(unaccented(spaced))
    return tuple([word for word in words if word not in _TITLES] or words or [name])


def compare_names(one: str, other: str) -> Verdict:
    """Doubtful for one surname with other given names: those may be a nickname, or a relative."""
    a, b = name_words(one), name_words(other)
    if "".join(a) == "".join(b) or sorted(a) == sorted(b):  # some languages put the surname first
        return Verdict.SAME
    return max(_by_surname(a, b), _by_surname(b, a))


def _by_surname(one: Words, other: Words) -> Verdict:
    """Look for one's surname in the other, which may write it as two words or have a second one after it."""
    surnames = [(place, word) for place, word in enumerate(other) if place or len(other) == 1]
    pairs = enumerate(pairwise(other))
    surnames += [(place, first + second) for place, (first, second) in pairs if len(first) > 1 and second != one[-1]]
    verdict = Verdict.DIFFERENT
    for place, surname in surnames:
        if len(surname) > 1 and _spelt_alike(one[-1], surname):
            if _given_names_agree(one[:-1], other[:place]):
                return Verdict.SAME
            if one[-1] == other[-1]:
                verdict = Verdict.DOUBTFUL
    return verdict


def _given_names_agree(one: Words, other: Words) -> bool:
    """Whether the shorter list, written out or as initials, is the longer with some names left out."""
    short, long = sorted((one, other), key=len)
    rest = iter(long)
    return all(any(a.startswith(b) or b.startswith(a) or _spelt_alike(a, b) for b in rest) for a in short)


def _spelt_alike(one: str, other: str) -> bool:
    a, b = (_SOUND.sub(lambda found: _SOUNDS[found[0]], word) for word in (one, other))
    length = max(len(a), len(b))
    return OSA.distance(a, b) <= (2 if length >= 9 else 1 if length >= 5 else 0)
