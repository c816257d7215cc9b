"""A weighted theory and some items as a standalone program."""

from collections.abc import Sequence

import numpy as np

from relprof.data.index import Rows
from relprof.learners.rules.facts import Facts
from relprof.learners.rules.steering import mentioned
from relprof.logic import export
from relprof.logic.terms import Clause, Literal

_VERDICTS = """
% An item's score is the base rate plus the weight of each rule that fires on it.
score(B, Score) :-
    item_judged(B),
    base_rate(Base),
    findall(Weight, ( rule_weight(Rule, Weight), once(call(Rule, B)) ), Weights),
    sum_list([Base|Weights], Score).

likes(B) :- score(B, Score), Score > 0.
dislikes(B) :- score(B, Score), Score =< 0.
"""


def program(facts: Facts, base: float, weighted: Sequence[tuple[Clause, float]], rows: Rows) -> str:
    """Each clause gets a head of its own, such as `likes_1(B)`, so that the program can tell which ones fire."""
    rules = [
        Clause(Literal(f"{clause.head.predicate}_{number}", clause.head.args), clause.body)
        for number, (clause, _) in enumerate(weighted, 1)
    ]
    wanted = mentioned(rules)
    described = np.array(list(dict.fromkeys([*rows.tolist(), *facts.history.rows.tolist()])), np.intp)
    background = [
        Literal("base_rate", (base,)),
        *(
            Literal("rule_weight", (rule.head.predicate, weight))
            for rule, (_, weight) in zip(rules, weighted, strict=True)
        ),
        *(Literal("item_judged", (facts.catalog.ids[row],)) for row in dict.fromkeys(rows.tolist())),
        *facts.of_reader(wanted),
        *(fact for each in facts.of_items(described, wanted) for fact in each),
    ]
    heads = [(rule.head.predicate, 1) for rule in rules]
    return (
        export.program(rules, concepts=[*heads, ("item_judged", 1), ("rule_weight", 2)], background=background)
        + _VERDICTS
    )
