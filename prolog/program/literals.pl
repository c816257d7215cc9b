:- module(literals, [literal/5, literal_goal/4, fits/2]).

/** <module> The literals that the modes allow over some columns, and where each holds

A literal is called once for each value of its inputs, not once for each row.
Its answers are a list of Values-Rows, which each further bound argument
narrows, so literals that start alike share that work.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../core/clause_terms').
:- use_module('../core/clauses').
:- use_module('../core/prover').

%!  literal(+Context, +Rows, +Head, +Level, -Found) is nondet.
%
%   Rows is rows(All, Positive, Columns), as in binding_table.pl. Found is
%   found(Literal, Needs, Holds, Fresh, Count) for a literal that needs Level
%   others and holds of a positive row. Fresh has fresh(Variable, Type, Groups)
%   for each new variable, which is left unbound, and Count counts its answers
%   in all the rows that it Holds of.

literal(_, rows(_, Positive, Columns), Head, 0, found(lit(=, [X, Y]), 0, Holds, [], 0)) :-
    append(_, [column(X, Type, _, Groups)|Later], Columns),
    member(column(Y, Type, _, Others), Later),
    memberchk(X, Head),
    memberchk(Y, Head),
    findall(Value-[values-Rows], member(Value-Rows, Groups), Keyed),
    narrowed(Keyed, Others, Answers),
    union(Answers, 0, Holds, 0, _),
    Holds /\ Positive =\= 0.
literal(Context, rows(All, Positive, Columns), _, Level, found(lit(Name, Arguments), Needs, Holds, Fresh, Count)) :-
    get_dict(literals, Context, Modes),
    member(mode(Name, Places), Modes),
    literal_goal(Context.base, Name, Places, Values-Goal),
    inputs(Places, Columns, Level, Values, Arguments, 0, Needs0, Inputs),
    ( memberchk(out(_), Places) -> true ; popcount(Needs0) =:= Level ),
    answers(Inputs, All, Values, Goal, Answers0),
    ( Inputs == [] -> Answers0 = [_] ; Answers0 \== [] ),     % with no input, only a constant
    outputs(Places, 1, Columns, Level, Arguments, Needs0-Answers0, Needs-Answers, Open),
    popcount(Needs) =:= Level,
    union(Answers, 0, Holds, 0, Total),
    Holds /\ Positive =\= 0,
    ( Open == [] -> Count = 0 ; Count = Total ),
    maplist(fresh(Answers, Holds, Count), Open, Fresh).

%!  literal_goal(+Base, +Name, +Places, -Call) is det.
%
%   Call is Values-Goal, where Values has an argument for each of the Places.

literal_goal(Base, Name, Places, Values-Goal) :-
    length(Places, Arity),
    length(Arguments, Arity),
    Values =.. [values|Arguments],
    ( comparison(lit(Name, Arguments)) -> Step =.. [test, Name|Arguments] ; Step = fact(Name, Arguments) ),
    steps_goal([Step], Base, examples, passing([]), Goal).

inputs(Places, Columns, Level, Values, Arguments, Needs0, Needs, Inputs) :-
    Values =.. [_|Listed],
    input_list(Places, Listed, Columns, Level, Arguments, Needs0, Needs, Inputs).

input_list([], [], _, _, [], Needs, Needs, []).
input_list([Place|Places], [Value|Values], Columns, Level, [Argument|Arguments], Needs0, Needs, Inputs) :-
    (   Place = in(Type)
    ->  column(Columns, Type, Level, Needs0, Needs1, Argument, Groups),
        Inputs = [Value-Groups|More]
    ;   Needs1 = Needs0,
        Inputs = More
    ),
    input_list(Places, Values, Columns, Level, Arguments, Needs1, Needs, More).

column(Columns, Wanted, Level, Needs0, Needs, Variable, Groups) :-
    member(column(Variable, Type, Own, Groups), Columns),
    fits(Type, Wanted),
    Needs is Needs0 \/ Own,
    popcount(Needs) =< Level.

%!  fits(+Type, +Wanted) is semidet.

fits(Type, Wanted) :-
    ( Type == Wanted ; Type == any ; Wanted == any ),
    !.

% A call that does not end, or has answers without end, is no literal.
answers(Inputs, All, Values, Goal, Answers) :-
    in_time,
    Limit is 100_000 + 1_000 * popcount(All),
    Calls = findall(Values-Rows, ( joined(Inputs, All, Rows), answer(Goal, Values) ), Found),
    call_with_inference_limit(Calls, Limit, Ended),
    Ended \== inference_limit_exceeded,
    !,
    sort(Found, Answers).

answer(Goal, Values) :-
    call(Goal),
    ( ground(Values) -> true ; !, fail ).

joined([], Rows, Rows).
joined([Value-Groups|Inputs], Rows0, Rows) :-
    member(Value-Own, Groups),
    Rows1 is Rows0 /\ Own,
    Rows1 =\= 0,
    joined(Inputs, Rows1, Rows).

outputs([], _, _, _, [], State, State, []).
outputs([Place|Places], Position, Columns, Level, [Argument|Arguments], State0, State, Open) :-
    output(Place, Position, Columns, Level, Argument, State0, State1, Open, More),
    Next is Position + 1,
    outputs(Places, Next, Columns, Level, Arguments, State1, State, More).

output(in(_), _, _, _, _, State, State, Open, Open).
output(new(Type), Position, _, _, Variable, State, State, [open(Variable, Type, Position)|Open], Open).
output(out(Type), Position, Columns, Level, Variable, Needs0-Answers0, Needs-Answers, Open, Open) :-
    once(column(Columns, Type, Level, Needs0, _, _, _)),
    by_value(Answers0, Position, Keyed),
    column(Columns, Type, Level, Needs0, Needs, Variable, Groups),
    narrowed(Keyed, Groups, Answers),
    Answers \== [].
output(out(Type), Position, _, _, Variable, State, State, [open(Variable, Type, Position)|Open], Open).
output(constant(_), Position, _, _, Constant, Needs-Answers0, Needs-Answers, Open, Open) :-
    by_value(Answers0, Position, Keyed),
    member(Value-Answers, Keyed),
    value_argument(Value, Constant).

by_value(Answers, Position, Keyed) :-
    keyed(Answers, Position, Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Keyed).

keyed([], _, []).
keyed([Answer|Answers], Position, [Value-Answer|Pairs]) :-
    Answer = Values-_,
    arg(Position, Values, Value),
    keyed(Answers, Position, Pairs).

% The answers, in the rows where a column has the same value.
narrowed([], _, []) :- !.
narrowed(_, [], []) :- !.
narrowed([Value-Alike|Keyed], [Other-Rows|Groups], Answers) :-
    (   Value == Other
    ->  within(Alike, Rows, Answers, More),
        narrowed(Keyed, Groups, More)
    ;   Value @< Other
    ->  narrowed(Keyed, [Other-Rows|Groups], Answers)
    ;   narrowed([Value-Alike|Keyed], Groups, Answers)
    ).

within([], _, Answers, Answers).
within([Values-Rows0|Alike], Allowed, Answers, Rest) :-
    Rows is Rows0 /\ Allowed,
    ( Rows =:= 0 -> Answers = More ; Answers = [Values-Rows|More] ),
    within(Alike, Allowed, More, Rest).

union([], Rows, Rows, Count, Count).
union([_-Own|Answers], Rows0, Rows, Count0, Count) :-
    Rows1 is Rows0 \/ Own,
    Count1 is Count0 + popcount(Own),
    union(Answers, Rows1, Rows, Count1, Count).

fresh(Answers, Holds, Count, open(Variable, Type, Position), fresh(Variable, Type, Groups)) :-
    (   Count > popcount(Holds)
    ->  Groups = []
    ;   by_value(Answers, Position, Keyed),
        maplist(group, Keyed, Groups)
    ).

group(Value-Alike, Value-Rows) :-
    union(Alike, 0, Rows, 0, _).
