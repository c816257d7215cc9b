:- module(abduce, [abduced/4, assume/3]).

/** <module> Assuming facts that a positive example may only have left unsaid

The settings name the _abducibles_, and give the integrity constraints as
clauses whose bodies must never hold. An assumed fact joins the description
of its example, so it changes no verdict on any other.
*/

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../core/clause_terms').
:- use_module('../core/fact_base').
:- use_module('../core/plan').
:- use_module('../core/prover').

most(facts, 2).                                 % assumed for one example
most(matches, 50).

%!  abduced(+Context, +Number, +Rules, -Facts) is semidet.
%
%   With the fewest Facts that break no constraint, a clause of Rules covers
%   example Number. They are ground literals, about objects that it has.

abduced(Context, Number, Rules, Facts) :-
    context{base: Base, abducibles: Names, concept: Concept} :< Context,
    example(Base, Number, Concept, Arguments),
    most(facts, Most),
    between(1, Most, Count),
    member(rule(Clause, _), Rules),
    Clause = clause(lit(Concept, Head), Body),
    left_out(Count, Names, Body, Missing, Rest),
    environment(Clause, 0, Environment),
    clause_steps(clause(lit(Concept, Head), Rest), Environment, Arguments0, _, Steps),
    steps_goal(Steps, Base, examples, Number, Goal),
    most(matches, Few),
    bounded(findnsols(Few, Rows, ( Arguments0 = Arguments, Goal, maplist(row(Environment), Missing, Rows) ), All), 1),
    member(Rows, All),
    own_rows(Base, Number, Own),
    scope(Own, Rows, Scope),
    proof(Base, Clause, Scope, Arguments, _),
    consistent(Context, Own, Rows),
    !,
    findall(lit(Name, Terms), ( member(Name-Values, Rows), maplist(value_argument, Values, Terms) ), Facts).

left_out(0, _, Body, [], Body) :- !.
left_out(Count, Names, [Goal|Goals], Missing, Rest) :-
    (   Goal = lit(Name, Arguments),
        memberchk(Name, Names),
        \+ memberchk(range(_, _), Arguments),
        Missing = [Goal|More],
        Fewer is Count - 1,
        left_out(Fewer, Names, Goals, More, Rest)
    ;   Rest = [Goal|More],
        left_out(Count, Names, Goals, Missing, More)
    ).

row(Environment, lit(Name, Arguments), Name-Values) :-
    maplist(value_in(Environment), Arguments, Values),
    ground(Values).

own_rows(Base, Number, Rows) :-
    own_names(Base, Number, Names),
    findall(Name-Values, ( member(Name, Names), own_facts(Base, Number, Name, Values) ), Rows).

scope(Rows, More, passing(Description)) :-
    append(Rows, More, All),
    sort(All, Sorted),
    group_pairs_by_key(Sorted, Description).

% The facts may already break a constraint somewhere. An assumption must add no such case.
consistent(Context, Own, Rows) :-
    Base = Context.base,
    ( Own == [], recall(Base, assumed, Shared) -> Known = Shared ; Known = Own ),
    maplist(scope(Known), [[], Rows], Scopes),
    forall(( get_dict(constraints, Context, Constraints), member(Constraint, Constraints) ),
           ( maplist(violations(Base, Constraint), Scopes, [Before, After]),
             \+ ( member(Case, After), \+ memberchk(Case, Before) )
           )).

violations(Base, Constraint, Scope, Cases) :-
    rule_steps(Constraint, Environment, _, Steps),
    steps_goal(Steps, Base, descriptions, Scope, Goal),
    bounded(findall(Environment, ( Goal, numbervars(Environment, 0, _) ), Cases), 100).

%!  assume(+Base, +Number, +Facts) is det.
%
%   What is assumed of shared objects also constrains later assumptions.

assume(Base, Number, Facts) :-
    findall(Name-Values, ( member(lit(Name, Arguments), Facts), maplist(argument_value, Arguments, Values) ), Rows),
    own_rows(Base, Number, Own),
    (   Own == []
    ->  ( recall(Base, assumed, Earlier) -> true ; Earlier = [] ),
        append(Earlier, Rows, All),
        remember(Base, assumed, All)
    ;   true
    ),
    scope(Own, Rows, passing(Description)),
    set_description(Base, Number, Description).
