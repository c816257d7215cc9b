:- module(results, [result/5]).

/** <module> How the result of a recursive call becomes that of the head

It is passed on, or one literal builds on it, as in `f(C, D), succ(D, B)`.
Then a base clause only helps in those calls from which building leads to the
example's own result. Tables and steps are those of recursion.pl.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [exclude/3, foldl/5, maplist/3]).
:- use_module(library(lists), [member/2, nth0/3, select/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../core/bitsets').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module(binding_table).
:- use_module(literals).

%!  result(+Context, +Table, +Wanted, -Rows, -Result) is nondet.
%
%   A base clause that holds of one of the Rows proves its example. Result is
%   `passed`, or built(Output, Start, Inner, Needs, Build, When). The base clause
%   gives the column Start, and the literal Build, which has the Needs, makes
%   the Output from the call's result, Inner. When is as in choice/3.

result(_, Table, _, Rows, passed) :-
    step(_, _, passed) = Table.step,
    Rows = Table.fill.
result(Context, Table, Wanted, Rows, built(Output, Start, Inner, Needs, lit(Name, Arguments), When)) :-
    step(_, _, built(Output-Type)) = Table.step,
    Table.chains == true,
    Table.level =< 2,
    Inner = v(Unused),
    table{next: Unused, columns: Columns} :< Table,
    findall(Column-Cells, ( member(Column, Columns), cells(Table, Column, Cells) ), Known),
    chains(Context.base, Table, Output, Chains),
    witnesses(Chains, Wanted, Witnesses),
    findall(Each-Where, choice(Table, Each, Where), Choices),
    get_dict(literals, Context, Modes),
    member(mode(Name, Places), Modes),
    literal_goal(Context.base, Name, Places, Values-Goal),
    Values =.. [_|Listed],
    pairs_keys_values(Slots0, Places, Pairs),
    pairs_keys_values(Pairs, Arguments, Listed),
    select(Made-(Output-Outer), Slots0, Slots1),
    ( Made = out(Own) ; Made = new(Own) ),
    fits(Own, Type),
    select(in(Taken)-(Inner-Value), Slots1, Slots),
    fits(Taken, Type),
    foldl(other_input(Known), Slots, Others, 0, Needs),
    member(Start-Cells, Known),
    arg(2, Start, StartType),
    fits(StartType, Type),
    member(When-Building, Choices),
    Fold = fold(Cells, build(Others, Value, Goal, Outer, Building)),
    in_time,
    exclude(leads_home(Fold), Witnesses, Missed),
    maplist(length, [Witnesses, Missed], [Count, Misses]),
    Misses * 2 < Count,
    findall(Row, ( member(Chain, Chains), home_row(Fold, Chain, Row) ), Home),
    list_bits(Home, Rows).

% A result is built `always`, or as in a filter either(Build, Pass), by two features that share out the calls.
choice(Table, always, Rows) :-
    Rows = Table.fill.
choice(Table, either(Build, Pass), Rows) :-
    table{fill: Fill, features: Features} :< Table,
    Calling is Fill /\ (Fill >> 1),
    member(Build, Features),
    Build = feature(Holds, _, _, _),
    Build \= feature(_, _, _, [if(_, _)]),
    Rows is Holds /\ Calling,
    Rows > 0,
    Rows =\= Calling,
    once(( member(Pass, Features), Pass = feature(Others, _, _, _), Others /\ Calling =:= Calling xor Rows )).

other_input(Known, in(Wanted)-(Variable-Value), Cells-Value, Needs0, Needs) :-
    member(column(Variable, Type, Own, _)-Cells, Known),
    fits(Type, Wanted),
    Needs is Needs0 \/ Own.

% A chain is chain(Length, First, Number, Result): its rows, and its example's own result.
chains(Base, Table, v(Position), Chains) :-
    bits_list(Table.starts, Firsts),
    pairs_keys_values(Pairs, Firsts, Table.marks),
    findall(chain(Length, First, Number, Result),
            ( member(First-(Mark-Number), Pairs),
              Length is Mark - First,
              example(Base, Number, _, Arguments),
              nth0(Position, Arguments, Result)
            ),
            Chains).

% A few short positive examples rule out most ways to build a result.
witnesses(Chains, Wanted, Witnesses) :-
    msort(Chains, Shortest),
    once(findnsols(5, Chain,
                   ( member(Chain, Shortest),
                     Chain = chain(Length, _, Number, _),
                     Length > 2,
                     getbit(Wanted, Number) =:= 1
                   ),
                   Witnesses)).

leads_home(Fold, Chain) :-
    home_row(Fold, Chain, Row),
    \+ arg(2, Chain, Row),
    !.

home_row(fold(Cells, Build), chain(Length, First, _, Result), Row) :-
    Last is First + Length - 1,
    between(First, Last, Row),
    cell(Cells, Row, Value),
    once(call_with_inference_limit(built(Row, First, Build, Value, Result), 100_000, Ended)),
    Ended \== inference_limit_exceeded.

built(First, First, _, Value, Result) :-
    !,
    Value == Result.
built(Row, First, Build, Value, Result) :-
    Above is Row - 1,
    (   arg(5, Build, Building), getbit(Building, Above) =:= 0
    ->  Next = Value
    ;   findall(Outer, once(( Build = build(Others, Value, Goal, Outer, _), filled(Others, Above), Goal )), [Next])
    ),
    built(Above, First, Build, Next, Result).

filled([], _).
filled([Cells-Value|Others], Row) :-
    cell(Cells, Row, Value),
    filled(Others, Row).

cell(Cells, Row, Value) :-
    Position is Row + 1,
    arg(Position, Cells, Found),
    nonvar(Found),
    Value = Found.
