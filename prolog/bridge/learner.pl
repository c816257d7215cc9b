:- module(learner, []).

/** <module> The requests that relprof/logic/learner.py sends

Those about one learner come as on(Id, Request).
*/

:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- use_module('../core/background').
:- use_module('../core/bitsets').
:- use_module('../core/clause_terms').
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module('../core/sandboxed', [refused/4]).
:- use_module('../exact/context').
:- use_module('../exact/revise').
:- use_module('../exact/simplify').
:- use_module('../exact/theory').
:- use_module('../io/reader').
:- use_module('../refine/description').
:- autoload('../exact/proofs', [atom_proofs/5]).
:- autoload('../refine/most_specific', [alike/4]).
:- autoload('../program/types', [domains/2]).

:- public answer/2.

answer(new(Id, Settings), ok) :-
    new_base(Id, Base),
    configure(Base, Settings).
answer(free(Id), ok) :-
    free_base(Id).
answer(read_examples(Text, Label), Lines) :-
    read_examples(Text, Label, Lines).
answer(read_clauses(Text), Clauses) :-
    read_clauses(Text, Clauses).
answer(facts(Description), Literals) :-
    findall(Literal, ( member(Name-Rows, Description), member(Row, Rows), literal(Name, Row, Literal) ), Literals).
answer(subsumes(General, Specific), @(Truth)) :-
    ( subsumes(General, Specific) -> Truth = true ; Truth = false ).
answer(on(Id, Request), Reply) :-
    base(Id, Base),
    reply(Request, Base, Reply).

reply(within(Seconds, Request), Base, Reply) :-
    set_deadline(Seconds),
    reply(Request, Base, Reply).
reply(background(Text), Base, [Counts, Outcome]) :-
    concepts(Base, Concepts),
    all_errors(Base, Concepts, Before),
    read_background(Base, Text, Counts),
    provide_bias(Base),
    no_circle(Base),
    facts_changed(Base),
    settle(Base, Concepts, Before, Revisions),
    outcome(Base, Revisions, Outcome).
reply(restore(Examples, Assumed, Clauses), Base, Outcome) :-
    restore(Base, Examples, Assumed, Clauses),
    outcome(Base, [], Outcome).
reply(rollback(Count, Clauses), Base, Outcome) :-
    keep_first(Base, Count),
    reply(restore([], [], Clauses), Base, Outcome).
reply(learn(Examples), Base, Outcome) :-
    foldl(learn_one(Base), Examples, Revisions, []),
    (   Revisions == []
    ->  Outcome = unchanged
    ;   outcome(Base, Revisions, Outcome)
    ).
reply(take(Examples), Base, Outcome) :-
    take(Base, Examples),
    outcome(Base, [], Outcome).
reply(reconsider, Base, Outcome) :-
    reconsider(Base, Revisions),
    outcome(Base, Revisions, Outcome).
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
    findall(Literal, ( member(fact(Name, Values, _), Facts), literal(Name, Values, Literal) ), Literals).
reply(alike(Numbers), Base, Pairs) :-
    findall([Number, Other, How],
            ( member(Number, Numbers),
              example(Base, Number, Concept, _),
              context(Base, Concept, Context),
              within_effort(alike(Context, Number, Other, How), 1_000_000, done)
            ),
            Pairs).
reply(domains, Base, Domains) :-
    concepts(Base, Concepts),
    findall(Concept-Arguments,
            ( member(Concept, Concepts),
              context(Base, Concept, Context),
              domains(Context, Values),
              maplist(maplist(value_argument), Values, Arguments)
            ),
            Domains).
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
reply(unusable, Base, [Refused, Undefined]) :-
    defined_predicates(Base, Defined),
    base_module(Base, Box),
    findall([Name, Line, Problem], ( member(Name/Arity, Defined), refused(Box, Name/Arity, Line, Problem) ), Refused),
    undefined(Base, Predicates),
    findall(Name-Arity, member(Name/Arity, Predicates), Undefined).

learn_one(Base, Example, Revisions, Rest) :-
    learn(Base, Example, Own),
    append(Own, Rest, Revisions).

outcome(Base, Revisions, [Revisions, Exceptions]) :-
    concepts(Base, Concepts),
    all_errors(Base, Concepts, Errors),
    bits_list(Errors, Exceptions).

% What a bias or a given clause names must be there to be called.
provide_bias(Base) :-
    settings(Base, Settings),
    base_module(Base, Box),
    findall(mode(Name, Places),
            ( get_dict(bias, Settings, bias(Heads, Bodies, _, _, _)),
              member(mode(Name, Places), Bodies),
              \+ memberchk(mode(Name, _), Heads)    % a target called reverse/2 is not the library's
            ),
            Modes),
    forall(( member(mode(Name, Places), Modes), \+ comparison(lit(Name, Places)), length(Places, Arity) ),
           provide(Base, Name/Arity)),
    (   ( member(mode(Name, _), Modes) ; member(clause(_, Body), Settings.given), member(lit(Name, _), Body) ),
        base_predicate(Base, derived, Name/Arity),
        refused(Box, Name/Arity, Line, Problem)
    ->  throw(refusal(at(Line, Problem)))
    ;   true
    ).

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
    maplist(argument_value, Arguments, Values),
    firing(Base, Concept, Values, Scope, Firing),
    findall(Position, ( member(Clause, Firing), once(nth0(Position, Clauses, Clause)) ), Found),
    sort(Found, Positions).

case_proofs(Base, case(Concept, Arguments, Scope), Proofs) :-
    maplist(argument_value, Arguments, Values),
    atom_proofs(Base, Scope, Concept, Values, Proofs).

literal(Name, Values, lit(Name, Arguments)) :-
    maplist(value_argument, Values, Arguments).
