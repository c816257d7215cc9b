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
_EDIT_VERBS = {"add": "added", "ban": "banned", "veto": "vetoed"}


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


def theory(theory: "Theory", most_rules: int | None = None, most_facts: int | None = None) -> Iterator[Block]:
    """The rules, numbered as `--ban` takes them, and then the facts: at most so many of each predicate."""
    rules = numbered(theory)
    width = len(str(len(rules[:most_rules]))) + 2
    sections = [[*_rule(rule, f"{number}. ".rjust(width))] for number, rule in enumerate(rules[:most_rules], 1)]
    if more := len(rules) - len(sections):
        sections.append([aside(f"And {more:,} more.")])
    if not theory:
        sections.append(["No rules yet. They come with ratings."])
    if theory.base is not None:
        adding_up = "and gains the weight of each rule that fits. Above 0 is a like."
        sections.append([aside(f"An item starts at {theory.base:+.2f}, {adding_up}")])
    facts: dict[str, list[Rule]] = {}
    for fact in filter(_is_fact, theory):
        facts.setdefault(fact.head.predicate, []).append(fact)
    sections += [[*_facts(group, most_facts)] for group in facts.values() if most_facts != 0]
    for position, section in enumerate(sections):
        yield from ["", *section] if position else section


def numbered(theory: "Theory") -> list["Rule"]:
    return [rule for rule in theory if not _is_fact(rule)]


def _is_fact(rule: "Rule") -> bool:
    return not rule.body and not rule.clause.variables


def _rule(rule: "Rule", number: str) -> Iterator[Block]:
    weight = [] if rule.weight is None or rule.origin == "reader" else [_signed(rule.weight, 0)]
    yours = "Your rule: " * (rule.origin == "reader")
    yield Line((yours, "yellow"), *weight, (rule.english, "bold"), lead=(number, "dim"))
    yield Line((str(rule), _CODE), lead=" " * len(number))
    if rule.record:
        yield aside(rule.record, len(number))


def _facts(facts: Sequence["Rule"], most: int | None) -> Iterator[Block]:
    yield from (Line((str(fact), _CODE), (f"  {fact.english}", "dim")) for fact in facts[:most])
    if more := len(facts) - len(facts[:most]):
        yield aside(f"And {more:,} more such: --all lists them.")


def keywords(words: Sequence["Keyword"]) -> Iterator[Block]:
    for label, colour, sign in (("For:     ", "green", 1), ("Against: ", "red", -1)):
        if found := dict.fromkeys(word.word for word in words if word.weight * sign > 0):
            yield Line(", ".join(found), lead=(label, colour))


def edits(edits: Sequence["Edit"]) -> Iterator[Block]:
    """The reader's edits, labelled as `--restore` takes them."""
    for number, edit in enumerate(edits, 1):
        text = (edit.text, _CODE) if edit.kind != "veto" else f"{edit.text} ({edit.slot})"
        yield Line(f"{_EDIT_VERBS[edit.kind]} ", text, lead=(f"e{number}. ", "dim"))


def recommendations(found: Sequence["Recommendation"], in_full: bool = False) -> Iterator[Block]:
    width = len(str(len(found))) + 2
    for rank, each in enumerate(found, 1):
        if rank > 1:
            yield ""
        yield Line(*named(each.item), lead=(f"{rank}. ".rjust(width), "dim"))
        yield Line(each.explanation.reason, lead=" " * width)
        if in_full:
            yield from sum_of_parts(each.explanation, width)


def explanation(explanation: "Explanation") -> Iterator[Block]:
    yield from (Line(*named(explanation.item)), Line(explanation.reason), "")
    yield from sum_of_parts(explanation)


def sum_of_parts(explanation: "Explanation", indent: int = 0) -> Iterator[Block]:
    digits = _digits(explanation.parts)
    yield from _parts(explanation.parts, indent)
    total, colour = _signed(explanation.score, indent + digits + 6, digits)
    verdict = f"in all: {'a like' if explanation.liked else 'not a like'}"
    if explanation.score > 0 and not explanation.liked:  # a list's score also counts how likely it is to be read
        verdict = "in all, for its place on the list, though it is not a predicted like"
    yield Line((verdict, "bold"), lead=(total, f"bold {colour}"))


def _digits(parts: Sequence["Part"]) -> int:
    """One more where a part would show as 0.00."""
    return 2 + any(0 < abs(part.value) < 0.005 for part in parts)


def _parts(parts: Sequence["Part"], indent: int = 0) -> Iterator[Block]:
    digits = _digits(parts)
    margin = indent + digits + 6
    for part in parts:
        yield Line(part.text, lead=_signed(part.value, margin, digits))
        if part.clause:
            yield Line((part.clause, _CODE), lead=" " * margin)
        if part.proof:
            yield aside(f"as {', '.join(part.proof)}", margin)


def why_not(doubt: "WhyNot") -> Iterator[Block]:
    yield from (Line(*named(doubt.item)), Line(doubt.reason))
    if doubt.against:
        yield from ("", heading("Against it"), *_parts(doubt.against))
    if miss := doubt.nearest:
        yield from ("", heading("The nearest rule that it misses"))
        yield from (Line((str(miss.rule), _CODE), lead="  "), Line(miss.english, lead="  "))


def counterfactual(found: "Counterfactual") -> Iterator[Block]:
    yield Line(*named(found.item))
    yield Line(f"Today it is {'a like' if found.liked else 'not a like'}. {found.reason}")
    for book in found.remove:
        yield Line(*named(book.item), lead=f"  {book.wording}: ")


def fields(values: Mapping[str, object]) -> Iterator[Block]:
    width = max(map(len, values)) + 2
    for name, value in values.items():
        text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        yield Line(text, lead=(name.ljust(width), "dim"))
