"""The steps by which any learner revises a theory. Prolog spells them the same way."""

from enum import StrEnum


class Step(StrEnum):
    """What a revision did. Each is equal to its text, and the first six are those of INTHELEX.

    Attributes:
        GENERALIZE: A clause loses literals, or one of its ranges widens.
        ADD_CLAUSE: The theory gains a clause.
        POSITIVE_EXCEPTION: A positive example is remembered, since no clause could be made to cover it.
        ADD_LITERALS: A clause gains literals, or one of its ranges narrows.
        ADD_NEGATION: A clause gains a negated literal.
        NEGATIVE_EXCEPTION: A negative example is remembered, since no clause could be made to leave it out.
        SPLIT: Several narrower clauses replace one.
        DROP_CLAUSE: The theory loses a clause.
        ABDUCE: An example is assumed to have facts that it does not state.
        NEW_PROGRAM: A search for a whole program replaces the clauses.
        SIMPLIFY: With all examples in view, shorter or better clauses replace some.
        UNFINISHED: Simplifying ran out of its budget.

    Example:
        >>> from relprof.logic import Learner, Step
        >>> [revision] = Learner().learn("bird(tweety)", facts="feathered(tweety).")
        >>> revision.step == Step.ADD_CLAUSE == "add clause"
        True
    """

    GENERALIZE = "generalize"
    ADD_CLAUSE = "add clause"
    POSITIVE_EXCEPTION = "positive exception"
    ADD_LITERALS = "add literals"
    ADD_NEGATION = "add negation"
    NEGATIVE_EXCEPTION = "negative exception"
    SPLIT = "split"
    DROP_CLAUSE = "drop clause"
    ABDUCE = "abduce"
    NEW_PROGRAM = "new program"
    SIMPLIFY = "simplify"
    UNFINISHED = "unfinished"

    __repr__ = str.__repr__
