:- module(simplify, [simplify/2, reconsider/2]).

/** <module> A second look at the whole theory

A clause made early was made knowing little, and it stays for as long as it
is right. Here the positives are covered afresh, with all examples in view,
and the cheapest theory is kept: the old one, the new one, or the best
clauses of both. Given clauses stay. With a bias, or where no such theory fits,
the search for a whole program takes over.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [foldl/4, include/3, maplist/3, partition/4]).
:- use_module(library(lists), [append/2, append/3, member/2, selectchk/3]).
:- use_module('../core/bitsets').
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module(covering).
:- use_module(revise).
:- use_module(context).
:- use_module(steps).
:- use_module(theory).
:- autoload('../program/synthesis', [synthesized/4]).

:- meta_predicate simplify_concept(4, +, +, -, +).

%!  simplify(+Base, -Revisions) is det.
%
%   Revisions are as in revise.pl, with the steps `simplify`, and
%   `unfinished` for a concept whose search ran out of inferences.

simplify(Base, Revisions) :-
    concepts(Base, Concepts),
    foldl(simplify_concept(better, Base), Concepts, Revisions, []).

simplify_concept(Improve, Base, Concept, Revisions, Rest) :-
    context(Base, Concept, Context),
    rules(Base, Concept, Old),
    call(Improve, Context, Old, New, Outcome),
    (   Outcome == spent, \+ late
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

better(Context, Old, Old, done) :-
    Context.paper == true,
    !.
better(Context, Old, New, done) :-
    by_programs(Context, Old),
    !,
    Budget is 3 * Context.effort,
    synthesized(Context, Budget, short, New).
better(Context, Old, New, Outcome) :-
    Budget is 4 * Context.effort,
    within_effort(cheapest(Context, Old, Flat0, Outcome0), Budget, Ended),
    ( Ended == done -> Flat-Outcome = Flat0-Outcome0 ; Flat-Outcome = Old-spent ),
    other_program(Context, Flat, New).

%!  reconsider(+Base, -Revisions) is det.
%
%   If a concept's theory so far does not fit, take a program that does.

reconsider(Base, Revisions) :-
    concepts(Base, Concepts),
    foldl(simplify_concept(convincing_program, Base), Concepts, Revisions, []).

convincing_program(Context, Old, New, done) :-
    other_program(Context, Old, Found),
    (   ( compresses(Context, Found) ; explained(Found, Context.positives), of_structures(Context) )
    ->  New = Found
    ;   New = Old
    ).

other_program(Context, Rules0, Rules) :-
    (   \+ described(Context.base),
        context{recursion: Recursion, invention: Invention, paper: false} :< Context,
        ( memberchk(true, [Recursion, Invention]) -> true ; unfit(Context, Rules0) )
    ->  ( of_structures(Context) -> Budget is 2 * Context.effort ; Budget is Context.effort // 3 ),
        rules(Context.base, Context.concept, Saved),
        set_rules(Context.base, Context.concept, Rules0),
        synthesized(Context, Budget, short, Rules),
        set_rules(Context.base, Context.concept, Saved)
    ;   Rules = Rules0
    ).

% Revision cannot look inside a list or another term, so there the search for a program is the only hope.
of_structures(Context) :-
    Number is lsb(Context.positives \/ Context.negatives),
    example(Context.base, Number, _, Arguments),
    member(Argument, Arguments),
    compound(Argument),
    !.

% The search for programs places no bound on a measurement, so it cannot improve on a theory that does.
unfit(Context, Rules) :-
    Context.noise =:= 0,
    \+ ( member(rule(clause(_, Body), _), Rules), member(lit(_, Arguments), Body), member(Argument, Arguments),
         ( Argument = range(Low, High) -> ( float(Low) ; float(High) ) ; float(Argument) )
       ),
    (   explained(Rules, Covered),
        Covered =\= Context.positives
    ;   member(rule(Clause, _), Rules),
        Clause = clause(lit(_, [_, _|_]), _),
        ( open_head(Clause, _) ; Rules = [_, _, _|_] ; \+ convincing(Context, Rules) )
    ;   Rules = [_, _, _, _, _|_]
    ),
    !.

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
    findall(Rule, renegated(Context, Learned, Rule), Negating),
    append([Learned, Tried, Negating], Pool),
    greedy(Context, Against, Pool, Given, Mixed),
    findall(Cost-Rules,
            ( member(Rules0, [Shortened, Fresh, Mixed]),
              without_redundant(Context, Rules0, Rules, _),
              theory_cost(Context, Rules, Cost)
            ),
            Costed),
    keysort(Costed, [_-Best|_]).

% Negations that were added one example at a time may stand for one longer conjunction.
renegated(Context, Rules, Rule) :-
    Context.noise =:= 0,
    once(( member(rule(clause(Head, Body), _), Rules), memberchk(not(_), Body) )),
    findall(Goal, ( member(Goal, Body), Goal \= not(_) ), Affirmed),
    sort([[], Affirmed], Bodies),
    member(Start, Bodies),
    rule(Context.base, Context.concept, clause(Head, Start), Rule0),
    fenced(Context, Rule0, Fenced),
    refinished(Context, Context.negatives, Fenced, Rule).

fenced(Context, Rule0, Rule) :-
    Rule0 = rule(_, Bits),
    Wrong is Bits /\ Context.negatives,
    (   Wrong =:= 0
    ->  Rule = Rule0
    ;   Number is msb(Wrong),
        negated_conjunction(Context, Number, Rule0, Rule1),
        fenced(Context, Rule1, Rule)
    ).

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

% Add the best clause from a few seeds until two rounds in a row find nothing,
% or wrong labels explain the positives that are left.
afresh(Context, Against0, Seeds0, Misses, Rules0, Rules, Tried) :-
    remaining(Context, Against0, Rules0, Wanted-Against),
    Seeds is Seeds0 /\ Wanted,
    (   ( Seeds =:= 0 ; Misses >= 2 ; popcount(Wanted) < Context.noise * popcount(Context.positives) / (2 - Misses) )
    ->  Rules = Rules0,
        Tried = []
    ;   with_beam_width(Context, Rules0, Narrowed),
        spread_bits(Narrowed.seeds, Seeds, Chosen),
        bits_list(Chosen, Numbers),
        seeded(Numbers, Narrowed, Wanted, Against, Found),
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
