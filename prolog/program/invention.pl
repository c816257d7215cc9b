:- module(invention, [with_inventions/2, with_definitions/3, invented_names/3]).

/** <module> Predicates that the task does not have

Two kinds are offered to the search as if the background had them: the union
of two predicates of the same types, as a parent is a mother or a father, and
a relation taken twice. A program that uses one pays for its definition.
*/

:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth0/3, nth1/3]).
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module(language).

most_inventions(16).

%!  with_inventions(+Context0, -Context) is semidet.
%
%   Context has their modes, and their clauses under the key `definitions`.
%   Fails if there is nothing to invent.

with_inventions(Context0, Context) :-
    most_inventions(Most),
    once(findnsols(Most, Places-Bodies, invention(Context0.declared, Places, Bodies), Inventions)),
    Inventions \== [],
    names(Context0, Inventions, Names),
    findall(mode(Name, Places), ( nth1(N, Inventions, Places-_), nth1(N, Names, Name) ), Modes),
    findall(clause(lit(Name, Head), Body),
            ( nth1(N, Inventions, Places-Bodies), nth1(N, Names, Name), arguments(Places, Head), member(Body, Bodies) ),
            Definitions),
    with_modes(Modes, Context0.put(definitions, Definitions), Context).

invention(Modes, Places, [[lit(First, Arguments)], [lit(Second, Arguments)]]) :-
    append(_, [mode(First, Places)|Later], Modes),
    Places = [_, _|_],
    \+ memberchk(constant(_), Places),
    member(mode(Second, Places), Later),
    arguments(Places, Arguments).
invention(Modes, [From, To], [[lit(Name, [v(0), v(2)]), lit(Name, [v(2), v(1)])]]) :-
    member(mode(Name, [From, To]), Modes),
    \+ memberchk(constant(_), [From, To]),
    arg(1, From, Type),
    arg(1, To, Type).

arguments(Places, Arguments) :-
    findall(v(N), nth0(N, Places, _), Arguments).

% grandparent_1, grandparent_2 and so on, but none that the task has.
names(Context, Items, Names) :-
    length(Items, Count),
    once(findnsols(Count, Name, free_name(Context.base, Context.concept, Name), Names)).

free_name(Base, Concept, Name) :-
    between(1, inf, N),
    atomic_list_concat([Concept, '_', N], Name),
    \+ recall(Base, labels(Name), _),
    ( base_predicate(Base, _, Name/_) -> recall(Base, concept(Name), _) ; true ).

%!  with_definitions(+Context, +Clauses, -Definitions) is det.
%
%   Definitions are those of Context that Clauses use.

with_definitions(Context, Clauses, Definitions) :-
    include(needed(Clauses), Context.definitions, Definitions).

needed(Clauses, clause(lit(Name, _), _)) :-
    calls(Clauses, Name).

%!  invented_names(+Context, +Clauses0, -Clauses) is det.
%
%   Number the invented predicates of Clauses0 from 1.

invented_names(Context, Clauses0, Clauses) :-
    Concept = Context.concept,
    findall(Name, ( member(clause(lit(Name, _), _), Clauses0), Name \== Concept ), All),
    sort(All, Old),
    ( Old == [] -> New = [] ; names(Context, Old, New) ),
    maplist(renamed(Old-New), Clauses0, Clauses).

renamed(Names, clause(Head0, Body0), clause(Head, Body)) :-
    maplist(renamed_literal(Names), [Head0|Body0], [Head|Body]).

renamed_literal(Old-New, Literal0, Literal) :-
    (   Literal0 = lit(Name0, Arguments), nth1(N, Old, Name0)
    ->  nth1(N, New, Name),
        Literal = lit(Name, Arguments)
    ;   Literal = Literal0
    ).
