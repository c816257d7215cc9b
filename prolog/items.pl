:- module(items, [same_author/2, next_in_series/2, earlier_in_series/2, later_volume/1]).
:- dynamic author/2, series/2, volume/2, rated/1.

/** <module> The relations between items that come with relprof

These are ordinary rules, and a clause that uses one is unfolded before it
is evaluated. relprof/relations/language.py declares how each reads.

A rule that mentions `author` stands for one rule for each slot of names:
`directors` gives same_director/2. B is the item judged, and R a rated one.
*/

same_author(B, R) :-
    author(B, A),
    author(R, A),
    rated(R).

next_in_series(R, B) :-
    series(B, S),
    series(R, S),
    rated(R),
    volume(R, M),
    volume(B, N),
    succ(M, N).

earlier_in_series(B, R) :-
    series(B, S),
    series(R, S),
    rated(R),
    volume(B, N),
    volume(R, M),
    N < M.

later_volume(B) :-
    volume(B, N),
    N > 1.
