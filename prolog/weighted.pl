:- module(weighted, []).

/** <module> The requests that relprof/learners/rules/reasoner.py sends

Prolog finds what clauses cover and how they could be revised. Python fits
their weights. A clause travels as rule(Side, Flags), where a flag is a term's
number, not(Number) or count(Relation, Grade, Least). Python's index says
which examples hold a term, as Term-Bits, for just the terms that a request
may need. A set of examples travels back as hexadecimal text.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [foldl/4, maplist/3, maplist/4]).
:- use_module(library(lists), [append/2, member/2]).
:- use_module('core/fact_base').
:- use_module('core/prover').
:- use_module(weighted_counts).
:- use_module(weighted_moves).

:- public answer/2.

answer(new(Id), ok) :-
    new_base(Id, Base),
    no_examples(Shelf),
    remember(Base, shelf, Shelf).
answer(free(Id), ok) :-
    free_base(Id).
answer(on(Id, Events, Request), Reply) :-
    base(Id, Base),
    recall(Base, shelf, Shelf0),
    foldl(happen(Base), Events, Shelf0, Shelf),
    ( Events == [] -> true ; remember(Base, shelf, Shelf) ),
    reply(Request, Base, Shelf, Reply).

happen(Base, fade(Number, Resembling), Shelf0, Shelf) :-
    !,
    fade(Base, Number, Resembling, Shelf0, Shelf).
happen(Base, Rated, Shelf0, Shelf) :-
    add_rated(Base, Rated, Shelf0, Shelf).

reply(cover(Rules, Terms), Base, Shelf, Text) :-
    maplist(rule_clause, Rules, Clauses),
    maplist(coverage(Base, Shelf, Terms), Clauses, Coverages),
    hexadecimal(Coverages, Text).
% This follows a cover/2 of the same theory, so the fact base has its flags.
reply(moves(Side, Covered, SpareRules, Terms, Own, Opposite), Base, Shelf, [Replies, Text]) :-
    findall(Clause-Bits, ( member(Rule-Bits, Covered), rule_clause(Rule, Clause) ), Theory),
    findall(Clause-Bits, ( member(Rule, SpareRules), rule_clause(Rule, Clause), coverage(Base, Shelf, [], Clause, Bits) ), Spare),
    moves(Base, Shelf, Side, Theory, Spare, Own-Opposite, Moves),
    append([Terms, Own, Opposite], Known),
    maplist(move_reply(Base, Shelf, Known), Moves, Replies, Coverages),
    hexadecimal(Coverages, Text).
reply(judge(Rules, Cases), Base, shelf(_, Grades, _), Text) :-
    maplist(firing(Base, Grades, Rules), Cases, Firing),
    hexadecimal(Firing, Text).

rule_clause(rule(Side, Flags), clause(lit(Side, [v(0)]), Body)) :-
    flags_goals(Flags, Body).

flags_goals([], []).
flags_goals([Flag|Flags], [Goal|Goals]) :-
    ( Flag = not(Name) -> Goal = not([lit(Name, [v(0)])]) ; Goal = lit(Flag, [v(0)]) ),
    flags_goals(Flags, Goals).

% A clause's flags go into the fact base, where the prover and the operators find them.
coverage(Base, Shelf, Terms, Clause, Coverage) :-
    Clause = clause(_, Body),
    put_flags(Body, Base, Shelf, Terms),
    arg(1, Shelf, Size),
    All is (1 << Size) - 1,
    covered(Base, Clause, All, Coverage).

put_flags([], _, _, _).
put_flags([Goal|Goals], Base, Shelf, Terms) :-
    ( Goal = not([lit(Name, _)]) -> true ; Goal = lit(Name, _) ),
    (   compound(Name)
    ->  counted(Shelf, Name, Bits)
    ;   memberchk(Name-Bits, Terms)
    ),
    put_flag(Base, Name, Bits),
    put_flags(Goals, Base, Shelf, Terms).

move_reply(Base, Shelf, Terms, move(Step, Parent, Clause), Text, Coverage) :-
    coverage(Base, Shelf, Terms, Clause, Coverage),
    Clause = clause(lit(Side, _), Body),
    goals_flags(Body, Flags),
    format(string(Text), "~w ~w ~w ~w", [Step, Parent, Side, Flags]).

goals_flags([], []).
goals_flags([Goal|Goals], [Flag|Flags]) :-
    ( Goal = not([lit(Name, _)]) -> Flag = not(Name) ; Goal = lit(Flag, _) ),
    goals_flags(Goals, Flags).

hexadecimal(Sets, Text) :-
    with_output_to(string(Text), forall(member(Bits, Sets), format("~16r ", [Bits]))).

% A case is case(Item, Terms, Self), where Self is the item's own number as an example, or -1.
firing(Base, Grades, Rules, case(Item, Terms, Self), Bits) :-
    (   Self < 0
    ->  Others = -1
    ;   Others is \ (1 << Self)
    ),
    passing_counts(Base, Grades, Item, Others, Counts),
    fired(Rules, Terms, Counts, 1, 0, Bits).

fired([], _, _, _, Bits, Bits).
fired([rule(_, Flags)|Rules], Terms, Counts, Bit, Bits0, Bits) :-
    (   all_hold(Flags, Terms, Counts)
    ->  Bits1 is Bits0 \/ Bit
    ;   Bits1 = Bits0
    ),
    Next is Bit << 1,
    fired(Rules, Terms, Counts, Next, Bits1, Bits).

all_hold([], _, _).
all_hold([Flag|Flags], Terms, Counts) :-
    (   Flag = count(Relation, Grade, Least)
    ->  memberchk(Relation-Grades, Counts),
        memberchk(Grade-Count, Grades),
        Count >= Least
    ;   Flag = not(Term)
    ->  \+ memberchk(Term, Terms)
    ;   memberchk(Flag, Terms)
    ),
    all_hold(Flags, Terms, Counts).
