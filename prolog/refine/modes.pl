:- module(modes, [inferred_modes/3, modes_of/4, mode_table/2, typed_arguments/3, typed_value/3]).

/** <module> What each argument of a predicate holds, worked out from the facts

  - object: a thing that other facts may describe. It becomes a variable.
  - constant: one of a few recurring values, such as a colour. A clause may
    name it or share it, but does not go on to other things that have it.
  - number: a quantity. A clause may bound it, name it or share it.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [exclude/3, maplist/2, maplist/3, maplist/4, partition/4]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../core/fact_base').
:- use_module(columns).
:- use_module(ids).

%!  inferred_modes(+Base, +Numbers, -Modes) is det.
%
%   Modes is a list of Name/Arity-Kinds, judging by the shared facts and the
%   examples Numbers. A concept's own modes are under concept(Name)/Arity.

inferred_modes(Base, Numbers, Modes) :-
    shared_columns(Base, Shared),
    own_columns(Base, Numbers, Own),
    findall(concept(Name)-Arguments, ( member(Number, Numbers), example(Base, Number, Name, Arguments) ), Heads),
    rows_columns(Heads, Targets),
    append(Shared, Own, Columns),
    partition(numeric, Columns, Numeric, Symbolic),
    partition(numeric, Targets, NumericTargets, SymbolicTargets),
    id_columns(Numeric, NumericTargets, Ids),
    maplist(numeric_kind(Ids, Numeric), Numeric, NumericKinds),
    maplist(numeric_kind(Ids, Numeric), NumericTargets, NumericTargetKinds),
    exclude(numeric, Shared, SharedSymbolic),
    exclude(numeric, Own, OwnSymbolic),
    (   maplist(plainly_objects(shared), SharedSymbolic),
        maplist(plainly_objects(own), OwnSymbolic)
    ->  Subjects = []
    ;   subjects(Shared, Own, SymbolicTargets, Subjects)
    ),
    maplist(symbolic_kind(shared, Subjects), SharedSymbolic, SharedKinds),
    maplist(symbolic_kind(own, Subjects), OwnSymbolic, OwnKinds),
    append(SharedKinds, OwnKinds, SymbolicKinds),
    maplist(target_kind(Symbolic, SymbolicKinds), SymbolicTargets, TargetKinds),
    append([NumericKinds, NumericTargetKinds, SymbolicKinds, TargetKinds], Kinds),
    sort(1, @<, Kinds, Sorted),
    findall(Predicate-Kind, member((Predicate-_)-Kind, Sorted), Pairs),
    group_pairs_by_key(Pairs, Modes).

%   A symbol is an object if examples are about it, or if facts are: it is
%   some relation's first argument, one of many that seldom recur, or related
%   to its own kind. Descriptions reuse local names such as car1, so there a
%   one-place fact counts too, and recurrence does not.

symbolic_kind(Source, Subjects, Column, (Predicate-Position)-Kind) :-
    Column = column(Predicate, Position, Count, Values),
    length(Values, Distinct),
    (   ( plainly_objects(Source, Column) ; subject_of(example, Subjects, Values) )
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

plainly_objects(_, column(_/1, _, _, _)) :- !.
plainly_objects(own, column(_, 1, _, _)).
plainly_objects(shared, column(_, Position, Count, Values)) :-
    length(Values, Distinct),
    Distinct > 12,
    ( Position == 1 -> true ; Count < 1.5 * Distinct ).

% For each kind of subject, a dict whose keys are those symbols.
subjects(Shared, Own, Targets, Subjects) :-
    findall(Kind-Set,
            ( member(Kind, [example, relation, property]),
              findall(Value-true,
                      ( subject_column(Kind, Shared, Own, Targets, Values), member(Value, Values), atom(Value) ),
                      All),
              sort(All, Pairs),
              dict_pairs(Set, subjects, Pairs)
            ),
            Subjects).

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
