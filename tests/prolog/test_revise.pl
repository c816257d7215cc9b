:- use_module('../../prolog/core/fact_base').
:- use_module('../../prolog/exact/revise').
:- use_module('../../prolog/exact/theory').
:- use_module(tasks).

% The revisions that one more example makes of a theory of the earlier ones.
revised(Settings, Written, Earlier, Last, Revisions) :-
    maplist(normal_clause, Written, Clauses),
    example_from(Last, Example),
    with_learner(Settings, [], Earlier, Base, ( restore(Base, [], [], Clauses), learn(Base, Example, Revisions) )).

revision(Step, Number, Removed0, Added0, revision(Step, Number, Removed, Added)) :-
    maplist(maplist(normal_clause), [Removed0, Added0], [Removed, Added]).

:- begin_tests(revise).

test(a_right_verdict_changes_nothing, Positive-Negative == []-[]) :-
    revised([], [f(X)-[sea(X)]], [], +f(a):[sea(a)], Positive),
    revised([], [f(X)-[sea(X)]], [], -f(a):[map(a)], Negative).

test(the_first_positive_gives_an_empty_body, Revisions == [Expected]) :-
    revised([], [], [], +f(a):[sea(a)], Revisions),
    revision('add clause', 0, [], [f(_)-[]], Expected).

test(generalizing_stops_short_of_a_negative, Revisions == [Expected]) :-
    Old = f(X)-[gold(X), sea(X)],
    revised([], [Old], [+f(a):[gold(a), sea(a)], -f(b):[gold(b)]], +f(c):[sea(c)], Revisions),
    revision(generalize, 2, [Old], [f(X)-[sea(X)]], Expected).

test(a_clause_is_added_when_none_can_be_generalized, Revisions == [Expected]) :-
    revised([], [f(X)-[sea(X)]], [+f(a):[sea(a)], -f(b):[map(b)]], +f(c):[gold(c)], Revisions),
    revision('add clause', 2, [], [f(X)-[gold(X)]], Expected).

test(a_literal_is_added_before_a_negation, Revisions == [Expected]) :-
    revised([], [f(X)-[]], [+f(a):[sea(a)]], -f(b):[war(b)], Revisions),
    revision('add literals', 1, [f(X)-[]], [f(X)-[sea(X)]], Expected).

test(a_negation_when_the_negative_has_all_that_the_positives_have, Revisions == [Expected]) :-
    revised([], [f(X)-[]], [+f(a):[sea(a)]], -f(b):[sea(b), war(b)], Revisions),
    revision('add negation', 1, [f(X)-[]], [f(X)-[\+ [war(X)]]], Expected).

test(a_clause_that_lumps_two_kinds_is_split, Revisions == [Expected]) :-
    Earlier = [+f(a):[sea(a), war(a)], +f(b):[gold(b), war(b)]],
    revised([], [f(X)-[]], Earlier, -f(c):[war(c)], Revisions),
    revision(split, 2, [f(X)-[]], [f(X)-[gold(X)], f(X)-[sea(X)]], Expected).

test(without_splitting_that_is_an_exception, Revisions == [revision('negative exception'(search), 2, [], [])]) :-
    revised([split-false], [f(_)-[]], [+f(a):[sea(a), war(a)], +f(b):[gold(b), war(b)]], -f(c):[war(c)], Revisions).

test(a_copy_of_a_negative_is_an_exception, Revisions == [revision('positive exception'(search), 1, [], [])]) :-
    revised([], [], [-f(a):[sea(a)]], +f(b):[sea(b)], Revisions).

test(a_search_that_is_cut_short_says_so, Revisions == [revision('positive exception'(effort), 1, [], [])]) :-
    revised([effort-1], [], [-f(a):[sea(a)]], +f(b):[gold(b)], Revisions).

test(one_miss_is_put_down_to_noise, Revisions == [revision('positive exception'(noise), 1, [], [])]) :-
    revised([noise-0.1], [], [-f(a):[sea(a)]], +f(b):[gold(b)], Revisions).

test(a_clause_that_a_new_one_makes_redundant_is_dropped, Revisions == [Added, Dropped]) :-
    revised([], [f(X)-[gold(X)]], [+f(a):[gold(a), sea(a)], -f(b):[map(b)]], +f(c):[sea(c)], Revisions),
    revision('add clause', 2, [], [f(X)-[sea(X)]], Added),
    revision('drop clause', 2, [f(X)-[gold(X)]], [], Dropped).

test(restoring_finds_the_coverage_and_the_errors, Rules-Errors == [rule(Clause, 0b011)]-0b110) :-
    normal_clause(f(X)-[sea(X)], Clause),
    with_learner([], [sea(a), sea(b)], [+f(a), -f(b), +f(c)], Base,
                 ( restore(Base, [], [], [Clause]), rules(Base, f, Rules), errors(Base, f, Errors) )).

test(settling_repairs_only_the_new_errors, Revisions == [Expected]) :-
    with_learner([], [gold(a), map(c)], [+f(a), -f(b), +f(c)], Base, settle(Base, [f], 0b100, Revisions)),
    revision('add clause', 0, [], [f(X)-[gold(X)]], Expected).

test(later_examples_leave_no_trace, Count-Labels-Sea-Gold == 1-(0b1-0)-0b1-0) :-
    with_learner([], [], [+f(a):[sea(a)], -f(b):[sea(b), gold(b)]], Base,
                 ( keep_first(Base, 1),
                   \+ own_facts(Base, 1, sea, _),
                   example_count(Base, Count),
                   labels(Base, f, Positives, Negatives),
                   name_bits(Base, sea, Sea, _),
                   name_bits(Base, gold, Gold, _)
                 )),
    Labels = Positives-Negatives.

:- end_tests(revise).
