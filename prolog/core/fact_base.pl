:- module(fact_base,
          [ new_base/2,
            base/2,
            free_base/1,
            recall/3,
            remember/3,
            add_fact/3,
            add_derivation/5,
            base_module/2,
            base_predicate/3,
            add_example/5,
            example/4,
            example_count/2,
            examples/3,
            own_facts/4,
            own_names/3,
            name_bits/4,
            flag_bits/3,
            put_flag/3,
            fact_goal/6,
            fact/4
          ]).

/** <module> One learner's facts and examples

A literal is looked up in three places:

  - _stored_ facts, which all examples share;
  - _derived_ facts, which compiled background rules give;
  - the _own_ description of the example in hand, a list of `Name-Rows`
    such as `[dragon-[[b], [s, w]], occ-[[w, 2]]]`.

The _scope_ of a proof says which description is in hand: an example's
number, or passing(Description) for one that is not kept.

Stored and derived predicates live in a private module, under names such as
`'halt/1'` that no built-in has. All else lives in a trie. A trie takes no
part in transactions, so a base must be freed after a request that failed.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(lists), [member/2]).
:- use_module(bitsets).

:- dynamic live_base/2, spare_module/1.

%!  new_base(+Id, -Base) is det.
%!  base(+Id, -Base) is semidet.
%!  free_base(+Id) is det.

new_base(Id, Base) :-
    (   retract(spare_module(Module))
    ->  true
    ;   flag(relprof_modules, N, N + 1),
        atom_concat(relprof_facts_, N, Module)
    ),
    trie_new(Trie),
    Base = base(Module, Trie),
    remember(Base, examples, 0),
    assertz(live_base(Id, Base)).

base(Id, Base) :-
    live_base(Id, Base).

% Prolog has no public way to destroy a module, so it is emptied and reused.
free_base(Id) :-
    retract(live_base(Id, base(Module, Trie))),
    !,
    forall(( current_predicate(_, Module:Head), \+ predicate_property(Module:Head, imported_from(_)) ),
           retractall(Module:Head)),
    trie_destroy(Trie),
    assertz(spare_module(Module)).
free_base(_).

%!  base_module(+Base, -Module) is det.
%
%   A module for dynamic predicates, which are emptied with the base.

base_module(base(Module, _), Module).

%!  remember(+Base, +Key, +Value) is det.
%!  recall(+Base, +Key, -Value) is semidet.
%
%   Keep any value under a ground key, for as long as the base lives.

remember(base(_, Trie), Key, Value) :-
    replace(Trie, kept(Key), value(Value)).

recall(base(_, Trie), Key, Value) :-
    trie_lookup(Trie, kept(Key), value(Value)).

% Not trie_update/3: in SWI-Prolog 9.0 it miscounts the atoms of a compound
% value that it replaces, and the next atom garbage collection hangs or crashes.
replace(Trie, Key, Value) :-
    ( trie_delete(Trie, Key, _) -> true ; true ),
    trie_insert(Trie, Key, Value).

%!  add_fact(+Base, +Name, +Arguments) is det.

add_fact(Base, Name, Arguments) :-
    length(Arguments, Arity),
    declared(Base, stored, Name, Arity, Functor),
    Fact =.. [Functor|Arguments],
    Base = base(Module, _),
    assertz(Module:Fact).

%!  add_derivation(+Base, +Name, ?Arguments, ?Scope, +Goal) is det.
%
%   Name holds of Arguments when Goal, which the prover compiled, does.

add_derivation(Base, Name, Arguments, Scope, Goal) :-
    length(Arguments, Arity),
    declared(Base, derived, Name, Arity, Functor),
    Head =.. [Functor, Scope|Arguments],
    Base = base(Module, _),
    assertz(Module:(Head :- Goal)).

declared(base(_, Trie), Source, Name, Arity, Functor) :-
    trie_lookup(Trie, predicate(Source, Name, Arity), Functor),
    !.
declared(Base, Source, Name, Arity, Functor) :-
    procedure(Base, Source, Name, Arity, Functor),
    Base = base(_, Trie),
    trie_insert(Trie, predicate(Source, Name, Arity), Functor),
    replace(Trie, shared(Name), true).

procedure(base(Module, _), stored, Name, Arity, Functor) :-
    atomic_list_concat([Name, /, Arity], Functor),
    dynamic(Module:Functor/Arity).
procedure(base(Module, _), derived, Name, Arity, Functor) :-
    atomic_list_concat([Name, /, Arity, ' derived'], Functor),
    WithScope is Arity + 1,
    dynamic(Module:Functor/WithScope).

%!  base_predicate(+Base, ?Source, ?Predicate) is nondet.
%
%   Predicate, a Name/Arity, has `stored` or `derived` facts. The order of
%   solutions differs between processes.

base_predicate(base(_, Trie), Source, Name/Arity) :-
    trie_gen(Trie, predicate(Source, Name, Arity), _).

%!  add_example(+Base, +Name, +Arguments, +Description, -Number) is det.
%
%   Examples are numbered from 0. Description is `[]` for an example that
%   only the shared facts describe, and lists each name once.

add_example(Base, Name, Arguments, Description, Number) :-
    recall(Base, examples, Number),
    Count is Number + 1,
    remember(Base, examples, Count),
    Base = base(_, Trie),
    trie_insert(Trie, example(Number), Name-Arguments),
    (   Description == []
    ->  true
    ;   ( Arguments = [Subject|_] -> true ; Subject = [] ),
        Bit is 1 << Number,
        index(Description, Trie, Number, Bit, [Subject], Names),
        trie_insert(Trie, names(Number), Names)
    ).

index([], _, _, _, _, []).
index([Name-Rows|Groups], Trie, Number, Bit, OfSubject, [Name|Names]) :-
    trie_insert(Trie, rows(Number, Name), Rows),
    (   trie_delete(Trie, Name, Any0-Flag0)
    ->  Any is Any0 \/ Bit
    ;   Any = Bit,
        Flag0 = 0
    ),
    (   memberchk(OfSubject, Rows)
    ->  Flag is Flag0 \/ Bit
    ;   Flag = Flag0
    ),
    trie_insert(Trie, Name, Any-Flag),
    index(Groups, Trie, Number, Bit, OfSubject, Names).

%!  example(+Base, +Number, -Name, -Arguments) is semidet.
%!  example_count(+Base, -Count) is det.
%!  examples(+Base, +Bits, -Examples) is det.
%
%   Examples is a list of Number-Arguments.

example(base(_, Trie), Number, Name, Arguments) :-
    trie_lookup(Trie, example(Number), Name-Arguments).

example_count(Base, Count) :-
    recall(Base, examples, Count).

examples(base(_, Trie), Bits, Examples) :-
    bits_list(Bits, Numbers),
    with_arguments(Numbers, Trie, Examples).

with_arguments([], _, []).
with_arguments([Number|Numbers], Trie, [Number-Arguments|Examples]) :-
    trie_lookup(Trie, example(Number), _-Arguments),
    with_arguments(Numbers, Trie, Examples).

%!  own_names(+Base, +Number, -Names) is det.
%!  own_facts(+Base, +Scope, +Name, ?Arguments) is nondet.

own_names(base(_, Trie), Number, Names) :-
    (   trie_lookup(Trie, names(Number), Names0)
    ->  Names = Names0
    ;   Names = []
    ).

own_facts(base(_, Trie), Scope, Name, Arguments) :-
    own(Scope, Trie, Name, Arguments).

own(Scope, Trie, Name, Arguments) :-
    (   integer(Scope)
    ->  trie_lookup(Trie, rows(Scope, Name), Rows)
    ;   Scope = passing(Description),
        memberchk(Name-Rows, Description)
    ),
    member(Arguments, Rows).

%!  name_bits(+Base, +Name, -Any, -Flag) is semidet.
%
%   Any are the examples whose description uses Name, and Flag those of
%   whose first argument it holds, as in `dragon(Book)`. Fails if Name has
%   stored or derived facts, since the index then knows only a part.

name_bits(base(_, Trie), Name, Any, Flag) :-
    \+ trie_lookup(Trie, shared(Name), _),
    (   trie_lookup(Trie, Name, Bits)
    ->  Bits = Any-Flag
    ;   Any = 0,
        Flag = 0
    ).

%!  flag_bits(+Base, +Goal, -Bits) is semidet.
%
%   Goal is a _flag_: `name(v(0))` or its negation, for a clause whose head
%   starts with v(0). The index alone decides it, and Bits are the examples
%   of which it holds. For a negation Bits is an endless set, below zero.

flag_bits(Base, lit(Name, [v(0)]), Bits) :-
    name_bits(Base, Name, _, Bits).
flag_bits(Base, not([lit(Name, [v(0)])]), Bits) :-
    name_bits(Base, Name, _, Flag),
    Bits is \ Flag.

%!  put_flag(+Base, +Name, +Bits) is det.
%
%   Make Name, any ground term, a flag that holds of the examples Bits. The
%   caller keeps it current.

put_flag(base(_, Trie), Name, Bits) :-
    replace(Trie, Name, Bits-Bits).

%!  fact_goal(+Base, +Reach, ?Scope, +Name, ?Arguments, -Goal) is det.
%
%   Goal looks the literal up. Reach says where:
%
%     - examples: wherever the examples held now have such facts;
%     - descriptions: also in descriptions that are yet to come;
%     - future: also in shared facts and rules that are yet to come.

fact_goal(Base, Reach, Scope, Name, Arguments, Goal) :-
    length(Arguments, Arity),
    Base = base(Module, Trie),
    (   Reach == examples,
        \+ trie_lookup(Trie, Name, _)
    ->  Goal0 = fail
    ;   Goal0 = fact_base:own(Scope, Trie, Name, Arguments)
    ),
    (   reached(Reach, Base, stored, Name, Arity, StoredFunctor)
    ->  Stored =.. [StoredFunctor|Arguments],
        either(Goal0, Module:Stored, Goal1)
    ;   Goal1 = Goal0
    ),
    (   reached(Reach, Base, derived, Name, Arity, DerivedFunctor)
    ->  Derived =.. [DerivedFunctor, Scope|Arguments],
        either(Goal1, Module:Derived, Goal)
    ;   Goal = Goal1
    ).

reached(future, Base, Source, Name, Arity, Functor) :-
    !,
    procedure(Base, Source, Name, Arity, Functor).
reached(_, base(_, Trie), Source, Name, Arity, Functor) :-
    trie_lookup(Trie, predicate(Source, Name, Arity), Functor).

either(fail, Goal, Goal) :- !.
either(First, Second, (First ; Second)).

%!  fact(+Base, +Scope, +Name, ?Arguments) is nondet.
%
%   Arguments is a list of known length.

fact(Base, Scope, Name, Arguments) :-
    fact_goal(Base, descriptions, Scope, Name, Arguments, Goal),
    call(Goal).
