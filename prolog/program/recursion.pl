:- module(recursion, [recursive_steps/2, chain_table/4, recursive_program/4]).

/** <module> Recursive programs, from the calls that one step would make

A _step_ leads from the head's inputs to those of the recursive call, as in
`f(A, B) :- tail(A, C), f(C, B)`. Taken again and again, it turns an example
into a chain of calls. The example is proved if a base clause holds of one of
them. With the calls as its rows, that is the search that finds any clause.

A condition in the recursive clause is one more feature: the rows that are
reached before it first fails.

A step is step(Literals, Next, Result): Next lists Variable-New for each input,
and Result is `passed`, or built(Variable-Type) for the head's result.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [foldl/4, foldl/5, maplist/3, partition/4]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2, select/3, select/4]).
:- use_module(library(pairs), [pairs_keys/2, pairs_keys_values/3]).
:- use_module('../core/bitsets').
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/plan').
:- use_module('../core/prover').
:- use_module(binding_table).
:- use_module(conjunctions).
:- use_module(language).
:- use_module(literals).
:- use_module(results).

most(calls, 400).                               % of one example, or the step is taken not to end
most(base_clauses, 3).

%!  recursive_steps(+Context, -Steps) is det.
%
%   The steps of one or two literals, the shortest first.

recursive_steps(Context, Steps) :-
    head_variables(Context, Head, Variables),
    Places = Context.head,
    findall(Order-step(Literals, Next, Result),
            ( inputs(Places, Variables, Inputs, Results),
              spread_bits(30, Context.positives, Few),
              clause_table(Context, clause(Head, []), Inputs, Few, Table0),
              deeper(Context, Table0, Table1),
              deeper(Context, Table1, Table2),
              step(Inputs, Table1, Table2, Literals, Next),
              length(Literals, Length),
              member(Result, Results),
              ( Result == passed -> Order = Length ; Order is Length + 0.5 )
            ),
            All),
    keysort(All, Sorted),
    findall(Step, member(_-Step, Sorted), Steps).

inputs(Places, Variables, Inputs, Results) :-
    pairs_keys_values(Pairs, Places, Variables),
    findall(Variable, member(out(_)-Variable, Pairs), Outputs),
    findall(Variable, ( member(Place-Variable, Pairs), Place \= out(_) ), Given),
    (   Inputs = Given,
        ( Outputs = [Output] -> Results = [passed, built(Output)] ; Results = [passed] )
    ;   last(Places, any(_)),
        append(Inputs, [Output], Variables),
        Results = [built(Output)]
    ),
    Inputs \== [].

step(Inputs, _, Table, Literals, Next) :-
    foldl(next_input(Table), Inputs, Next, 0, Needs),
    Needs > 0,
    literals_of(Table, Needs, Literals).
step(Inputs, Table, _, [Literal], Next) :-
    get_dict(branches, Table, Branches),
    member(branch(_, Literal, Variables, _, _), Branches),
    member(New-Type, Variables),
    findall(Variable-Variable, member(Variable-_, Inputs), Same),
    select(Old-Old, Same, Old-New, Next),
    leads_from(Inputs, Old, Type, [Literal]).

next_input(_, Variable-_, Variable-Variable, Needs, Needs).
next_input(Table, Variable-Type, Variable-New, Needs0, Needs) :-
    get_dict(columns, Table, Columns),
    member(column(New, Own, Behind, _), Columns),
    Behind > 0,
    Needs is Needs0 \/ Behind,
    popcount(Needs) =< 2,
    literals_of(Table, Behind, Literals),
    leads_from([Variable-Type], Variable, Own, Literals).

leads_from(Inputs, Variable, Type, Literals) :-
    memberchk(Variable-Wanted, Inputs),
    fits(Type, Wanted),
    variables_of(Literals, Used),
    memberchk(Variable, Used).

%!  chain_table(+Context, +Step, +Needed, -Table) is semidet.
%
%   The table of the calls of the examples Needed, and of as many as fit.
%   Fails if the calls do not end. Table has the keys step, and chains: `true`
%   if no call makes two others.

chain_table(Context, Step, Needed, Table) :-
    Step = step(Literals, Next, Result),
    head_variables(Context, Head, All),
    ( Result = built(Output) -> once(select(Output, All, Variables)) ; Variables = All ),
    pairs_keys(Variables, Terms),
    maplist(next_term(Next), Terms, NextTerms),
    rule_steps(clause(Head, Literals), Environment, Arguments, Steps),
    steps_goal(Steps, Context.base, examples, passing([]), Goal),
    maplist(maplist(value_in(Environment)), [Terms, NextTerms], [Row, NextRow]),
    Call = call(Context.base, Arguments, Row, Goal, NextRow),
    maplist(unneeded(Needed), [Context.positives, Context.negatives], [Positives, Negatives]),
    in_turn(Positives, Negatives, Others),
    bits_list(Needed, First),
    ( Context.noise =:= 0 -> Room is 5 * Context.sample ; Room is 25 * Context.sample ),
    bounded(( blocks(First, Call, 1_000_000, Forks, Old), blocks(Others, Call, Room, Forks, New) ), 100),
    append(Old, New, Blocks),
    new_table(clause(Head, []), Variables, Blocks, Table0),
    next_variable([Head|Literals], Unused),
    ( Forks == true -> Chains = false ; Chains = true ),
    Table = Table0.put(_{step: Step, chains: Chains, next: Unused}).

unneeded(Needed, Examples, Numbers) :-
    Others is Examples /\ \ Needed,
    bits_list(Others, Numbers).

in_turn([], Numbers, Numbers).
in_turn([Number|Numbers], Others, [Number|Rest]) :-
    in_turn(Others, Numbers, Rest).

next_term(Next, Term, New) :-
    ( memberchk(Term-New, Next) -> true ; New = Term ).

blocks([Number|Numbers], Call, Room, Forks, [Number-Rows|Blocks]) :-
    Room > 0,
    !,
    findall(Row, ( Call = call(Base, Arguments, Row, _, _), example(Base, Number, _, Arguments) ), [First]),
    most(calls, Most),
    calls([First], Call, Most, [First], Forks, Rows),
    length(Rows, Count),
    Left is Room - min(Count, 40),
    blocks(Numbers, Call, Left, Forks, Blocks).
blocks(_, _, _, _, []).

calls([], _, _, _, _, []).
calls([Row|Queue0], Call, Most, Seen0, Forks, [Row|Rows]) :-
    Most > 0,
    findall(Next, ( Call = call(_, _, Row, Goal, Next), Goal, ground(Next), \+ memberchk(Next, Seen0) ), Found),
    sort(Found, New),
    ( New = [_, _|_] -> Forks = true ; true ),
    append(New, Seen0, Seen),
    append(Queue0, New, Queue),
    Fewer is Most - 1,
    calls(Queue, Call, Fewer, Seen, Forks, Rows).

%!  recursive_program(+Context, +Table, -Clauses, -Errors) is nondet.
%
%   Clauses are base clauses and recursive ones that take the step of Table.
%   Errors is the share of its examples that they get wrong.

recursive_program(Context, Table0, Clauses, Errors) :-
    conditions(Table0, Conditions),
    append(Table0.features, Conditions, Features),
    Table = Table0.put(features, Features),
    examples_of(Table, Table.fill, Examples),
    Wanted is Context.positives /\ Examples,
    Against is Context.negatives /\ Examples,
    result(Context, Table, Wanted, Rows, Result),
    most(base_clauses, Most),
    bases(Most, Context, Table, Result-_, Rows, Wanted, Against, Pairs, Covered),
    Pairs \== [],
    Errors is popcount(Covered xor Wanted) / popcount(Examples),
    append(Pairs, All),
    sort(All, Clauses).

% All the base clauses go with the recursive clauses of the first.
bases(Most, Context, Table, Result-Recursive, Rows, Wanted, Against, [Pair|Pairs], Covered) :-
    Most > 0,
    Wanted > 0,
    ( Context.noise =:= 0 -> Floor = -1000 ; Floor = 0 ),
    best_conjunction(Context, Table, search(Rows, 0, Wanted, Against), pair(Context, Table, Result, Recursive), Floor,
                     Pair-Kept),
    !,
    Pair = [_|Recursive],
    examples_of(Table, Kept, Own),
    Left is Wanted /\ \ Own,
    Fewer is Most - 1,
    bases(Fewer, Context, Table, Result-Recursive, Rows, Left, Against, Pairs, Others),
    Covered is Own \/ Others.
bases(_, _, _, _, _, _, _, [], 0).

% Adding an example's first row to a set carries as far as the first row that is not in it.
conditions(Table, Conditions) :-
    table{chains: Chains, features: Features, starts: Starts, fill: Fill} :< Table,
    findall(Reached-feature(Reached, 0, Cost, [if(Needs, Goals)]),
            ( Chains == true,
              member(feature(Rows, Needs, Extra, Goals), Features),
              Reached is ((Rows + Starts) xor Rows) /\ Fill,
              Reached =\= Starts,
              Cost is Extra + max(0, popcount(Needs) - 1)
            ),
            All),
    sort(1, @<, All, Distinct),
    findall(Condition, member(_-Condition, Distinct), Conditions).

% The base clause and the recursive clauses that a node stands for.
pair(Context, Table, Result, Chosen, node(Rows, Needs0, Cost, Features), [Base|Recursive]) :-
    partition(condition, Features, Conditions, Tests),
    findall(Needs-Goals, member(feature(_, _, _, [if(Needs, Goals)]), Conditions), Checks),
    (   Result = built(Output, column(Start, _, StartNeeds, _), Inner, BuildNeeds, Build, When)
    ->  Needs1 is Needs0 \/ StartNeeds,
        conjunction_goals(Table, node(Rows, Needs1, Cost, Tests), Body),
        clause(Head, _) = Table.clause,
        callable_clause(Context, clause(Head, [lit(=, [Output, Start])|Body]), Base),
        (   When = either(feature(_, IfNeeds, _, If), feature(_, ElseNeeds, _, Else))
        ->  Cases = [case([BuildNeeds-[], IfNeeds-If], [Output-Inner], [Build]), case([ElseNeeds-Else], [], [])]
        ;   Cases = [case([BuildNeeds-[]], [Output-Inner], [Build])]
        )
    ;   table_clause(Context, Table, node(Rows, Needs0, Cost, Tests), Base),
        Cases = [case([], [], [])]
    ),
    maplist(recursive_clause(Context, Table, Checks), Cases, Recursive),
    \+ Recursive \= Chosen.

% Checks and Own are lists of Needs-Goals, which come before the call.
recursive_clause(Context, Table, Checks, case(Own, Results, After), Clause) :-
    table{step: step(Step, Next, _), clause: clause(Head, _)} :< Table,
    Head = lit(Concept, Arguments),
    append(Results, Next, Renamed),
    maplist(next_term(Renamed), Arguments, Called),
    append(Checks, Own, Before),
    pairs_keys_values(Before, Sets, Lists),
    foldl(with_set, Sets, 0, Needs),
    literals_of(Table, Needs, Literals),
    append(Lists, Tests),
    append([Step, Literals, Tests, [lit(Concept, Called)], After], Body0),
    foldl(shared(Head), Step, Body0, Body),
    callable_clause(Context, clause(Head, Body), Clause).

with_set(Own, Needs0, Needs) :-
    Needs is Needs0 \/ Own.

condition(feature(_, _, _, [if(_, _)])).

% A later literal that asks again what a literal of the step did is that literal.
shared(Head, Literal, Body0, Body) :-
    append(Before, [Literal|After], Body0),
    variables_of([Head|Before], Known),
    Literal = lit(Name, Arguments),
    select(lit(Name, Others), After, Rest),
    pairs_keys_values(Pairs, Others, Arguments),
    \+ ( member(X-Y, Pairs), X \== Y, ( memberchk(X, Known) ; memberchk(Y, Known) ; X \= v(_) ) ),
    !,
    map_arguments(next_term(Pairs), Rest, Renamed),
    append(Before, [Literal|Renamed], Body).
shared(_, _, Body, Body).
