:- module(prover,
          [ covered/4,
            covers_any/3,
            matches/6,
            proof/5,
            subsumes/2,
            clause_goal/7,
            steps_goal/5,
            bounded/2,
            within_effort/3,
            set_deadline/1,
            late/0,
            in_time/0
          ]).

/** <module> Proofs under Object Identity

A clause is compiled to a goal that can only look facts up and compare
values: none of its names is ever called. A proof that takes too many
inferences throws refusal(too_long). A base that remembers `plain` reads its
clauses as Prolog does, without Object Identity.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(lists), [member/2]).
:- use_module(bitsets).
:- use_module(clause_terms).
:- use_module(clauses).
:- use_module(fact_base).
:- use_module(plan).

:- meta_predicate bounded(0, +), within_effort(0, +, -), searching(0).

%!  covered(+Base, +Clause, +Within, -Bits) is det.
%
%   Bits are the examples in Within that Clause covers. Only their
%   arguments are matched with the head: the caller picks the concept.

covered(Base, Clause, Within, Bits) :-
    possible(Base, Clause, Within, Possible, Certain),
    (   ( Certain == true ; Possible =:= 0 )
    ->  Bits = Possible
    ;   examples(Base, Possible, Examples),
        clause_goal(Base, examples, Clause, Number, Arguments, _, Goal),
        bounded(findall(Number, ( member(Number-Arguments, Examples), ( Goal -> true ) ), Numbers), popcount(Possible)),
        list_bits(Numbers, Bits)
    ).

%!  covers_any(+Base, +Clause, +Within) is semidet.

covers_any(Base, Clause, Within) :-
    possible(Base, Clause, Within, Possible, Certain),
    Possible =\= 0,
    (   Certain == true
    ->  true
    ;   bits_list(Possible, Numbers),
        clause_goal(Base, examples, Clause, Number, Arguments, _, Goal),
        bounded(( member(Number, Numbers), example(Base, Number, _, Arguments), Goal ), popcount(Possible))
    ).

% The index rules out examples that lack a name, and decides flags outright.
possible(Base, clause(lit(_, Head), Body), Within, Possible, Certain) :-
    (   Head = [v(0)|Others]
    ->  ( Others == [] -> Certain0 = true ; Certain0 = false ),
        narrowed(Body, Base, flags, Within, Possible, Certain0, Certain)
    ;   narrowed(Body, Base, no_flags, Within, Possible, false, Certain)
    ).

narrowed([], _, _, Bits, Bits, Certain, Certain).
narrowed([Goal|Goals], Base, Flags, Bits0, Bits, Certain0, Certain) :-
    (   Flags == flags,
        flag_bits(Base, Goal, Allowed)
    ->  Certain1 = Certain0
    ;   positive_literal(Goal),
        Goal = lit(Name, _),
        name_bits(Base, Name, Allowed, _)
    ->  Certain1 = false
    ;   Allowed = -1,
        Certain1 = false
    ),
    Bits1 is Bits0 /\ Allowed,
    narrowed(Goals, Base, Flags, Bits1, Bits, Certain1, Certain).

%!  matches(+Base, +Clause, +Number, +Arguments, +Most, -Environments) is det.
%
%   The first ways, at most Most, in which Clause proves Arguments from the
%   facts of example Number.

matches(Base, Clause, Number, Arguments, Most, Environments) :-
    clause_goal(Base, examples, Clause, Number, Arguments0, Environment, Goal),
    bounded(findnsols(Most, Environment, ( Arguments0 = Arguments, Goal ), Environments), 1).

%!  proof(+Base, +Clause, +Scope, +Arguments, -Instance) is semidet.
%
%   Instance is Clause with the values of its first proof of Arguments.
%   Variables inside a negation or a count stay variables.

proof(Base, Clause0, Scope, Arguments, Instance) :-
    unfolded(Clause0, Clause),
    clause_goal(Base, descriptions, Clause, Scope, Arguments0, Environment, Goal),
    bounded(( Arguments0 = Arguments, Goal ), 1),
    map_arguments(value_or_variable(Environment), Clause, clause(Head, Body0)),
    Clause0 = clause(_, Written),
    findall(Step, ( member(Step, Body0), \+ bound_of_range(Step, Written) ), Body),
    Instance = clause(Head, Body).

bound_of_range(Step, Written) :-
    comparison(Step),
    Step = lit(Operator, [_, End]),
    number(End),
    \+ memberchk(lit(Operator, [_, End]), Written).

value_or_variable(Environment, Argument, Shown) :-
    value_in(Environment, Argument, Value),
    (   var(Value)
    ->  Shown = Argument
    ;   value_argument(Value, Shown)
    ).

%!  subsumes(+General, +Specific) is semidet.
%
%   A one-to-one substitution, numbers aside, maps General's head to that of
%   Specific and its literals to literals of Specific. A range maps to a
%   number or a range inside it. General must not negate, count or compare.

subsumes(clause(lit(Name, Head), Body), clause(lit(Name, Arguments), Facts)) :-
    \+ ( member(Goal, Body), \+ positive_literal(Goal) ),
    environment([lit(Name, Head)|Body], 0, Environment),
    clause_steps(clause(lit(Name, Head), Body), Environment, Arguments0, _, Steps),
    Arguments0 = Arguments,
    bounded(follow(Steps, Facts), 1).

follow([], _).
follow([Step|Steps], Facts) :-
    followed(Step, Facts),
    follow(Steps, Facts).

followed(fact(Name, Arguments), Facts) :- member(lit(Name, Arguments), Facts).
followed(differs(X, Others), _) :- ( memberchk(X, Others) -> ( number(X) ; X = range(_, _) ), ! ; true ).
followed(test(>=, X, Low), _) :- ( X = range(End, _) -> true ; End = X ), number(End), End >= Low.
followed(test(=<, X, High), _) :- ( X = range(_, End) -> true ; End = X ), number(End), number(High), End =< High.

%!  clause_goal(+Base, +Reach, +Clause, ?Scope, -Arguments, -Environment, -Goal) is det.
%
%   Goal proves the head's Arguments in Scope. For Reach see fact_goal/6.

clause_goal(Base, Reach, Clause, Scope, Arguments, Environment, Goal) :-
    environment(Clause, 0, Environment),
    clause_steps(Clause, Environment, Arguments, _, Steps),
    steps_goal(Steps, Base, Reach, Scope, Goal).

%!  steps_goal(+Steps, +Base, +Reach, ?Scope, -Goal) is det.

steps_goal([], _, _, _, true).
steps_goal([Step|Steps], Base, Reach, Scope, Goal) :-
    step_goal(Step, Base, Reach, Scope, First),
    (   Steps == []
    ->  Goal = First
    ;   Goal = (First, Rest),
        steps_goal(Steps, Base, Reach, Scope, Rest)
    ).

step_goal(fact(Name, Arguments), Base, Reach, Scope, Goal) :-
    fact_goal(Base, Reach, Scope, Name, Arguments, Goal).
step_goal(differs(X, [Other|Others]), Base, _, _, Goal) :-
    (   recall(Base, plain, true)
    ->  Goal = true
    ;   unequal(Others, X, Other, Unequal),
        Goal = ( Unequal -> true ; number(X) )
    ).
step_goal(test(Operator, X, Y), _, _, _, Goal) :-
    test_goal(Operator, X, Y, Goal).
step_goal(not(Steps), Base, Reach, Scope, \+ Goal) :-
    steps_goal(Steps, Base, Reach, Scope, Goal).
step_goal(at_least(Count, X, Steps), Base, Reach, Scope, Counting) :-
    steps_goal(Steps, Base, Reach, Scope, Goal),
    Counting = ( findall(X, Goal, Xs), sort(Xs, Set), length(Set, N), N >= Count ).

unequal([], X, Other, X \== Other).
unequal([Next|Others], X, Other, ( X \== Other, More )) :-
    unequal(Others, X, Next, More).

% Arithmetic would read the atoms e, pi or random as numbers.
test_goal(=, X, Y, X = Y) :- !.
test_goal(\=, X, Y, X \= Y) :- !.
test_goal(may_equal, _, _, true) :- !.
test_goal(_, X, Y, fail) :- ( atom(X) ; atom(Y) ), !.
test_goal(Operator, X, Y, ( number(X), number(Y), Comparison )) :-
    comparison(lit(Operator, [X, Y])),
    Comparison =.. [Operator, X, Y].

%!  bounded(:Goal, +Proofs) is semidet.
%
%   Call Goal once, allowing the inferences that so many Proofs may take.

bounded(Goal, Proofs) :-
    in_time,
    Limit is 2_000_000 + 20_000 * Proofs,
    call_with_inference_limit(Goal, Limit, Result),
    !,
    (   Result == inference_limit_exceeded
    ->  throw(refusal(too_long))
    ;   true
    ).

%!  within_effort(:Goal, +Inferences, -Outcome) is semidet.
%
%   Call Goal once. Outcome is `done`, or `spent` if Goal or one of its
%   proofs ran out of inferences or of time.

within_effort(Goal, Inferences, Outcome) :-
    catch(call_with_inference_limit(searching(Goal), Inferences, Result),
          refusal(too_long),
          Result = inference_limit_exceeded),
    !,
    (   Result == inference_limit_exceeded
    ->  Outcome = spent
    ;   Outcome = done
    ).

searching(Goal) :-
    ( nb_current(relprof_searching, Outer) -> true ; Outer = false ),
    b_setval(relprof_searching, true),
    in_time,
    call(Goal),
    b_setval(relprof_searching, Outer).

%!  set_deadline(+Seconds) is det.
%!  late is semidet.
%!  in_time is det.
%
%   The deadline lasts for this request. Once it is late, in_time/0 ends the
%   search that calls it. The bridge calls it too, when Python says that the
%   time is up. Proofs outside within_effort/3 go on.

set_deadline(Seconds) :-
    get_time(Now),
    Deadline is Now + Seconds,
    b_setval(relprof_deadline, Deadline),
    b_setval(relprof_reminder, prover:in_time).

late :-
    nb_current(relprof_deadline, Deadline),
    number(Deadline),
    get_time(Now),
    Now >= Deadline.

in_time :-
    ( late, nb_current(relprof_searching, true) -> throw(refusal(too_long)) ; true ).
