:- module(theory,
          [ configure/2,
            settings/2,
            declare_concept/3,
            concepts/2,
            dependents/3,
            record_example/6,
            keep_first/2,
            labels/4,
            rules/3,
            set_rules/3,
            rule/4,
            refresh/2,
            facts_changed/1,
            explained/2,
            errors/3,
            all_errors/3,
            firing/5,
            interdependent/1
          ]).

/** <module> The clauses of each concept, and the examples that they cover

A concept's theory is a list of rule(Clause, Bits), strongest first. Its
_exceptions_ are not stored: they are the examples that the clauses get
wrong. So clauses, examples and settings are the whole state, and a resumed
learner goes on exactly as an uninterrupted one would.

Each clause is also kept compiled, to judge new examples and to serve the
concepts above it in the hierarchy. The clauses of invented predicates are
among the rules of the concept that uses them, and cover no example.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [exclude/3, foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../core/bitsets').
:- use_module('../core/clause_terms').
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module('../core/sandboxed', [forget_answers/1, tabled/1]).

%!  configure(+Base, +Pairs) is det.
%!  settings(+Base, -Settings:dict) is det.
%
%   The keys are the fields of Settings in relprof/logic/settings.py, with
%   `given`, the clauses that learning started from. `uses` is a list of
%   Concept-Lower, in which a concept comes after all that it uses.

configure(Base, Pairs) :-
    dict_pairs(Settings, context, Pairs),
    remember(Base, settings, Settings),
    remember(Base, concepts, []),
    base_module(Base, Module),
    dynamic([Module:compiled/4, Module:exception/3, Module:recursive/1]),
    ( Settings.bias == none -> true ; remember(Base, plain, true) ).

settings(Base, Settings) :-
    recall(Base, settings, Settings).

%!  declare_concept(+Base, +Name, +Arity) is det.

declare_concept(Base, Name, _) :-
    recall(Base, labels(Name), _),
    !.
declare_concept(Base, Name, Arity) :-
    remember(Base, labels(Name), 0-0),
    remember(Base, rules(Name), []),
    recall(Base, concepts, Names),
    remember(Base, concepts, [Name|Names]),
    (   used(Base, Name)
    ->  make_callable(Base, Name, Arity),
        facts_changed(Base)
    ;   true
    ).

make_callable(Base, Name, Arity) :-
    (   recall(Base, callable(Name/Arity), _)
    ->  true
    ;   remember(Base, concept(Name), Arity),
        length(Arguments, Arity),
        base_module(Base, Module),
        add_derivation(Base, Name, Arguments, Scope, deduced(Module, Name, Arguments, Scope)),
        remember(Base, callable(Name/Arity), true)
    ).

used(Base, Name) :-
    settings(Base, Settings),
    member(_-Lower, Settings.uses),
    memberchk(Name, Lower),
    !.

deduced(Module, Name, Arguments, Scope) :-
    (   Module:recursive(Name)
    ->  tabled(Module:( compiled(Name, Arguments, Scope, _) ))
    ;   ground(Arguments)
    ->  once(deduction(Module, Name, Arguments, Scope))
    ;   findall(Arguments, deduction(Module, Name, Arguments, Scope), All),
        sort(All, Distinct),
        member(Arguments, Distinct)
    ).

deduction(Module, Name, Arguments, _) :-
    Module:exception(Name, Arguments, positive).
deduction(Module, Name, Arguments, Scope) :-
    Module:compiled(Name, Arguments, Scope, _),
    \+ Module:exception(Name, Arguments, negative).

%!  concepts(+Base, -Names) is det.
%
%   The concepts met so far, each after those that it uses.

concepts(Base, Names) :-
    recall(Base, concepts, Declared),
    settings(Base, Settings),
    findall(Name, ( member(Name-_, Settings.uses), memberchk(Name, Declared) ), Upper),
    sort(Declared, Sorted),
    exclude(among(Upper), Sorted, Lowest),
    append(Lowest, Upper, Names).

among(Names, Name) :-
    memberchk(Name, Names).

%!  dependents(+Base, +Concept, -Names) is det.
%
%   The concepts that use Concept, directly or not, from the bottom up.

dependents(Base, Concept, Names) :-
    settings(Base, Settings),
    foldl(with_dependent, Settings.uses, [Concept], Reached),
    findall(Name,
            ( member(Name-_, Settings.uses),
              Name \== Concept,
              memberchk(Name, Reached),
              recall(Base, labels(Name), _)
            ),
            Names).

with_dependent(Name-Lower, Reached0, Reached) :-
    (   member(Used, Lower),
        memberchk(Used, Reached0)
    ->  Reached = [Name|Reached0]
    ;   Reached = Reached0
    ).

%!  record_example(+Base, +Example, -Concept, -Number, -Label, -Covered) is det.
%
%   Remember example(Label, Concept, Arguments, Description). Covered is
%   `true` if some clause covers it.

record_example(Base, example(Label, Concept, Arguments, Description), Concept, Number, Label, Covered) :-
    length(Arguments, Arity),
    declare_concept(Base, Concept, Arity),
    maplist(argument_value, Arguments, Values),
    add_example(Base, Concept, Values, Description, Number),
    Bit is 1 << Number,
    labels(Base, Concept, Positives0, Negatives0),
    (   Label == positive
    ->  Positives is Positives0 \/ Bit, Negatives = Negatives0
    ;   Negatives is Negatives0 \/ Bit, Positives = Positives0
    ),
    remember(Base, labels(Concept), Positives-Negatives),
    firing(Base, Concept, Values, Number, Clauses),
    (   Clauses == []
    ->  Covered = false
    ;   Covered = true,
        recall(Base, rules(Concept), Rules0),
        maplist(credited(Clauses, Bit), Rules0, Rules),
        remember(Base, rules(Concept), Rules)
    ).

credited(Clauses, Bit, rule(Clause, Bits0), rule(Clause, Bits)) :-
    (   memberchk(Clause, Clauses)
    ->  Bits is Bits0 \/ Bit
    ;   Bits = Bits0
    ).

%!  keep_first(+Base, +Count) is det.
%
%   Forget all examples but the first Count. The rules must be set afterwards.

keep_first(Base, Count) :-
    truncate_examples(Base, Count),
    Kept is (1 << Count) - 1,
    recall(Base, concepts, Concepts),
    forall(( member(Concept, Concepts), labels(Base, Concept, Positives0, Negatives0) ),
           ( Positives is Positives0 /\ Kept,
             Negatives is Negatives0 /\ Kept,
             remember(Base, labels(Concept), Positives-Negatives)
           )),
    facts_changed(Base).

%!  firing(+Base, +Concept, +Arguments, +Scope, -Clauses) is det.
%
%   The clauses that cover Arguments, leaving exceptions aside.

firing(Base, Concept, Arguments, Scope, Clauses) :-
    base_module(Base, Module),
    bounded(findall(Clause, Module:compiled(Concept, Arguments, once(Scope), Clause), Clauses), 1).

%!  labels(+Base, +Concept, -Positives, -Negatives) is det.
%!  rules(+Base, +Concept, -Rules) is det.

labels(Base, Concept, Positives, Negatives) :-
    recall(Base, labels(Concept), Positives-Negatives).

rules(Base, Concept, Rules) :-
    recall(Base, rules(Concept), Unordered),
    labels(Base, Concept, Positives, _),
    sort(Unordered, ByClause),
    maplist(with_strength(Positives), ByClause, Pairs),
    sort(1, @>=, Pairs, Sorted),
    maplist(arg(2), Sorted, Rules).

with_strength(Positives, rule(Clause, Bits), Strength-rule(Clause, Bits)) :-
    Strength is popcount(Bits /\ Positives).

%!  rule(+Base, +Concept, +Clause, -Rule) is det.

rule(Base, Concept, Clause, rule(Clause, Bits)) :-
    labels(Base, Concept, Positives, Negatives),
    All is Positives \/ Negatives,
    ( Clause = clause(lit(Concept, _), _) -> covered(Base, Clause, All, Bits) ; Bits = 0 ).

%!  set_rules(+Base, +Concept, +Rules) is det.

set_rules(Base, Concept, Rules) :-
    recall(Base, rules(Concept), Old),
    base_module(Base, Module),
    (   (   interdependent(Rules)
        ;   interdependent(Old)
        ;   member(rule(clause(lit(Name, _), _), _), Rules), Name \== Concept
        )
    ->  link(Base, Concept, Rules),
        Kept = []
    ;   findall(Clause, ( member(rule(Clause, _), Old), memberchk(rule(Clause, _), Rules) ), Kept)
    ),
    forall(( member(rule(Clause, _), Old), \+ memberchk(Clause, Kept) ), retractall(Module:compiled(_, _, _, Clause))),
    remember(Base, rules(Concept), Rules),
    forall(( member(rule(Clause, _), Rules), \+ memberchk(Clause, Kept) ), compile(Base, Clause)),
    ( used(Base, Concept) -> install_exceptions(Base, Concept) ; true ),
    ( recall(Base, concept(Concept), _) -> forget_answers(Module) ; true ).

link(Base, Concept, Rules) :-
    base_module(Base, Module),
    maplist(arg(1), Rules, Clauses),
    retractall(Module:recursive(Concept)),
    ( calls(Clauses, Concept) -> assertz(Module:recursive(Concept)) ; true ),
    forall(( member(clause(lit(Name, Head), _), Clauses), ( Name \== Concept ; Module:recursive(Name) ) ),
           ( length(Head, Arity), make_callable(Base, Name, Arity) )).

%!  interdependent(+Rules) is semidet.
%
%   One of the Rules calls another, or itself, so they only have a meaning together.

interdependent(Rules) :-
    findall(Name, member(rule(clause(lit(Name, _), _), _), Rules), All),
    sort(All, Names),
    member(Name, Names),
    member(rule(clause(_, Body), _), Rules),
    memberchk(lit(Name, _), Body),
    !.

% Given the scope once(Scope), a compiled clause stops at its first proof.
compile(Base, Clause) :-
    Clause = clause(lit(Concept, _), _),
    clause_goal(Base, descriptions, Clause, Scope, Arguments, _, Goal),
    base_module(Base, Module),
    (   recall(Base, concept(Concept), _)
    ->  Body = ( Asked = once(Scope) -> ( Goal -> true ) ; Scope = Asked, Goal )
    ;   Asked = once(Scope),
        Body = ( Goal -> true )
    ),
    assertz(Module:( compiled(Concept, Arguments, Asked, Clause) :- Body )).

% Labels that are put down to noise are not passed up the hierarchy.
install_exceptions(Base, Concept) :-
    base_module(Base, Module),
    retractall(Module:exception(Concept, _, _)),
    settings(Base, Settings),
    errors(Base, Concept, Errors),
    labels(Base, Concept, Positives, _),
    forall(( Settings.noise =:= 0, bit_member(Number, Errors) ),
           ( example(Base, Number, _, Arguments),
             ( getbit(Positives, Number) =:= 1 -> Label = positive ; Label = negative ),
             assertz(Module:exception(Concept, Arguments, Label))
           )).

%!  refresh(+Base, +Concept) is det.
%
%   Find again what each clause covers, after what it rests on has changed.

refresh(Base, Concept) :-
    recall(Base, rules(Concept), Old),
    maplist(arg(1), Old, Clauses),
    maplist(rule(Base, Concept), Clauses, Rules),
    set_rules(Base, Concept, Rules).

%!  facts_changed(+Base) is det.
%
%   Drop all that was worked out from the shared predicates.

facts_changed(Base) :-
    remember(Base, columns, unknown),
    remember(Base, modes, unknown),
    base_module(Base, Module),
    forget_answers(Module),
    retractall(Module:compiled(_, _, _, _)),
    recall(Base, concepts, Concepts),
    forall(( member(Concept, Concepts), recall(Base, rules(Concept), Rules), member(rule(Clause, _), Rules) ),
           compile(Base, Clause)).

%!  explained(+Rules, -Bits) is det.
%!  errors(+Base, +Concept, -Bits) is det.
%
%   The examples that some rule covers, and those that the rules get wrong.

explained(Rules, Bits) :-
    foldl(with_rule, Rules, 0, Bits).

with_rule(rule(_, Covered), Bits0, Bits) :-
    Bits is Bits0 \/ Covered.

errors(Base, Concept, Errors) :-
    recall(Base, rules(Concept), Rules),
    labels(Base, Concept, Positives, _),
    explained(Rules, Covered),
    Errors is Covered xor Positives.

%!  all_errors(+Base, +Concepts, -Bits) is det.

all_errors(Base, Concepts, Errors) :-
    foldl(with_errors(Base), Concepts, 0, Errors).

with_errors(Base, Concept, Errors0, Errors) :-
    errors(Base, Concept, Own),
    Errors is Errors0 \/ Own.
