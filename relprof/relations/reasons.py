"""Why a clause holds of an item: its strongest proofs, told through the books, names and words in them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise

import numpy as np

from relprof.data.index import Rows
from relprof.data.sparse import nonzero
from relprof.data.stats import WORDS
from relprof.explain.explanation import Part
from relprof.explain.wording import cite, quoted, titles, with_ratings
from relprof.logic.terms import Argument, AtLeast, Goal, Literal, Var, variables_in
from relprof.relations import evaluator
from relprof.relations.coverage import Coverage
from relprof.relations.english import Verbalizer, label
from relprof.relations.joins import Table
from relprof.relations.kernels import Kernel, Nearest
from relprof.relations.language import Relation
from relprof.relations.program import Program, Weighted
from relprof.relations.query import Query
from relprof.relations.shared_terms import MOST_WORDS, distinct, in_both, shared_terms, spelling

_PROOFS, _BOOKS = 3, 2  # shown
_TRIED = 6  # proofs in which shared words are looked for


class Reasons:
    """A program's clauses, told for some items."""

    def __init__(self, program: Program, rows: Rows) -> None:
        self.program, self.rows = program, rows
        self._coverages: dict[Weighted, Coverage] = {}
        self._parts: list[list[Part]] | None = None

    def texts(self, weighted: Weighted, rows: Sequence[int]) -> list[str | None]:
        """Why the clause holds of each of these, and None where it does not."""
        return [each.text() if len(each.table.origins) else None for each in self._proofs(weighted, np.array(rows))]

    def parts(self) -> list[list[Part]]:
        """For each item, a part for each clause that holds of it, the heaviest first."""
        if self._parts is None:
            found: list[list[Part]] = [[] for _ in self.rows]
            for weighted in self.program.clauses:
                values = weighted.weight * self.program.strength(weighted, self.rows)
                if places := nonzero(values).tolist():
                    for place, proofs in zip(places, self._proofs(weighted, self.rows[places]), strict=True):
                        found[place].append(proofs.part(float(values[place])))
            self._parts = [sorted(each, key=lambda part: -abs(part.value)) for each in found]
        return self._parts

    def _proofs(self, weighted: Weighted, rows: Rows) -> Iterator["_Proofs"]:
        program, history, asked = self.program, self.program.facts.history, self.program.query(weighted).opened
        table = evaluator.proofs(program.facts, asked, rows, first_only=weighted.curve == "once")
        keys = [-table.degrees.round(9), table.origins]
        if asked.rated in table.columns:
            keys.insert(0, -weighted.sign * history.values[history.positions_of(table.columns[asked.rated])])
        table = table.take(np.lexsort(keys))
        coverage = None
        if weighted.origin == "learned" or (program.is_exact and weighted.origin != "reader"):
            coverage = self._coverages[weighted] = self._coverages.get(weighted) or Coverage(program, weighted)
        ends = pairwise(table.origins.searchsorted(np.arange(len(rows) + 1)).tolist())
        for row, (start, stop) in zip(rows.tolist(), ends, strict=True):
            yield _Proofs(program, weighted, asked, row, table.take(slice(start, stop)), coverage)


class _Proofs:
    """The proofs of one clause for one item, the strongest first."""

    def __init__(
        self, program: Program, weighted: Weighted, asked: Query, row: int, table: Table, coverage: Coverage | None
    ) -> None:
        self.facts, self.language, self.weighted, self.query = program.facts, program.language, weighted, asked
        self.history, self.catalog, self.row = self.facts.history, self.facts.catalog, row
        self.sign, self.rated, self.table, self.coverage = weighted.sign, asked.rated, table, coverage
        self.values: dict[Argument, str] = {}
        self.phrases: dict[Literal, str] = {}
        self.cited: Sequence[int] = ()  # positions in the history
        self.words: list[str] = []
        self.remarks: list[str] = []

    def text(self) -> str:
        goals: list[Goal] = []
        for goal in self.query.named if self.weighted.clause.body else ():
            if isinstance(goal, Literal) and not goal.is_comparison and len(self.table.origins):
                self._tell(goal, relation := self.language[goal])
                if relation.is_personal and len(goal.args) == 1 and goal.args[0] != self.query.item:
                    continue  # the ratings themselves are quoted instead
            goals.append(goal)
        asks = Verbalizer(self.language, goals, self.query.item, self.values, self.phrases).whole()
        text = (
            ", ".join([f"It {asks}", *self.remarks]) if asks else f"So far your rules accept any {self.language.noun}"
        )
        text = self.coverage.backing(text, self.row) if self.coverage else text
        return f"Your own rule: {text[0].lower()}{text[1:]}" if self.weighted.origin == "reader" else text

    def part(self, value: float) -> Part:
        clause, text = self.weighted.clause, self.text()
        steps = [self.query.with_variables.get(goal, goal) for goal in self.query.named if clause.body]
        proof = (str(step.substitute(values)) for values in map(self._instance, range(self._shown)) for step in steps)
        return Part(
            "rule",
            value,
            text,
            str(clause),
            tuple(dict.fromkeys(proof)),
            cite(self.history, self.cited) or (self.coverage.examples(self.row) if self.coverage else ()),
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
        elif self.rated in literal.args and len(literal.args) == 2 and not self.cited:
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
            others = self._tell_similarity(literal, relation, kernel)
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
        self.cited = [self.history.positions[row] for row in others[:_PROOFS]]
        self.values[self.rated] = with_ratings(cite(self.history, self.cited[:_BOOKS]))
        if any(isinstance(goal, AtLeast) for goal in self.weighted.clause.body):
            self.remarks.append(
                f"one of {len(set(self.table.columns[self.rated].tolist()))} such {self.language.noun}s of yours"
            )

    def _tell_similarity(self, literal: Literal, relation: Relation, kernel: Kernel) -> list[int]:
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
        had, *more = (owners[held == symbol].tolist() for symbol in symbols)
        shared, liked, rated = Counter(chain(*more)), history.liked[had].tolist(), history.rows[had].tolist()
        keys = zip(liked, history.values[had].tolist(), had, rated, strict=True)
        ranks = [(self.sign * like, shared[n], self.sign * value, n) for like, value, n, row in keys if row != self.row]
        ranked = [rank[-1] for rank in sorted(ranks, reverse=True)]
        is_name = self.catalog.slots.get(slot) == "names"
        shares = (n for n in ranked[:_TRIED] if in_both(stats, slot, symbols[0], self.row, history.rows[n]))
        closest = list(islice(shares, not is_name))
        others = [in_both(stats, slot, each, self.row, history.rows[n]) for n in closest for each in symbols[1:]]
        term = self.facts.stats.term(symbols[0])
        words = distinct([spelling(self.facts.stats, slot, term, self.row) or term, *others])
        self.words += words
        self.values[variable] = label(self.language, relation, term, words)
        cited = ranked[:_PROOFS] if is_name else closest
        if facts is not self.facts:  # they have no ratings to quote
            if cited or self.row in history.positions:
                books = f"like {titles(cite(history, cited), _BOOKS)}" if cited else "and is"
                self.remarks.append(relation.reason.format(books=books))
            return
        self.cited = cited
        counts = {"had": len(had), "liked": sum(liked)}
        counts["all"] = max(int(stats.frequency(slot)[symbols[0]]), len(had))
        if cited:
            books = with_ratings(cite(history, cited[:_BOOKS])) if "{books}" in relation.reason else ""
            self.remarks.append(relation.reason.format(**counts, books=books, nouns=f"{self.language.noun}s"))
