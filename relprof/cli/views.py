"""How results are laid out for a person. The words are those of `relprof.explain`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from relprof.cli.output import Block, Line, Span

if TYPE_CHECKING:
    from relprof.data.items import Item
    from relprof.explain.change import Change, Revision
    from relprof.explain.explanation import Counterfactual, Explanation, Part, WhyNot
    from relprof.explain.recommendation import Recommendation
    from relprof.explain.theory import Rule, Theory
    from relprof.learners.base import Keyword
    from relprof.learners.edits import Edit

_CODE = "cyan"
_MOST_AUTHORS = 2
_EDIT_VERBS = {"add": "added", "ban": "banned", "turn": "turned", "veto": "vetoed"}


def heading(text: str) -> Line:
    return Line((text, "bold"))


def aside(text: str, indent: int = 0) -> Line:
    return Line((text, "dim"), lead=" " * indent)


def authors(item: "Item") -> str:
    return ", ".join(item.authors[:_MOST_AUTHORS]) + " and others" * (len(item.authors) > _MOST_AUTHORS)


def named(item: "Item") -> list[Span]:
    return [(item.title, "bold"), f", by {authors(item)}" * bool(item.authors), (f" (id {item.id})", "dim")]


def _signed(value: float, width: int, digits: int = 2) -> tuple[str, str]:
    return f"{value:+.{digits}f}  ".rjust(width), "green" if value > 0 else "red" if value < 0 else ""


def change(change: "Change", lead: Span = "") -> Iterator[Block]:
    line = Line(change.summary, lead=lead)
    yield line
    for step in change.revisions:
        yield from revision(step, len(line.lead[0]) + 2)


def revision(step: "Revision", indent: int) -> Iterator[Block]:
    margin = " " * indent
    yield Line((f"{step.step[:1].upper()}{step.step[1:]}. ", "yellow"), step.why, lead=margin)
    for sign, clause, colour in (("-", step.before, "red"), ("+", step.after, "green")):
        if clause:
            yield Line((clause, colour), lead=(f"{margin}{sign} ", colour))


def theory(theory: "Theory", most_rules: int | None = None, most_facts: int = 5) -> Iterator[Block]:
    """The rules, numbered as `--ban` takes them: at most so many in each section."""
    numbers = {rule: number for number, rule in enumerate(theory, 1)}
    width = len(str(len(theory))) + 2
    for title, rules in theory.sections():
        yield from (heading(title), "")
        for rule in rules[:most_rules]:
            yield from (*_rule(rule, f"{numbers[rule]}. ".rjust(width), most_facts), "")
        if more := len(rules) - len(rules[:most_rules]):
            yield from (aside(f"And {more:,} more."), "")
    yield aside(theory.legend) if theory else "No rules yet. They come with ratings."


def _rule(rule: "Rule", number: str, most_facts: int) -> Iterator[Block]:
    yield Line(_signed(rule.weight or 0, 0), (rule.english, "bold"), lead=(number, "dim"))
    yield Line((str(rule), _CODE), lead=" " * len(number))
    yield from (aside(note, len(number)) for note in (rule.record, rule.strongest_facts(most_facts)) if note)


def keywords(words: Sequence["Keyword"]) -> Iterator[Block]:
    for label, colour, sign in (("For:     ", "green", 1), ("Against: ", "red", -1)):
        if found := dict.fromkeys(word.word for word in words if word.weight * sign > 0):
            yield Line(", ".join(found), lead=(label, colour))


def edits(edits: Sequence["Edit"]) -> Iterator[Block]:
    """The reader's edits, labelled as `--restore` takes them."""
    for number, edit in enumerate(edits, 1):
        text = (edit.text, _CODE) if edit.kind != "veto" else f"{edit.text} ({edit.slot})"
        weight = "" if edit.weight is None else f" with weight {edit.weight:g}"
        yield Line(f"{_EDIT_VERBS[edit.kind]} ", text, weight, lead=(f"e{number}. ", "dim"))


def recommendations(found: Sequence["Recommendation"], in_full: bool = False) -> Iterator[Block]:
    width = len(str(len(found))) + 2
    for rank, each in enumerate(found, 1):
        if rank > 1:
            yield ""
        expected = f"  {each.explanation.expected}" * bool(each.explanation.expected)
        wanted = f"  on {each.wish_list}" * each.wanted
        yield Line(*named(each.item), (expected, "green"), (wanted, "dim"), lead=(f"{rank}. ".rjust(width), "dim"))
        yield Line(each.explanation.reason, lead=" " * width)
        if in_full:
            yield from sum_of_parts(each.explanation, width)


def explanation(explanation: "Explanation") -> Iterator[Block]:
    yield from (Line(*named(explanation.item)), Line(explanation.reason), Line(explanation.standing), "")
    yield from sum_of_parts(explanation)


def sum_of_parts(explanation: "Explanation", indent: int = 0) -> Iterator[Block]:
    digits = _digits([*explanation.parts, *explanation.list_parts])
    for title, parts, total, meaning in explanation.sections():
        yield from (aside(title, indent), *_parts(parts, indent, digits))
        text, colour = _signed(total, indent + digits + 6, digits)
        yield Line((meaning, "bold"), lead=(text, f"bold {colour}"))


def _digits(parts: Sequence["Part"]) -> int:
    """One more where a part would show as 0.00."""
    return 2 + any(0 < abs(part.value) < 0.005 for part in parts)


def _parts(parts: Sequence["Part"], indent: int, digits: int) -> Iterator[Block]:
    margin = indent + digits + 6
    for part in parts:
        yield Line(part.text, lead=_signed(part.value, margin, digits))
        if part.clause:
            yield Line((part.clause, _CODE), lead=" " * margin)
        if part.proof:
            yield aside(f"as {', '.join(part.proof)}", margin)


def why_not(answer: "WhyNot") -> Iterator[Block]:
    yield from (Line(*named(answer.item)), Line(answer.reason))
    if answer.against:
        yield from ("", heading("Against it"), *_parts(answer.against, 0, _digits(answer.against)))
    if miss := answer.nearest:
        yield from ("", heading("The nearest rule that it misses"))
        yield from (Line((str(miss.rule), _CODE), lead="  "), Line(miss.english, lead="  "))


def counterfactual(found: "Counterfactual") -> Iterator[Block]:
    yield Line(*named(found.item))
    yield Line(f"Today it is {'a like' if found.liked else 'not a like'}. {found.reason}")
    for book in found.remove:
        yield Line(*named(book.item), lead=f"  {book.wording}: ")
    for clause in (*found.ban, *filter(None, [found.add])):
        yield Line((clause, _CODE), lead="  ")


def fields(values: Mapping[str, object]) -> Iterator[Block]:
    width = max(map(len, values)) + 2
    for name, value in values.items():
        text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        yield Line(text, lead=(name.ljust(width), "dim"))
