:- use_module('../../prolog/weighted').

:- begin_tests(weighted).

% Four items by one author: term 1, in slot 0. The third is disliked, and the first comes to resemble the second.
ask(Events, Request, Reply) :-
    Rated = [ rated(item([0-[1]], [], 0), [liked, loved], [], []),
              rated(item([0-[1]], [0], 3), [liked], [0], []),
              rated(item([0-[1]], [0, 1], -1), [disliked], [], []),
              rated(item([0-[1]], [2], 0), [liked], [], [])
            | Events
            ],
    setup_call_cleanup(weighted:answer(new(test), _),
                       once(weighted:answer(on(test, Rated, Request), Reply)),
                       weighted:answer(free(test), _)).

covered(Events, Flags, Bits) :-
    ask(Events, cover([rule(likes, Flags)], [2-0b1011]), Text),
    split_string(Text, "", " ", [Digits]),
    atom_concat('0x', Digits, Number),
    atom_number(Number, Bits).

test(coverage, [forall(member(Flags-Expected,
                              [ [count(0, loved, 1)]-0b1110, [count(0, disliked, 1)]-0b1011, [count(0, liked, 3)]-0b0100,
                                [count(0, favourite, 1)]-0b1111, [count(0, avoided, 1)]-0,
                                [count(resembles, liked, 1)]-0b0111, [count(resembles, liked, 2)]-0b0100,
                                [count(crowd, above, 3)]-0b0010, [count(0, loved, 1), not(2)]-0b0100
                              ])),
                Bits == Expected]) :-
    covered([], Flags, Bits).

test(a_link_makes_way, Bits == 0b00010) :-
    covered([rated(item([0-[]], [], 0), [disliked], [2], [2-0])], [count(resembles, loved, 1)], Bits).

test(a_faded_example_is_no_evidence, Loved-Favourite == 0-0b0101) :-
    covered([fade(0, [1, 2])], [count(0, loved, 1)], Loved),
    covered([fade(0, [1, 2])], [count(0, favourite, 1)], Favourite).

test(a_passing_item, Fired == "5 ") :-
    Rules = [rule(likes, [count(0, favourite, 1)]), rule(likes, [2]), rule(likes, [not(3)])],
    ask([], judge(Rules, [case(item([0-[1]], [], 0), [], -1)]), Fired).

test(moves, Moves == ["add_clause -1 likes [2]", "specialize 0 dislikes [count(0,disliked,2)]"]) :-
    ask([], moves(likes, [rule(dislikes, [count(0, disliked, 1)])-0b1011], [], [], [2-0b1011], []), [Moves, _]).

:- end_tests(weighted).
