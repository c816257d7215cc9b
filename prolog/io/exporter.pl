:- module(exporter, [program_text/2]).

/** <module> A theory as a program for plain SWI-Prolog

The program spells out what the prover assumes: Object Identity, that only
numbers are compared, and the exceptions. It loads without a warning.
*/

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../core/clause_terms').
:- use_module('../core/plan').

%!  answer(+Program, -Text) is det.
%
%   The one request that Python sends here.

answer(Program, Text) :-
    program_text(Program, Text).

%!  program_text(+Program, -Text) is det.
%
%   Program is program(Concepts, Clauses, Excluded, Rules, External, Identity).
%   Clauses are read under Object Identity if Identity is `true`, and do not
%   hold of the ground literals Excluded. A recursive concept is tabled.
%   Rules are facts and plain Prolog rules. Each predicate
%   mentioned, and each Name/Arity of Concepts, is declared, unless it is in
%   External because another file defines it. A name that Prolog has for
%   itself gets the prefix `w_`.

program_text(program(Concepts, Clauses, Excluded, Rules, External, Identity), Text) :-
    maplist(theory_steps(Identity, Excluded), Clauses, Theory),
    maplist(rule_entry, Rules, Plain),
    append(Plain, Theory, Entries),
    findall(Predicate, ( member(Entry, Entries), mentioned(Entry, Predicate) ), Mentioned, Concepts),
    sort(Mentioned, Predicates),
    maplist(keyed(Concepts), Entries, Keyed),
    keysort(Keyed, Grouped),
    with_output_to(string(Text),
                   ( format(":- encoding(utf8).~n"),
                     forall(( member(Predicate, Predicates), \+ memberchk(Predicate, External) ),
                            declare(Theory, Predicate)),
                     forall(member(_-Entry, Grouped), write_entry(External, Entry)),
                     write_exclusions(External, Excluded),
                     write_identity(Theory)
                   )).

% The concepts come first, and the clauses of one predicate stay together.
keyed(Concepts, Entry, (Rank-Name/Arity)-Entry) :-
    Entry = entry(Name, Arguments, _),
    length(Arguments, Arity),
    ( memberchk(Name/Arity, Concepts) -> Rank = 0 ; Rank = 1 ).

theory_steps(Identity, Excluded, Clause, entry(Name, Arguments, Steps)) :-
    Clause = clause(lit(Name, _), _),
    environment(Clause, 0, Environment),
    clause_steps(Clause, Environment, Arguments, _, Whole),
    ( Identity == true -> Steps0 = Whole ; without_identity(Whole, Steps0) ),
    (   memberchk(lit(Name, _), Excluded)
    ->  append(Steps0, [unless_excluded(Name, Arguments)], Steps)
    ;   Steps = Steps0
    ).

rule_entry(lit(Name, Arguments), entry(Name, Values, [])) :-
    maplist(argument_value, Arguments, Values).
rule_entry(clause(lit(Name, Head), Body), entry(Name, Arguments, Steps)) :-
    rule_steps(clause(lit(Name, Head), Body), _, Arguments, Steps).

mentioned(entry(Name, Arguments, Steps), Predicate/Arity) :-
    step_within([fact(Name, Arguments)|Steps], fact(Predicate, Values)),
    length(Values, Arity).

step_within(Steps, Step) :-
    member(Outer, Steps),
    (   ( Outer = not(Inner) ; Outer = at_least(_, _, Inner) )
    ->  step_within(Inner, Step)
    ;   Step = Outer
    ).

declare(Theory, Name0/Arity) :-
    safe_name([], Name0, Arity, Name),
    ( member(entry(Name0, _, Steps), Theory), memberchk(fact(Name0, _), Steps) -> Kind = (table) ; Kind = (dynamic) ),
    format(":- ~w(~W).~n", [Kind, Name/Arity, [quoted(true)]]).

safe_name(External, Name0, Arity, Name) :-
    (   \+ memberchk(Name0/Arity, External),
        (   current_predicate(system:Name0/Arity)
        ;   current_predicate(user:Name0/Arity)
        ;   current_op(_, _, Name0), \+ sub_atom(Name0, _, _, _, '_'), Arity =< 2
        ;   memberchk(Name0, ['$VAR', end_of_file, begin_of_file, distinct_object, negative_exception])
        )
    ->  atom_concat(w_, Name0, Name)
    ;   Name = Name0
    ).

atom_term(External, Name0, Arguments, Term) :-
    length(Arguments, Arity),
    safe_name(External, Name0, Arity, Name),
    Term =.. [Name|Arguments].

write_entry(External, entry(Name, Arguments, Steps)) :-
    atom_term(External, Name, Arguments, Head),
    steps_goals(Steps, External, Arguments, [], Goals),
    \+ \+ ( numbervars(Head-Goals, 0, _, [singletons(true)]), write_clause(Head, Goals) ).

write_clause(Head, []) :-
    !,
    write_goal(Head),
    format(".~n").
write_clause(Head, [First|Goals]) :-
    nl,
    write_goal(Head),
    format(" :-~n    "),
    write_goal(First),
    forall(member(Goal, Goals), ( format(",~n    "), write_goal(Goal) )),
    format(".~n").

write_goal(Goal) :-
    write_term(Goal, [quoted(true), numbervars(true), spacing(next_argument), priority(999), portray(false)]).

% Outer holds the variables met so far, and Numbers those known to be numbers.
steps_goals([], _, _, _, []).
steps_goals([Step|Steps], External, Outer, Numbers0, Goals) :-
    step_goals(Step, External, Outer, Numbers0, Numbers, First),
    append(First, Rest, Goals),
    ( ( Step = not(_) ; Step = at_least(_, _, _) ) -> Seen = Outer ; Seen = Step-Outer ),
    steps_goals(Steps, External, Seen, Numbers, Rest).

step_goals(fact(Name, Arguments), External, _, Numbers, Numbers, [Goal]) :-
    atom_term(External, Name, Arguments, Goal).
step_goals(differs(X, Others), _, _, Numbers, Numbers, [distinct_object(X, Others)]).
step_goals(unless_excluded(Name, Arguments), External, _, Numbers, Numbers, [\+ negative_exception(Atom)]) :-
    atom_term(External, Name, Arguments, Atom).
step_goals(test(Operator, X, Y), _, _, Numbers0, Numbers, Goals) :-
    Test =.. [Operator, X, Y],
    (   memberchk(Operator, [=, \=])
    ->  Goals = [Test],
        Numbers = Numbers0
    ;   ( atom(X) ; atom(Y) )
    ->  Goals = [fail],
        Numbers = Numbers0
    ;   term_variables(Numbers0-X-Y, Numbers),
        append(Numbers0, Unchecked, Numbers),
        maplist(number_check, Unchecked, Checks),
        append(Checks, [Test], Goals)
    ).
step_goals(not(Steps), External, Outer, Numbers, Numbers, [\+ Goal]) :-
    inner_goal(Steps, External, Outer, Numbers, none, _, Goal).
step_goals(at_least(Count, X0, Steps), External, Outer, Numbers, Numbers, Goals) :-
    inner_goal(Steps, External, Outer, Numbers, X0, X, Goal),
    Goals = [findall(X, Goal, Xs), sort(Xs, Set), length(Set, N), N >= Count].

number_check(X, number(X)).

% Each negation gets local variables of its own, or Prolog would warn about them.
inner_goal(Steps0, External, Outer, Numbers, X0, X, Goal) :-
    term_variables(Outer, Shared),
    copy_term(Shared-X0-Steps0, Shared-X-Steps),
    steps_goals(Steps, External, Outer, Numbers, Goals),
    conjunction(Goals, Goal).

conjunction([], true).
conjunction([Goal], Goal) :- !.
conjunction([Goal|Goals], (Goal, Rest)) :-
    conjunction(Goals, Rest).

write_exclusions(_, []) :- !.
write_exclusions(External, Excluded) :-
    nl,
    forall(( member(Literal, Excluded), rule_entry(Literal, entry(Name, Values, _)) ),
           ( atom_term(External, Name, Values, Atom), write_clause(negative_exception(Atom), []) )).

write_identity(Theory) :-
    (   member(entry(_, _, Steps), Theory),
        step_within(Steps, differs(_, _))
    ->  format("~n% Object Identity: different terms of a clause are different objects, unless they are numbers.~n"),
        format("distinct_object(X, _) :- number(X), !.~n"),
        format("distinct_object(_, []).~n"),
        format("distinct_object(X, [Y|Ys]) :- X \\== Y, distinct_object(X, Ys).~n")
    ;   true
    ).
