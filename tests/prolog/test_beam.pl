:- use_module('../../prolog/exact/beam').
:- use_module(support).
:- use_module(tasks).

% Examples 0 to 3 are positive and 4 to 7 negative. A literal costs 0.25, and a negation twice that.
searched(Settings, Changes, Weights, Flags, Best) :-
    with_learner(Settings, [], [+f(a), +f(b), +f(c), +f(d), -f(e), -f(g), -f(h), -f(i)], Base,
                 ( search_task(Base, Changes, Task),
                   get_dict(against, Task, Against),
                   findall(Goal-Bits, ( member(Name-Bits, Flags), flag_goal(Name, Goal) ), Moves),
                   Root = node(clause(lit(f, [v(0)]), []), 0, sets(0b1111, 0, Against)),
                   beam_search(Task, Weights, flags(Moves), Root, best(-1000, none, []), Found)
                 )),
    (   Found = best(Value, node(clause(_, Body), _, _), Goals)
    ->  append(Body, Goals, All),
        maplist(flag_goal, Names, All),
        msort(Names, Sorted),
        Best = Sorted-Value
    ;   Best = none
    ).

searched(Changes, Flags, Best) :-
    searched([], Changes, weights(1, 0, 1), Flags, Best).

flag_goal(\+ Name, not([lit(Name, [v(0)])])) :- !.
flag_goal(Name, lit(Name, [v(0)])).

:- begin_tests(beam).

test(a_node_keeps_the_examples_that_its_clause_covers, Sets == sets(0b0001, 0b0010, 0)) :-
    clause_from(f(X)-[red(X)], Clause),
    with_base([red(a), red(b), red(d)], [f(a), f(b), f(c), f(d)], Base,
              node(Base, Clause, 1, sets(0b0001, 0b0010, 0b0100), node(_, _, Sets))).

test(without_negatives_the_root_is_best, Best == []-4.0) :-
    searched(_{against: 0}, [p-0b0001111], Best).

test(the_flag_that_keeps_most_positives_wins, Best == [q]-2.75) :-
    searched(_{}, [p-0b0000011, q-0b0000111, r-0b0011111], Best).

test(two_flags_are_worth_their_price_for_two_positives, Best == [q, r]-3.5) :-
    searched(_{}, [p-0b0000011, q-0b0011111, r-0b0101111], Best).

test(one_step_finds_only_the_single_flag, Best == [p]-1.75) :-
    searched(_{steps: 1}, [p-0b0000011, q-0b0011111, r-0b0101111], Best).

test(max_length_bounds_the_clause, Best == none) :-
    searched([max_length-1], _{}, weights(1, 0, 1), [q-0b0011111, r-0b0101111], Best).

test(keeping_all_refuses_to_lose_a_positive, Best == none) :-
    searched(_{keep: all}, [p-0b0000111], Best).

test(a_negation_costs_double, Best == [\+ p]-3.5) :-
    searched(_{moves: both}, [(\+ p)-0b0001111], Best).

test(adding_alone_never_negates, Best == none) :-
    searched(_{}, [(\+ p)-0b0001111], Best).

test(weights_multiply_the_examples, Best == [p]-5.75) :-
    searched([], _{}, weights(3, 0, 1), [p-0b0000011], Best).

% 4 positives, less 1 negative, less 1 + 2 * 0.25 for the literal.
test(noise_tolerates_a_negative, Best == [q]-1.5) :-
    searched([noise-0.25], _{}, weights(1, 0, 1), [q-0b0011111], Best).

% By FOIL's gain p leads after one step, with 3 positives and 1 negative. Only q and r together keep all 4.
test(a_wider_beam_finds_what_a_greedy_one_misses, Narrow-Wide == ([p, q]-2.5)-([q, r]-3.5)) :-
    Flags = [p-0b00010111, q-0b01101111, r-0b10011111],
    searched([beam-1], _{steps: 2}, weights(1, 0, 1), Flags, Narrow),
    searched([beam-3], _{steps: 2}, weights(1, 0, 1), Flags, Wide).

:- end_tests(beam).
