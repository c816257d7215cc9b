:- use_module('../../prolog/core/clause_terms').
:- use_module('../../prolog/core/fact_base').
:- use_module('../../prolog/core/plan').
:- use_module('../../prolog/core/prover').
:- use_module('../../prolog/exact/context').
:- use_module('../../prolog/exact/theory').
:- use_module('../../prolog/exact/program_coverage').
:- use_module('../../prolog/io/reader').
:- use_module('../../prolog/program/binding_table').
:- use_module('../../prolog/program/conjunctions').
:- use_module('../../prolog/program/invention').
:- use_module('../../prolog/program/language').
:- use_module('../../prolog/program/recursion').
:- use_module('../../prolog/program/synthesis').
:- use_module('../../prolog/program/types').
:- use_module('../../prolog/refine/most_specific').
:- use_module(support).

:- meta_predicate with_task(+, +, -, 0).

% Examples is a list of Label-Atom.
with_task(Text, Examples, Context, Goal) :-
    with_base([], [], Base,
              ( configure(Base, [noise-0, uses-[], modes-[], infer_modes-true, hidden-[], given-[], bias-none, depth-3,
                                 max_length-5, beam-2, sample-30, effort-5_000_000, recursion-auto, invention-false]),
                read_background(Base, Text, _),
                forall(( member(Label-Atom, Examples), Atom =.. [f|Arguments] ),
                       record_example(Base, example(Label, f, Arguments, []), _, _, _, _)),
                context(Base, f, Plain),
                with_language(Plain.put(definitions, []), Context),
                Goal
              )).

trains("car(t1, a). car(t1, b). car(t2, c). long(a). long(c). shut(a). shut(b). shut(d).",
       [positive-f(t1), negative-f(t2)]).

line("e(a, b). e(b, c). e(c, d). e(d, g). e(g, h).",
     [positive-f(a, b), positive-f(a, c), positive-f(b, g), positive-f(a, g), positive-f(a, h), positive-f(c, h),
      negative-f(b, a), negative-f(c, b), negative-f(c, c), negative-f(g, c)]).

car_table(Context, Table) :-
    memberchk(mode(car, [any(Train), any(Car)]), Context.declared),
    clause_table(Context, clause(lit(f, [v(0)]), [lit(car, [v(0), v(1)])]), [v(0)-Train, v(1)-Car], 0b11, Table0),
    deeper(Context, Table0, Table).

:- begin_tests(binding_table).

test(each_example_s_rows_are_followed_by_its_mark, Fill-Marks == 0b01011-[2-0, 4-1]) :-
    trains(Text, Examples),
    with_task(Text, Examples, Context, car_table(Context, Table)),
    table{fill: Fill, marks: Marks} :< Table.

test(a_feature_covers_what_the_prover_says_its_clause_does) :-
    trains(Text, Examples),
    with_task(Text, Examples, Context,
              ( car_table(Context, Table),
                table{features: [First|Others], clause: clause(Head, Start)} :< Table,
                get_dict(base, Context, Base),
                forall(member(feature(Rows, Needs, _, Tests), [First|Others]),
                       ( literals_of(Table, Needs, Literals),
                         append([Start, Literals, Tests], Body),
                         examples_of(Table, Rows, Bits),
                         plain_coverage(Base, f, [clause(Head, Body)], 0b11, [rule(_, Bits)])
                       ))
              )).

:- end_tests(binding_table).

:- begin_tests(conjunctions).

test(the_shortest_that_excludes_the_negative, Body == [lit(car, [v(0), v(1)]), lit(shut, [v(1)])]) :-
    trains(Text, Examples),
    with_task(Text, Examples, Context,
              ( car_table(Context, Table),
                Search = search(0b01011, 1, 0b01, 0b10),
                best_conjunction(Context, Table, Search, table_clause(Context, Table), -10, clause(_, Body)-_)
              )).

:- end_tests(conjunctions).

:- begin_tests(recursion).

test(a_chain_has_a_row_for_each_call, Mark == 6) :-
    line(Text, Examples),
    with_task(Text, Examples, Context,
              chain_table(Context, step([lit(e, [v(0), v(2)])], [v(0)-v(2), v(1)-v(1)], passed), 0, Table)),
    get_dict(marks, Table, [Mark-0|_]).

test(a_step_without_end_has_no_table, fail) :-
    with_task("up(X, Y) :- Y is X + 1.", [positive-f(1)], Context,
              chain_table(Context, step([lit(up, [v(0), v(1)])], [v(0)-v(1)], passed), 0, _)).

test(synthesis_finds_the_two_clauses, Lengths == [1, 2]) :-
    line(Text, Examples),
    with_task(Text, Examples, Context, synthesized(Context, 5_000_000, short, Rules)),
    findall(Length, ( member(rule(clause(_, Body), _), Rules), length(Body, Length) ), All),
    msort(All, Lengths).

:- end_tests(recursion).

:- begin_tests(language).

test(ids_are_not_scores, Domains == [[1, 2, 3, 4, 5, 6, 7, 8], [1, 2]]) :-
    with_task("s(1, 1). s(2, 2). s(3, 1). s(4, 1). s(5, 2). s(6, 2). s(7, 1). s(8, 1).",
              [positive-f(1, 1), positive-f(4, 2), positive-f(7, 2)], Context, domains(Context, Domains)).

test(a_relation_taken_twice_is_offered, Body == [lit(e, [v(0), v(2)]), lit(e, [v(2), v(1)])]) :-
    line(Text, Examples),
    with_task(Text, Examples, Context, with_inventions(Context, Richer)),
    get_dict(definitions, Richer, [clause(lit(f_1, _), Body)]).

:- end_tests(language).

:- begin_tests(most_specific).

test(all_about_one_object_comes_before_the_next, Names == [car, long, shut, car, shut]) :-
    trains(Text, Examples),
    with_task(Text, Examples, Context, example_clause(Context, 0, clause(_, Body))),
    findall(Name, member(lit(Name, _), Body), Names).

:- end_tests(most_specific).

:- begin_tests(clause_terms).

test(a_value_is_never_taken_for_syntax, [forall(member(Value, [v(0), range(1, 2), [], "a", - 1, 'a b'-[x]]))]) :-
    value_argument(Value, term(Text)),
    argument_value(term(Text), Back),
    Back == Value.

test(two_terms_can_be_exempt_from_identity, Bits-Exempt == 0-1) :-
    clause_from(f(X)-[e(X, _)], Strict),
    clause_from(f(X)-[e(X, Y), may_equal(X, Y)], Loose),
    with_base([e(a, a)], [f(a)], Base, ( covered(Base, Strict, 1, Bits), covered(Base, Loose, 1, Exempt) )).

test(a_deadline_ends_a_search_and_no_other_proof, Outcome == spent) :-
    findall(Ended, ( set_deadline(0), bounded(true, 1), within_effort(true, 1000, Ended) ), [Outcome]).

:- end_tests(clause_terms).
