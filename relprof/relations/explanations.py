"""A program's scores as explanations: which clause gives an item's reason, and the parts that add up to its score."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from relprof.data.index import Floats, Rows
from relprof.explain.explanation import Explanation, LazyParts, Part
from relprof.explain.wording import counted, no_history, sentence
from relprof.relations.program import Addend, Program, Weighted
from relprof.relations.reasons import Reasons

_SPECIFIC = 4  # a series or an author makes a better sentence than a somewhat heavier part that any item might have
_EXCEPTION = 1e9
_REPEAT = "A {} rule counts facts that are told above"
_ORDINALS = ("second", "third", "fourth", "fifth")


def explanations(program: Program, rows: Rows, as_list: bool) -> list[Explanation]:
    """The reason backs the verdict. In a list it is what speaks for the item, and was not said of an earlier one."""
    reasons, addends, history = Reasons(program, rows), program.addends, program.facts.history
    values = np.array([each.values(rows) for each in addends]).reshape(len(addends), len(rows))
    is_enjoying = np.array([each.clauses[0].is_about_enjoying for each in addends], bool)
    verdicts = (program.base + values[is_enjoying].sum(axis=0) > 0).tolist()
    sides = [1 if is_liked or as_list else -1 for is_liked in verdicts]
    weighed = (values * (is_enjoying | as_list)[:, None]).T * [_salience(each) for each in addends]
    texts = _texts(reasons, [_telling(addends, *each) for each in zip(weighed, sides, strict=True)])
    liked = f"{history.scale.you_liked} {history.liked.sum()} of {counted(len(history), program.language.noun)}"
    base = Part(
        "base", program.base, "Not a like unless a rule covers it" if program.is_exact else f"Base rate: {liked}"
    )

    def lacking(side: int) -> str:
        if program.is_exact:
            return "None of your rules covers it"
        return (
            f"No rule speaks {'for' if side > 0 else 'against'} it, and {liked}"
            if history
            else no_history(history.catalog)
        )

    def parts(place: int) -> list[Part]:
        return [*_distinct(reasons.parts()[place]), base]

    items, scores = history.catalog.items, (program.base + values.sum(axis=0)).tolist()
    return [
        Explanation(
            items[row], scores[n], verdicts[n], sentence(texts[n] or lacking(sides[n])), LazyParts(partial(parts, n))
        )
        for n, row in enumerate(rows.tolist())
    ]


def _salience(addend: Addend) -> float:
    first = addend.clauses[0]
    if addend.query.is_specific or (first.origin == "learned" and first.is_about_enjoying):
        return _SPECIFIC
    return _EXCEPTION if first.origin == "exception" else 1


def _telling(addends: Sequence[Addend], values: Floats, side: int) -> Iterator[Weighted]:
    """The clauses that may speak on one side. Those that offset each other go by what they add together."""
    for number in np.argsort(-side * values, kind="stable").tolist():
        yield from (each for each in addends[number].clauses if values[number] and side * each.weight > 0)


def _texts(reasons: Reasons, telling: Sequence[Iterator[Weighted]]) -> list[str | None]:
    """For each item, the first of its clauses' texts that is not an earlier item's, or else the first of all."""
    rows, wanted = reasons.rows.tolist(), defaultdict(list)
    for row, clauses in zip(rows, telling, strict=True):
        wanted[next(clauses, None)].append(row)
    firsts: dict[int, str | None] = {}
    for clause, some in wanted.items():  # proving a clause costs hardly more for ten items than for one
        firsts.update(zip(some, reasons.texts(clause, some), strict=True) if clause else ())
    said: list[str | None] = []
    for row, clauses in zip(rows, telling, strict=True):
        text = first = firsts.get(row)
        while (not text or text in said) and (clause := next(clauses, None)):
            (text,) = reasons.texts(clause, [row])
            first = first or text
        said.append(text if text and text not in said else first)
    return said


def _distinct(parts: Sequence[Part]) -> Iterator[Part]:
    """Two clauses may rest on the same facts, which are then told once."""
    seen, repeats = set[str](), iter(_ORDINALS)
    for part in parts:
        yield replace(part, text=_REPEAT.format(next(repeats, "further"))) if part.text in seen else part
        seen.add(part.text)
