:- module(weighted_moves, [moves/7]).

/** <module> Ways to revise a weighted theory for one surprising example

The steps are those of the exact learner. A clause on the example's side that
misses it is generalized; a clause is made from the example; a clause on the
other side that covers it gains a positive or a negated literal. With noisy
labels no step has to be right on every example, so nothing is chosen here:
each candidate goes to the caller, who weighs it.

Every body literal is a flag of the fact base, or a negated one.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(lists), [append/3, member/2, nth0/3, select/4]).
:- use_module('refine/generalize').

most(new_clauses, 10).
most(literals_tried, 2).
most(body_flags, 3).
least_support(3).

%!  moves(+Base, +Shelf, +Side, +Theory, +Spare, +Terms, -Moves) is det.
%
%   Moves is a list of move(Step, Parent, Clause) for the latest example,
%   whose Side is `likes` or `dislikes`. Theory is a list of Clause-Coverage,
%   and Parent a position in it or -1. Spare holds the starter clauses that
%   could come back. Terms is Own-Opposite: Term-Bits for the example's terms,
%   and for those that it lacks of the latest example on the other side.

moves(Base, shelf(Size, grades(_, Liked, Disliked, _), _), Side, Theory, Spare, Terms, Moves) :-
    Number is Size - 1,
    (   Side == likes
    ->  Example = example(Base, Number, Side, Liked, Disliked)
    ;   Example = example(Base, Number, Side, Disliked, Liked)
    ),
    findall(Move, move(Example, Terms, Theory, Spare, Move), Moves).

move(example(Base, Number, Side, _, _), _, Theory, _, move(generalize, Parent, General)) :-
    nth0(Parent, Theory, Clause-Coverage),
    Clause = clause(lit(Side, _), Body),
    getbit(Coverage, Number) =:= 0,
    (   recounted(Clause, -1, General)
    ;   Body = [_, _|_],
        generalizations(Base, Clause, Number, [General]),
        General = clause(_, Kept),
        memberchk(lit(_, _), Kept)
    ).
move(example(_, _, Side, For, Against), Terms-_, _, _, move(add_clause, -1, clause(lit(Side, [v(0)]), [Literal]))) :-
    most(new_clauses, Most),
    best_literal(Terms, For, Against, Most, Literal).
move(example(_, Number, Side, _, _), _, _, Spare, move(add_clause, -1, Clause)) :-
    member(Clause-Coverage, Spare),
    Clause = clause(lit(Side, _), _),
    getbit(Coverage, Number) =:= 1.
move(Example, Terms, Theory, _, Move) :-
    Example = example(_, Number, Side, _, _),
    findall(Parent-Entry,
            ( nth0(Parent, Theory, Entry), Entry = clause(lit(Other, _), _)-Coverage, Other \== Side, getbit(Coverage, Number) =:= 1 ),
            Wrong),
    (   member(Parent-(Clause-_), Wrong),
        recounted(Clause, 1, Special),
        Move = move(specialize, Parent, Special)
    ;   in_turn(Number, Wrong, Parent-(clause(Head, Body0)-Coverage)),
        length(Body0, Length),
        most(body_flags, Most),
        Length < Most,
        extension(Example, Terms, Coverage, Step, Literal),
        append(Body0, [Literal], Body),
        Move = move(Step, Parent, clause(Head, Body))
    ).

% Looking for literals is the dearest step, so the clauses at fault take turns.
in_turn(Number, Choices, Choice) :-
    length(Choices, Count),
    Count > 0,
    Turn is Number mod Count,
    nth0(Turn, Choices, Choice).

recounted(clause(Head, Body0), Change, clause(Head, Body)) :-
    select(lit(count(Relation, Grade, Least0), B), Body0, lit(count(Relation, Grade, Least), B), Body),
    Least is Least0 + Change,
    Least >= 1.

extension(example(_, _, _, For, Against), Own-Opposite, Coverage, Step, Goal) :-
    Blocked is For /\ Coverage,
    Kept is Against /\ Coverage,
    most(literals_tried, Most),
    (   Step = add_literal,
        best_literal(Opposite, Kept, Blocked, Most, Goal)
    ;   Step = add_negation,
        best_literal(Own, Blocked, Kept, Most, Literal),
        Goal = not([Literal])
    ).

% One of the Most terms whose examples fall furthest beyond chance in For rather than Against.
best_literal(Terms, For, Against, Most, lit(Term, [v(0)])) :-
    least_support(Least),
    popcount(For) >= Least,
    Chance is popcount(For) / float(popcount(For \/ Against)),
    contrasts(Terms, For, Against, Chance, Least, Contrasts),
    sort(1, @>=, Contrasts, Ranked),
    among_first(Most, Ranked, _-Term).

among_first(Most, [First|Others], Element) :-
    Most > 0,
    (   Element = First
    ;   Fewer is Most - 1,
        among_first(Fewer, Others, Element)
    ).

contrasts([], _, _, _, _, []).
contrasts([Term-Bits|Terms], For, Against, Chance, Least, Contrasts) :-
    Right is popcount(Bits /\ For),
    All is Right + popcount(Bits /\ Against),
    (   Right >= Least,
        Excess is Right - Chance * All,
        Excess > 0
    ->  Contrast is Excess / sqrt(All + 10),
        Contrasts = [Contrast-Term|More]
    ;   Contrasts = More
    ),
    contrasts(Terms, For, Against, Chance, Least, More).
