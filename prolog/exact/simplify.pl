:- module(simplify, [simplify/2]).

/** <module> A second look at the whole theory

A clause made early was made knowing little, and it stays for as long as it
is right. Here the positives are covered afresh, with all examples in view,
and the cheapest theory is kept: the old one, the new one, or the best
clauses of both. Given clauses stay.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [foldl/4, include/3, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, member/2, selectchk/3]).
:- use_module('../core/bitsets').
:- use_module('../core/clauses').
:- use_module('../core/prover').
:- use_module(clause_score).
:- use_module(covering).
:- use_module(revise).
:- use_module(theory).

%!  simplify(+Base, -Revisions) is det.
%
%   Revisions are as in revise.pl, with the steps `simplify`, and
%   `unfinished` for a concept whose search ran out of inferences.

simplify(Base, Revisions) :-
    concepts(Base, Concepts),
    foldl(simplify_concept(Base), Concepts, Revisions, []).

simplify_concept(Base, Concept, Revisions, Rest) :-
    context(Base, Concept, Context),
    rules(Base, Concept, Old),
    cheapest(Context, Old, New, Outcome),
    (   Outcome == spent
    ->  Revisions = [revision(unfinished, none, [], [])|Changes]
    ;   Revisions = Changes
    ),
    (   clauses_apart(Old, New, Removed),
        clauses_apart(New, Old, Added),
        Removed-Added \== []-[]
    ->  dependents(Base, Concept, Dependents),
        all_errors(Base, Dependents, Before),
        set_rules(Base, Concept, New),
        settle(Base, Dependents, Before, Later),
        append([revision(simplify, none, Removed, Added)|Later], Rest, Changes)
    ;   Changes = Rest
    ).

clauses_apart(Rules, Others, Clauses) :-
    findall(Clause, ( member(rule(Clause, _), Rules), \+ memberchk(rule(Clause, _), Others) ), Clauses).

cheapest(Context, Old, Best, Outcome) :-
    partition(given(Context.given), Old, Given, Learned0),
    explained(Old, Covered),
    ( Context.noise =:= 0 -> Against is Context.negatives /\ \ Covered ; Against = Context.negatives ),
    maplist(refinished(Context, Against), Learned0, Learned),
    append(Given, Learned, Shortened),
    ( Context.noise =:= 0 -> Seeds is Context.positives /\ Covered ; Seeds = Context.positives ),
    include(beyond_doubt(Context, Shortened), Learned, Sure),
    append(Given, Sure, Start),
    Search = afresh(Context.put(moves, both), Against, Seeds, 0, Start, Fresh, Tried),
    within_effort(Search, Context.effort, Outcome),
    (   Outcome == spent
    ->  Fresh = Shortened,
        Tried = []
    ;   true
    ),
    append(Learned, Tried, Pool),
    greedy(Context, Against, Pool, Given, Mixed),
    findall(Cost-Rules,
            ( member(Rules0, [Shortened, Fresh, Mixed]),
              needless(Context, Rules0, Rules, _),
              theory_cost(Context, Rules, Cost)
            ),
            Costed),
    keysort(Costed, [_-Best|_]).

% It alone explains so many positives that chance cannot have made it.
beyond_doubt(Context, Rules, Rule) :-
    selectchk(Rule, Rules, Others),
    explained(Others, Elsewhere),
    Rule = rule(Clause, Bits),
    clause_cost(Clause, Cost),
    popcount(Bits /\ Context.positives /\ \ Elsewhere) >= 8 * (Cost + 1),
    Bits /\ Context.negatives =:= 0.

refinished(Context, Against, rule(Clause, _), Rule) :-
    finished_rule(Context, Context.positives, Against, Clause, Rule).

theory_cost(Context, Rules, Cost) :-
    explained(Rules, Covered),
    literal_price(Context.noise, Price),
    foldl(with_length, Rules, 0, Length),
    ( Context.noise =:= 0 -> PerError = 1000 ; PerError = 1 ),
    Cost is PerError * popcount(Covered xor Context.positives) + Price * Length.

with_length(rule(Clause, _), Length0, Length) :-
    clause_cost(Clause, Cost),
    Length is Length0 + Cost + 1.

% Add the best clause from a few seeds until two rounds in a row find nothing,
% or wrong labels explain the positives that are left.
afresh(Context, Against0, Seeds0, Misses, Rules0, Rules, Tried) :-
    remaining(Context, Against0, Rules0, Wanted-Against),
    Seeds is Seeds0 /\ Wanted,
    (   ( Seeds =:= 0 ; Misses >= 2 ; popcount(Wanted) < Context.noise * popcount(Context.positives) / (2 - Misses) )
    ->  Rules = Rules0,
        Tried = []
    ;   paced(Context, Rules0, Paced),
        spread_bits(Paced.seeds, Seeds, Chosen),
        bits_list(Chosen, Numbers),
        seeded(Numbers, Paced, Wanted, Against, Found),
        append(Found, More, Tried),
        (   best_addition(Context, Wanted-Against, Found, Rule)
        ->  afresh(Context, Against0, Seeds, 0, [Rule|Rules0], Rules, More)
        ;   Others is Seeds /\ \ Chosen,
            Missed is Misses + 1,
            afresh(Context, Against0, Others, Missed, Rules0, Rules, More)
        )
    ).

% A rule that covers all that is wanted leaves the other seeds little to find.
seeded([], _, _, _, []).
seeded([Seed|Seeds], Context, Wanted, Against, Found) :-
    (   new_rule(Context, Seed, Wanted, Against, Rule)
    ->  Found = [Rule|More],
        Rule = rule(_, Bits),
        ( Wanted /\ \ Bits =:= 0 -> Others = [] ; Others = Seeds )
    ;   Found = More,
        Others = Seeds
    ),
    seeded(Others, Context, Wanted, Against, More).

remaining(Context, Against0, Rules, Wanted-Against) :-
    explained(Rules, Covered),
    Wanted is Context.positives /\ \ Covered,
    Against is Against0 /\ \ Covered.

best_addition(Context, Wanted-Against, Candidates, Best) :-
    findall(Gain-Rule,
            ( member(Rule, Candidates),
              Rule = rule(_, Bits),
              Bits /\ Wanted =\= 0,
              gain(Context, Wanted-Against, Rule, Gain),
              ( Context.noise =:= 0 -> true ; Gain > 0 )
            ),
            Scored),
    sort(1, @>=, Scored, [_-Best|_]).

greedy(Context, Against, Pool, Rules0, Rules) :-
    remaining(Context, Against, Rules0, Sets),
    (   best_addition(Context, Sets, Pool, Rule)
    ->  greedy(Context, Against, Pool, [Rule|Rules0], Rules)
    ;   Rules = Rules0
    ).
