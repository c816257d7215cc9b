:- module(shipped, []).

/** <module> The rules of items.pl, as the ground terms of core/clauses.pl
*/

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(prolog_code), [comma_list/2]).
:- use_module('../items', []).

:- public answer/2.

answer(rules, Rules) :-
    module_property(items, exports(Predicates)),
    findall(clause(First, Rest),
            ( member(Name/Arity, Predicates),
              functor(Head, Name, Arity),
              clause(items:Head, Body),
              comma_list(Body, Goals),
              maplist(literal, [Head|Goals], [First|Rest]),
              numbervars([First|Rest], 0, _, [functor_name(v)])
            ),
            Rules).

literal(Goal, lit(Name, Arguments)) :-
    Goal =.. [Name|Arguments].
