"""Why a clause holds of an item: its strongest proofs, told through the books, names and words in them."""

import numpy as np

from relprof.data.index import Floats, Rows
from relprof.data.stats import WORDS
from relprof.explain.explanation import Part
from relprof.explain.wording import Cited, cite, quoted, titles, with_ratings
from relprof.logic.terms import Argument, AtLeast, Clause, Literal, Var, variables_in
from relprof.relations import evaluator
from relprof.relations.english import Reading, label
from relprof.relations.extensions import Kernel, Nearest
from relprof.relations.joins import Table
from relprof.relations.language import SIGNS, Relation
from relprof.relations.program import Program, Weighted
from relprof.relations.query import Query, lookups, opened, query
from relprof.relations.records import Record
from relprof.relations.sharing import MOST_WORDS, distinct, in_both, shared_terms, spelling

_PROOFS, _BOOKS = 3, 2  # shown
_TRIED = 6  # proofs in which shared words are looked for


def parts(program: Program, rows: Rows) -> list[list[Part]]:
    """For each item, a part for each clause that holds of it, the heaviest first."""
    found: list[list[Part]] = [[] for _ in rows]
    for weighted in program.clauses:
        values = weighted.weight * program.strength(weighted, rows)
        if len(places := np.flatnonzero(values)):
            asked = query(program.language, Clause(weighted.clause.head, tuple(opened(weighted.clause.body))))
            table = evaluator.proofs(program.facts, asked, rows[places], first_only=weighted.curve == "once")
            record = (
                Record(program, weighted)
                if weighted.origin == "learned" or (program.is_exact and weighted.origin != "reader")
                else None
            )
            for number, place in enumerate(places.tolist()):
                proofs = _Proofs(program, weighted, asked, int(rows[place]), table.take(table.origins == number))
                found[place].append(proofs.part(float(values[place]), record))
    return [sorted(each, key=lambda part: -abs(part.value)) for each in found]


class _Proofs:
    """The proofs of one clause for one item, the strongest first."""

    def __init__(self, program: Program, weighted: Weighted, asked: Query, row: int, table: Table) -> None:
        self.facts, self.language, self.weighted, self.query = program.facts, program.language, weighted, asked
        self.history, self.catalog, self.row = self.facts.history, self.facts.catalog, row
        self.sign = SIGNS[weighted.clause.head.predicate]
        kinds = (zip(goal.args, self.language[goal].kinds, strict=True) for goal in lookups(asked.goals))
        rated = {arg for each in kinds for arg, kind in each if kind == "rated"} - {asked.item}
        self.rated = next((variable for variable in variables_in(*lookups(asked.named)) if variable in rated), None)
        ratings: Floats = np.zeros(len(table.origins))
        if self.rated in table.columns:
            ratings = self.history.values[[self.history.positions[row] for row in table.columns[self.rated].tolist()]]
        self.table = table.take(np.lexsort((-self.sign * ratings, -table.degrees.round(9))))
        self.values: dict[Argument, str] = {}
        self.phrases: dict[Literal, str] = {}
        self.books: tuple[Cited, ...] = ()
        self.words: list[str] = []
        self.remarks: list[str] = []

    def part(self, value: float, record: Record | None) -> Part:
        clause, goals = self.weighted.clause, list(self.query.named)
        for literal in lookups(goals) if len(self.table.origins) else ():
            relation = self.language[literal]
            if relation.is_personal and len(literal.args) == 1 and literal.args[0] != self.query.item:
                goals.remove(literal)  # the ratings themselves are quoted instead
            self._tell(literal, relation)
        asks = Reading(self.language, goals if clause.body else (), self.query.item, self.values, self.phrases).whole()
        text = (
            ", ".join([f"It {asks}", *self.remarks]) if asks else f"So far your rules accept any {self.language.noun}"
        )
        if record:
            text = record.backing(text, self.row)
            self.books = self.books or record.examples(self.row)
        text = f"Your own rule: {text[0].lower()}{text[1:]}" if self.weighted.origin == "reader" else text
        steps = [self.query.with_variables.get(goal, goal) for goal in self.query.named if clause.body]
        proof = (str(step.substitute(values)) for values in map(self._instance, range(self._shown)) for step in steps)
        return Part(
            "rule",
            value,
            text,
            str(clause),
            tuple(dict.fromkeys(proof)),
            self.books,
            tuple(self.words),
            "likes" if self.weighted.is_about_enjoying else "picks",
        )

    @property
    def _shown(self) -> int:
        return min(_PROOFS, len(self.table.origins))

    def _instance(self, number: int) -> dict[Var, Argument]:
        columns = ((name, column) for name, column in self.table.columns.items() if isinstance(name, Var))
        return {name: self.facts.constant(self.query.kinds[name], column[number].item()) for name, column in columns}

    def _tell(self, literal: Literal, relation: Relation) -> None:
        first, last = literal.args[0], literal.args[-1]
        if (stem := self.language.stem(literal)) and (first == self.query.item or len(literal.args) == 2):
            if word := spelling(self.facts.stats, WORDS, stem, self.row):
                self.words.append(word)
                self.phrases[literal] = relation.english.replace("{via}", quoted([word]))
        elif self.rated in literal.args and len(literal.args) == 2 and not self.books:
            self._tell_link(literal, relation)
        elif relation.kinds == ("name",) and relation.is_personal and isinstance(first, Var):
            self._tell_name(first, relation)
        elif relation.kinds[-1] == "number" and relation.kinds[0] != "word" and isinstance(last, Var):
            self.values[last] = relation.spell(self.table.columns[last][0])
        elif relation.kinds[-1] == "name" and len(literal.args) == 2:
            term = self.facts.stats.term(self.table.columns[last][0]) if isinstance(last, Var) else str(last)
            is_its_own = first == self.query.item and relation.slot is not None
            word = spelling(self.facts.stats, relation.slot or WORDS, term, self.row) if is_its_own else None
            self.words += [word] if word and not isinstance(last, Var) else []
            self.values.setdefault(last, label(self.language, relation, term, [word] if word else []))
        if relation.is_given:
            for arg in variables_in(literal):
                value, kind = self.table.columns[arg][0], self.query.kinds[arg]
                if kind == "name":
                    self.values.setdefault(arg, label(self.language, relation, self.facts.stats.term(value)))
                elif kind == "item" and arg not in (self.query.item, self.rated):
                    self.values[arg] = self.catalog.items[value].short_title

    def _tell_link(self, literal: Literal, relation: Relation) -> None:
        """Name the rated items, and what the item has in common with them."""
        assert self.rated
        extension = relation.source and self.facts.of(relation.source)
        kernel = extension.kernel if isinstance(extension, Nearest) else extension
        if isinstance(kernel, Kernel) and relation.reason and self.query.item in literal.args:
            others = self._tell_likeness(literal, relation, kernel)
        else:
            names = [name for name in self.table.columns if self.query.kinds[name] == "name"]
            for name in names:  # proofs by another name would not fit the sentence
                self.table = self.table.take(self.table.columns[name] == self.table.columns[name][0])
            others = list(dict.fromkeys(self.table.columns[self.rated].tolist()))
            if relation.reason and relation.slot and self.query.item in literal.args:
                term = self.facts.stats.term(self.table.columns[names[0]][0])
                self.words.append(spelling(self.facts.stats, relation.slot, term, self.row) or term)
                self.phrases[literal] = relation.reason.replace(
                    "{via}", label(self.language, relation, term, self.words[-1:])
                )
        self.books = cite(self.history, [self.history.positions[row] for row in others[:_PROOFS]])
        self.values[self.rated] = with_ratings(self.books[:_BOOKS])
        if any(isinstance(goal, AtLeast) for goal in self.weighted.clause.body):
            self.remarks.append(
                f"one of {len(set(self.table.columns[self.rated].tolist()))} such {self.language.noun}s of yours"
            )

    def _tell_likeness(self, literal: Literal, relation: Relation, kernel: Kernel) -> list[int]:
        """Of the most similar items, the first that has words or tags in common with this one."""
        assert self.rated
        others = self.table.columns[self.rated][:_TRIED].tolist()
        for number, other in enumerate(others):
            if words := shared_terms(self.facts.stats, kernel.features, self.row, other):
                self.table = self.table.take(np.roll(np.arange(len(self.table.origins)), -number))
                self.words += words
                self.phrases[literal] = relation.reason.replace("{via}", quoted(words))
                return [other]
        return others[:1]

    def _tell_name(self, variable: Var, relation: Relation) -> None:
        """Say what makes a name, a tag or a word the reader's."""
        facts = self.facts.to_read if relation.evidence == "wanted" else self.facts
        history, stats, slot = facts.history, facts.stats, relation.slot or WORDS
        named = self.table.columns[variable]
        symbols = list(dict.fromkeys((named[stats.topics(slot)[named]].tolist() or named.tolist())[: 2 * MOST_WORDS]))
        owners, held, _ = facts.rated_terms(slot)
        has = np.array([np.bincount(owners[held == symbol], minlength=len(history)) > 0 for symbol in symbols])
        had = has[0] & (history.rows != self.row)
        keys = (np.arange(len(history)), self.sign * history.values, has.sum(axis=0), history.liked == (self.sign > 0))
        ranked = [n for n in np.lexsort(keys)[::-1].tolist() if had[n]]
        shares = (n for n in ranked[:_TRIED] if in_both(stats, slot, symbols[0], self.row, history.rows[n]))
        closest = [] if (first := next(shares, None)) is None else [first]
        is_name = self.catalog.slots.get(slot) == "names"
        others = [
            in_both(stats, slot, each, self.row, history.rows[n])
            for n in closest
            for each in symbols[1:]
            if not is_name
        ]
        term = self.facts.stats.term(symbols[0])
        words = distinct([spelling(self.facts.stats, slot, term, self.row) or term, *others])
        self.words += words
        self.values[variable] = label(self.language, relation, term, words)
        books = cite(history, ranked[:_PROOFS] if is_name else closest)
        if facts is not self.facts:  # they have no ratings to quote
            if books or self.row in history.positions:
                self.remarks.append(
                    relation.reason.format(books=f"like {titles(books, _BOOKS)}" if books else "and is")
                )
            return
        self.books = books
        counts = {
            "had": has[0].sum(),
            "liked": (has[0] & history.liked).sum(),
            "all": int(stats.frequency(slot)[symbols[0]]),
        }
        counts["all"] = max(counts["all"], counts["had"])
        if self.books:
            self.remarks.append(
                relation.reason.format(
                    **counts, books=with_ratings(self.books[:_BOOKS]), nouns=f"{self.language.noun}s"
                )
            )
