:- use_module('../../prolog/core/clauses').
:- use_module(support).

:- begin_tests(clauses).

test(bounds_fold_to_the_tightest_range, Clause == Expected) :-
    clause_from(f(A)-[size(A, N), N >= 1, N >= 3, N =< 9], Open),
    clause_from(f(A)-[size(A, range(3, 9))], Expected),
    normalized(Open, Clause).

test(a_shared_number_keeps_its_comparison, Clause == Open) :-
    clause_from(f(A)-[width(A, N), height(A, N), N >= 1], Open),
    normalized(Open, Clause).

test(unfolding_is_undone_by_normalizing, Again == Clause) :-
    clause_from(f(A)-[box(A, range(ninf, 2), range(1, 5))], Clause),
    unfolded(Clause, Open),
    Open = clause(_, [_, _, _, _]),
    normalized(Open, Again).

test(unlinked_goals_go_and_the_rest_follow_their_links, Clause == Expected) :-
    clause_from(f(A)-[\+ [red(B)], long(B), stray(C), \+ [red(C)], has(A, B)], Loose),
    clause_from(f(A)-[has(A, B), long(B), \+ [red(B)]], Expected),
    normalized(Loose, Clause).

test(equality_is_substituted, Clause == Expected) :-
    clause_from(f(A)-[colour(A, _)], Open),
    clause_from(f(A)-[colour(A, red)], Expected),
    extended(Open, [lit(=, [v(1), red])], Clause).

test(cost, Cost =:= 1.5 + 2 + 2) :-
    clause_from(f(A)-[colour(A, red), size(A, range(1, inf)), \+ [round(A)]], Clause),
    clause_cost(Clause, Cost).

:- end_tests(clauses).
