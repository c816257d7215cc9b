:- module(query_pack, [coverage_counts/5, bound_between/4]).

/** <module> Counting what many extensions of one clause would cover

The extensions run as one _pack_: a single goal that proves the clause once
for each example and then tries them all. Positive examples go first, and
only the extensions that keep enough of them meet the negative ones.

Examples come as example(Number, Arguments, Weight).
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../core/plan').
:- use_module('../core/prover').

%!  coverage_counts(+Base, +Clause, +Extensions, +Evidence, -Counts) is det.
%
%   Evidence is evidence(Seed, Least, Positives, Negatives). Counts has an
%   entry for each extension that covers example Seed (if not `none`) and positives of a
%   total weight of Least or more:
%
%     - counts(Goals, P, N), with the weights covered; or
%     - cuts(Goals, Operator, Variable, Choice, Cuts) for each way to close a
%       last goal bound(Variable). Cuts is a list of cut(In, Out, P, N): a
%       bound between the values In and Out covers so much. Choice is the
%       mean number of values that a positive example has for Variable.

coverage_counts(_, _, [], _, []) :- !.
coverage_counts(Base, Clause, Extensions, evidence(Seed, Least, Positives, Negatives), Counts) :-
    environment([Clause|Extensions], 0, Environment),
    clause_steps(Clause, Environment, Arguments, Known, Steps),
    steps_goal(Steps, Base, examples, Number, Parent),
    branches(Extensions, 1, compiler(Base, Environment, Known, Number), Branches),
    Pack = pack(Number, Arguments, Parent),
    hits(Pack, Branches, Positives, PositiveHits),
    promising(Branches, PositiveHits, Seed, Least, Kept),
    maplist(arg(1), Kept, KeptBranches),
    hits(Pack, KeptBranches, Negatives, NegativeHits),
    joined(Kept, NegativeHits, Seed, Least, Counts).

branches([], _, _, []).
branches([Extension|Extensions], Key, Compiler, [branch(Key, Goals, Bounded, Value, Goal)|Branches]) :-
    Compiler = compiler(Base, Environment, Known, Number),
    (   append(Goals, [bound(Bounded)], Extension)
    ->  value_in(Environment, Bounded, Value),
        Goal = ( Proof, number(Value) )
    ;   Goals = Extension,
        Bounded = none,
        Value = 0,
        Goal = ( Proof -> true ; fail )
    ),
    more_steps(Goals, Environment, Known, Steps),
    steps_goal(Steps, Base, examples, Number, Proof),
    Next is Key + 1,
    branches(Extensions, Next, Compiler, Branches).

% Hits is a list of Key-Found, and Found a list of hit(Number, Weight, Value).
hits(_, [], _, []) :- !.
hits(_, _, [], []) :- !.
hits(pack(Number, Arguments, Parent), Branches, Examples, Hits) :-
    alternatives(Branches, Key, Value, Alternatives),
    length(Examples, Count),
    length(Branches, Width),
    bounded(findall(Key-hit(Number, Weight, Value),
                    ( member(example(Number, Arguments, Weight), Examples), Parent, Alternatives ),
                    All),
            Count * (1 + Width // 10)),
    sort(All, Distinct),
    group_pairs_by_key(Distinct, Hits).

alternatives([], _, _, fail).
alternatives([branch(Own, _, _, Found, Goal)|Branches], Key, Value, ( Goal, Key = Own, Value = Found ; Others )) :-
    alternatives(Branches, Key, Value, Others).

promising([], _, _, _, []).
promising([Branch|Branches], Hits0, Seed, Least, Kept) :-
    arg(1, Branch, Key),
    found(Key, Hits0, Found, Hits),
    (   ( Seed == none -> true ; memberchk(hit(Seed, _, _), Found) ),
        sort(1, @<, Found, Examples),
        weight(Examples, 0, P),
        P >= Least
    ->  Kept = [kept(Branch, Found, P)|More]
    ;   Kept = More
    ),
    promising(Branches, Hits, Seed, Least, More).

found(Key, [Key-Found|Hits], Found, Hits) :- !.
found(_, Hits, [], Hits).

weight([], Total, Total).
weight([hit(_, Weight, _)|Hits], Total0, Total) :-
    Total1 is Total0 + Weight,
    weight(Hits, Total1, Total).

joined([], _, _, _, []).
joined([kept(branch(Key, Goals, Bounded, _, _), Positives, P)|Kept], Hits0, Seed, Least, Counts) :-
    found(Key, Hits0, Negatives, Hits),
    (   Bounded == none
    ->  weight(Negatives, 0, N),
        Counts = [counts(Goals, P, N)|More]
    ;   cuts(@>=, Positives, Negatives, Seed, Least, Lower),
        cuts(@=<, Positives, Negatives, Seed, Least, Upper),
        sort(1, @<, Positives, Examples),
        maplist(length, [Positives, Examples], [Values, Count]),
        Choice is Values / Count,
        Counts = [cuts(Goals, >=, Bounded, Choice, Lower), cuts(Goals, =<, Bounded, Choice, Upper)|More]
    ),
    joined(Kept, Hits, Seed, Least, More).

% Sweep from the most extreme value inwards. Only an example's own extreme
% matters, and a bound only pays between a positive and the next negative.
cuts(Order, Positives, Negatives, Seed, Least, Cuts) :-
    extremes(Order, Positives, PositiveExtremes),
    extremes(Order, Negatives, NegativeExtremes),
    memberchk(hit(Seed, _, SeedValue), PositiveExtremes),
    maplist(negated, NegativeExtremes, Against),
    append(Against, PositiveExtremes, Both),
    sort(3, Order, Both, Sorted),
    sweep(Sorted, 0, 0, All),
    include(keeps(Order, SeedValue, Least), All, Cuts).

extremes(Order, Hits, Extremes) :-
    sort(3, Order, Hits, Sorted),
    sort(1, @<, Sorted, Extremes).

negated(hit(Number, Weight, Value), hit(Number, Negated, Value)) :-
    Negated is -Weight.

sweep([], _, _, []).
sweep([hit(_, Weight, In)|Hits], P0, N0, Cuts) :-
    (   Weight < 0
    ->  N is N0 - Weight,
        sweep(Hits, P0, N, Cuts)
    ;   P is P0 + Weight,
        (   Hits = [hit(_, NextWeight, Out)|_],
            NextWeight < 0,
            Out =\= In
        ->  Cuts = [cut(In, Out, P, N0)|More]
        ;   Cuts = More
        ),
        sweep(Hits, P, N0, More)
    ).

keeps(@>=, SeedValue, Least, cut(In, _, P, _)) :- SeedValue >= In, P >= Least.
keeps(@=<, SeedValue, Least, cut(In, _, P, _)) :- SeedValue =< In, P >= Least.

%!  bound_between(+Operator, +In, +Out, -Bound) is det.
%
%   Bound lets In through and not Out. It is the roundest number in the
%   middle half of the gap, and an integer between integers.

bound_between(Operator, In, Out, Bound) :-
    integer(In),
    integer(Out),
    !,
    (   Operator == (>=)
    ->  Bound is (In + Out) div 2 + 1
    ;   Bound is (In + Out - 1) div 2
    ).
bound_between(_, In, Out, Bound) :-
    Middle is In / 2 + Out / 2,
    (   between(0, 12, Digits),
        abs(Middle) < 1.0e15,
        Scale is 10 ** Digits,
        Bound is round(Middle * Scale) / float(Scale),
        abs(Bound - Middle) < abs(In - Out) / 4
    ->  true
    ;   Bound = In
    ).
