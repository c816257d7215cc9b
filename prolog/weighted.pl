:- module(weighted, []).

/** <module> The requests that relprof/learners/rules/reasoner.py sends

Prolog finds what clauses cover and how they could be revised. Python fits
their weights. A clause travels as rule(Side, Flags), where a flag is a term's
number, not(Number) or count(Relation, Grade, Least), and a set of examples
travels back as hexadecimal text.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(fact_base).
:- use_module(prover).
:- use_module(weighted_counts).
:- use_module(weighted_moves).

:- public answer/2.

answer(new(Id), ok) :-
    new_base(Id, Base),
    start_counts(Base).
answer(free(Id), ok) :-
    free_base(Id).
answer(on(Id, Events, Request), Reply) :-
    base(Id, Base),
    forall(member(Event, Events), happen(Event, Base)),
    reply(Request, Base, Reply).

reply(cover(Rules), Base, Coverages) :-
    maplist(rule_coverage(Base), Rules, Theory),
    findall(Text, ( member(_-Coverage, Theory), hexadecimal(Coverage, Text) ), Coverages).
reply(moves(Number, Side, Rules, SpareRules), Base, Replies) :-
    maplist(rule_coverage(Base), Rules, Theory),
    maplist(rule_clause, SpareRules, Spare),
    moves(Base, Number, Side, Theory, Spare, Moves),
    maplist(move_reply(Base), Moves, Replies).
reply(judge(Rules, Cases), Base, Firing) :-
    recall(Base, grades, Grades),
    maplist(firing(Base, Grades, Rules), Cases, Firing).

happen(rated(Item, Grades), Base) :- add_rated(Base, Item, Grades).
happen(relink(Number, Near), Base) :- relink(Base, Number, Near).
happen(fade(Number), Base) :- fade(Base, Number).

rule_clause(rule(Side, Flags), clause(lit(Side, [v(0)]), Body)) :-
    maplist(flag_goal, Flags, Body).

flag_goal(not(Name), not([lit(Name, [v(0)])])) :- !.
flag_goal(Name, lit(Name, [v(0)])).

goal_flag(not([lit(Name, _)]), not(Name)).
goal_flag(lit(Name, _), Name).

rule_coverage(Base, Rule, Clause-Coverage) :-
    rule_clause(Rule, Clause),
    coverage(Base, Clause, Coverage).

coverage(Base, Clause, Coverage) :-
    recall(Base, size, Size),
    All is (1 << Size) - 1,
    covered(Base, Clause, All, Coverage).

move_reply(Base, move(Step, Parent, Clause), [Step, Parent, Side, Flags, Text]) :-
    Clause = clause(lit(Side, _), Body),
    maplist(goal_flag, Body, Flags),
    coverage(Base, Clause, Coverage),
    hexadecimal(Coverage, Text).

hexadecimal(Bits, Text) :-
    format(string(Text), "~16r", [Bits]).

% A case is Item-Self, where Self is the item's own number as an example, or -1.
firing(Base, Grades, Rules, Item-Self, Text) :-
    (   Self < 0
    ->  Others = -1
    ;   Others is \ (1 << Self)
    ),
    passing_counts(Base, Grades, Item, Others, Counts),
    arg(1, Item, Terms),
    fired(Rules, Terms, Counts, 1, 0, Bits),
    hexadecimal(Bits, Text).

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
    holds(Flag, Terms, Counts),
    all_hold(Flags, Terms, Counts).

holds(count(Relation, Grade, Least), _, Counts) :-
    !,
    memberchk(Relation-Grades, Counts),
    memberchk(Grade-Count, Grades),
    Count >= Least.
holds(not(Term), Terms, _) :-
    !,
    \+ memberchk(Term, Terms).
holds(Term, Terms, _) :-
    memberchk(Term, Terms).
