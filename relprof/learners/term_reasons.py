"""The explanation of a score that is a sum over an item's words and names."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from relprof.data.history import History
from relprof.data.index import Floats, Rows
from relprof.data.stats import catalog_stats
from relprof.explain.explanation import Explanation, Part
from relprof.explain.wording import cite, counted, no_history, quoted, sentence, term_phrase, you_gave

_TERMS_A_SIDE = 5
_BOOKS_A_TERM = 3


class _Term(NamedTuple):
    kind: str  # of its slot
    word: str
    value: float
    supporting: list[int]  # the ratings that hold it and are on its side, by position, the most telling first
    part: Part


def explain_terms(
    history: History,
    row: int,
    score: float,
    base: tuple[float, str],
    columns: Rows,
    values: Floats,
    holders: Callable[[int], Rows],
    recommended: bool,
) -> Explanation:
    """`values[n]` is what `columns[n]` adds to the score, and `holders(n)` are the ratings whose items have it too.

    The sentence takes the verdict's side, but for a `recommended` item it says what speaks for it, if anything does.
    """
    order = np.argsort(-np.abs(values), kind="stable")
    is_stop = catalog_stats(history.catalog).is_stop_column  # such as "to-read", which counts among the rest
    sides = (order[values[order] * side > 0].tolist() for side in (1, -1))
    shown = [n for side in sides for n in islice((n for n in side if not is_stop(columns[n])), _TERMS_A_SIDE)]
    terms = [_term(history, row, int(columns[n]), float(values[n]), holders(n)) for n in shown]
    parts = [term.part for term in terms]
    if others := np.count_nonzero(values) - len(terms):
        rest = score - base[0] - sum(term.value for term in terms)
        parts.append(Part("rest", rest, counted(int(others), "other word")))
    if base[0]:
        parts.append(Part("base", *base))
    favour, against = ([term for term in terms if term.supporting and term.value * side > 0] for side in (1, -1))
    telling = favour if score > 0 or (recommended and favour) else against
    if telling:
        reason = _reason(history, telling)
    elif not history:
        reason = no_history(history.catalog)
    elif score > 0:
        reason = "Little in your history speaks against it"
    else:
        reason = f"It has {'too little' if favour else 'nothing telling'} in common with what {history.scale.you_liked}"
    return Explanation(history.catalog.items[row], score, score > 0, sentence(reason), tuple(parts))


def _term(history: History, row: int, column: int, value: float, holders: Rows) -> _Term:
    vocabulary = history.catalog.vocabulary
    slot, word = vocabulary.slot(column), vocabulary.written(history.catalog.items[row], column)
    strength = np.sign(value) * history.values[holders]
    ranked = holders[np.lexsort((-holders, -strength, -history.weights[holders], history.rows[holders] == row))]
    supporting = ranked[history.liked[ranked] == (value > 0)].tolist()
    books = cite(history, (supporting or ranked.tolist())[:_BOOKS_A_TERM])
    text = f"{term_phrase(history, slot, word)}: {you_gave(books)}"
    return _Term(
        history.catalog.slots[slot], word, value, supporting, Part("term", value, text, books=books, words=(word,))
    )


def _reason(history: History, terms: Sequence[_Term]) -> str:
    """A name that weighs nearly as much as the heaviest word says more. Else, the rated item that shares the most."""
    for term in terms:
        if term.kind == "names" and abs(term.value) >= abs(terms[0].value) / 2:
            return term.part.text
    if terms[0].kind != "text":
        return terms[0].part.text
    words = [term for term in terms if term.kind == "text"]
    closest = max(words[0].supporting, key=lambda n: sum(abs(term.value) for term in words if n in term.supporting))
    shared = {term.word.casefold(): term.word for term in words if closest in term.supporting}
    (book,) = cite(history, [closest])
    told = " ".join(book.told("").split())
    return f"Shares {quoted(list(shared.values()))} with {book.item.short_title}, which you {told}"
