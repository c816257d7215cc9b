:- module(weighted_moves, [moves/6]).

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
:- use_module(fact_base).
:- use_module(generalize).
:- use_module(prover).

most(new_clauses, 10).
most(literals_tried, 2).
most(body_flags, 3).
least_support(3).

%!  moves(+Base, +Number, +Side, +Theory, +Spare, -Moves) is det.
%
%   Moves is a list of move(Step, Parent, Clause). Side is `likes` or
%   `dislikes`, Theory a list of Clause-Coverage, and Parent a position in it
%   or -1. Spare holds clauses of the starter theory that could come back.

moves(Base, Number, Side, Theory, Spare, Moves) :-
    recall(Base, grades, grades(_, Liked, Disliked, _)),
    (   Side == likes
    ->  Example = example(Base, Number, Side, Liked, Disliked)
    ;   Example = example(Base, Number, Side, Disliked, Liked)
    ),
    supported_terms(Base, Number, Terms),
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
move(example(_, _, Side, For, Against), Terms, _, _, move(add_clause, -1, clause(lit(Side, [v(0)]), [Literal]))) :-
    most(new_clauses, Most),
    best_literal(Terms, For, Against, Most, Literal).
move(example(Base, Number, Side, _, _), _, _, Spare, move(add_clause, -1, Clause)) :-
    member(Clause, Spare),
    Clause = clause(lit(Side, _), _),
    Example is 1 << Number,
    covers_any(Base, Clause, Example).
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

% What the example has that the clause's own examples lack, or what the latest of those has that it lacks.
extension(example(_, _, _, For, Against), Terms, Coverage, add_negation, not([Literal])) :-
    Blocked is For /\ Coverage,
    Kept is Against /\ Coverage,
    most(literals_tried, Most),
    best_literal(Terms, Blocked, Kept, Most, Literal).
extension(example(Base, Number, _, For, Against), _, Coverage, add_literal, Literal) :-
    Blocked is For /\ Coverage,
    Kept is Against /\ Coverage,
    Kept =\= 0,
    Latest is msb(Kept),
    supported_terms(Base, Latest, Terms0),
    findall(Term-Bits, ( member(Term-Bits, Terms0), getbit(Bits, Number) =:= 0 ), Terms),
    most(literals_tried, Most),
    best_literal(Terms, Kept, Blocked, Most, Literal).

supported_terms(Base, Number, Supported) :-
    recall(Base, terms(Number), Terms),
    least_support(Least),
    supported(Terms, Base, Least, Supported).

supported([], _, _, []).
supported([Term|Terms], Base, Least, Supported) :-
    name_bits(Base, Term, _, Bits),
    (   popcount(Bits) >= Least
    ->  Supported = [Term-Bits|More]
    ;   Supported = More
    ),
    supported(Terms, Base, Least, More).

% One of the Most terms whose examples fall furthest beyond chance in For rather than Against.
best_literal(Terms, For, Against, Most, lit(Term, [v(0)])) :-
    least_support(Least),
    popcount(For) >= Least,
    Chance is popcount(For) / float(popcount(For \/ Against)),
    contrasts(Terms, For, Against, Chance, Least, Contrasts),
    sort(1, @>=, Contrasts, Ranked),
    between(1, Most, Place),
    Position is Place - 1,
    nth0(Position, Ranked, _-Term).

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
