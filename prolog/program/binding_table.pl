:- module(binding_table,
          [ new_table/4,
            clause_table/5,
            deeper/3,
            examples_of/3,
            marks_of/3,
            literals_of/3,
            cells/3
          ]).

/** <module> Every literal that could extend a clause, as a set of its bindings

A _row_ is one binding of a clause's variables in one example, and a set of
rows is an integer. Each example's rows are followed by one spare bit, its
_mark_. Adding `fill`, the set of all rows, to a set carries into the mark of
each example that has a row there. So a conjunction is one AND, and what it
covers is one addition more.

A determinate literal, which has one answer for a row at most, adds a column
and no rows. The table is deepened a literal at a time, like a bottom clause
for all the examples at once. It is a dict with these lists, oldest first:

  - columns: column(Variable, Type, Needs, Groups). Groups is an ordered list
    of Value-Rows, and Needs the set of the determinate literals behind it.
  - producers: Bit-Literal, for each literal that a Needs can hold.
  - features: feature(Rows, Needs, Cost, Goals). It stands for the literals
    Needs and the Goals, which cost Cost.
  - branches: branch(Needs, Literal, Variables, Rows, Count), for each literal of
    the last level that is not determinate. It would make Count rows of its Rows,
    and so needs a table of its own. Variables are its new ones, as Variable-Type.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(assoc), [empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3, reverse/2]).
:- use_module(library(pairs), [group_pairs_by_key/2, pairs_keys/2]).
:- use_module('../core/bitsets').
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/plan').
:- use_module('../core/prover').
:- use_module(literals).

%!  clause_table(+Context, +Clause, +Variables, +Examples, -Table) is det.
%
%   The table of Clause's bindings in the set Examples. Variables is a list
%   of Variable-Type, for those that get a column.

clause_table(Context, Clause, Variables, Examples, Table) :-
    rule_steps(Clause, Environment, Arguments, Steps),
    steps_goal(Steps, Context.base, examples, Number, Goal),
    pairs_keys(Variables, Terms),
    maplist(value_in(Environment), Terms, Row),
    examples(Context.base, Examples, Listed),
    bounded(findall(Number-Row, ( member(Number-Arguments, Listed), Goal, ground(Row) ), All), popcount(Examples)),
    sort(All, Distinct),
    group_pairs_by_key(Distinct, Blocks),
    new_table(Clause, Variables, Blocks, Table).

%!  new_table(+Clause, +Variables, +Blocks, -Table) is det.
%
%   Blocks is a list of Number-Rows, and each row a list of the Variables' values.

new_table(Clause, Variables, Blocks, Table) :-
    laid_out(Blocks, 0, Rows, Marks, Firsts),
    pairs_keys(Marks, Places),
    list_bits(Places, Marked),
    list_bits(Firsts, Starts),
    ( Marked =:= 0 -> Fill = 0 ; Fill is (1 << msb(Marked)) - 1 - (Marked xor (1 << msb(Marked))) ),
    findall(column(Variable, Type, 0, Groups),
            ( nth1(Position, Variables, Variable-Type), row_groups(Rows, Position, Groups) ),
            Columns),
    empty_assoc(Empty),
    foldl(seen_column, Columns, Empty, Seen),
    next_variable(Clause, Next),
    Table = table{clause: Clause, variables: Variables, fill: Fill, starts: Starts, marks: Marks, level: 0,
                  columns: Columns, producers: [], features: [], branches: [], seen: Seen, next: Next}.

laid_out([], _, [], [], []).
laid_out([Number-Block|Blocks], First, Rows, [Mark-Number|Marks], [First|Firsts]) :-
    numbered(Block, First, Mark, Rows, More),
    Next is Mark + 1,
    laid_out(Blocks, Next, More, Marks, Firsts).

numbered([], Place, Place, Rows, Rows).
numbered([Row|Block], Place, Mark, [Place-Row|Rows], Rest) :-
    Next is Place + 1,
    numbered(Block, Next, Mark, Rows, Rest).

row_groups(Rows, Position, Groups) :-
    findall(Value-Place, ( member(Place-Row, Rows), nth1(Position, Row, Value) ), Cells),
    keysort(Cells, Sorted),
    group_pairs_by_key(Sorted, Listed),
    findall(Value-Bits, ( member(Value-Places, Listed), list_bits(Places, Bits) ), Groups).

seen_column(column(_, Type, _, Groups), Seen0, Seen) :-
    put_assoc(Type-Groups, Seen0, true, Seen).

%!  examples_of(+Table, +Rows, -Examples) is det.
%!  marks_of(+Table, +Examples, -Marks) is det.

examples_of(Table, Rows, Examples) :-
    Carried is Rows + Table.fill,
    Marks = Table.marks,
    findall(Number, ( member(Mark-Number, Marks), getbit(Carried, Mark) =:= 1 ), Numbers),
    list_bits(Numbers, Examples).

marks_of(Table, Examples, Bits) :-
    Marks = Table.marks,
    findall(Mark, ( member(Mark-Number, Marks), getbit(Examples, Number) =:= 1 ), Places),
    list_bits(Places, Bits).

%!  literals_of(+Table, +Needs, -Literals) is det.
%
%   Each of the Literals comes after those that it needs.

literals_of(Table, Needs, Literals) :-
    Producers = Table.producers,
    findall(Literal, ( member(Bit-Literal, Producers), getbit(Needs, Bit) =:= 1 ), Literals).

%!  cells(+Table, +Column, -Cells) is det.
%
%   Argument N + 1 of Cells is the value in row N, or unbound if it has none.

cells(Table, column(_, _, _, Groups), Cells) :-
    Size is msb(Table.fill) + 1,
    functor(Cells, cells, Size),
    findall(Position-Value, ( member(Value-Rows, Groups), bit_member(Row, Rows), Position is Row + 1 ), Filled),
    maplist(cell(Cells), Filled, _).

cell(Cells, Position-Value, Value) :-
    arg(Position, Cells, Value).

%!  deeper(+Context, +Table0, -Table) is det.
%
%   Add each literal that needs just as many others as the level of Table0.
%   Of columns or features that are alike in every row, the first is kept.

deeper(Context, Table0, Table) :-
    table{level: Level, fill: Fill, marks: Marks, columns: Columns0, producers: Producers0, features: Features0,
          seen: Seen0, next: Next0, clause: clause(lit(_, Head), _)} :< Table0,
    positive_rows(Marks, 0, Context.positives, 0, Positive),
    ( Level =:= 0 -> Named = Head ; Named = [] ),
    trie_new(Met),                              % two modes may give one literal
    findall(Found,
            ( literal(Context, rows(Fill, Positive, Columns0), Head, Level, Found),
              arg(1, Found, Literal),
              trie_insert(Met, Literal)
            ),
            All),
    trie_destroy(Met),
    length(Producers0, Bit),
    foldl(admit(Columns0, Named), All, state(Bit, Next0, Seen0, []), state(_, Next, Seen, Reversed)),
    reverse(Reversed, New),
    maplist(added(New), [column(_, _, _, _)-Columns0, (_-_)-Producers0, feature(_, _, _, _)-Features0,
                         branch(_, _, _, _, _)-[]],
            [Columns, Producers, Features, Branches]),
    Deeper is Level + 1,
    Table = Table0.put(_{level: Deeper, columns: Columns, producers: Producers, features: Features, branches: Branches,
                         seen: Seen, next: Next}).

positive_rows([], _, _, Rows, Rows).
positive_rows([Mark-Number|Marks], First, Positives, Rows0, Rows) :-
    Rows1 is Rows0 + getbit(Positives, Number) * ((1 << Mark) - (1 << First)),
    Next is Mark + 1,
    positive_rows(Marks, Next, Positives, Rows1, Rows).

added(New, Pattern-Old, All) :-
    findall(Pattern, member(Pattern, New), Added),
    append(Old, Added, All).

admit(Columns, Named, found(Literal, Needs0, Rows, Fresh, Count), state(Bit0, Next0, Seen0, New0), State) :-
    foldl(named, Fresh, Next0, Next),
    goals_cost([Literal], Whole),
    (   Count > popcount(Rows)
    ->  findall(Variable-Type, member(fresh(Variable, Type, _), Fresh), Variables),
        Made = [branch(Needs0, Literal, Variables, Rows, Count)|New0],
        Seen1 = Seen0
    ;   Needs1 is Needs0 \/ (1 << Bit0),
        foldl(new_column(Columns, Needs1), Fresh, Seen0-New0, Seen1-Made)
    ),
    (   Seen1 == Seen0
    ->  Bit = Bit0, Feature = feature(Rows, Needs0, Whole, [Literal]), New1 = Made
    ;   Bit is Bit0 + 1,
        Constants is Whole - 1,
        Feature = feature(Rows, Needs1, Constants, []),
        New1 = [Bit0-Literal|Made]
    ),
    % A literal that excludes nothing may still be the one that binds a head variable.
    Literal = lit(_, Arguments),
    findall(Variable, ( member(Variable, Named), memberchk(Variable, Arguments) ), Bound),
    (   get_assoc(rows(Rows, Bound), Seen1, _)
    ->  State = state(Bit, Next, Seen1, New1)
    ;   put_assoc(rows(Rows, Bound), Seen1, true, Seen),
        State = state(Bit, Next, Seen, [Feature|New1])
    ).

named(fresh(v(N), _, _), N, Next) :-
    Next is N + 1.

% A column that only leads back to one behind it, as a predecessor's successor does, is no news.
new_column(Columns, Needs, fresh(Variable, Type, Groups), Seen0-New0, Seen-New) :-
    (   (   get_assoc(Type-Groups, Seen0, _)
        ;   member(column(_, Type, Behind, Others), Columns),
            Behind /\ Needs =:= Behind,
            repeats(Groups, Others)
        )
    ->  Seen-New = Seen0-New0
    ;   Column = column(Variable, Type, Needs, Groups),
        seen_column(Column, Seen0, Seen),
        New = [Column|New0]
    ).

repeats([], _).
repeats([Value-Rows|Groups], [Other-OtherRows|Others]) :-
    (   Value == Other
    ->  Rows /\ OtherRows =:= Rows,
        repeats(Groups, Others)
    ;   Value @> Other,
        repeats([Value-Rows|Groups], Others)
    ).
