:- module(plan, [environment/3, value_in/3, clause_steps/5, more_steps/4, rule_steps/4, without_identity/2]).

/** <module> What a clause means, as a list of steps

The prover runs these steps and the exporter prints them, so the two agree.

    fact(Name, Arguments)      differs(X, Others)      test(Operator, X, Y)
    not(Steps)                 at_least(Count, X, Steps)

Under Object Identity the variables and symbolic constants of a clause stand
for different objects. Numbers are exempt, or two words that each occur once
could not both match. Inside a negation or a count, only the terms written
there must differ, so adding a goal to a clause never makes it cover more.
The goal may_equal(X, Y) exempts two terms.

An _environment_ is a compound with a Prolog variable for each v(N).
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [convlist/3, exclude/3, include/3, maplist/3]).
:- use_module(library(lists), [append/3, select/3]).
:- use_module(clause_terms).
:- use_module(clauses).

%!  environment(+Term, +Spare, -Environment) is det.
%
%   Room for the variables of Term, and for Spare more.

environment(Term, Spare, Environment) :-
    next_variable(Term, Next),
    Size is Next + Spare,
    compound_name_arity(Environment, values, Size).

%!  value_in(+Environment, +Argument, -Value) is det.

value_in(Environment, v(N), Value) :-
    !,
    Position is N + 1,
    arg(Position, Environment, Value).
value_in(_, Constant, Value) :-
    argument_value(Constant, Value).

%!  clause_steps(+Clause, +Environment, -Arguments, -Known, -Steps) is det.
%
%   Steps prove the head's Arguments under Object Identity, whether or not
%   they are bound beforehand. Known are the terms that Steps keep apart.

clause_steps(clause(Head, Body0), Environment, Arguments, Known, Steps) :-
    select(lit(may_equal, Terms), Body0, Body),
    !,
    clause_steps(clause(Head, Body), Environment, Arguments, Known, Steps0),
    maplist(value_in(Environment), Terms, [X, Y]),
    convlist(exempted(X, Y), Steps0, Steps).
clause_steps(clause(lit(_, Head), Body), Environment, Arguments, Known, Steps) :-
    values(Head, Environment, Arguments, Tests, Rest),
    literal_steps(Body, Environment, [], Known1, Waiting, Steps, Steps1),
    identity(Head, Environment, Known1, Known, Steps1, Tests),
    waiting_steps(Waiting, Environment, Known, Rest).

exempted(X, Y, Step0, Step) :-
    (   Step0 = differs(Value, Others0),
        ( Value == X -> Other = Y ; Value == Y, Other = X )
    ->  exclude(==(Other), Others0, [Next|Others]),
        Step = differs(Value, [Next|Others])
    ;   Step = Step0
    ).

%!  without_identity(+Steps0, -Steps) is det.
%
%   Steps read the same clause as plain Prolog does.

without_identity(Steps0, Steps) :-
    convlist(plain, Steps0, Steps).

plain(fact(Name, Arguments), fact(Name, Arguments)).
plain(test(Operator, X, Y), test(Operator, X, Y)).
plain(not(Steps0), not(Steps)) :- without_identity(Steps0, Steps).
plain(at_least(Count, X, Steps0), at_least(Count, X, Steps)) :- without_identity(Steps0, Steps).

%!  more_steps(+Goals, +Environment, +Known, -Steps) is det.
%
%   Steps prove Goals after the steps of a clause whose terms are Known.

more_steps(Goals, Environment, Known0, Steps) :-
    literal_steps(Goals, Environment, Known0, Known, Waiting, Steps, Rest),
    waiting_steps(Waiting, Environment, Known, Rest).

literal_steps([], _, Known, Known, [], Steps, Steps).
literal_steps([Goal|Goals], Environment, Known0, Known, Waiting, Steps, Rest) :-
    (   positive_literal(Goal)
    ->  Goal = lit(Name, Terms),
        Steps = [fact(Name, Arguments)|Tests],
        values(Terms, Environment, Arguments, Tests, Differences),
        identity(Terms, Environment, Known0, Known1, Differences, More),
        Waiting = Later
    ;   Goal = lit(_, [Left, Right]),
        settled(Left, Known0),
        settled(Right, Known0)
    ->  waiting_step(Goal, Environment, Known0, Steps, More),
        Known1 = Known0,
        Waiting = Later
    ;   Known1 = Known0,
        Steps = More,
        Waiting = [Goal|Later]
    ),
    literal_steps(Goals, Environment, Known1, Known, Later, More, Rest).

settled(v(N), Known) :- !, memberchk(v(N), Known).
settled(_, _).

waiting_steps([], _, _, []).
waiting_steps([Goal|Goals], Environment, Known, Steps) :-
    waiting_step(Goal, Environment, Known, Steps, Rest),
    waiting_steps(Goals, Environment, Known, Rest).

waiting_step(lit(Operator, Terms), Environment, _, [test(Operator, X, Y)|Tests], Rest) :-
    values(Terms, Environment, [X, Y], Tests, Rest).
waiting_step(not(Goals), Environment, Known, [not(Steps)|Rest], Rest) :-
    inner_steps(Goals, Environment, Known, Steps).
waiting_step(at_least(Count, Counted, Goals), Environment, Known, [at_least(Count, X, Steps)|Rest], Rest) :-
    value_in(Environment, Counted, X),
    inner_steps(Goals, Environment, Known, Steps).

inner_steps(Goals, Environment, Known, Steps) :-
    variables_of(Goals, Variables),
    include(among(Known), Variables, Outer),
    more_steps(Goals, Environment, Outer, Steps).

among(Terms, Term) :-
    memberchk(Term, Terms).

% A range is a fresh variable, and the tests that bound it.
values([], _, [], Tests, Tests).
values([Term|Terms], Environment, [Value|Values], Tests, Rest) :-
    (   Term = range(Low, High)
    ->  bounds(Low, High, Value, Tests, More)
    ;   value_in(Environment, Term, Value),
        Tests = More
    ),
    values(Terms, Environment, Values, More, Rest).

bounds(ninf, inf, X, [test(=<, X, X)|Rest], Rest) :- !.
bounds(ninf, High, X, [test(=<, X, High)|Rest], Rest) :- !.
bounds(Low, inf, X, [test(>=, X, Low)|Rest], Rest) :- !.
bounds(Low, High, X, [test(>=, X, Low), test(=<, X, High)|Rest], Rest).

identity([], _, Known, Known, Steps, Steps).
identity([Term|Terms], Environment, Known0, Known, Steps, Rest) :-
    (   ( Term = v(_) ; atom(Term) ),
        \+ memberchk(Term, Known0)
    ->  rivals(Known0, Term, Environment, Others),
        value_in(Environment, Term, Value),
        (   Others == []
        ->  Steps = More
        ;   Steps = [differs(Value, Others)|More]
        ),
        identity(Terms, Environment, [Term|Known0], Known, More, Rest)
    ;   identity(Terms, Environment, Known0, Known, Steps, Rest)
    ).

% Two different constants need no test.
rivals([], _, _, []).
rivals([Other|Known], Term, Environment, Values) :-
    (   atom(Term), atom(Other)
    ->  Values = More
    ;   value_in(Environment, Other, Value),
        Values = [Value|More]
    ),
    rivals(Known, Term, Environment, More).

%!  rule_steps(+Clause, -Environment, -Arguments, -Steps) is det.
%
%   The steps of a background rule, which means what it does in Prolog: its
%   goals run in the order written, and two variables may be one object.

rule_steps(Clause, Environment, Arguments, Steps) :-
    environment(Clause, 0, Environment),
    Clause = clause(lit(_, Head), Body),
    values(Head, Environment, Arguments, Tests, []),
    plain_steps(Body, Environment, BodySteps),
    append(BodySteps, Tests, Steps).

plain_steps([], _, []).
plain_steps([Goal|Goals], Environment, [Step|Tests]) :-
    plain_step(Goal, Environment, Step, Tests, Steps),
    plain_steps(Goals, Environment, Steps).

plain_step(lit(Name, Terms), Environment, Step, Tests, Rest) :-
    values(Terms, Environment, Arguments, Tests, Rest),
    (   comparison(lit(Name, Terms))
    ->  Step =.. [test, Name|Arguments]
    ;   Step = fact(Name, Arguments)
    ).
plain_step(not(Goals), Environment, not(Steps), Rest, Rest) :-
    plain_steps(Goals, Environment, Steps).
plain_step(at_least(Count, Counted, Goals), Environment, at_least(Count, X, Steps), Rest, Rest) :-
    value_in(Environment, Counted, X),
    plain_steps(Goals, Environment, Steps).
