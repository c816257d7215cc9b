"""Read clauses from Prolog text: the function-free part of the language, with `\\+`, `at_least` and `range`.

Parsing only builds the objects of `terms`. Nothing is run.
"""

import math
import re
from functools import cache
from typing import Any

from relprof.errors import InputError
from relprof.logic.terms import Argument, AtLeast, Clause, Goal, Interval, Literal, Not, Var, starts_variable

MAX_LENGTH = 1_000_000
"""Characters in one text."""
MAX_NESTING = 20
"""Brackets and negations inside one another."""
MAX_DIGITS = 400
"""Characters in one number."""

# Terms are read first and given their meaning afterwards, which allows better messages than a stricter grammar would.
_GRAMMAR = r"""
    clauses: (clause _STOP)* [clause]
    clause: goal [_IF goal (_COMMA goal)*]
    ?goal: term
         | term COMPARISON term -> comparison
         | NOT goal -> negation
    ?term: (WORD | QUOTED) -> name
         | NUMBER -> number
         | (WORD | QUOTED) _OPEN goal (_COMMA goal)* _CLOSE -> compound
         | _OPEN goal (_COMMA goal)* _CLOSE -> group

    WORD: /[^\W\d]\w*/
    QUOTED: /'(?:[^'\\\n]|''|\\x[0-9a-fA-F]+\\|\\.)*+'/ | /"(?:[^"\\\n]|""|\\x[0-9a-fA-F]+\\|\\.)*+"/
    NUMBER: /[-+]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?|-inf\b/
    COMPARISON: /=<|>=|\\=|<(?!=)|>|=(?![=>])/
    NOT: "\\+"
    _IF: ":-"
    _COMMA: ","
    _OPEN: "("
    _CLOSE: ")"
    _STOP: "."
    %ignore /[\s\ufeff]+/
    %ignore /%[^\n]*/
    %ignore /\/\*[\s\S]*?\*\//
"""
_EXPECTED = {"WORD": "a name", "_COMMA": "','", "_CLOSE": "')'", "_IF": "':-'", "_STOP": "'.'"}
_HINTS = {
    ";": "There is no 'or': write one clause for each alternative.",
    "[": "Lists are not supported.",
    "'": "This quote is never closed.",
    '"': "This quote is never closed.",
    "<": "'At most' is written =<.",
    "=": "The comparisons are <, =<, >, >=, = and \\=.",
    "-": "A name with a hyphen goes in 'single quotes'.",
    **dict.fromkeys("‘’“”", "Use straight quotes: 'like this'."),
}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"', "`": "`"}


class ClauseError(InputError):
    """Something wrong at a place in a clause's text. Lines and columns count from 1."""

    def __init__(self, problem: str, line: int, column: int) -> None:
        super().__init__(problem, line, column)
        self.problem, self.line, self.column = problem, line, column

    def __str__(self) -> str:
        return f"Line {self.line}, column {self.column}: {self.problem}"


def parse_clauses(text: str) -> list[Clause]:
    """Parse every clause in a text. This does not need SWI-Prolog.

    Args:
        text: Function-free clauses. The last full stop may be left out.

    Example:
        >>> from relprof.logic import parse_clauses
        >>> [len(clause.body) for clause in parse_clauses("bird(X) :- wings(X). bird(tweety)")]
        [1, 0]
    """
    return [_clause(node) for node in _tree(text).children]


def parse_clause(text: str) -> Clause:
    """Parse a text that holds one clause.

    Args:
        text: A function-free clause. Its full stop may be left out.

    Example:
        >>> from relprof.logic import parse_clause
        >>> parse_clause("bird(X) :- wings(X)").head.predicate
        'bird'
    """
    clauses = parse_clauses(text)
    if len(clauses) != 1:
        line, column = clauses[1].head.position or (1, 1) if clauses else (1, 1)
        raise ClauseError(f"Expected one clause, but found {len(clauses) or 'none'}.", line, column)
    return clauses[0]


def parse_literal(text: str) -> Goal:
    """One body literal, which may be a negation, a count or a comparison."""
    clauses = _tree(text).children
    if len(clauses) != 1 or len(clauses[0].children) != 1:
        raise ClauseError("Expected exactly one literal.", 1, 1)
    return _goal(clauses[0].children[0], 0)


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, start="clauses", parser="lalr", lexer="basic", maybe_placeholders=False)


def _tree(text: str) -> Any:
    if len(text) > MAX_LENGTH:
        raise ClauseError(f"The text has {len(text):,} characters, and the limit is {MAX_LENGTH:,}.", 1, 1)
    from lark import UnexpectedCharacters, UnexpectedToken

    try:
        return _parser().parse(text)
    except UnexpectedCharacters as error:
        problem = f"Unexpected {error.char!r}. {_HINTS.get(error.char, '')}".strip()
        place = error.line, error.column
    except UnexpectedToken as error:
        token, accepted = error.token, error.accepts or error.expected
        expected = " or ".join(words for name, words in _EXPECTED.items() if name in accepted)
        problem, place = f"Expected {expected}, but found {token[:40]!r}.", (error.line, error.column)
        if token.type == "$END":
            problem, place = f"The text ends too soon: expected {expected}.", (token.end_line, token.end_column)
    raise ClauseError(problem, *place)  # out here, as lark's own error could not be pickled with it


def _position(node: Any) -> tuple[int, int]:
    while not isinstance(node, str):  # lark's tokens are strings
        node = node.children[0]
    token: Any = node
    return token.line, token.column


def _refuse(problem: str, node: Any) -> ClauseError:
    return ClauseError(problem, *_position(node))


def _clause(node: Any) -> Clause:
    head, *body = node.children
    literal = _goal(head, 0) if head.data in ("name", "compound") else None
    if not isinstance(literal, Literal):
        raise _refuse("A clause must start with a plain literal, such as likes(B).", head)
    return Clause(literal, _goals(body, 0))


def _goals(nodes: list[Any], depth: int) -> tuple[Goal, ...]:
    """A conjunction, without the brackets inside it."""
    if depth > MAX_NESTING:
        raise _refuse(f"Brackets and negations may be nested {MAX_NESTING} deep at most.", nodes[0])
    goals: list[Goal] = []
    for node in nodes:
        goals += _goals(node.children, depth + 1) if node.data == "group" else [_goal(node, depth)]
    return tuple(goals)


def _goal(node: Any, depth: int) -> Goal:
    first, *rest = node.children
    position = _position(node)
    if node.data == "comparison":
        return Literal(str(rest[0]), (_argument(first), _argument(rest[1])), position=position)
    if node.data == "negation" or (node.data == "compound" and first == "not"):
        return Not(_goals(rest, depth + 1), position=position)
    if node.data not in ("name", "compound"):
        raise _refuse("Expected a literal, such as tag(B, fantasy).", node)
    if first == "at_least":
        count, variable = [_argument(each) for each in rest[:2]] if len(rest) == 3 else (None, None)
        if not isinstance(count, int) or count < 1 or not isinstance(variable, Var):
            raise _refuse("Write a count as at_least(2, R, (same_author(B, R), liked(R))), from 1 up.", node)
        return AtLeast(count, variable, _goals(rest[2:], depth + 1), position=position)
    name = _name(first)
    if isinstance(name, Var):
        raise _refuse(f"{name} is a variable. A predicate starts with a lower-case letter, or is quoted.", node)
    return Literal(name, tuple(map(_argument, rest)), position=position)


def _argument(node: Any) -> Argument:
    first, *rest = node.children
    if node.data == "name":
        return _name(first)
    if node.data == "number" and first != "-inf":
        return _number(first)
    if node.data == "compound" and first == "range":
        ends = [_end(each) for each in rest]
        if len(ends) != 2 or ends[0] > ends[1]:
            raise _refuse("Write an interval as range(Low, High), the smaller number first.", node)
        return Interval(*ends)
    raise _refuse("An argument is a name, a number, a variable or range(Low, High): no compound terms.", node)


def _end(node: Any) -> float:
    token = node.children[0]
    if node.data in ("name", "number") and token in ("inf", "-inf"):
        return float(token)
    if node.data != "number":
        raise _refuse("An end of a range is a number, inf or -inf.", node)
    return _number(token)


def _number(token: Any) -> float:
    if len(token) > MAX_DIGITS or math.isinf(float(token)):
        raise _refuse("This number is too large or too long.", token)
    return int(token) if token.lstrip("+-").isdigit() else float(token)


def _name(token: Any) -> str | Var:
    if token.type == "WORD":
        return Var(str(token)) if starts_variable(token) else str(token)

    def unescape(found: re.Match[str]) -> str:
        code = int(found[1] or found[2] or "-1", 16)
        if 0 <= code < 0xD800 or 0xDFFF < code <= 0x10FFFF:
            return chr(code)
        if found[0][1] in _ESCAPES:
            return _ESCAPES[found[0][1]]
        raise ClauseError(f"Unknown escape {found[0][:12]!r}.", token.line, token.column + 1 + found.start())

    return re.sub(rf"\\x([0-9a-fA-F]+)\\|\\u([0-9a-fA-F]{{4}})|\\.|{token[0] * 2}", unescape, token[1:-1])
