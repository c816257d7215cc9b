:- use_module('../../prolog/core/bitsets').

:- begin_tests(bitsets).

test(round_trip_across_words, Numbers == [0, 47, 48, 63, 64, 1000]) :-
    list_bits([1000, 64, 63, 48, 47, 0], Bits),
    bits_list(Bits, Numbers).

test(empty, Numbers == []) :-
    bits_list(0, Numbers).

test(sample_is_evenly_spaced, Numbers == [2, 5, 8]) :-
    spread_bits(3, 0b111111111, Sample),
    bits_list(Sample, Numbers).

test(small_set_is_its_own_sample, Sample == 0b101) :-
    spread_bits(3, 0b101, Sample).

:- end_tests(bitsets).
