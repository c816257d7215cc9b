:- module(candidates, [seed_bits/2, seed_names/2, flag_candidates/4, relation_candidates/4, may_negate/2]).

/** <module> The goals that a search may add to a clause

There are two kinds. A _flag_ is a property of the example itself, such as
dragon(Book), which the index decides. Any other extension needs proofs.
Task is as in best_clause/3. Nothing here scores a candidate.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth0/3, sum_list/2]).
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module('../refine/description').
:- use_module('../refine/specialize').

most(matches, 48).                              % of a clause in one example, or it is too loose to extend
most(matches_extended, 8).
most(work, 1500).                               % lookups for each example, at one node

%!  seed_bits(+Task, -Bits) is det.

seed_bits(Task, Bits) :-
    ( Task.seed == none -> Bits = 0 ; Bits is 1 << Task.seed ).

%!  may_negate(+Task, +Clause) is semidet.

may_negate(Task, clause(_, Body)) :-
    Task.moves \== add,
    findall(x, member(not(_), Body), Negations),
    length(Negations, Count),
    Count < Task.max_negations.

%!  seed_names(+Task, -Names) is det.
%
%   The names in the seed's own description, as name(Name, Any, Flag) with the
%   bitsets of name_bits/4.

seed_names(Task, Names) :-
    (   Task.moves == negate
    ->  Names = []
    ;   indexed_names(Task, Task.seed, Names)
    ).

indexed_names(Task, Number, Indexed) :-
    own_names(Task.base, Number, Names),
    indexed(Names, Task.base, Task, Indexed).

indexed([], _, _, []).
indexed([Name|Names], Base, Task, Indexed) :-
    (   ruled_out(Task, Name)
    ->  Indexed = More
    ;   name_bits(Base, Name, Any, Flag)
    ->  Indexed = [name(Name, Any, Flag)|More]
    ;   Indexed = [name(Name, -1, 0)|More]
    ),
    indexed(Names, Base, Task, More).

%!  flag_candidates(+Task, +Clause, +Names, -Flags) is det.
%
%   Flags is a list of Goal-Bits: the flags of the seed, and the negations of
%   those that only the latest negative example has.

flag_candidates(Task, clause(lit(_, [v(0)|_]), Body), Names, Flags) :-
    !,
    affirmed_flags(Names, Task.seed, Flags, Negated),
    (   Task.moves \== add,
        Task.against =\= 0
    ->  Negative is msb(Task.against),
        indexed_names(Task, Negative, Theirs),
        seed_bits(Task, Seed),
        negated_flags(Theirs, Body, Seed, Negated)
    ;   Negated = []
    ).
flag_candidates(_, _, _, []).

affirmed_flags([], _, Flags, Flags).
affirmed_flags([name(Name, _, Bits)|Names], Seed, Flags, Rest) :-
    (   getbit(Bits, Seed) =:= 1
    ->  Flags = [lit(Name, [v(0)])-Bits|More]
    ;   Flags = More
    ),
    affirmed_flags(Names, Seed, More, Rest).

% Of negations that do equally well, the one that more examples attest comes first.
negated_flags(Names, Body, Seed, Flags) :-
    findall(Count-(not([lit(Name, [v(0)])])-Bits),
            ( member(name(Name, _, Flag), Names),
              Flag > 0,
              Flag /\ Seed =:= 0,
              \+ memberchk(lit(Name, [v(0)]), Body),
              Count is popcount(Flag),
              Bits is \ Flag
            ),
            Pairs),
    sort(1, @>=, Pairs, Sorted),
    findall(Flag, member(_-Flag, Sorted), Flags).

%!  relation_candidates(+Task, +Around, +Node, -Extensions) is det.
%
%   The extensions that the seed's facts Around suggest for the clause of
%   Node, and the negations that a negative example's do.

relation_candidates(Task, Around, Node, Extensions) :-
    findall(Extension, extension(Task, Around, Node, Extension), Offered),
    looseness(Task, Node, Looseness),
    affordable(Offered, Looseness, Extensions).

extension(Task, Around, node(Clause, _, _), Extension) :-
    Task.moves \== negate,
    suggested(Task, Clause, Task.seed, Around, options(Task.lookahead, open), Extension).
extension(Task, _, node(Clause, _, sets(_, _, Negatives)), [not(Negated)]-Count) :-
    may_negate(Task, Clause),
    Number is msb(Negatives),
    whole_description(Task, Number, Facts),
    around(Facts, Around),
    Length is min(2, Task.lookahead),
    ( Task.moves == negate -> Bounds = tight ; Bounds = none ),
    suggested(Task, Clause, Number, Around, options(Length, Bounds), Goals-Count),
    negatable(Clause, Goals, Negated).

% Work estimates the lookups that Goals will cost on an example like this one.
suggested(Task, Clause, Number, Around, Options, Goals-Work) :-
    example(Task.base, Number, _, Arguments),
    most(matches, Most),
    matches(Task.base, Clause, Number, Arguments, Most, All),
    length(All, Matches),
    Matches < Most,
    most(matches_extended, Few),
    Stride is (Matches + Few - 1) // Few,
    findall(Environment, ( nth0(Place, All, Environment), Place mod Stride =:= 0 ), Environments),
    Task.language = language(Modes, _, _),
    extensions(Clause, Environments, Modes, Around, Options, Extensions),
    member(Goals-Count, Extensions),
    Work is Matches + Count * Stride.

% How many times more matches a few other examples have than the seed.
looseness(Task, node(Clause, _, sets(Wanted, _, Negatives)), Looseness) :-
    Task.seed \== none,
    Wanted > 0,
    !,
    Numbers = [Task.seed, lsb(Wanted), lsb(Negatives), msb(Negatives)],
    maplist(match_count(Task.base, Clause), Numbers, [Own|Others]),
    sum_list([Own|Others], Total),
    Looseness is max(1, Total / 4 / max(1, Own)).
looseness(_, _, 1).

match_count(Base, Clause, Expression, Count) :-
    Number is Expression,
    example(Base, Number, _, Arguments),
    matches(Base, Clause, Number, Arguments, 200, Environments),
    length(Environments, Count).

% The simplest extensions first, until the work of proving them is too much.
affordable(Offered, Looseness, Extensions) :-
    findall(rank(Length, Count)-Goals, ( member(Goals-Count, Offered), length(Goals, Length) ), Pairs),
    keysort(Pairs, Ranked),
    most(work, Most),
    Work is Most / Looseness,
    within_work(Ranked, Work, Extensions).

within_work([], _, []).
within_work([rank(_, Count)-Goals|Ranked], Work0, Extensions) :-
    Work is Work0 - Count,
    (   Work >= 0
    ->  Extensions = [Goals|More],
        within_work(Ranked, Work, More)
    ;   within_work(Ranked, Work0, Extensions)
    ).
