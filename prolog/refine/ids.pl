:- module(ids, [id_columns/3, numeric_kind/4]).

/** <module> Which integers name objects, and which are quantities

Numeric are the numeric columns of the facts, and Targets those of the
examples' arguments.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [exclude/3, include/3, maplist/2, partition/4]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(columns).

%!  id_columns(+Numeric, +Targets, -Ids) is det.
%
%   Integers are ids where the examples' first arguments are found, where a
%   column of many values lines up with one that facts are about, and in
%   every column that lines up with those.

id_columns(Numeric, Targets, Ids) :-
    include(integers, Numeric, Integral),
    partition(scale(Integral), Integral, Scales, Columns),
    include(integers, Targets, IntegerTargets),
    findall(Id, seed_id(Columns, IntegerTargets, Id), Seeds),
    append(Columns, IntegerTargets, All),
    include(lines_up_with_any(Seeds), All, Alike),
    exclude(on_a_scale(Scales, Seeds), Alike, Ids).

% Small ids and small quantities overlap. A later argument goes with whichever it is more like.
on_a_scale(Scales, Seeds, Column) :-
    \+ first_column(Column),
    member(Scale, Scales),
    likeness(Column, Scale, Likeness),
    \+ ( member(Seed, Seeds), first_column(Seed), likeness(Column, Seed, Other), Other >= Likeness ).

likeness(column(_, _, _, Values), column(_, _, _, Others), Likeness) :-
    overlap(Values, Others, Share),
    overlap(Others, Values, OtherShare),
    Likeness is min(Share, OtherShare).

integers(column(_, _, _, Values)) :-
    maplist(integer, Values).

% A relation over a few integers, such as less(2, 5), orders quantities.
scale(Columns, Column) :-
    Column = column(Predicate, Position, _, Values),
    length(Values, Distinct),
    Distinct =< 12,
    member(Other, Columns),
    Other = column(Predicate, OtherPosition, _, _),
    OtherPosition \== Position,
    lines_up(Column, Other),
    likeness(Column, Other, Likeness),
    Likeness >= 0.6,
    !.

seed_id(Columns, Targets, Id) :-
    member(Target, Targets),
    Target = column(_, 1, _, Subjects),
    include(holds_most(Subjects), Columns, Holding),
    exclude(one_place, Holding, Relations),
    (   member(Preferred, [Relations, Holding]),
        include(first_column, Preferred, Chosen),
        Chosen \== []
    ->  true
    ;   Chosen = Relations
    ),
    Chosen \== [],
    member(Id, [Target|Chosen]).
seed_id(Columns, _, Id) :-
    member(Column, Columns),
    \+ first_column(Column),
    \+ few_and_recurring(Column),
    member(Subject, Columns),
    Subject = column(_/Arity, 1, _, _),
    Column = column(_, _, Count, Values),
    length(Values, Distinct),
    ( Arity > 1 ; Count =:= Distinct ),
    lines_up(Column, Subject),
    member(Id, [Column, Subject]).

holds_most(Subjects, column(_, _, _, Values)) :-
    overlap(Subjects, Values, Share),
    Share >= 0.6.

one_place(column(_/1, _, _, _)).

first_column(column(_, 1, _, _)).

lines_up_with_any(Ids, Column) :-
    (   memberchk(Column, Ids)
    ->  true
    ;   Column = column(Name/_, Position, _, Values),
        member(Id, Ids),
        (   Name = concept(_)
        ->  Id = column(Other/_, _, _, _),
            atom(Other),
            holds_most(Values, Id)
        ;   ( Position == 1 ; \+ few_and_recurring(Column) ),
            lines_up(Column, Id)
        )
    ->  true
    ).

% One set lies mostly in the other, and reaches over most of its span.
lines_up(column(_, _, _, Values), column(_, _, _, Others)) :-
    overlap(Values, Others, Share),
    overlap(Others, Values, OtherShare),
    max(Share, OtherShare) >= 0.8,
    span(Values, Span),
    span(Others, OtherSpan),
    min(Span, OtherSpan) >= 0.6 * max(Span, OtherSpan).

span([First|Values], Span) :-
    last([First|Values], Last),
    Span is Last - First + 1.

%!  numeric_kind(+Ids, +Numeric, +Column, -Entry) is det.
%
%   Entry is (Predicate-Position)-Kind, and Kind is `object` or `number`.

numeric_kind(Ids, Numeric, Column, (Predicate-Position)-Kind) :-
    Column = column(Predicate, Position, _, _),
    (   ( memberchk(Column, Ids) ; property_of_ids(Ids, Numeric, Column) )
    ->  Kind = object
    ;   Kind = number
    ).

% Such as red(7), where 7 is an id and no quantity has all of red's values.
property_of_ids(Ids, Numeric, column(Name/1, _, _, Values)) :-
    atom(Name),
    member(Id, Ids),
    holds_most(Values, Id),
    \+ ( member(Other, Numeric),
         Other = column(_/Arity, _, _, Quantities),
         Arity > 1,
         \+ memberchk(Other, Ids),
         overlap(Values, Quantities, Share),
         Share >= 0.75
       ).
