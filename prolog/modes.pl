:- module(modes, [inferred_modes/3, modes_of/4, mode_table/2, typed_arguments/3, typed_value/3]).

/** <module> What each argument of a predicate holds, worked out from the facts

  - object: a thing that other facts may describe. It becomes a variable.
  - constant: one of a few recurring values, such as a colour. A clause may
    name it or share it, but does not go on to other things that have it.
  - number: a quantity. A clause may bound it, name it or share it.

A _column_ is one argument of one predicate:
column(Name/Arity, Position, RowCount, Values), Values being an ordered set.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [exclude/3, include/3, maplist/2, maplist/3, maplist/4, partition/4]).
:- use_module(library(lists), [append/2, append/3, last/2, member/2, nth1/3]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module(background).
:- use_module(fact_base).

%!  inferred_modes(+Base, +Numbers, -Modes) is det.
%
%   Modes is a list of Name/Arity-Kinds, judging by the shared facts and the
%   examples Numbers. A concept's own modes are under concept(Name)/Arity.

inferred_modes(Base, Numbers, Modes) :-
    shared_columns(Base, Shared),
    findall(Row, own_row(Base, Numbers, Row), OwnRows),
    rows_columns(OwnRows, Own),
    findall(concept(Name)-Arguments, ( member(Number, Numbers), example(Base, Number, Name, Arguments) ), Heads),
    rows_columns(Heads, Targets),
    append(Shared, Own, Columns),
    partition(numeric, Columns, Numeric, Symbolic),
    partition(numeric, Targets, NumericTargets, SymbolicTargets),
    id_columns(Numeric, NumericTargets, Ids),
    maplist(numeric_kind(Ids, Numeric), Numeric, NumericKinds),
    maplist(numeric_kind(Ids, Numeric), NumericTargets, NumericTargetKinds),
    subjects(Shared, Own, SymbolicTargets, Subjects),
    exclude(numeric, Shared, SharedSymbolic),
    exclude(numeric, Own, OwnSymbolic),
    maplist(symbolic_kind(shared, Subjects), SharedSymbolic, SharedKinds),
    maplist(symbolic_kind(own, Subjects), OwnSymbolic, OwnKinds),
    append(SharedKinds, OwnKinds, SymbolicKinds),
    maplist(target_kind(Symbolic, SymbolicKinds), SymbolicTargets, TargetKinds),
    append([NumericKinds, NumericTargetKinds, SymbolicKinds, TargetKinds], Kinds),
    sort(1, @<, Kinds, Sorted),
    findall(Predicate-Kind, member((Predicate-_)-Kind, Sorted), Pairs),
    group_pairs_by_key(Pairs, Modes).

% Scanning the shared facts is the slow part, so it is kept until they change.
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
    ( Arity == 1 -> Most = 200 ; Most = 20_000 ),
    once(call_with_inference_limit(findnsols(Most, Row, Goal, Rows), 1_000_000, _)),
    nonvar(Rows),
    nth1(Position, Row, Value),
    findall(Value, ( member(Row, Rows), atomic(Value) ), All),
    length(All, Count),
    sort(All, Values),
    Values \== [].

own_row(Base, Numbers, Name-Arguments) :-
    member(Number, Numbers),
    own_names(Base, Number, Names),
    member(Name, Names),
    own_facts(Base, Number, Name, Arguments).

rows_columns(Rows, Columns) :-
    findall((Name/Arity-Position)-Value,
            ( member(Name-Row, Rows), length(Row, Arity), nth1(Position, Row, Value) ),
            Cells),
    keysort(Cells, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall(column(Predicate, Position, Count, Values),
            ( member((Predicate-Position)-All, Groups), length(All, Count), sort(All, Values) ),
            Columns).

% Numbers sort before atoms, so a stray `unknown` among them is last.
numeric(column(_, _, _, Values)) :-
    Values = [First|_],
    number(First),
    include(number, Values, Numbers),
    length(Values, Count),
    length(Numbers, NumberCount),
    NumberCount * 2 >= Count.

%   overlap(+Values, +Others, -Share): the share of Values that are in Others.

overlap(Values, Others, Share) :-
    append(Values, Others, Both),
    sort(Both, Union),
    maplist(length, [Values, Others, Union], [Count, OtherCount, UnionCount]),
    Share is (Count + OtherCount - UnionCount) / Count.

few_and_recurring(column(_, _, Count, Values)) :-
    length(Values, Distinct),
    Distinct =< 12,
    Count >= 5 * Distinct.

%   A symbol is an object if examples are about it, or if facts are: it is
%   some relation's first argument, one of many that seldom recur, or related
%   to its own kind. Descriptions reuse local names such as car1, so there a
%   one-place fact counts too, and recurrence does not.

symbolic_kind(Source, Subjects, Column, (Predicate-Position)-Kind) :-
    Column = column(Predicate, Position, Count, Values),
    length(Values, Distinct),
    (   (   Predicate = _/1
        ;   Source == shared, Distinct > 12, Count < 1.5 * Distinct
        ;   subject_of(example, Subjects, Values)
        )
    ->  Kind = object
    ;   Source == shared,
        few_and_recurring(Column)
    ->  Kind = constant
    ;   (   subject_of(relation, Subjects, Values)
        ;   Count < 1.5 * Distinct,
            subject_of(property, Subjects, Values)
        )
    ->  Kind = object
    ;   Kind = constant
    ).

% For each kind of subject, a dict whose keys are those symbols. Overlap
% shows in a sample, so a long column gives only its first values.
subjects(Shared, Own, Targets, Subjects) :-
    findall(Kind-Set,
            ( member(Kind, [example, relation, property]),
              findall(Value-true,
                      ( subject_column(Kind, Shared, Own, Targets, Values), early(300, Values, Value), atom(Value) ),
                      All),
              sort(All, Pairs),
              dict_pairs(Set, subjects, Pairs)
            ),
            Subjects).

early(Most, [First|Values], Value) :-
    Most > 0,
    (   Value = First
    ;   Fewer is Most - 1,
        early(Fewer, Values, Value)
    ).

subject_column(example, _, _, Targets, Values) :- member(column(_, 1, _, Values), Targets).
subject_column(relation, Shared, _, _, Values) :- member(column(_/Arity, 1, _, Values), Shared), Arity > 1.
subject_column(relation, _, Own, _, Values) :- member(column(_, 1, _, Values), Own).
subject_column(relation, Shared, _, _, Values) :-
    member(column(_/Arity, _, Count, Values), Shared),
    Arity > 1,
    length(Values, Distinct),
    Distinct > 12,
    Count < 1.5 * Distinct.
subject_column(relation, Shared, Own, _, Values) :-
    member(Columns, [Shared, Own]),
    append(_, [column(Predicate, _, _, Earlier), column(Predicate, _, _, Values)|_], Columns),
    shares_values(Values, Earlier).
subject_column(property, Shared, _, _, Values) :- member(column(_/1, 1, _, Values), Shared).

subject_of(Kind, Subjects, Values) :-
    memberchk(Kind-Set, Subjects),
    member(Value, Values),
    atom(Value),
    get_dict(Value, Set, _),
    !.

shares_values(Values, Others) :-
    overlap(Values, Others, Share),
    Share > 0.

% A later argument of an example is a constant unless facts describe it.
target_kind(Symbolic, Kinds, column(Predicate, Position, _, Values), (Predicate-Position)-Kind) :-
    (   (   Position == 1
        ;   member(column(Other, Place, _, Described), Symbolic),
            memberchk((Other-Place)-object, Kinds),
            shares_values(Values, Described)
        )
    ->  Kind = object
    ;   Kind = constant
    ).

%   Integers are ids where the examples' first arguments are found, where a
%   column of many values lines up with one that facts are about, and in
%   every column that lines up with those.

id_columns(Numeric, Targets, Ids) :-
    include(integers, Numeric, Integral),
    exclude(scale(Integral), Integral, Columns),
    include(integers, Targets, IntegerTargets),
    findall(Id, seed_id(Columns, IntegerTargets, Id), Seeds),
    append(Columns, IntegerTargets, All),
    include(lines_up_with_any(Seeds), All, Ids).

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

%!  mode_table(+Modes, -Table) is det.
%!  modes_of(+Table, +Name, +Arguments, -Kinds) is det.
%
%   An earlier entry of Modes wins over a later one. A predicate that has
%   none gets the kind `any`: a symbol is an object, and a number a number.

mode_table(Modes, Table) :-
    sort(1, @<, Modes, Table).

modes_of(Table, Name, Arguments, Kinds) :-
    length(Arguments, Arity),
    length(Kinds, Arity),
    (   memberchk(Name/Arity-Kinds, Table)
    ->  true
    ;   maplist(=(any), Kinds)
    ).

%!  typed_arguments(+Kinds, +Values, -Typed) is det.
%!  typed_value(+Kind, +Value, -Typed) is det.
%
%   Typed is object(Value), constant(Value) or number(Value).

typed_arguments(Kinds, Values, Typed) :-
    maplist(typed_value, Kinds, Values, Typed).

typed_value(object, Value, object(Value)).
typed_value(constant, Value, constant(Value)).
typed_value(number, Value, Typed) :- ( number(Value) -> Typed = number(Value) ; Typed = constant(Value) ).
typed_value(any, Value, Typed) :- ( number(Value) -> Typed = number(Value) ; Typed = object(Value) ).
