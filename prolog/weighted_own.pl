:- module(weighted_own, []).

/** <module> Proving the rules that a reader wrote

They may be any function-free clauses, so they go to the general prover. The
base holds facts about the rated items, and each item judged brings its own.
*/

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('core/clauses').
:- use_module('core/fact_base').
:- use_module('core/prover').

:- public answer/2.

answer(new(Id, Facts), ok) :-
    new_base(Id, Base),
    forall(member(lit(Name, Arguments), Facts), add_fact(Base, Name, Arguments)).
answer(free(Id), ok) :-
    free_base(Id).
answer(judge(Id, Clauses, Cases), Verdicts) :-
    base(Id, Base),
    maplist(verdicts(Base, Cases), Clauses, Verdicts).
answer(prove(Id, Clause0, case(Item, Description)), Instances) :-
    base(Id, Base),
    linked(Clause0, Clause),
    findall(Instance, once(proof(Base, Clause, passing(Description), [Item], Instance)), Instances).

% Linking puts each literal after one that binds it, whatever order the reader wrote.
verdicts(Base, Cases, Clause0, Verdicts) :-
    linked(Clause0, Clause),
    clause_goal(Base, descriptions, Clause, passing(Description), [Item], _, Goal),
    length(Cases, Count),
    bounded(findall(Verdict, ( member(case(Item, Description), Cases), ( Goal -> Verdict = 1 ; Verdict = 0 ) ), Verdicts), Count).
