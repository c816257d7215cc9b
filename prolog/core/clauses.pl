:- module(clauses,
          [ comparison/1,
            positive_literal/1,
            constant/1,
            variables_of/2,
            next_variable/2,
            map_arguments/3,
            goals_cost/2,
            clause_cost/2,
            unfolded/2,
            extended/3,
            linked/2,
            normalized/2,
            renumbered/2,
            replaced/4,
            calls/2,
            open_head/2
          ]).

/** <module> Clauses as ground terms

    clause(Head, Body)
    lit(Name, Arguments)    not(Goals)    at_least(Count, v(N), Goals)
    an atom    a number    v(N)    range(Low, High)    term(Text)

A clause is ground, so it can be compared, sorted and stored as it is, and
no name in it can be mistaken for a goal. The open ends of a range are
`ninf` and `inf`. Operators work on the _unfolded_ form, where a range is a
variable with comparisons, and theories hold the _normalized_ form.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [exclude/3, foldl/4, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, max_list/2, member/2, min_list/2, nth0/3, select/3]).

:- meta_predicate map_arguments(2, +, -).

%!  comparison(+Goal) is semidet.

comparison(lit(Name, [_, _])) :-
    operator(Name).

operator(<).
operator(=<).
operator(>).
operator(>=).
operator(=).
operator(\=).
operator(may_equal).                            % exempts two terms from Object Identity

%!  positive_literal(+Goal) is semidet.
%
%   Goal looks up facts, and so binds variables.

positive_literal(Goal) :-
    Goal = lit(_, _),
    \+ comparison(Goal).

%!  constant(+Argument) is semidet.

constant(Argument) :-
    ( atomic(Argument) -> true ; Argument = term(_) ).

%!  variables_of(+Term, -Variables) is det.
%
%   The distinct variables of a clause, goal or list of goals, in order.

variables_of(Term, Variables) :-
    occurrences(Term, Occurrences, []),
    first_occurrences(Occurrences, [], Variables).

occurrences(v(N), [v(N)|Rest], Rest) :- !.
occurrences([Term|Terms], Found, Rest) :- !, occurrences(Term, Found, More), occurrences(Terms, More, Rest).
occurrences(lit(_, Arguments), Found, Rest) :- !, occurrences(Arguments, Found, Rest).
occurrences(clause(Head, Body), Found, Rest) :- !, occurrences([Head|Body], Found, Rest).
occurrences(not(Goals), Found, Rest) :- !, occurrences(Goals, Found, Rest).
occurrences(at_least(_, Counted, Goals), Found, Rest) :- !, occurrences([Counted|Goals], Found, Rest).
occurrences(_, Rest, Rest).

first_occurrences([], _, []).
first_occurrences([Variable|Variables], Seen, Distinct) :-
    (   memberchk(Variable, Seen)
    ->  first_occurrences(Variables, Seen, Distinct)
    ;   Distinct = [Variable|More],
        first_occurrences(Variables, [Variable|Seen], More)
    ).

%!  next_variable(+Term, -N) is det.
%
%   N is above the number of every variable in Term.

next_variable(Term, Next) :-
    occurrences(Term, Occurrences, []),
    sort(0, @>, [v(-1)|Occurrences], [v(Last)|_]),
    Next is Last + 1.

%!  map_arguments(:Map, +Term0, -Term) is det.
%
%   Apply Map to every argument in a clause, goal or list of goals.

map_arguments(Map, Term0, Term) :-
    mapped(Term0, Map, Term).

mapped([], _, []).
mapped([Goal0|Goals0], Map, [Goal|Goals]) :- mapped(Goal0, Map, Goal), mapped(Goals0, Map, Goals).
mapped(clause(Head0, Body0), Map, clause(Head, Body)) :- mapped([Head0|Body0], Map, [Head|Body]).
mapped(lit(Name, Arguments0), Map, lit(Name, Arguments)) :- maplist(Map, Arguments0, Arguments).
mapped(not(Goals0), Map, not(Goals)) :- mapped(Goals0, Map, Goals).
mapped(at_least(Count, Counted0, Goals0), Map, at_least(Count, Counted, Goals)) :-
    call(Map, Counted0, Counted),
    mapped(Goals0, Map, Goals).

%!  replaced(+Old, +New, +Argument0, -Argument) is det.

replaced(Old, New, Argument0, Argument) :-
    (   Argument0 == Old
    ->  Argument = New
    ;   Argument = Argument0
    ).

%!  goals_cost(+Goals, -Cost) is det.
%!  clause_cost(+Clause, -Cost) is det.
%
%   How much there is to read, and so how much room for coincidence: 1 for
%   a literal, a bound or a negation, and a half for a constant.

goals_cost(Goals, Cost) :-
    foldl(add_goal_cost, Goals, 0, Cost).

clause_cost(clause(_, Body), Cost) :-
    goals_cost(Body, Cost).

add_goal_cost(lit(Name, Arguments), Cost0, Cost) :-
    (   comparison(lit(Name, Arguments))
    ->  comparison_cost(Name, Own),
        Cost is Cost0 + Own
    ;   foldl(add_argument_cost, Arguments, Cost0, Cost1),
        Cost is Cost1 + 1
    ).
add_goal_cost(not(Goals), Cost0, Cost) :-
    goals_cost(Goals, Inner),
    Cost is Cost0 + Inner + 1.
add_goal_cost(at_least(_, _, Goals), Cost0, Cost) :-
    add_goal_cost(not(Goals), Cost0, Cost).

comparison_cost(=, 0.5) :- !.
comparison_cost(\=, 0) :- !.
comparison_cost(may_equal, 0) :- !.
comparison_cost(_, 1).

add_argument_cost(v(_), Cost, Cost) :- !.
add_argument_cost(range(Low, High), Cost0, Cost) :-
    !,
    (   number(Low), number(High)
    ->  Cost is Cost0 + 2
    ;   Cost is Cost0 + 1
    ).
add_argument_cost(_, Cost0, Cost) :-
    Cost is Cost0 + 0.5.

%!  unfolded(+Clause0, -Clause) is det.
%
%   Each range in a positive literal becomes a variable with comparisons.

unfolded(clause(Head, Body0), clause(Head, Body)) :-
    append(Before, [lit(Name, Arguments0)|After], Body0),
    append(Left, [range(Low, High)|Right], Arguments0),
    !,
    next_variable([Head|Body0], N),
    append(Left, [v(N)|Right], Arguments),
    findall(lit(Operator, [v(N), End]), ( member(Operator-End, [(>=)-Low, (=<)-High]), number(End) ), Bounds),
    append(Bounds, After, Rest),
    append(Before, [lit(Name, Arguments)|Rest], Body1),
    unfolded(clause(Head, Body1), clause(Head, Body)).
unfolded(Clause, Clause).

%!  extended(+Clause0, +Goals, -Clause) is det.
%
%   Clause0 with Goals added. `Variable = Constant` is substituted.

extended(clause(Head, Body0), Goals, Clause) :-
    append(Body0, Goals, Body),
    substituted(clause(Head, Body), Clause).

substituted(clause(Head, Body0), Clause) :-
    select(lit(=, [v(N), Constant]), Body0, Body),
    constant(Constant),
    !,
    map_arguments(replaced(v(N), Constant), clause(Head, Body), Clause1),
    substituted(Clause1, Clause).
substituted(Clause, Clause).

%!  linked(+Clause0, -Clause) is det.
%
%   Keep the goals that a chain of shared variables ties to the head, each
%   after a literal that binds what it needs. Negations and counts go last.

linked(clause(Head, Body0), clause(Head, Body)) :-
    variables_of(Head, Bound0),
    partition(is_literal, Body0, Literals0, Others0),
    chained(Literals0, Bound0, Literals, Bound),
    exclude(apart_from(Bound), Others0, Others),
    append(Literals, Others, Body).

is_literal(lit(_, _)).

chained(Literals0, Bound0, [Literal|Literals], Bound) :-
    select(Literal, Literals0, Rest),
    variables_of(Literal, Variables),
    (   comparison(Literal)
    ->  \+ ( member(Variable, Variables), \+ memberchk(Variable, Bound0) )
    ;   \+ apart_from(Bound0, Literal)
    ),
    !,
    append(Variables, Bound0, Bound1),
    chained(Rest, Bound1, Literals, Bound).
chained(_, Bound, [], Bound).

apart_from(Bound, Goal) :-
    occurrences(Goal, Variables, []),
    Variables \== [],
    \+ ( member(Variable, Variables), memberchk(Variable, Bound) ).

%!  normalized(+Clause0, -Clause) is det.
%
%   Linked, with ranges where a variable is only bounded, and with the
%   variables numbered in order of appearance.

normalized(Clause0, Clause) :-
    linked(Clause0, Clause1),
    folded(Clause1, Clause2),
    renumbered(Clause2, Clause).

%!  renumbered(+Clause0, -Clause) is det.

renumbered(Clause0, Clause) :-
    variables_of(Clause0, Variables),
    map_arguments(renumbered(Variables), Clause0, Clause).

renumbered(Variables, v(Old), v(New)) :-
    nth0(New, Variables, v(Old)),
    !.
renumbered(_, Argument, Argument).

folded(clause(Head, Body0), Clause) :-
    member(Bound, Body0),
    bound_on(Variable, Bound),
    partition(bound_on(Variable), Body0, Bounds, Body1),
    occurrences([Head|Body1], Occurrences, []),
    select(Variable, Occurrences, Others),
    \+ memberchk(Variable, Others),
    member(lit(Name, Arguments), Body1),
    memberchk(Variable, Arguments),
    positive_literal(lit(Name, Arguments)),
    !,
    tightest(>=, Bounds, Low),
    tightest(=<, Bounds, High),
    map_arguments(replaced(Variable, range(Low, High)), Body1, Body),
    folded(clause(Head, Body), Clause).
folded(Clause, Clause).

bound_on(v(N), lit(Operator, [v(N), End])) :-
    memberchk(Operator, [>=, =<]),
    number(End).

tightest(Operator, Bounds, End) :-
    findall(Number, member(lit(Operator, [_, Number]), Bounds), Numbers),
    tightest_end(Operator, Numbers, End).

tightest_end(>=, Numbers, End) :- ( max_list(Numbers, End) -> true ; End = ninf ).
tightest_end(=<, Numbers, End) :- ( min_list(Numbers, End) -> true ; End = inf ).

%!  calls(+Clauses, +Name) is semidet.
%
%   The body of one of the Clauses affirms Name.

calls(Clauses, Name) :-
    member(clause(_, Body), Clauses),
    memberchk(lit(Name, _), Body),
    !.

%!  open_head(+Clause, -Variable) is nondet.
%
%   Variable stands once in the head and nowhere else, so anything fits it.

open_head(clause(lit(_, Arguments), Body), v(N)) :-
    append(Before, [v(N)|After], Arguments),
    variables_of([Before, After, Body], Others),
    \+ memberchk(v(N), Others).
