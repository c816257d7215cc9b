:- module(proofs, [atom_proofs/5]).

/** <module> Why an atom holds, down to the facts

A proof is [Clause, Instance, Proofs], with one for each literal that was deduced.
*/

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../core/background').
:- use_module('../core/clause_terms').
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module(theory).

most_depth(12).                                 % of a recursion, as it is shown

%!  atom_proofs(+Base, +Scope, +Concept, +Values, -Proofs) is det.
%
%   One proof from each clause that covers the atom, the strongest first.

atom_proofs(Base, Scope, Concept, Values, Proofs) :-
    findall(Proof, clause_proof(Base, Scope, [], Concept-Values, Proof), Proofs).

clause_proof(Base, Scope, Above, Name-Values, [Clause, Instance, Below]) :-
    firing(Base, Name, Values, Scope, Firing),
    (   recall(Base, labels(Name), _)
    ->  Firing \== [],
        rules(Base, Name, Rules),
        member(rule(Clause, _), Rules),
        memberchk(Clause, Firing)
    ;   member(Clause, Firing)
    ),
    proof(Base, Clause, Scope, Values, Instance),
    proofs_below(Base, Scope, [Name-Values|Above], Instance, Below).

proofs_below(Base, Scope, Above, clause(_, Body), Proofs) :-
    most_depth(Most),
    findall(Proof,
            ( length(Above, Depth),
              Depth < Most,
              member(lit(Name, Arguments), Body),
              positive_literal(lit(Name, Arguments)),
              \+ memberchk(v(_), Arguments),
              maplist(argument_value, Arguments, Values),
              \+ memberchk(Name-Values, Above),
              once(deduction(Base, Scope, Above, Name-Values, Proof))
            ),
            Proofs).

deduction(Base, Scope, Above, Name-Values, Proof) :-
    recall(Base, concept(Name), _),
    clause_proof(Base, Scope, Above, Name-Values, Proof).
deduction(Base, Scope, Above, Name-Values, [Rule, Instance, Below]) :-
    rule_instance(Base, Scope, Name, Values, Rule, Instance),
    proofs_below(Base, Scope, [Name-Values|Above], Instance, Below).
