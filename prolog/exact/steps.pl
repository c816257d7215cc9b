:- module(steps, [complete/5, specialization/5, negated_conjunction/4, split/5]).

/** <module> The revision steps of INTHELEX

For a positive example that no clause covers: generalize a clause, or else
add one. For a negative example that a clause covers: add positive literals,
or else a negation. revise.pl makes an exception when these fail.

One step is not in the paper. Its clauses keep every literal that their
examples share, while these keep only the ones needed so far. So a clause
may turn out to lump together examples that need two, and is then _split_.

Nothing here changes the theory. A change is reported as change(Step,
Removed, Added), with two lists of clauses.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2, selectchk/3]).
:- use_module('../core/clauses').
:- use_module('../core/prover').
:- use_module('../refine/generalize').
:- use_module(candidates).
:- use_module(clause_score).
:- use_module(covering).
:- use_module(search).
:- use_module(theory).

%!  complete(+Context, +Number, +Rules0, -Rules, -Change) is semidet.
%
%   Rules cover the positive example Number too.

complete(Context, Number, Rules0, Rules, Change) :-
    explained(Rules0, Covered),
    Against is Context.negatives /\ \ Covered,
    Missed is Context.positives /\ \ Covered,
    (   best_generalization(Context, Number, Missed-Against, Rules0, Old, General)
    ->  Old = rule(Clause0, Bits0),
        Wanted is Missed \/ (Bits0 /\ Context.positives),
        finished_rule(Context, Wanted, Against, General, Rule),
        selectchk(Old, Rules0, Others),
        Change = change(generalize, [Clause0], [Clause])
    ;   weakly_explained(Context, Rules0, Wanted),
        new_rule(Context, Number, Wanted, Against, Rule),
        ( Context.noise =:= 0 -> true ; gain(Context, Missed-Against, Rule, Gain), Gain > 0 ),
        Others = Rules0,
        Change = change('add clause', [], [Clause])
    ),
    Rule = rule(Clause, _),
    Rules = [Rule|Others].

best_generalization(Context, Number, Sets, Rules, Old, General) :-
    Base = Context.base,
    findall(Gain-(Rule-Clause),
            ( member(Rule, Rules),
              Rule = rule(Specific, _),
              generalizations(Base, Specific, Number, Clauses),
              once(( member(Clause, Clauses), generalization_gain(Context, Sets, Rule, Clause, Gain) ))
            ),
            Scored),
    sort(1, @>=, Scored, [_-(Old-General)|_]).

generalization_gain(Context, Missed-Against, Old, Clause, Gain) :-
    get_dict(noise, Context, Noise),
    get_dict(base, Context, Base),
    \+ ( Noise =:= 0, covers_any(Base, Clause, Against) ),
    rule(Base, Context.concept, Clause, rule(_, Bits)),
    Old = rule(_, Bits0),
    Bits0 /\ Context.positives /\ \ Bits =:= 0,
    (   Noise =:= 0
    ->  Gain is popcount(Bits /\ Context.positives)
    ;   tolerable(Noise, popcount(Bits /\ Context.positives), popcount(Bits /\ Context.negatives)),
        gain(Context, Missed-Against, Old, Before),
        gain(Context, Missed-Against, rule(Clause, Bits), After),
        Gain is After - Before,
        Gain > 1
    ).

%!  specialization(+Context, +Number, +Rule0, -Rule, -Change) is semidet.
%
%   Rule no longer covers the negative example Number, and keeps all the
%   positives of Rule0. With noise it keeps most, and sheds most negatives.

specialization(Context, Number, rule(Clause0, Bits0), Rule, change(Step, [Clause0], [Clause])) :-
    Wanted is Bits0 /\ Context.positives,
    (   Context.noise =:= 0
    ->  Keep = all, Shed is 1 << Number
    ;   Keep = most, Shed is Bits0 /\ Context.negatives
    ),
    unfolded(Clause0, Root),
    room(Context, Root, Roomy),
    Task = Roomy.put(_{wanted: Wanted, others: 0, against: Shed, keep: Keep}),
    member(Step-Moves-Steps, ['add literals'-add-2, 'add negation'-negate-1]),
    seed(Moves, Wanted, Seed),
    best_clause(Task.put(_{seed: Seed, moves: Moves, steps: Steps}), [Root], Special),
    Special \== Root,
    !,
    Against is Shed \/ (Context.negatives /\ \ Bits0),
    (   ( memberchk(Clause0, Context.given) ; Wanted =:= 0 )
    ->  normalized(Special, Clause),
        rule(Context.base, Context.concept, Clause, Rule)
    ;   finished_rule(Context, Wanted, Against, Special, Rule),
        Rule = rule(Clause, _)
    ),
    Clause \== Clause0.

% The paper bounds neither a clause's length nor its negations.
room(Context, Clause, Roomy) :-
    (   Context.paper == true
    ->  clause_cost(Clause, Cost),
        Length is Context.max_length + Cost,
        Roomy = Context.put(_{max_length: Length, max_negations: Length})
    ;   Roomy = Context
    ).

%!  negated_conjunction(+Context, +Number, +Rule0, -Rule) is semidet.
%
%   Rule has one negation more, which shuts out the negative example Number
%   and keeps the positives of Rule0. What it negates is the clause that would
%   be learned if the labels were the other way round. Among the words of a
%   text some such conjunction always turns up, so there none is looked for.

negated_conjunction(Context, Number, rule(Clause0, Bits0), Rule) :-
    context{base: Base, positives: Positives, negatives: Negatives, paper: false} :< Context,
    \+ large_vocabulary(Base, Number),
    unfolded(Clause0, clause(Head, Body0)),
    may_negate(Context.put(moves, negate), clause(Head, Body0)),
    Wanted is Bits0 /\ Positives,
    Shed is Bits0 /\ Negatives,
    Task = Context.put(_{positives: Negatives, negatives: Positives, seed: Number, wanted: Shed, others: 0,
                         against: Wanted, keep: most, moves: add, steps: 3}),
    best_clause(Task, [clause(Head, Body0)], clause(Head, Longer)),
    append(Body0, [First|Goals], Longer),
    append(Body0, [not([First|Goals])], Body),
    normalized(clause(Head, Body), Clause),
    rule(Base, Context.concept, Clause, Rule),
    Rule = rule(_, Bits),
    getbit(Bits, Number) =:= 0,
    Wanted /\ \ Bits =:= 0.

% A given clause may cover no positive, and can still be negated.
seed(negate, 0, none) :- !.
seed(_, Wanted, Seed) :-
    Wanted > 0,
    Seed is msb(Wanted).

%!  split(+Context, +Number, +Rule, +Rules0, -Result) is semidet.
%
%   Result is Rules-Change, where new clauses take over the positives that
%   only Rule covered, and avoid the negative example Number. Fails if that
%   would leave as many exceptions as keeping Rule does.

split(Context, Number, Rule, Rules0, Rules-change(split, [Clause0], Clauses)) :-
    selectchk(Rule, Rules0, Others),
    Rule = rule(Clause0, Bits0),
    explained(Rules0, Before),
    Against is (Context.negatives /\ \ Before) \/ (1 << Number),
    Uncovered is Bits0 /\ Context.positives,
    Allowed is popcount(Bits0 /\ Context.negatives) - 1,
    covered_anew(Uncovered, Context, Against, Allowed, Others, Rules, New),
    maplist(arg(1), New, Clauses).

covered_anew(Uncovered0, Context, Against, Allowed, Rules0, Rules, New) :-
    explained(Rules0, Covered),
    Uncovered is Uncovered0 /\ \ Covered,
    (   Uncovered =:= 0
    ->  Rules = Rules0,
        New = []
    ;   Seed is msb(Uncovered),
        Rest is Uncovered xor (1 << Seed),
        weakly_explained(Context, Rules0, Wanted),
        (   new_rule(Context, Seed, Wanted, Against, Rule)
        ->  New = [Rule|More],
            covered_anew(Rest, Context, Against, Allowed, [Rule|Rules0], Rules, More)
        ;   Allowed > 0,
            Fewer is Allowed - 1,
            covered_anew(Rest, Context, Against, Fewer, Rules0, Rules, New)
        )
    ).
