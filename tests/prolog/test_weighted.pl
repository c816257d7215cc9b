:- use_module('../../prolog/weighted').

:- begin_tests(weighted).

% Four items by one author (term 1, slot 0). Term 2 is a word of the liked ones, term 3 of the disliked one.
ask(Events, Request, Reply) :-
    Rated = [ rated(item([1, 2], [0-[1]], [], 0), [liked, loved]),
              rated(item([1, 2], [0-[1]], [0], 3), [liked]),
              rated(item([1, 3], [0-[1]], [0, 1], -1), [disliked]),
              rated(item([1, 2], [0-[1]], [2], 0), [liked])
            | Events
            ],
    setup_call_cleanup(weighted:answer(new(test), _),
                       once(weighted:answer(on(test, Rated, Request), Reply)),
                       weighted:answer(free(test), _)).

test(no_example_is_its_own_evidence, Sets == ["e", "b", "4"]) :-
    ask([], cover([rule(likes, [count(0, loved, 1)]), rule(likes, [count(0, disliked, 1)]), rule(likes, [count(0, liked, 3)])]), Sets).

test(links_are_replaced, Sets == ["5"]) :-
    ask([relink(0, [1]), relink(1, [2])], cover([rule(likes, [count(resembles, liked, 1)])]), Sets).

test(a_faded_example_is_no_evidence, Sets == ["0"]) :-
    ask([fade(0)], cover([rule(likes, [count(0, loved, 1)])]), Sets).

test(crowd_and_negation, Sets == ["2", "4"]) :-
    ask([], cover([rule(likes, [count(crowd, above, 3)]), rule(likes, [1, not(2)])]), Sets).

test(a_passing_item, Fired == ["5"]) :-
    ask([], judge([rule(likes, [count(0, favourite, 1)]), rule(likes, [2]), rule(likes, [not(3)])], [item([], [0-[1]], [], 0)-(-1)]), Fired).

test(moves, Found == [generalize-[2], add_clause-[2], specialize-[count(0, disliked, 2)]]) :-
    ask([], moves(3, likes, [rule(likes, [2, 3]), rule(dislikes, [count(0, disliked, 1)])], []), Moves),
    findall(Step-Flags, ( member([Step, _, _, Flags, _], Moves), Step \== add_negation ), Found).

:- end_tests(weighted).
