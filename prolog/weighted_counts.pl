:- module(weighted_counts, [no_examples/1, add_rated/4, fade/5, counted/3, passing_counts/5]).

/** <module> How examples relate to the reader's other examples

An item is item(Names, Near, Crowd):

  - Names, a list of Slot-Terms with its names in each slot of names;
  - Near, the numbers of the examples that it resembles;
  - Crowd, how many steps above or below their average others rate it.

Each example has _grades_: liked or disliked, and perhaps loved or hated.
From these follow counts such as "shares an author with two loved examples".
An example is never evidence about itself.

The state is shelf(Size, Grades, Counters). Counters pairs each
Relation-Grade with every example's count at once: a list of bitsets that are
the counts' binary digits, the lowest first. So a new example moves the counts
of all that are related to it in a few operations.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(lists), [member/2, selectchk/3]).
:- use_module('core/bitsets').
:- use_module('core/fact_base').

%!  no_examples(-Shelf) is det.

no_examples(shelf(0, grades(0, 0, 0, 0), [])).

%!  add_rated(+Base, +Rated, +Shelf0, -Shelf) is det.
%
%   Rated is rated(Item, Given, Resembling, Lost). Given are its grades, and
%   Resembling the examples that now resemble it. Lost has Example-Other for
%   each example that no longer resembles Other.

add_rated(Base, rated(Item, Given, Resembling, Lost), shelf(Number, Grades0, Counters0), shelf(Size, Grades, Counters)) :-
    Size is Number + 1,
    Bit is 1 << Number,
    passing_counts(Base, Grades0, Item, -1, Counts),
    own_counts(Counts, Bit, Counters0, Counters1),
    regraded(Given, Bit, Grades0, Grades),
    list_bits(Resembling, Bits),
    change_each(Given, resembles, 1, Bits, Counters1, Counters2),
    lost_links(Lost, Grades, 0, 0, 0, 0, Counters2, Counters3),
    Item = item(Names, _, _),
    remember(Base, names(Number), Names),
    namesakes(Names, Base, change(1, Bit, Given, Grades0, Grades), Counters3, Counters),
    index_names(Names, Base, Bit).

%!  fade(+Base, +Number, +Resembling, +Shelf0, -Shelf) is det.
%
%   Example Number, which those in Resembling resemble, is too old to be evidence.

fade(Base, Number, Resembling, shelf(Size, Grades0, Counters0), shelf(Size, Grades, Counters)) :-
    Bit is 1 << Number,
    findall(Grade, ( grade(Grade, Grades0, Set), Set /\ Bit =\= 0 ), Given),
    regraded(Given, Bit, Grades0, Grades),
    list_bits(Resembling, Bits),
    change_each(Given, resembles, -1, Bits, Counters0, Counters1),
    recall(Base, names(Number), Names),
    namesakes(Names, Base, change(-1, Bit, Given, Grades0, Grades), Counters1, Counters).

%!  counted(+Shelf, +Count, -Bits) is det.
%
%   Bits are the examples of which count(Relation, Grade, Least) holds.

counted(shelf(_, _, Counters), count(Relation, Grade, Least), Bits) :-
    (   memberchk(counter(Relation, Grade, Digits), Counters)
    ->  at_least(Digits, Least, -1, Bits)
    ;   Bits = 0
    ).

%!  passing_counts(+Base, +Grades, +Item, +Others, -Counts) is det.
%
%   Counts is a list of Relation-GradeCounts for an item that is being
%   judged. Others is the set of examples that are not the item itself.

passing_counts(Base, Grades, item(Names, Near, Crowd), Others, [resembles-Counts, crowd-[above-Above, below-Below]|Rest]) :-
    list_bits(Near, Links),
    link_counts(Links, Grades, [], Counts),
    Above is max(Crowd, 0),
    Below is max(-Crowd, 0),
    slot_counts(Names, Base, Grades, Others, Rest).

slot_counts([], _, _, _, []).
slot_counts([Slot-Terms|Names], Base, Grades, Others, [Slot-Counts|Rest]) :-
    votes(Terms, Base, Grades, 0, Holders, 0, Favourites, 0, Avoided),
    Links is Holders /\ Others,
    link_counts(Links, Grades, [favourite-Favourites, avoided-Avoided], Counts),
    slot_counts(Names, Base, Grades, Others, Rest).

votes([], _, _, Holders, Holders, Favourites, Favourites, Avoided, Avoided).
votes([Term|Terms], Base, Grades, Holders0, Holders, Favourites0, Favourites, Avoided0, Avoided) :-
    name_bits(Base, Term, _, Bits),
    lead(Bits, Grades, Lead),
    Holders1 is Holders0 \/ Bits,
    Favourites1 is Favourites0 + max(0, sign(Lead)),
    Avoided1 is Avoided0 + max(0, -sign(Lead)),
    votes(Terms, Base, Grades, Holders1, Holders, Favourites1, Favourites, Avoided1, Avoided).

% A name is a favourite if more of its examples are liked than disliked.
lead(Holders, grades(_, Liked, Disliked, _), Lead) :-
    Lead is popcount(Holders /\ Liked) - popcount(Holders /\ Disliked).

link_counts(Links, grades(Loved, Liked, Disliked, Hated), Rest, [loved-A, liked-B, disliked-C, hated-D|Rest]) :-
    A is popcount(Links /\ Loved),
    B is popcount(Links /\ Liked),
    C is popcount(Links /\ Disliked),
    D is popcount(Links /\ Hated).

grade(loved, grades(Set, _, _, _), Set).
grade(liked, grades(_, Set, _, _), Set).
grade(disliked, grades(_, _, Set, _), Set).
grade(hated, grades(_, _, _, Set), Set).

regraded(Given, Bit, grades(A0, B0, C0, D0), grades(A, B, C, D)) :-
    ( memberchk(loved, Given) -> A is A0 xor Bit ; A = A0 ),
    ( memberchk(liked, Given) -> B is B0 xor Bit ; B = B0 ),
    ( memberchk(disliked, Given) -> C is C0 xor Bit ; C = C0 ),
    ( memberchk(hated, Given) -> D is D0 xor Bit ; D = D0 ).

own_counts([], _, Counters, Counters).
own_counts([_-[]|Relations], Bit, Counters0, Counters) :-
    !,
    own_counts(Relations, Bit, Counters0, Counters).
own_counts([Relation-[Grade-Count|Counts]|Relations], Bit, Counters0, Counters) :-
    change(Relation, Grade, Count, Bit, Counters0, Counters1),
    own_counts([Relation-Counts|Relations], Bit, Counters1, Counters).

lost_links([], _, A, B, C, D, Counters0, Counters) :-
    change(resembles, loved, -1, A, Counters0, Counters1),
    change(resembles, liked, -1, B, Counters1, Counters2),
    change(resembles, disliked, -1, C, Counters2, Counters3),
    change(resembles, hated, -1, D, Counters3, Counters).
lost_links([Example-Other|Lost], Grades, A0, B0, C0, D0, Counters0, Counters) :-
    Grades = grades(Loved, Liked, Disliked, Hated),
    A is A0 \/ (getbit(Loved, Other) << Example),
    B is B0 \/ (getbit(Liked, Other) << Example),
    C is C0 \/ (getbit(Disliked, Other) << Example),
    D is D0 \/ (getbit(Hated, Other) << Example),
    lost_links(Lost, Grades, A, B, C, D, Counters0, Counters).

% One example gains or loses its grades, which changes the counts of those that share a name with it.
namesakes([], _, _, Counters, Counters).
namesakes([Slot-Terms|Names], Base, Change, Counters0, Counters) :-
    Change = change(By, _, Given, _, _),
    revote(Terms, Slot, Base, Change, 0, Namesakes, Counters0, Counters1),
    change_each(Given, Slot, By, Namesakes, Counters1, Counters2),
    namesakes(Names, Base, Change, Counters2, Counters).

revote([], _, _, _, Namesakes, Namesakes, Counters, Counters).
revote([Term|Terms], Slot, Base, Change, Namesakes0, Namesakes, Counters0, Counters) :-
    Change = change(_, Bit, _, Grades0, Grades),
    name_bits(Base, Term, _, Bits),
    Others is Bits /\ \ Bit,
    Holders is Bits \/ Bit,
    Namesakes1 is Namesakes0 \/ Others,
    verdicts(Holders, Others, Grades0, Favoured0, Avoided0),
    verdicts(Holders, Others, Grades, Favoured, Avoided),
    moved(Slot, favourite, Favoured0, Favoured, Counters0, Counters1),
    moved(Slot, avoided, Avoided0, Avoided, Counters1, Counters2),
    revote(Terms, Slot, Base, Change, Namesakes1, Namesakes, Counters2, Counters).

% To which of the Others a name is a favourite, or avoided, once their own vote is left out.
verdicts(Holders, Others, Grades, Favoured, Avoided) :-
    lead(Holders, Grades, Lead),
    Grades = grades(_, Liked, Disliked, _),
    (   Lead > 1 -> Favoured = Others, Avoided = 0
    ;   Lead =:= 1 -> Favoured is Others /\ \ Liked, Avoided = 0
    ;   Lead =:= 0 -> Favoured is Others /\ Disliked, Avoided is Others /\ Liked
    ;   Lead =:= -1 -> Favoured = 0, Avoided is Others /\ \ Disliked
    ;   Favoured = 0, Avoided = Others
    ).

moved(Relation, Grade, Old, New, Counters0, Counters) :-
    Gone is Old /\ \ New,
    Come is New /\ \ Old,
    change(Relation, Grade, -1, Gone, Counters0, Counters1),
    change(Relation, Grade, 1, Come, Counters1, Counters).

index_names([], _, _).
index_names([_-Terms|Names], Base, Bit) :-
    forall(member(Term, Terms), ( name_bits(Base, Term, _, Bits0), Bits is Bits0 \/ Bit, put_flag(Base, Term, Bits) )),
    index_names(Names, Base, Bit).

change_each([], _, _, _, Counters, Counters).
change_each([Grade|Grades], Relation, By, Bits, Counters0, Counters) :-
    change(Relation, Grade, By, Bits, Counters0, Counters1),
    change_each(Grades, Relation, By, Bits, Counters1, Counters).

% Add By, which is -1 or more, to the count of each example in Bits.
change(_, _, By, Bits, Counters, Counters) :-
    ( By =:= 0 ; Bits =:= 0 ),
    !.
change(Relation, Grade, By, Bits, Counters0, [counter(Relation, Grade, Digits)|Counters]) :-
    (   selectchk(counter(Relation, Grade, Digits0), Counters0, Counters)
    ->  true
    ;   Digits0 = [],
        Counters = Counters0
    ),
    (   By < 0
    ->  borrowed(Digits0, Bits, Digits)
    ;   added(By, Bits, 0, Digits0, Digits)
    ).

added(0, _, 0, Digits, Digits) :- !.
added(By, Bits, Carry0, Digits0, [Digit|Digits]) :-
    ( Digits0 = [Digit0|Higher] -> true ; Digit0 = 0, Higher = [] ),
    ( By /\ 1 =:= 1 -> Addend = Bits ; Addend = 0 ),
    Digit is Digit0 xor Addend xor Carry0,
    Carry is (Digit0 /\ Addend) \/ (Carry0 /\ (Digit0 \/ Addend)),
    Half is By >> 1,
    added(Half, Bits, Carry, Higher, Digits).

borrowed(Digits, 0, Digits) :- !.
borrowed([Digit0|Higher], Bits, [Digit|Digits]) :-
    Digit is Digit0 xor Bits,
    Borrow is Digit /\ Bits,
    borrowed(Higher, Borrow, Digits).

at_least([], Least, Bits0, Bits) :-
    ( Least =:= 0 -> Bits = Bits0 ; Bits = 0 ).
at_least([Digit|Digits], Least, Bits0, Bits) :-
    ( Least /\ 1 =:= 1 -> Bits1 is Bits0 /\ Digit ; Bits1 is Bits0 \/ Digit ),
    Half is Least >> 1,
    at_least(Digits, Half, Bits1, Bits).
