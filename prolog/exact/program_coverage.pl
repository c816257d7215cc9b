:- module(program_coverage, [with_clauses/4, program_coverage/5, plain_coverage/5, without_object_identity/4]).

/** <module> What a program would cover, if it were the concept's theory

A recursive clause, or one that uses an invented predicate, covers nothing by
itself. So the program is put in the theory's place for the time of the test.
*/

:- use_module(library(apply), [maplist/2, maplist/3, maplist/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module(theory).

:- meta_predicate with_clauses(+, +, +, 0).

%!  with_clauses(+Base, +Concept, +Clauses, :Goal) is semidet.

with_clauses(Base, Concept, Clauses, Goal) :-
    rules(Base, Concept, Saved),
    findall(rule(Clause, 0), member(Clause, Clauses), Rules),
    % A search can be stopped halfway through set_rules/3, so nothing that it compiled is trusted.
    call_cleanup(( set_rules(Base, Concept, Rules), once(Goal) ), maplist(set_rules(Base, Concept), [[], Saved])).

%!  program_coverage(+Base, +Concept, +Clauses, +Examples, -Rules) is det.
%!  plain_coverage(+Base, +Concept, +Clauses, +Examples, -Rules) is det.
%
%   Rules are the Clauses with the Examples that each covers. The second reads
%   them as plain Prolog does, whatever the theory's own reading.

program_coverage(Base, Concept, Clauses, Examples, Rules) :-
    with_clauses(Base, Concept, Clauses, maplist(covering(Base, Concept, Examples), Clauses, Rules)).

plain_coverage(Base, Concept, Clauses, Examples, Rules) :-
    maplist(without_object_identity(Base, []), Clauses, Loose),
    program_coverage(Base, Concept, Loose, Examples, Tested),
    maplist(as_written, Clauses, Tested, Rules).

covering(Base, Concept, Examples, Clause, rule(Clause, Bits)) :-
    ( Clause = clause(lit(Concept, _), _) -> covered(Base, Clause, Examples, Bits) ; Bits = 0 ).

as_written(Clause, rule(_, Bits), rule(Clause, Bits)).

%!  without_object_identity(+Base, +Kept, +Clause0, -Clause) is det.
%
%   Clause means in Base what Clause0 does in Prolog, unless it is one of Kept.

without_object_identity(Base, Kept, Clause0, Clause) :-
    (   ( recall(Base, plain, true) ; memberchk(Clause0, Kept) )
    ->  Clause = Clause0
    ;   Clause0 = clause(Head, Body0),
        findall(Term,
                ( member(lit(_, Arguments), [Head|Body0]), member(Term, Arguments), ( Term = v(_) ; atom(Term) ) ),
                All),
        sort(All, Terms),
        findall(lit(may_equal, [X, Y]), ( append(_, [X|Later], Terms), member(Y, Later), Y = v(_) ), Goals),
        append(Body0, Goals, Body),
        Clause = clause(Head, Body)
    ).
