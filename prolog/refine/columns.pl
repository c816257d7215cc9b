:- module(columns,
          [ shared_columns/2,
            own_columns/3,
            rows_columns/2,
            numeric/1,
            overlap/3,
            shares_values/2,
            few_and_recurring/1
          ]).

/** <module> The values at each argument of each predicate

A _column_ is column(Name/Arity, Position, RowCount, Values), where Values
is an ordered set.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [include/3, maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../core/background').
:- use_module('../core/fact_base').

%!  shared_columns(+Base, -Columns) is det.
%
%   Scanning the shared facts is slow, so this is kept until they change.

shared_columns(Base, Columns) :-
    recall(Base, columns, known(Columns)),
    !.
shared_columns(Base, Columns) :-
    defined_predicates(Base, Predicates),
    findall(Column, ( member(Predicate, Predicates), shared_column(Base, Predicate, Column) ), Columns),
    remember(Base, columns, known(Columns)).

shared_column(Base, Name/Arity, column(Name/Arity, Position, Count, Values)) :-
    \+ recall(Base, concept(Name), _),
    length(Row, Arity),
    fact_goal(Base, examples, passing([]), Name, Row, Goal),
    usable(Base, Name/Arity),
    ( Arity == 1 -> Most = 200 ; base_predicate(Base, stored, Name/Arity) -> Most = 20_000 ; Most = 2_000 ),
    once(call_with_inference_limit(findnsols(Most, Row, Goal, Rows), 1_000_000, _)),
    nonvar(Rows),
    nth1(Position, Row, Value),
    findall(Value, ( member(Row, Rows), ground(Value) ), All),
    length(All, Count),
    sort(All, Values),
    Values \== [].

%!  own_columns(+Base, +Numbers, -Columns) is det.
%
%   The columns of the descriptions that the examples Numbers brought.

own_columns(Base, Numbers, Columns) :-
    findall(Row, own_row(Base, Numbers, Row), Rows),
    rows_columns(Rows, Columns).

own_row(Base, Numbers, Name-Arguments) :-
    member(Number, Numbers),
    own_names(Base, Number, Names),
    member(Name, Names),
    own_facts(Base, Number, Name, Arguments).

%!  rows_columns(+Rows, -Columns) is det.
%
%   Rows is a list of Name-Arguments.

rows_columns(Rows, Columns) :-
    findall((Name/Arity-Position)-Value,
            ( member(Name-Row, Rows), length(Row, Arity), nth1(Position, Row, Value) ),
            Cells),
    keysort(Cells, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall(column(Predicate, Position, Count, Values),
            ( member((Predicate-Position)-All, Groups), length(All, Count), sort(All, Values) ),
            Columns).

%!  numeric(+Column) is semidet.
%
%   It holds mostly numbers, perhaps with a stray `unknown`.

numeric(column(_, _, _, Values)) :-
    Values = [First|_],
    number(First),
    include(number, Values, Numbers),
    length(Values, Count),
    length(Numbers, NumberCount),
    NumberCount * 2 >= Count.

%!  overlap(+Values, +Others, -Share) is det.
%!  shares_values(+Values, +Others) is semidet.
%
%   Share is the part of Values that is in Others.

overlap(Values, Others, Share) :-
    append(Values, Others, Both),
    sort(Both, Union),
    maplist(length, [Values, Others, Union], [Count, OtherCount, UnionCount]),
    Share is (Count + OtherCount - UnionCount) / Count.

shares_values(Values, Others) :-
    overlap(Values, Others, Share),
    Share > 0.

%!  few_and_recurring(+Column) is semidet.

few_and_recurring(column(_, _, Count, Values)) :-
    length(Values, Distinct),
    Distinct =< 12,
    Count >= 5 * Distinct.
