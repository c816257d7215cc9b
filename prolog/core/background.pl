:- module(background, [add_background/2, background_rules/2, depends_on/3, defined_predicates/2]).

/** <module> Shared facts and the rules that derive more of them

A rule means what it does in Prolog, and may not be recursive.
*/

:- use_module(library(lists), [append/3, member/2]).
:- use_module(clauses).
:- use_module(fact_base).
:- use_module(plan).
:- use_module(prover).

%!  add_background(+Base, +Clause) is det.
%
%   Clause is a ground lit/2, or a clause/2. Throws
%   refusal(recursive(Name)) for a rule that comes to depend on itself.

add_background(Base, lit(Name, Arguments)) :-
    add_fact(Base, Name, Arguments).
add_background(Base, clause(lit(Name, Head), Body)) :-
    length(Head, Arity),
    findall(Used, used_in(Body, Used), Uses),
    (   ( memberchk(Name/Arity, Uses) ; member(Used, Uses), depends_on(Base, Used, Name/Arity) )
    ->  throw(refusal(recursive(Name)))
    ;   true
    ),
    uses(Base, Name/Arity, Earlier),
    append(Uses, Earlier, All),
    sort(All, Set),
    remember(Base, uses(Name/Arity), Set),
    Rule = clause(lit(Name, Head), Body),
    base_module(Base, Module),
    assertz(Module:background_rule(Rule)),
    rule_steps(Rule, _, Arguments, Steps),
    steps_goal(Steps, Base, future, Scope, Goal),
    add_derivation(Base, Name, Arguments, Scope, Goal).

used_in(Goals, Predicate) :-
    member(Goal, Goals),
    (   Goal = lit(Name, Arguments)
    ->  \+ comparison(Goal),
        length(Arguments, Arity),
        Predicate = Name/Arity
    ;   ( Goal = not(Inner) ; Goal = at_least(_, _, Inner) ),
        used_in(Inner, Predicate)
    ).

uses(Base, Predicate, Uses) :-
    (   recall(Base, uses(Predicate), Uses0)
    ->  Uses = Uses0
    ;   Uses = []
    ).

%!  background_rules(+Base, -Rules) is det.

background_rules(Base, Rules) :-
    base_module(Base, Module),
    dynamic(Module:background_rule/1),
    findall(Rule, Module:background_rule(Rule), Rules).

%!  depends_on(+Base, +Predicate, ?Other) is semidet.
%
%   The rules for Predicate use Other, directly or through other rules.

depends_on(Base, Predicate, Other) :-
    uses(Base, Predicate, Uses),
    reaches(Uses, Base, [], Other).

reaches([Predicate|Queue], Base, Seen, Other) :-
    (   Predicate = Other
    ->  true
    ;   memberchk(Predicate, Seen)
    ->  reaches(Queue, Base, Seen, Other)
    ;   uses(Base, Predicate, Uses),
        append(Uses, Queue, Longer),
        reaches(Longer, Base, [Predicate|Seen], Other)
    ).

%!  defined_predicates(+Base, -Predicates) is det.
%
%   The ordered set of each Name/Arity with stored or derived facts.

defined_predicates(Base, Predicates) :-
    findall(Predicate, base_predicate(Base, _, Predicate), All),
    sort(All, Predicates).
