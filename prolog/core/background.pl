:- module(background, [add_background/3, provide/2, usable/2, undefined/2, rule_instance/6, depends_on/3]).

/** <module> Shared facts and the rules that derive more of them

The background is a Prolog program in the base's sandbox. Its rules also see
the description of the example in hand, and the concepts that others use. A
goal that raises an error is false.
*/

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(clause_terms).
:- use_module(fact_base).
:- use_module(prover).
:- use_module(pure_goals).
:- use_module(sandboxed).

%!  add_background(+Base, +Terms, -Counts) is det.
%
%   Terms and Counts are as in load_terms/4. A rule may also use at_least/3
%   and range/2, as a learned clause does.

add_background(Base, Terms0, Counts) :-
    maplist(expanded, Terms0, Terms),
    base_module(Base, Box),
    load_terms(Box, Terms, [table(true), unsafe(defer)], Counts),
    program_changed(Base).

expanded(Line-Term0, Line-Term) :-
    (   nonvar(Term0), Term0 = (Head :- Body0)
    ->  plain(Body0, Body),
        Term = (Head :- Body)
    ;   Term = Term0
    ).

plain(Goal, Goal) :- ( \+ compound(Goal) ; is_dict(Goal) ), !.
plain(at_least(Count, X, Goal0), ( findall(X, Goal, Xs), sort(Xs, Set), length(Set, N), N >= Count )) :-
    integer(Count),
    var(X),
    !,
    plain(Goal0, Goal).
plain(Goal0, Goal) :-
    compound_name_arguments(Goal0, Name, Arguments0),
    (   memberchk(Name, [',', ;, \+])
    ->  maplist(plain, Arguments0, Arguments),
        Goal =.. [Name|Arguments]
    ;   Name \== (=),
        append(Before, [Range|After], Arguments0),
        interval(Range, _),
        Range = range(Low, High)
    ->  append(Before, [X|After], Arguments),
        Open =.. [Name|Arguments],
        plain(( Open, number(X), X >= Low, X =< High ), Goal)
    ;   Goal = Goal0
    ).

%!  provide(+Base, +Predicate) is det.
%
%   If the background lacks Predicate and Prolog has a pure one, use that.

provide(Base, Name/Arity) :-
    length(Arguments, Arity),
    Goal =.. [Name|Arguments],
    (   \+ base_predicate(Base, _, Name/Arity),
        (   library_goal(Goal, Pure)
        ;   catch(pure_body(==(none), Goal, Pure, []), refusal(_), fail)
        )
    ->  add_derivation(Base, Name, Arguments, _, Pure)
    ;   true
    ).

%!  usable(+Base, +Predicate) is semidet.
%
%   Predicate rests on no rule that the sandbox refused.

usable(Base, Predicate) :-
    base_module(Base, Box),
    \+ refused(Box, Predicate, _, _).

%!  undefined(+Base, -Predicates) is det.
%
%   Rules call the ordered set Predicates, and nothing so far defines them.

undefined(Base, Predicates) :-
    base_module(Base, Box),
    findall(Name/Arity,
            ( called(Box, Name/Arity),
              name_bits(Base, Name, 0, _),
              functor(Goal, Name, Arity),
              \+ library_goal(Goal, _)
            ),
            All),
    sort(All, Predicates).

%!  depends_on(+Base, +Predicate, ?Other) is semidet.
%
%   The rules for Predicate use Other, directly or through other rules.

depends_on(Base, Predicate, Other) :-
    base_module(Base, Box),
    reaches(Box, Predicate, Other).

%!  rule_instance(+Base, +Scope, +Name, +Values, -Rule, -Instance) is nondet.
%
%   The background's Rule proves Name of Values, as its Instance shows. Of a
%   disjunction they keep the side that holds.

rule_instance(Base, Scope, Name, Values, Rule, Instance) :-
    base_module(Base, Box),
    length(Values, Arity),
    functor(Head, Name, Arity),
    sandboxed_rule(Box, Head, Whole, Box:Pure),
    alternative(Whole, Pure, Body, Goal),
    term_clause((Head :- Body), Rule),
    Head =.. [Name|Values],
    bounded(in_scope(Base, Scope, Box:Goal), 1),
    term_clause((Head :- Body), Instance).

alternative((A0, B0), (PureA0, PureB0), (A, B), (PureA, PureB)) :-
    !,
    alternative(A0, PureA0, A, PureA),
    alternative(B0, PureB0, B, PureB).
alternative((A ; B), (PureA ; PureB), Body, Goal) :-
    A \= (_ -> _),
    !,
    member(Side-Pure, [A-PureA, B-PureB]),
    alternative(Side, Pure, Body, Goal).
alternative(Body, Goal, Body, Goal).
