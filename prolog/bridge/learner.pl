:- module(learner, []).

/** <module> The requests that relprof/logic/learner.py sends

All but `new`, `free` and `read_examples` come as on(Id, Request).
*/

:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- use_module('../core/background').
:- use_module('../core/bitsets').
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module('../exact/revise').
:- use_module('../exact/simplify').
:- use_module('../exact/theory').
:- use_module('../io/reader').
:- use_module('../refine/description').

:- public answer/2.

answer(new(Id, Settings), ok) :-
    new_base(Id, Base),
    configure(Base, Settings).
answer(free(Id), ok) :-
    free_base(Id).
answer(read_examples(Text, Label), Lines) :-
    read_examples(Text, Label, Lines).
answer(echo(Term), Term).
answer(subsumes(General, Specific), @(Truth)) :-
    ( subsumes(General, Specific) -> Truth = true ; Truth = false ).
answer(on(Id, Request), Reply) :-
    base(Id, Base),
    reply(Request, Base, Reply).

reply(background(Text), Base, [Counts, Outcome]) :-
    concepts(Base, Concepts),
    all_errors(Base, Concepts, Before),
    read_background(Base, Text, Counts),
    no_circle(Base),
    facts_changed(Base),
    settle(Base, Concepts, Before, Revisions),
    outcome(Base, Revisions, Outcome).
reply(restore(Examples, Clauses), Base, Outcome) :-
    restore(Base, Examples, Clauses),
    outcome(Base, [], Outcome).
reply(learn(Examples), Base, Outcome) :-
    foldl(learn_one(Base), Examples, Revisions, []),
    (   Revisions == []
    ->  Outcome = unchanged
    ;   outcome(Base, Revisions, Outcome)
    ).
reply(simplify, Base, Outcome) :-
    simplify(Base, Revisions),
    outcome(Base, Revisions, Outcome).
reply(coverage, Base, Coverage) :-
    concepts(Base, Concepts),
    findall(Clause-Numbers,
            ( member(Concept, Concepts),
              rules(Base, Concept, Rules),
              member(rule(Clause, Bits), Rules),
              bits_list(Bits, Numbers)
            ),
            Coverage).
reply(judge(Clauses, Cases), Base, Verdicts) :-
    maplist(judged(Base, Clauses), Cases, Verdicts).
reply(prove(Cases), Base, Proofs) :-
    maplist(case_proofs(Base), Cases, Proofs).
reply(describe(Number), Base, Literals) :-
    example(Base, Number, Concept, _),
    context(Base, Concept, Context),
    whole_description(Context, Number, Facts),
    findall(lit(Name, Values), member(fact(Name, Values, _), Facts), Literals).
reply(modes, Base, Modes) :-
    (   concepts(Base, [Concept|_])
    ->  context(Base, Concept, Context),
        get_dict(language, Context, language(Table, _, _)),
        findall(Name-Kinds, ( member(Key/_-Kinds, Table), ( Key = concept(Name) -> true ; Name = Key ) ), Modes)
    ;   Modes = []
    ).
reply(predicates, Base, Predicates) :-
    defined_predicates(Base, Defined),
    findall(Name-Arity, ( member(Name/Arity, Defined), \+ recall(Base, concept(Name), _) ), Predicates).

learn_one(Base, Example, Revisions, Rest) :-
    learn(Base, Example, Own),
    append(Own, Rest, Revisions).

outcome(Base, Revisions, [Revisions, Exceptions]) :-
    concepts(Base, Concepts),
    all_errors(Base, Concepts, Errors),
    bits_list(Errors, Exceptions).

% A rule for a concept that others use would close a circle through the hierarchy.
no_circle(Base) :-
    settings(Base, Settings),
    (   member(Upper-Lower, Settings.uses),
        member(Name, Lower),
        base_predicate(Base, derived, Name/Arity),
        depends_on(Base, Name/Arity, Upper/_)
    ->  throw(refusal(recursive(Name)))
    ;   true
    ).

% A case is case(Concept, Arguments, Scope), and Scope a number or passing(Description).
judged(Base, Clauses, case(Concept, Arguments, Scope), Positions) :-
    firing(Base, Concept, Arguments, Scope, Firing),
    findall(Position, ( member(Clause, Firing), once(nth0(Position, Clauses, Clause)) ), Found),
    sort(Found, Positions).

case_proofs(Base, case(Concept, Arguments, Scope), Proofs) :-
    findall(Proof, clause_proof(Base, Scope, lit(Concept, Arguments), Proof), Proofs).

% A proof is [Clause, Instance, Proofs], with one for each literal that was deduced.
clause_proof(Base, Scope, lit(Concept, Arguments), [Clause, Instance, Below]) :-
    firing(Base, Concept, Arguments, Scope, Firing),
    Firing \== [],
    rules(Base, Concept, Rules),
    member(rule(Clause, _), Rules),
    memberchk(Clause, Firing),
    proof(Base, Clause, Scope, Arguments, Instance),
    proofs_below(Base, Scope, Instance, Below).

proofs_below(Base, Scope, clause(_, Body), Proofs) :-
    findall(Proof,
            ( member(Literal, Body), positive_literal(Literal), once(deduction(Base, Scope, Literal, Proof)) ),
            Proofs).

deduction(Base, Scope, lit(Name, Arguments), Proof) :-
    recall(Base, concept(Name), _),
    clause_proof(Base, Scope, lit(Name, Arguments), Proof).
deduction(Base, Scope, lit(Name, Arguments), [Rule, Instance, Below]) :-
    base_predicate(Base, derived, Name/_),
    \+ memberchk(v(_), Arguments),
    background_rules(Base, Rules),
    member(Rule, Rules),
    Rule = clause(lit(Name, _), _),
    rule_proof(Base, Rule, Scope, Arguments, Instance),
    proofs_below(Base, Scope, Instance, Below).
