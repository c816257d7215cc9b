:- module(types, [inferred_bias/4, domains/2]).

/** <module> The types and modes that a bias would give, worked out from the facts

Arguments that share symbols have one type. Integers overlap by chance, so
their sets must also be of like size: the ids 1 to 500 are not the scores 1 to
3. A type is type(Values, Places), where a place is Predicate-Position.
*/

:- use_module(library(apply), [foldl/4, maplist/3, partition/4]).
:- use_module(library(lists), [append/2, member/2, nth0/3]).
:- use_module('../core/fact_base').
:- use_module('../refine/columns').

most_constants(12).                             % in a type whose values a clause may name

%!  inferred_bias(+Context, -Head, -Modes, -Single) is det.
%
%   Head has the places of the concept. Single lists the types that only say
%   which example a fact is about.

inferred_bias(Context, Head, Modes, Single) :-
    Context.language = language(_, Predicates, _),
    types(Context, Target, Columns, Types),
    places(Types, Target, Head),
    findall(Mode,
            ( member(Predicate, Predicates), mode(Columns, Types, Predicate, Mode), \+ overruled(Context, Mode) ),
            Modes, Equalities),
    ( Head = [_|Later] -> true ; Later = [] ),
    findall(mode(=, [in(Type), constant(Type)]), ( member(any(Type), Later), few(Types, Type) ), Equalities),
    findall(Type, ( Head = [any(Type)|_], only_first(Types, Type) ), Single).

% What the user calls an object is never named.
overruled(Context, mode(Name, Places)) :-
    length(Places, Arity),
    memberchk(Name/Arity-Kinds, Context.modes),
    nth0(Position, Places, constant(_)),
    nth0(Position, Kinds, object).

only_first(Types, Type) :-
    integer(Type),
    nth0(Type, Types, type(_, Places)),
    \+ ( member(_-Position, Places), Position > 1 ).

%!  domains(+Context, -Domains) is det.
%
%   For each argument of the concept, all the values of its type.

domains(Context, Domains) :-
    types(Context, Target, _, Types),
    Target = _/Arity,
    findall(Values,
            ( between(1, Arity, Position), member(type(Values, Places), Types), memberchk(Target-Position, Places) ),
            Domains).

types(Context, concept(Concept)/Arity, Columns, Types) :-
    context{base: Base, concept: Concept, positives: Positives, negatives: Negatives} :< Context,
    All is Positives \/ Negatives,
    examples(Base, All, Examples),
    Examples = [_-First|_],
    length(First, Arity),
    findall(concept(Concept)-Arguments, member(_-Arguments, Examples), Rows),
    rows_columns(Rows, Targets),
    shared_columns(Base, Columns),
    findall(Size-Column,
            ( ( member(Column, Targets) ; member(Column, Columns), typed(Column) ),
              arg(4, Column, Values),
              length(Values, Size)
            ),
            Sized),
    sort(1, @>=, Sized, Largest),
    foldl(with_column, Largest, [], Types).

% A property of some integers does not say which of them it is about.
typed(Column) :-
    \+ ( Column = column(_/1, _, _, _), numeric(Column) ).

with_column(_-column(Predicate, Position, _, Values), Types0, [type(Union, Places)|Apart]) :-
    partition(meets(Values), Types0, Met, Apart),
    maplist(arg(1), Met, Sets),
    append([Values|Sets], All),
    sort(All, Union),
    maplist(arg(2), Met, Lists),
    append([[Predicate-Position]|Lists], Places).

meets(Values, type(Others, _)) :-
    partition(number, Values, _, Symbols),
    (   Symbols \== [],
        shares_values(Symbols, Others)
    ->  true
    ;   overlap(Values, Others, Share),
        overlap(Others, Values, OtherShare),
        Share >= 0.5,
        OtherShare >= 0.3
    ).

% Rules take structures apart, so what the facts show of those is only a part.
places(Types, Name/Arity, Places) :-
    findall(any(Type),
            ( between(1, Arity, Position),
              (   nth0(Type, Types, type(Values, Own)),
                  memberchk(Name/Arity-Position, Own),
                  \+ ( member(Value, Values), ( is_list(Value) ; Name = concept(_), compound(Value) ) )
              ->  true
              ;   Type = any
              )
            ),
            Places).

mode(Columns, Types, Name/1, mode(Name, [any(Type)])) :-
    memberchk(column(Name/1, 1, Count, Values), Columns),
    numeric(column(Name/1, 1, Count, Values)),
    !,
    (   nth0(Type, Types, type(Others, _)), shares_values(Values, Others)
    *-> true
    ;   Type = any
    ).
mode(_, Types, Name/Arity, mode(Name, Places)) :-
    places(Types, Name/Arity, Free),
    (   Places = Free
    ;   Free = [First|Later],
        maplist(named(Types), Later, Others),
        Others \== Later,
        Places = [First|Others]
    ).

named(_, Place, Place).
named(Types, any(Type), constant(Type)) :-
    few(Types, Type).

few(Types, Type) :-
    integer(Type),
    nth0(Type, Types, type(Values, _)),
    length(Values, Count),
    most_constants(Most),
    Count =< Most.
