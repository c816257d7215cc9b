:- use_module('../../prolog/core/clauses').
:- use_module('../../prolog/exact/search').
:- use_module(support).
:- use_module(tasks).

best(Settings, Facts, Examples, Changes, Clause) :-
    with_learner(Settings, Facts, Examples, Base,
                 ( search_task(Base, Changes, Task), best_clause(Task, [clause(lit(f, [v(0)]), [])], Found) )),
    normalized(Found, Clause).

:- begin_tests(search).

test(the_word_that_only_the_positives_share, Clause == Expected) :-
    best([], [], [+f(a):[sea(a), gold(a)], +f(b):[sea(b), map(b)], -f(c):[gold(c), map(c)]], _{}, Clause),
    normal_clause(f(X)-[sea(X)], Expected).

test(the_clause_covers_the_seed_though_another_would_cover_more, Clause == Expected) :-
    best([], [], [+f(a):[gold(a)], +f(b):[sea(b)], +f(c):[sea(c)], -f(d):[map(d)]], _{}, Clause),
    normal_clause(f(X)-[gold(X)], Expected).

test(a_link_and_the_property_behind_it, Clause == Expected) :-
    best([], [car(a, a1), red(a1), long(a1), car(b, b1), red(b1), car(c, c1), long(c1)], [+f(a), +f(b), -f(c)], _{},
         Clause),
    normal_clause(f(X)-[car(X, C), red(C)], Expected).

test(a_bound_lies_in_the_middle_of_the_gap, Clause == Expected) :-
    best([], [size(a, 9), size(b, 7), size(c, 2)], [+f(a), +f(b), -f(c)], _{}, Clause),
    normal_clause(f(X)-[size(X, range(5, inf))], Expected).

test(a_negation_of_what_only_the_negative_has, Clause == Expected) :-
    best([], [], [+f(a):[sea(a)], -f(b):[sea(b), war(b)]], _{moves: negate}, Clause),
    normal_clause(f(X)-[\+ [war(X)]], Expected).

test(nothing_tells_equal_examples_apart, fail) :-
    best([], [], [+f(a):[sea(a)], -f(b):[sea(b)]], _{moves: both}, _).

test(a_hidden_predicate_is_not_used, Clause == Expected) :-
    best([hidden-[sea]], [], [+f(a):[sea(a), gold(a)], +f(b):[sea(b)], -f(c):[map(c)]], _{}, Clause),
    normal_clause(f(X)-[gold(X)], Expected).

% A sample of one negative allows red or long alone, and the other negative refutes it.
test(a_result_from_a_sample_is_checked_on_all_examples, Goals == [lit(long, [v(0)]), lit(red, [v(0)])]) :-
    best([sample-1], [red(a), long(a), red(b), long(c)], [+f(a), -f(b), -f(c)], _{}, clause(_, Body)),
    msort(Body, Goals).

test(a_constant_in_the_head_is_tried_before_a_variable, Heads == [[v(0), red], [v(0), v(1)]]) :-
    with_base([], [f(a, red)], Base,
              findall(Head, bare_clause(Base, [concept(f)/2-[object, constant]], 0, clause(lit(f, Head), [])), Heads)).

test(a_repeated_object_is_one_variable_and_a_repeated_number_two, Head == [v(0), v(0), v(2), v(3)]) :-
    with_base([], [f(a, a, 1, 1)], Base, bare_clause(Base, [], 0, clause(lit(f, Head), []))).

test(over_thirty_names_are_a_large_vocabulary, Large == [31]) :-
    findall(Count,
            ( member(Count, [30, 31]),
              findall(Fact, ( between(1, Count, N), atom_concat(w, N, Word), Fact =.. [Word, a] ), Facts),
              with_learner([], [], [+f(a):Facts], Base, large_vocabulary(Base, 0))
            ),
            Large).

:- end_tests(search).
