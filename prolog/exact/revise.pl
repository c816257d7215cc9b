:- module(revise, [learn/3, settle/4, take/2, restore/4, revisions/3]).

/** <module> The revision loop: one example at a time

After each example the clauses, with their exceptions, are right on all the
examples so far. What changed is reported as a list of

    revision(Step, Number, Removed, Added)

where Number is the example that led to it, or `none`. Step is one of those in
relprof/logic/steps.py. Three have an argument: abduce(Facts),
'positive exception'(Why) and 'negative exception'(Why). Why is `time` if the
deadline had passed, `search` if no clause within the bounds would do,
`effort` if the search ran out of inferences, and `noise` if the label is
taken to be wrong.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2, selectchk/3]).
:- use_module('../core/bitsets').
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module(clause_score).
:- use_module(covering).
:- use_module(steps).
:- use_module(context).
:- use_module(theory).
:- autoload(abduce, [abduced/4, assume/3]).
:- autoload(blame, [lower_repair/5]).
:- autoload('../program/synthesis', [synthesized/4]).

%!  learn(+Base, +Example, -Revisions) is det.
%
%   Example is example(Label, Concept, Arguments, Description).

learn(Base, Example, Revisions) :-
    record_example(Base, Example, Concept, Number, Label, Covered),
    (   memberchk(Label-Covered, [positive-true, negative-false])
    ->  Revisions = []
    ;   dependents(Base, Concept, Dependents),
        all_errors(Base, Dependents, Before),
        repair(Base, Concept, Number, Revisions, More),
        settle(Base, Dependents, Before, More)
    ).

%!  settle(+Base, +Concepts, +Before, -Revisions) is det.
%
%   What Concepts rest on has changed. Revise them for each example that is
%   now wrong and is not among the errors Before.

settle(_, [], _, []).
settle(Base, [Concept|Concepts], Before, Revisions) :-
    refresh(Base, Concept),
    errors(Base, Concept, Errors),
    New is Errors /\ \ Before,
    bits_list(New, Numbers),
    foldl(repair_if_wrong(Base, Concept), Numbers, Revisions, More),
    settle(Base, Concepts, Before, More).

repair_if_wrong(Base, Concept, Number, Revisions, Rest) :-
    errors(Base, Concept, Errors),
    (   getbit(Errors, Number) =:= 1
    ->  repair(Base, Concept, Number, Revisions, Rest)
    ;   Revisions = Rest
    ).

%!  take(+Base, +Examples) is det.
%!  restore(+Base, +Examples, +Assumed, +Clauses) is det.
%
%   Take Examples and Clauses as they are, without learning. Assumed is a
%   list of [Number, Facts].

take(Base, Examples) :-
    forall(member(Example, Examples), record_example(Base, Example, _, _, _, _)).

restore(Base, Examples, Assumed, Clauses) :-
    take(Base, Examples),
    forall(member([Number, Facts], Assumed), assume(Base, Number, Facts)),
    forall(( member(clause(lit(Concept, Head), _), Clauses), \+ invented(Base, Clauses, Concept), length(Head, Arity) ),
           declare_concept(Base, Concept, Arity)),
    concepts(Base, Concepts),
    forall(member(Concept, Concepts),
           ( findall(Clause, ( member(Clause, Clauses), Clause = clause(lit(Concept, _), _) ), Own),
             findall(rule(Clause, 0),
                     ( member(Clause, Clauses),
                       Clause = clause(lit(Name, _), _),
                       ( Name == Concept -> true ; \+ memberchk(Name, Concepts), calls(Own, Name) )
                     ),
                     Rules),
             set_rules(Base, Concept, Rules),
             refresh(Base, Concept)
           )).

% Another predicate's clause uses it, though it has no examples and no place in the hierarchy.
invented(Base, Clauses, Name) :-
    \+ recall(Base, labels(Name), _),
    settings(Base, Settings),
    \+ ( member(_-Lower, Settings.uses), memberchk(Name, Lower) ),
    member(Clause, Clauses),
    Clause \= clause(lit(Name, _), _),
    calls([Clause], Name),
    !.

repair(Base, Concept, Number, Revisions, Rest) :-
    context(Base, Concept, Context0),
    rules(Base, Concept, Rules0),
    with_beam_width(Context0, Rules0, Context),
    (   late
    ->  Rules = Rules0,
        Changes = []
    ;   Context.abducibles \== [],
        getbit(Context.positives, Number) =:= 1,
        within_effort(abduced(Context, Number, Rules0, Facts), Context.effort, done)
    ->  assume(Base, Number, Facts),
        facts_changed(Base),
        refresh(Base, Concept),
        rules(Base, Concept, Rules),
        Changes = [change(abduce(Facts), [], [])]
    ;   by_programs(Context, Rules0)
    ->  new_program(Context0, Rules0, Rules, Changes)
    ;   stepwise(Context, Number, Rules0, Rules, Changes, Spent)
    ),
    ( Changes == [] -> true ; set_rules(Base, Concept, Rules) ),
    ( Changes \== [], interdependent(Rules) -> refresh(Base, Concept) ; true ),
    errors(Base, Concept, Errors),
    (   getbit(Errors, Number) =:= 0
    ->  Exceptions = []
    ;   why_excepted(Context.noise, Spent, Why),
        (   getbit(Context.positives, Number) =:= 1
        ->  Step = 'positive exception'(Why)
        ;   Step = 'negative exception'(Why)
        ),
        Exceptions = [change(Step, [], [])]
    ),
    append(Changes, Exceptions, All),
    revisions(All, Number, Found),
    append(Found, Rest, Revisions).

stepwise(Context, Number, Rules0, Rules, Changes, Spent) :-
    (   getbit(Context.positives, Number) =:= 1
    ->  Faults = [missed]
    ;   findall(covered_by(Clause), ( member(rule(Clause, Bits), Rules0), getbit(Bits, Number) =:= 1 ), Faults)
    ),
    fix_faults(Faults, Context, Number, Rules0, Rules1, Fixes, Spent),
    (   ( Context.paper == true ; interdependent(Rules1) )
    ->  Rules = Rules1,
        Dropped = []
    ;   without_redundant(Context, Rules1, Rules, Dropped)
    ),
    findall(change('drop clause', [Clause], []), member(Clause, Dropped), Drops),
    append(Fixes, Drops, Changes).

% The clauses that are still right are where the search starts, and it stops at the first program that fits.
new_program(Context, Rules0, Rules, Changes) :-
    explained(Rules0, Covered),
    (   worth_a_search(Context.noise, popcount(Covered xor Context.positives), popcount(Context.positives)),
        Budget is Context.effort // 10,
        synthesized(Context, Budget, right, Rules),
        clauses_apart(Rules0, Rules, Removed),
        clauses_apart(Rules, Rules0, Added),
        Removed-Added \== []-[]
    ->  Changes = [change('new program', Removed, Added)]
    ;   Rules = Rules0,
        Changes = []
    ).

why_excepted(_, _, time) :- late, !.
why_excepted(_, Spent, effort) :- Spent == true, !.
why_excepted(Noise, _, search) :- Noise =:= 0, !.
why_excepted(_, _, noise).

%!  revisions(+Changes, +Number, -Revisions) is det.

revisions(Changes, Number, Revisions) :-
    findall(revision(Step, Number, Removed, Added), member(change(Step, Removed, Added), Changes), Revisions).

% Spent becomes `true` if a search was cut short.
fix_faults([], _, _, Rules, Rules, [], _).
fix_faults([Fault|Faults], Context, Number, Rules0, Rules, Changes, Spent) :-
    (   within_effort(fix_fault(Fault, Context, Number, Rules0, Fixed, Change), Context.effort, Outcome)
    ->  true
    ;   Outcome = failed
    ),
    (   Outcome == done
    ->  Rules1 = Fixed,
        Changes = [Change|More]
    ;   ( Outcome == spent -> Spent = true ; true ),
        Rules1 = Rules0,
        Changes = More
    ),
    fix_faults(Faults, Context, Number, Rules1, Rules, More, Spent).

fix_fault(missed, Context, Number, Rules0, Rules, Change) :-
    explained(Rules0, Covered),
    Missed is popcount(Context.positives /\ \ Covered),
    worth_a_search(Context.noise, Missed, popcount(Context.positives)),
    complete(Context, Number, Rules0, Rules, Change).
fix_fault(covered_by(Clause), Context, Number, Rules0, Rules, Change) :-
    Rule0 = rule(Clause, Bits),
    selectchk(Rule0, Rules0, Others),
    getbit(Bits, Number) =:= 1,
    \+ tolerable(Context.noise, popcount(Bits /\ Context.positives), popcount(Bits /\ Context.negatives)),
    (   specialization(Context, Number, Rule0, Rule, Own)
    ->  Rule = rule(Special, _),
        clause_cost(Clause, Cost0),
        clause_cost(Special, Cost),
        (   blamed_below(Context, Number, Clause, Cost - Cost0, Rules0, Rules, Change)
        ->  true
        ;   Rules = [Rule|Others],
            Change = Own
        )
    ;   blamed_below(Context, Number, Clause, 3, Rules0, Rules, Change)
    ->  true
    ;   Context.noise > 0
    ->  Rules = Others,
        Change = change(split, [Clause], [])
    ;   findall(Cost-(Fixed-Made),
                ( last_resort(Context, Number, Rule0, Rules0, Fixed-Made), theory_cost(Context, Fixed, Cost) ),
                Options),
        keysort(Options, [_-(Rules-Change)|_])
    ).

last_resort(Context, Number, Rule0, Rules0, Result) :-
    context{split: true, paper: false} :< Context,
    once(split(Context, Number, Rule0, Rules0, Result)).
last_resort(Context, Number, Rule0, Rules0, [Rule|Others]-change('add negation', [Clause0], [Clause])) :-
    Rule0 = rule(Clause0, Bits),
    2 * popcount(Bits /\ Context.positives) >= popcount(Context.positives),  % a narrow clause is not worth it
    negated_conjunction(Context, Number, Rule0, Rule),
    selectchk(Rule0, Rules0, Others),
    Rule = rule(Clause, _).

% With noise a search waits for more misses than wrong labels explain: 3, 4, 6, 8, 12, 16 ...
worth_a_search(Noise, Missed, Positives) :-
    (   Noise =:= 0
    ->  true
    ;   Missed >= 3,
        Missed > Noise * Positives,
        Missed mod (1 << (msb(Missed) - 1)) =:= 0
    ).

blamed_below(Context, Number, Clause, MostCost, Rules0, Rules, Change) :-
    Context.noise =:= 0,
    memberchk(Context.concept-_, Context.uses),
    set_rules(Context.base, Context.concept, Rules0),
    lower_repair(Context, Number, Clause, MostCost, Change),
    rules(Context.base, Context.concept, Rules).
