:- module(weighted_counts, [start_counts/1, add_rated/3, relink/3, fade/2, passing_counts/5]).

/** <module> Saturating examples with their relations to other examples

An item is item(Terms, Names, Near, Crowd):

  - Terms, the words, names and tags that it holds, as integers;
  - Names, a list of Slot-Terms with its names in each slot of names;
  - Near, the numbers of the examples that it resembles;
  - Crowd, how many steps above or below their average others rate it.

Each example has _grades_: liked or disliked, and perhaps loved or hated.
From these follow counts such as "shares an author with two loved examples".
Each is kept in the fact base as a flag, count(Relation, Grade, Least), so
that the prover and the operators treat it like any other property. An
example is never evidence about itself.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(lists), [member/2]).
:- use_module(bitsets).
:- use_module(fact_base).

% No clause asks for more than this, so counting stops here.
highest_count(10).

%!  start_counts(+Base) is det.

start_counts(Base) :-
    remember(Base, size, 0),
    remember(Base, grades, grades(0, 0, 0, 0)).

%!  add_rated(+Base, +Item, +Grades) is det.
%
%   Add the next example, and bring up to date all that share a name with it.

add_rated(Base, item(Terms, Names, Near, Crowd), Given) :-
    recall(Base, size, Number),
    Size is Number + 1,
    remember(Base, size, Size),
    remember(Base, terms(Number), Terms),
    remember(Base, names(Number), Names),
    Bit is 1 << Number,
    toggle_all(Terms, Base, Bit),
    recall(Base, grades, grades(Loved0, Liked0, Disliked0, Hated0)),
    graded(loved, Given, Bit, Loved0, Loved),
    graded(liked, Given, Bit, Liked0, Liked),
    graded(disliked, Given, Bit, Disliked0, Disliked),
    graded(hated, Given, Bit, Hated0, Hated),
    remember(Base, grades, grades(Loved, Liked, Disliked, Hated)),
    crowd_counts(Crowd, Counts),
    record(Base, Number, crowd, Counts),
    relink(Base, Number, Near),
    recount_namesakes(Base, Number).

graded(Grade, Given, Bit, Bits0, Bits) :-
    (   memberchk(Grade, Given)
    ->  Bits is Bits0 \/ Bit
    ;   Bits = Bits0
    ).

%!  relink(+Base, +Number, +Near) is det.
%
%   Example Number now resembles the examples Near.

relink(Base, Number, Near) :-
    recall(Base, grades, Grades),
    list_bits(Near, Links),
    link_counts(Links, Grades, [], Counts),
    record(Base, Number, resembles, Counts).

%!  fade(+Base, +Number) is det.
%
%   Example Number is too old to be evidence. Those that resemble it are for
%   the caller to relink.

fade(Base, Number) :-
    recall(Base, grades, Grades0),
    Grades0 =.. [grades|Sets0],
    findall(Set, ( member(Set0, Sets0), Set is Set0 /\ \ (1 << Number) ), Sets),
    Grades =.. [grades|Sets],
    remember(Base, grades, Grades),
    recount_namesakes(Base, Number).

recount_namesakes(Base, Number) :-
    recall(Base, grades, Grades),
    recall(Base, names(Number), Names),
    forall(( member(Slot-Own, Names), holders(Own, Base, 0, Namesakes), bit_member(Other, Namesakes) ),
           ( recall(Base, names(Other), OtherNames),
             memberchk(Slot-Terms, OtherNames),
             Others is \ (1 << Other),
             name_counts(Terms, Base, Grades, Others, Others, Counts),
             record(Base, Other, Slot, Counts)
           )).

%!  passing_counts(+Base, +Grades, +Item, +Others, -Counts) is det.
%
%   Counts is a list of Relation-GradeCounts for an item that is only being
%   judged. Others is the set of examples that are not the item itself.

passing_counts(Base, Grades, item(_, Names, Near, Crowd), Others, [resembles-NearCounts, crowd-CrowdCounts|Rest]) :-
    list_bits(Near, Links),
    link_counts(Links, Grades, [], NearCounts),
    crowd_counts(Crowd, CrowdCounts),
    slot_counts(Names, Base, Grades, Others, Rest).

slot_counts([], _, _, _, []).
slot_counts([Slot-Terms|Names], Base, Grades, Others, [Slot-Counts|Rest]) :-
    name_counts(Terms, Base, Grades, Others, -1, Counts),
    slot_counts(Names, Base, Grades, Others, Rest).

% A name is a favourite if more of the Voters that have it are liked than disliked.
name_counts(Terms, Base, Grades, Others, Voters, Counts) :-
    votes(Terms, Base, Grades, Voters, 0, Holders, 0, Favourite, 0, Avoided),
    Links is Holders /\ Others,
    link_counts(Links, Grades, [favourite-Favourite, avoided-Avoided], Counts).

votes([], _, _, _, Holders, Holders, Favourite, Favourite, Avoided, Avoided).
votes([Term|Terms], Base, Grades, Voters, Holders0, Holders, Favourite0, Favourite, Avoided0, Avoided) :-
    name_bits(Base, Term, _, Bits),
    Grades = grades(_, Liked, Disliked, _),
    Lead is popcount(Bits /\ Voters /\ Liked) - popcount(Bits /\ Voters /\ Disliked),
    Holders1 is Holders0 \/ Bits,
    Favourite1 is max(Favourite0, sign(Lead)),
    Avoided1 is max(Avoided0, -sign(Lead)),
    votes(Terms, Base, Grades, Voters, Holders1, Holders, Favourite1, Favourite, Avoided1, Avoided).

holders([], _, Holders, Holders).
holders([Term|Terms], Base, Holders0, Holders) :-
    name_bits(Base, Term, _, Bits),
    Holders1 is Holders0 \/ Bits,
    holders(Terms, Base, Holders1, Holders).

link_counts(Links, grades(Loved, Liked, Disliked, Hated), Rest, [loved-A, liked-B, disliked-C, hated-D|Rest]) :-
    A is popcount(Links /\ Loved),
    B is popcount(Links /\ Liked),
    C is popcount(Links /\ Disliked),
    D is popcount(Links /\ Hated).

crowd_counts(Steps, [above-Above, below-Below]) :-
    Above is max(Steps, 0),
    Below is max(-Steps, 0).

% Only the flags between an old count and the new one change.
record(Base, Number, Relation, Counts) :-
    (   recall(Base, counts(Number, Relation), Old)
    ->  true
    ;   Old = []
    ),
    (   Old == Counts
    ->  true
    ;   remember(Base, counts(Number, Relation), Counts),
        Bit is 1 << Number,
        changes(Counts, Old, Base, Relation, Bit)
    ).

changes([], _, _, _, _).
changes([Grade-New|Counts], Olds0, Base, Relation, Bit) :-
    (   Olds0 = [_-Old|Olds]
    ->  true
    ;   Old = 0,
        Olds = []
    ),
    (   Old =:= New
    ->  true
    ;   highest_count(Highest),
        From is min(Old, New) + 1,
        To is min(max(Old, New), Highest),
        forall(between(From, To, Least), toggle_all([count(Relation, Grade, Least)], Base, Bit))
    ),
    changes(Counts, Olds, Base, Relation, Bit).

toggle_all([], _, _).
toggle_all([Flag|Flags], Base, Bit) :-
    name_bits(Base, Flag, _, Bits0),
    Bits is Bits0 xor Bit,
    put_flag(Base, Flag, Bits),
    toggle_all(Flags, Base, Bit).
