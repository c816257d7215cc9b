"""What a `Learner` may be told, though it needs none of it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from graphlib import CycleError, TopologicalSorter
from typing import Any

from relprof.errors import InputError, check_count, suggest
from relprof.logic.bias import Bias
from relprof.logic.examples import Example
from relprof.logic.source import read_clauses
from relprof.logic.terms import Clause, Interval, Literal, Wire, literals_in, numbered_variable, quote, to_wire

KINDS = ("object", "constant", "number")

_RANGES = {
    "max_length": (1, 50),
    "max_negations": (0, 50),
    "beam": (1, 1_000),
    "lookahead": (1, 5),
    "depth": (1, 10),
    "sample": (10, 1_000_000),
    "seeds": (1, 100),
    "effort": (1, 10**15),
}


@dataclass(frozen=True)
class Abstraction:
    """Maps the last argument of a predicate to symbols, before learning.

    In facts the symbols replace the predicate. An example of it becomes a positive example of each symbol that fits,
    and a negative example of the rest.

    Args:
        predicate: Its name.
        symbols: For each new predicate, the `Interval` or the list of the values that it stands for.
        arity: The predicate's number of arguments.

    Example:
        >>> from relprof.logic import Abstraction, Interval, Learner
        >>> learner = Learner(abstractions=[Abstraction("rating", {"likes": Interval(6, 10)})])
        >>> _ = learner.learn("rating(dune, 8)")
        >>> print(learner.examples[0])
        pos(likes(dune)).
    """

    predicate: str
    symbols: Mapping[str, Interval | Sequence[str | int | float]]
    arity: int = 2

    def __post_init__(self) -> None:
        if self.arity < 2 or not self.symbols or self.predicate in self.symbols:
            raise InputError(f"The abstraction of {self.predicate} needs an arity of 2 or more and new symbols.")
        if any(isinstance(values, str) for values in self.symbols.values()):
            raise InputError(f"Each symbol for {self.predicate} needs an Interval or a list of values.")

    def includes(self, symbol: str, value: Any) -> bool:
        values = self.symbols[symbol]
        return not (isinstance(values, Interval) and isinstance(value, str)) and value in values

    @property
    def rules(self) -> list[Clause]:
        """The background rules that define the symbols."""
        subject = tuple(map(numbered_variable, range(self.arity - 1)))
        return [
            Clause(Literal(symbol, subject), (Literal(self.predicate, (*subject, value)),))
            for symbol, values in self.symbols.items()
            for value in ([values] if isinstance(values, Interval) else values)
        ]


@dataclass(frozen=True)
class Settings:
    """What a `Learner` may be told. Every bound counts steps, not seconds, so results do not depend on the machine.

    Args:
        noise: The share of labels that may be wrong, below 0.5.
        uses: For a concept, the lower concepts that its clauses may use.
        modes: For a predicate, what each argument holds: "object", "constant" or "number".
        infer_modes: If false, a symbol is an object and a number a number, unless `modes` says otherwise.
        hidden: Predicates that no learned clause may use.
        abstractions: Each `Abstraction` to apply to facts and examples.
        max_length: The most literals and bounds in a clause.
        max_negations: The most negated goals in a clause.
        split: If false, a clause that cannot be specialized gets a negative exception, as in the paper.
        beam: How many unfinished clauses a search keeps at each step.
        lookahead: The most literals that one step may add.
        depth: How many links are followed from an example to find the shared facts about it.
        breadth: In a large vocabulary, how many rare predicates a search follows beyond `p(Example)`.
        sample: How many examples of each label guide a search. All of them check its result.
        seeds: How many examples `simplify` tries as the start of each clause.
        effort: The most inferences for one revision.
        bias: The literals allowed: a `Bias`, its text or its `Path`.
        recursion: Whether clauses may be recursive. By default they may if the bias says so, or no other theory fits.
        invention: Likewise, whether predicates may be invented.
        paper: Run INTHELEX as printed, with long clauses and its six steps alone.
        abducibles: Predicates whose facts an example may have left unsaid.
        constraints: Clauses `false :- Body.`, whose bodies no assumed fact may make true.

    Example:
        >>> from relprof.logic import Learner, Settings
        >>> Learner(noise=0.1).settings == Settings(noise=0.1)
        True
    """

    noise: float = 0.0
    uses: Mapping[str, Sequence[str]] = field(default_factory=dict)
    modes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    infer_modes: bool = True
    hidden: Sequence[str] = ()
    abstractions: Sequence[Abstraction] = ()
    max_length: int = 10
    max_negations: int = 2
    split: bool = True
    beam: int = 3
    lookahead: int = 3
    depth: int = 4
    breadth: int | None = None
    sample: int = 60
    seeds: int = 2
    effort: int = 60_000_000
    bias: Bias | None = None
    recursion: bool | None = None
    invention: bool | None = None
    paper: bool = False
    abducibles: Sequence[str] = ()
    constraints: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.noise, int | float) or not 0 <= self.noise < 0.5:
            raise InputError(f"noise is the share of wrong labels, from 0 up to 0.5, not {self.noise!r}.")
        for name, (low, high) in (_RANGES | ({} if self.breadth is None else {"breadth": (0, 10_000)})).items():
            check_count(name, getattr(self, name), low, high)
        for name in ("paper", "recursion", "invention"):
            if getattr(self, name) not in (True, False, None):
                raise InputError(f"{name} must be true or false, not {getattr(self, name)!r}.")
        if self.paper and (self.noise or self.recursion or self.invention or self.abducibles):
            raise InputError("The paper's algorithm has no noise, recursion, invention or abduction. Leave those out.")
        if self.bias is not None and not isinstance(self.bias, Bias):
            object.__setattr__(self, "bias", Bias.read(self.bias))
        for name, names in [
            ("hidden", self.hidden),
            ("abducibles", self.abducibles),
            *self.uses.items(),
            *self.modes.items(),
        ]:
            if isinstance(names, str):
                raise InputError(f"{name} needs a list of names, not the text {names!r}.")
        for name, kinds in self.modes.items():
            for kind in set(kinds) - set(KINDS):
                known = ", ".join(KINDS)
                raise InputError(f"An argument of {name} is one of {known}, not {kind!r}.{suggest(kind, KINDS)}")
        self.hierarchy()
        self._constraints()

    @classmethod
    def of(cls, **given: Any) -> Settings:
        """As the constructor, with a helpful message for a name that is no setting.

        Args:
            **given: The settings.

        Example:
            >>> from relprof.logic import Settings
            >>> Settings.of(beam=5).beam
            5
        """
        known = [each.name for each in fields(cls)]
        for name in given.keys() - known:
            raise InputError(f"There is no setting {name!r}.{suggest(name, known)}")
        return cls(**given)

    @property
    def rules(self) -> list[Clause]:
        """The abstractions, as background rules."""
        return [rule for each in self.abstractions for rule in each.rules]

    def abstracted(self, example: Example) -> list[Example]:
        """The examples that one example stands for: itself, unless an abstraction maps it to symbols."""
        name, args = example.atom.predicate, example.atom.args
        for each in self.abstractions:
            if (each.predicate, each.arity) == (name, len(args)):
                return [
                    Example(Literal(symbol, args[:-1]), each.includes(symbol, args[-1]), example.description)
                    for symbol in each.symbols
                ]
        return [example]

    def hierarchy(self, given: Iterable[Clause] = ()) -> dict[str, list[str]]:
        """The concepts that each concept may use, lowest first: those declared, and those that `given` clauses use."""
        given = list(given)
        uses = {concept: set(lower) for concept, lower in self.uses.items()}
        concepts = {clause.head.predicate for clause in given}.union(uses, *uses.values())
        for clause in given:
            name = clause.head.predicate
            inner = literals_in(*(goal for goal in clause.body if not isinstance(goal, Literal)))
            if any(each.predicate == name for each in inner):
                raise InputError(f"{name} cannot depend on its own negation or count.")
            if lower := concepts & {literal.predicate for literal in literals_in(*clause.body)} - {name}:
                uses.setdefault(name, set()).update(lower)
        graph = {concept: sorted(uses[concept]) for concept in sorted(uses)}
        try:
            return {name: graph[name] for name in TopologicalSorter(graph).static_order() if graph.get(name)}
        except CycleError as error:
            circle = " uses ".join(reversed(error.args[1]))
            raise InputError(
                f"Concepts cannot use one another in a circle: {circle}. `recursion` lets one use itself."
            ) from None

    def _constraints(self) -> list[Clause]:
        if not isinstance(self.constraints, str):
            raise InputError(f"constraints is Prolog text, not {self.constraints!r}.")
        clauses = read_clauses(self.constraints) if self.constraints else []
        for clause in clauses:
            if clause.head != Literal("false") or not clause.body:
                raise InputError(f"Write a constraint as `false :- long(X), short(X).`, not as `{clause}`")
        return clauses

    def _strategy(self, name: str) -> bool | str:
        chosen = getattr(self, name)
        return (getattr(self.bias, name, False) or "auto") if chosen is None else bool(chosen)

    def wire(self, given: Sequence[Clause]) -> Wire:
        """The pairs that configure/2 in prolog/exact/theory.pl takes."""
        modes = [
            Wire(f"{key}/{len(kinds)}-{to_wire(list(kinds))}")
            for name, kinds in self.modes.items()
            for key in (f"({quote(name)})", f"concept({quote(name)})")
        ]
        values = {name: getattr(self, name) for name in (*_RANGES, "noise", "infer_modes", "split")} | {
            "uses": [Wire(f"-({quote(name)},{to_wire(lower)})") for name, lower in self.hierarchy(given).items()],
            "modes": modes,
            "hidden": [*self.hidden, *(each.predicate for each in self.abstractions)],
            "breadth": "auto" if self.breadth is None else self.breadth,
            "given": list(given),
            "abducibles": list(self.abducibles),
            "constraints": self._constraints(),
            "paper": bool(self.paper),
            "bias": self.bias.wire if self.bias else "none",
            "recursion": self._strategy("recursion"),
            "invention": self._strategy("invention"),
        }
        return to_wire([Wire(f"-({name},{to_wire(value)})") for name, value in values.items()])
