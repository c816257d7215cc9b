:- use_module('../../prolog/core/clauses').
:- use_module('../../prolog/refine/description').
:- use_module('../../prolog/refine/generalize').
:- use_module('../../prolog/core/prover').
:- use_module('../../prolog/refine/specialize').
:- use_module('../../prolog/exact/query_pack').
:- use_module(support).

generalized(Written, Facts, Clauses) :-
    clause_from(Written, Clause),
    with_base(Facts, [f(t)], Base, generalizations(Base, Clause, 0, Found)),
    maplist(normalized, Found, Clauses).

random_facts(Facts) :-
    findall(Fact,
            ( member(Fact, [car(t, a), car(t, b), car(t, c), long(a), long(b), red(b), red(c),
                            next(a, b), next(b, c), next(c, a)]),
              maybe(0.7)
            ; member(Car, [a, b, c]),
              ( random_between(1, 4, N), Fact = size(Car, N) ; random_member(S, [box, tank]), Fact = shape(Car, S) )
            ),
            Facts).

% The facts with variables for objects: the most specific clause that covers them.
bottom(Facts, Clause) :-
    findall(lit(Name, Terms), ( member(Fact, Facts), Fact =.. [Name|Values], maplist(term_for, Values, Terms) ), Body),
    normalized(clause(lit(f, [v(0)]), Body), Clause).

term_for(Value, Term) :-
    ( nth0(N, [t, a, b, c], Value) -> Term = v(N) ; Term = Value ).

:- begin_tests(generalize).

test(the_common_part_is_not_unique, Clauses == [Long, Red]) :-
    generalized(f(T)-[car(T, C), long(C), red(C)], [car(t, a), long(a), car(t, b), red(b)], Clauses),
    clause_from(f(T)-[car(T, C), long(C)], Long),
    clause_from(f(T)-[car(T, C), red(C)], Red).

test(two_cars_cannot_pair_with_one, Length == 2) :-
    generalized(f(T)-[car(T, C), long(C), car(T, D), red(D)], [car(t, a), long(a), red(a)], [clause(_, Body)|_]),
    length(Body, Length).

test(numbers_and_ranges_widen_to_their_hull, Clause == Expected) :-
    generalized(f(T)-[width(T, 2), height(T, range(3, 5))], [width(t, 7), height(t, 1)], [Clause|_]),
    clause_from(f(T)-[width(T, range(2, 7)), height(T, range(1, 5))], Expected).

test(different_constants_become_a_variable, Clause == Expected) :-
    generalized(f(T)-[roof(T, red), door(T, red)], [roof(t, blue), door(t, blue)], [Clause|_]),
    clause_from(f(T)-[roof(T, X), door(T, X)], Expected).

test(only_a_negation_that_fails_is_dropped, Clause == Expected) :-
    generalized(f(T)-[car(T, C), \+ [long(C)], \+ [red(C)]], [car(t, a), long(a)], [Clause|_]),
    clause_from(f(T)-[car(T, C), \+ [red(C)]], Expected).

test(a_generalization_covers_both_its_inputs, forall(between(1, 60, Seed))) :-
    set_random(seed(Seed)),
    random_facts(First),
    random_facts(Second),
    bottom(First, Clause),
    with_base(Second, [f(t)], Base, generalizations(Base, Clause, 0, Clauses)),
    assertion(Clauses \== []),
    forall(( member(General, Clauses), member(Facts, [First, Second]) ),
           assertion(with_base(Facts, [f(t)], Other, covers_any(Other, General, 1)))).

:- end_tests(generalize).

suggested(Written, Facts, Predicates, Extensions) :-
    clause_from(Written, Clause),
    with_base(Facts, [f(t)], Base,
              ( cut_description(Base, language([], Predicates, 3), [], 0, Description),
                matches(Base, Clause, 0, [t], 9, Environments)
              )),
    around(Description, Around),
    extensions(Clause, Environments, [], Around, options(3, open), Counted),
    pairs_keys(Counted, Extensions).

:- begin_tests(specialize).

test(it_looks_ahead_through_a_link, Extensions == [[Car], [Car, lit(long, [v(1)])]]) :-
    Car = lit(car, [v(0), v(1)]),
    suggested(f(_)-[], [car(t, a), long(a), car(u, b), red(b)], [car/2, long/1, red/1], Extensions).

test(what_the_match_used_is_not_offered_again, Extensions == [[lit(long, [v(1)])]]) :-
    suggested(f(T)-[car(T, _)], [car(t, a), long(a)], [car/2, long/1], Extensions).

test(a_pack_counts_as_separate_proofs_do, forall(between(1, 20, Seed))) :-
    set_random(seed(Seed)),
    random_facts(Facts),
    random_facts(Others),
    Written = f(T)-[car(T, _)],
    clause_from(Written, Clause),
    suggested(Written, Others, [car/2, long/1, red/1, next/2], Extensions),
    with_base(Facts, [f(t)], Base,
              ( coverage_counts(Base, Clause, Extensions, evidence(0, 1, [example(0, [t], 1)], []), Counts),
                findall(counts(Goals, 1, 0),
                        ( member(Goals, Extensions), extended(Clause, Goals, Longer), covers_any(Base, Longer, 1) ),
                        Expected)
              )),
    assertion(Counts == Expected).

test(a_bound_goes_between_a_positive_and_a_negative, Cuts == [cut(7, 4, 2, 0)]) :-
    Facts = [size(a, 9), size(b, 7), size(b, 1), size(c, 4)],
    Evidence = evidence(0, 1, [example(0, [a], 1), example(1, [b], 1)], [example(2, [c], 1)]),
    with_base(Facts, [], Base,
              coverage_counts(Base, clause(lit(f, [v(0)]), []), [[lit(size, [v(0), v(1)]), bound(v(1))]],
                              Evidence, Counts)),
    memberchk(cuts(_, >=, v(1), _, Cuts), Counts).

test(bounds_are_round, Bounds == [6, 5, 2.0, 0.125]) :-
    maplist(bound_between, [>=, =<, >=, =<], [7, 4, 2.31, 0.1241], [4, 7, 1.57, 0.1262], Bounds).

:- end_tests(specialize).
