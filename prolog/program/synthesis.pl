:- module(synthesis, [synthesized/4]).

/** <module> The search for a whole program

It works on a sample of the examples. A program that the others refute is
searched for again, with some of them added. Its clauses mean what they do in
Prolog, so for a theory under Object Identity they say which variables may be
equal.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3, nth1/4, selectchk/3]).
:- use_module('../core/bitsets').
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module('../exact/covering').
:- use_module('../exact/theory').
:- use_module('../exact/program_coverage').
:- use_module(agenda).
:- use_module(invention).
:- use_module(language).

%!  synthesized(+Context, +Budget, +Aim, -Rules) is det.
%
%   Rules are the cheapest of the concept's own and of the programs found in
%   about Budget inferences. Aim is as in searched/5. Recursion and invention
%   that the settings leave open are tried only while no program convinces.

synthesized(Context0, Budget, Aim, Rules) :-
    rules(Context0.base, Context0.concept, Old),
    (   Context0.positives =:= 0
    ->  without_redundant(Context0, Old, Rules, _)
    ;   with_language(Context0.put(definitions, []), Context),
        findall(Stage, stage(Context, Stage), Stages),
        length(Stages, Count),
        Share is Budget // min(2, Count),
        statistics(inferences, Start),
        End is Start + Budget,
        foldl(staged(Context, Share-End, Aim), Stages, Old, Best),
        (   Best == Old
        ->  Rules = Old
        ;   maplist(arg(1), Best, Found),
            invented_names(Context, Found, Clauses),
            tightened(Context, Clauses, Rules)
        )
    ).

% A stage is stage(When, Recursion, Invention).
stage(Context, Stage) :-
    context{recursion: Asked, invention: Invention, concept: Concept, base: Base} :< Context,
    (   base_predicate(Base, _, Concept/_), \+ recall(Base, concept(Concept), _)
    ->  Recursion = false                       % a recursive call would reach the background's own definition
    ;   Recursion = Asked
    ),
    (   ( Recursion == true ; Recursion == auto, Context.bias == none )
    ->  First = true
    ;   First = false
    ),
    ( Recursion == false -> Later = false ; Later = true ),
    (   Stage = stage(always, First, false)
    ;   First \== Later, Context.noise =:= 0, Stage = stage(if_needed, Later, false)
    ;   Invention == true, Stage = stage(always, First, true)
    ;   Invention == auto, Context.noise =:= 0, Stage = stage(if_needed, Later, true)
    ).

staged(Context0, Share-End, Aim, stage(When, Recursion, Invention), Rules0, Rules) :-
    statistics(inferences, Now),
    Context1 = Context0.put(recursion, Recursion),
    explained(Rules0, Covered),
    (   Now < End,
        \+ late,
        \+ ( Covered =:= Context0.positives, enough(Aim, When, Context0, Rules0) ),
        ( Invention == true -> with_inventions(Context1, Context) ; Context = Context1 )
    ->  Stop is min(End, Now + Share),
        first_sample(Context, Sample),
        ( Context.bias == none -> Plain = [] ; Plain = Rules0 ),
        with_clauses(Context.base, Context.concept, Context.definitions,
                     rounds(Context, Sample, Stop, Aim, Plain, Rules0, Rules))
    ;   Rules = Rules0
    ).

enough(right, _, _, _).
enough(short, if_needed, Context, Rules) :-
    ( Context.bias \== none ; convincing(Context, Rules) ).

% Wrong labels are only told from right ones by their number, so with noise the sample is large and fair.
first_sample(Context, Sample) :-
    (   Context.noise =:= 0
    ->  Size is 2 * Context.sample,
        maplist(spread_bits(Size), [Context.positives, Context.negatives], [Positives, Negatives]),
        Sample is Positives \/ Negatives
    ;   Size is 30 * Context.sample,
        All is Context.positives \/ Context.negatives,
        spread_bits(Size, All, Sample)
    ).

rounds(Context, Sample, Stop, Aim, Latest, Best0, Best) :-
    Positives is Context.positives /\ Sample,
    Negatives is Context.negatives /\ Sample,
    pool(Context, Latest, Sample, Pool),
    statistics(inferences, Now),
    Budget is Stop - Now,
    searched(Context.put(_{positives: Positives, negatives: Negatives, given: []}), Pool, Budget, Aim, Found),
    maplist(arg(1), Found, Clauses),
    with_definitions(Context, Clauses, Definitions),
    append(Definitions, Clauses, Program),
    All is Context.positives \/ Context.negatives,
    (   catch(plain_coverage(Context.base, Context.concept, Program, All, Tried), refusal(too_long), fail)
    ->  true
    ;   Tried = []
    ),
    with_given(Context, Best0, Tried, Rules),
    maplist(theory_cost(Context), [Rules, Best0], [Cost, Cost0]),
    ( Cost < Cost0 -> Best1 = Rules ; Best1 = Best0 ),
    explained(Tried, Covered),
    Refuting is (Covered xor Context.positives) /\ \ Sample,
    statistics(inferences, Later),
    (   Context.noise =:= 0, Refuting > 0, Later < Stop, \+ late
    ->  Size is popcount(Sample) // 2,
        spread_bits(Size, Refuting, Some),
        Larger is Sample \/ Some,
        rounds(Context, Larger, Stop, Aim, Tried, Best1, Best)
    ;   Best = Best1
    ).

% The rules that mean the same in any program, and that a search could have kept.
pool(Context, Rules, Sample, Pool) :-
    findall(rule(Clause, Bits),
            ( member(rule(Clause, All), Rules),
              \+ ( member(rule(clause(lit(Name, _), _), _), Rules), calls([Clause], Name) ),
              ( Context.noise > 0 -> true ; All /\ Context.negatives =:= 0 ),
              Bits is All /\ Sample
            ),
            Pool).

% A given clause knows more than its examples show, so it stays for as long as it is right.
with_given(Context, Old, New, Rules) :-
    findall(rule(Clause, Bits),
            ( member(rule(Clause, Bits), Old),
              memberchk(Clause, Context.given),
              Bits /\ Context.negatives =:= 0,
              \+ calls([Clause], Context.concept),
              \+ memberchk(rule(Clause, _), New)
            ),
            Rules, New).

% Keep only those may_equal/2 goals without which an example would be judged otherwise, as far as time allows.
tightened(Context, Clauses0, Rules) :-
    context{base: Base, concept: Concept, given: Given} :< Context,
    All is Context.positives \/ Context.negatives,
    maplist(without_object_identity(Base, Given), Clauses0, Loose),
    program_coverage(Base, Concept, Loose, All, Rules0),
    explained(Rules0, Covered),
    Same = same(Base, Concept, All, Covered),
    (   Loose == Clauses0
    ->  Rules = Rules0
    ;   call(Same, Clauses0, Rules)
    ->  true
    ;   findall(N-Goal, ( nth_clause_goal(Loose, N, Goal), Goal = lit(may_equal, _) ), Goals),
        foldl(without(Same), Goals, Loose-Rules0, _-Rules)
    ).

nth_clause_goal(Clauses, N, Goal) :-
    nth1(N, Clauses, clause(_, Body)),
    member(Goal, Body).

same(Base, Concept, All, Covered, Clauses, Rules) :-
    program_coverage(Base, Concept, Clauses, All, Rules),
    explained(Rules, Covered).

without(Same, N-Goal, Clauses0-Rules0, Result) :-
    nth1(N, Clauses0, clause(Head, Body0), Others),
    selectchk(Goal, Body0, Body),
    nth1(N, Clauses, clause(Head, Body), Others),
    ( \+ late, call(Same, Clauses, Rules) -> Result = Clauses-Rules ; Result = Clauses0-Rules0 ).
