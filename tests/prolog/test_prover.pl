:- use_module('../../prolog/core/bitsets').
:- use_module('../../prolog/core/fact_base').
:- use_module('../../prolog/core/prover').
:- use_module(support).

covering(Written, Facts, Numbers) :-
    clause_from(Written, Clause),
    with_base(Facts, [f(t1), f(t2)], Base, covered(Base, Clause, 0b11, Bits)),
    bits_list(Bits, Numbers).

:- begin_tests(prover).

test(two_variables_are_two_objects, Numbers == [1]) :-
    covering(f(T)-[car(T, _), car(T, _)], [car(t1, a), car(t2, b), car(t2, c)], Numbers).

test(a_variable_is_not_a_constant_of_its_clause, Numbers == [1]) :-
    covering(f(T)-[tag(T, sea), tag(T, _)], [tag(t1, sea), tag(t2, sea), tag(t2, war)], Numbers).

test(numbers_are_exempt, Numbers == [0]) :-
    covering(f(T)-[width(T, _), height(T, _)], [width(t1, 1), height(t1, 1)], Numbers).

test(negation_needs_one_match_to_survive, Numbers == [1]) :-
    covering(f(T)-[car(T, C), \+ [long(C)]], [car(t1, a), long(a), car(t2, b), long(b), car(t2, c)], Numbers).

test(negation_ignores_terms_that_it_does_not_mention, Numbers == [1]) :-
    covering(f(T)-[car(T, _), \+ [car(T, C), long(C)]], [car(t1, a), long(a), car(t2, b)], Numbers).

test(a_range_is_closed, Numbers == [0]) :-
    covering(f(T)-[size(T, range(1, 2))], [size(t1, 2), size(t2, 2.5)], Numbers).

test(a_symbol_is_never_evaluated, Numbers == []) :-
    covering(f(T)-[size(T, N), N > 1], [size(t1, pi), size(t2, e)], Numbers).

test(a_comparison_waits_for_its_variable, Numbers == [1]) :-
    covering(f(T)-[N > 1, size(T, N)], [size(t1, 1), size(t2, 2)], Numbers).

test(counting_is_of_different_values, Numbers == [1]) :-
    covering(f(T)-[at_least(2, C, [car(T, C)])], [car(t1, a), car(t1, a), car(t2, b), car(t2, c)], Numbers).

test(built_in_names_are_only_data, Numbers == [1]) :-
    covering(f(T)-[atom(T), halt(T), \+ [shell(T)]], [atom(t2), halt(t2)], Numbers).

test(a_proof_shows_the_values, Instance == clause(lit(f, [t9]), [lit(size, [t9, 4])])) :-
    clause_from(f(T)-[size(T, range(3, inf))], Clause),
    with_base([], [], Base, proof(Base, Clause, passing([size-[[t9, 1], [t9, 4]]]), [t9], Instance)).

test(a_long_proof_is_refused, throws(refusal(too_long))) :-
    findall(car(t1, N), between(1, 60, N), Facts),
    covering(f(T)-[car(T, _), car(T, _), car(T, _), car(T, _), car(T, N), N > 100], Facts, _).

test(a_freed_base_leaves_no_facts_to_the_next, Numbers == []) :-
    covering(f(T)-[old(T)], [old(t1)], [0]),
    covering(f(T)-[old(T)], [old(t9)], Numbers).

% trie_update/3 in SWI-Prolog 9.0 leaves the first atom held and the last one released twice.
test(replacing_a_value_keeps_atom_counts_right, After == Before) :-
    Atoms = [first_remembered, last_remembered],
    maplist('$atom_references', Atoms, Before),
    with_base([], [], Base, forall(member(Atom, Atoms), remember(Base, key, [Atom]))),
    maplist('$atom_references', Atoms, After).

:- end_tests(prover).
