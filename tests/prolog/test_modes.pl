:- use_module('../../prolog/refine/modes').
:- use_module(tasks).

kinds(Facts, Examples, Predicate, Kinds) :-
    findall(Number, nth0(Number, Examples, _), Numbers),
    with_learner([], Facts, Examples, Base, inferred_modes(Base, Numbers, Modes)),
    memberchk(Predicate-Kinds, Modes).

trains(Facts, [+f(t1), +f(t2), -f(t3), -f(t4)]) :-
    findall(Fact,
            ( member(train(Train, Car, Colour, Weight),
                     [train(t1, c1, red, 2.5), train(t2, c2, red, 7.0),
                      train(t3, c3, blue, 1.5), train(t4, c4, blue, 4.0)]),
              member(Fact, [car(Train, Car), colour(Car, Colour), weight(Car, Weight)])
            ),
            Facts).

:- begin_tests(modes).

test(trains, [forall(member(Predicate-Expected, [ car/2-[object, object], colour/2-[object, constant],
                                                  weight/2-[object, number], concept(f)/1-[object] ])),
              Kinds == Expected]) :-
    trains(Facts, Examples),
    kinds(Facts, Examples, Predicate, Kinds).

test(a_later_argument_of_an_example_is_an_object_if_facts_describe_it, Kinds == [object, object, constant]) :-
    kinds([parent(ann, bob), parent(bob, cy)], [+f(ann, bob, sure)], concept(f)/3, Kinds).

test(an_example_s_own_facts_count, Car-Shape == [object, object]-[object, constant]) :-
    Examples = [+f(a):[car(a, c), shape(c, box)], -f(b):[car(b, c), shape(c, tank)]],
    kinds([], Examples, car/2, Car),
    kinds([], Examples, shape/2, Shape).

test(integers_that_line_up_with_the_examples_are_objects, Kinds == [object, number]) :-
    findall(age(Id, Age), ( between(1, 20, Id), Age is 100 + 7 * Id ), Facts),
    findall(+f(Id), between(1, 20, Id), Examples),
    kinds(Facts, Examples, age/2, Kinds).

test(the_earlier_entry_of_a_table_wins, Kinds == [constant]) :-
    mode_table([p/1-[constant], a/1-[number], p/1-[object]], Table),
    modes_of(Table, p, [x], Kinds).

test(another_arity_is_another_predicate, Kinds == [any, any]) :-
    modes_of([p/1-[constant]], p, [x, y], Kinds).

test(values_take_their_kinds, Typed == [object(1), constant(2), number(3), constant(none), number(4), object(x)]) :-
    typed_arguments([object, constant, number, number, any, any], [1, 2, 3, none, 4, x], Typed).

:- end_tests(modes).
