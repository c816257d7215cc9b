:- module(bitsets, [bit_member/2, bits_list/2, list_bits/2, spread_bits/3]).

/** <module> Sets of examples as integers

Example number N is bit N, so intersection, union and size are one
arithmetic operation each. Bitsets never leave Prolog.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(lists), [member/2]).

%!  bit_member(-Number, +Bits) is nondet.

bit_member(Number, Bits) :-
    bits_list(Bits, Numbers),
    member(Number, Numbers).

%!  bits_list(+Bits, -Numbers) is det.
%
%   Numbers are the members of Bits, in ascending order.

bits_list(Bits, Numbers) :-
    words(Bits, 0, Numbers).

% A word at a time, since every operation on a big integer copies it.
words(0, _, []) :- !.
words(Bits, Offset0, Numbers) :-
    Skip is lsb(Bits),
    Offset is Offset0 + Skip,
    Word is (Bits >> Skip) /\ 0xFFFFFFFFFFFF,
    word(Word, Offset, Numbers, More),
    Rest is Bits >> (Skip + 48),
    Next is Offset + 48,
    words(Rest, Next, More).

word(0, _, Numbers, Numbers) :- !.
word(Word, Offset, [Number|Numbers], More) :-
    Number is Offset + lsb(Word),
    Rest is Word /\ (Word - 1),
    word(Rest, Offset, Numbers, More).

%!  list_bits(+Numbers, -Bits) is det.

list_bits(Numbers, Bits) :-
    list_bits(Numbers, 0, Bits).

list_bits([], Bits, Bits).
list_bits([Number|Numbers], Bits0, Bits) :-
    Bits1 is Bits0 \/ (1 << Number),
    list_bits(Numbers, Bits1, Bits).

%!  spread_bits(+Most, +Bits, -Sample) is det.
%
%   Sample is Bits, or Most evenly spaced members of it if it has more.

spread_bits(Most, Bits, Bits) :-
    popcount(Bits) =< Most,
    !.
spread_bits(Most, Bits, Sample) :-
    bits_list(Bits, Numbers),
    Array =.. [numbers|Numbers],
    Size is popcount(Bits),
    findall(Number,
            ( between(1, Most, Step),
              Position is Step * Size // Most,
              arg(Position, Array, Number)
            ),
            Chosen),
    list_bits(Chosen, Sample).
