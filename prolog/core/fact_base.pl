:- module(fact_base,
          [ new_base/2, base/2, free_base/1, base_module/2, recall/3, remember/3,
            add_fact/3, add_derivation/5, program_changed/1, in_scope/3, base_predicate/3, defined_predicates/2,
            add_example/5, set_description/3, truncate_examples/2, example/4, example_count/2, examples/3,
            own_facts/4, own_names/3, described/1, name_bits/4, flag_bits/3,
            fact_goal/6, fact/4
          ]).

/** <module> One learner's facts and examples

A literal is looked up in three places:

  - _stored_ facts, which all examples share;
  - _derived_ facts, which background rules give;
  - the _own_ description of the example in hand, a list of `Name-Rows`
    such as `[dragon-[[b], [s, w]], occ-[[w, 2]]]`.

The _scope_ of a proof says which description is in hand: an example's
number, or passing(Description) for one that is not kept.

Stored and derived predicates live in a sandbox. All else lives in a trie. A
trie takes no part in transactions, so a base must be freed after a request
that failed.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(lists), [member/2]).
:- use_module(bitsets).
:- use_module(sandboxed).

:- meta_predicate in_scope(+, +, 0), add_derivation(+, +, ?, ?, 0).

:- dynamic live_base/2.

%!  new_base(+Id, -Base) is det.
%!  base(+Id, -Base) is semidet.
%!  free_base(+Id) is det.

new_base(Id, Base) :-
    new_sandbox(Module),
    trie_new(Trie),
    Base = base(Module, Trie),
    remember(Base, examples, 0),
    assertz(live_base(Id, Base)).

base(Id, Base) :-
    live_base(Id, Base).

free_base(Id) :-
    retract(live_base(Id, base(Module, Trie))),
    !,
    free_sandbox(Module),
    trie_destroy(Trie).
free_base(_).

%!  base_module(+Base, -Module) is det.
%
%   The sandbox, which can also hold our own dynamic predicates.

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
    Base = base(Module, _),
    Fact =.. [Name|Arguments],
    add_sandboxed(Module, Fact),
    length(Arguments, Arity),
    declare(Base, stored, Name/Arity).

%!  add_derivation(+Base, +Name, ?Arguments, ?Scope, :Goal) is det.
%
%   Name holds of Arguments in Scope when Goal does.

add_derivation(Base, Name, Arguments, Scope, Goal) :-
    Base = base(Module, _),
    Head =.. [Name|Arguments],
    add_trusted(Module, Head, ( sandboxed:context(Scope), Goal )),
    length(Arguments, Arity),
    declare(Base, derived, Name/Arity).

declare(base(_, Trie), Source, Name/Arity) :-
    (   trie_lookup(Trie, predicate(Name, Arity), derived)
    ->  true
    ;   replace(Trie, predicate(Name, Arity), Source),
        replace(Trie, shared(Name), true)
    ).

%!  program_changed(+Base) is det.
%
%   Take note of what has been loaded into the sandbox. What its rules call
%   gets one clause more, which looks in the description in hand.

program_changed(Base) :-
    Base = base(Module, Trie),
    forall(sandboxed_predicate(Module, Predicate, Kind),
           ( Kind == facts -> declare(Base, stored, Predicate) ; declare(Base, derived, Predicate) )),
    forall(( called(Module, Name/Arity), trie_insert(Trie, sees_own(Name, Arity), true) ),
           ( functor(Head, Name, Arity),
             Head =.. [_|Arguments],
             add_trusted(Module, Head, ( sandboxed:context(Scope), own(Scope, Trie, Name, Arguments) ))
           )).

%!  in_scope(+Base, +Scope, :Goal) is nondet.
%
%   Call a goal of the sandbox, and fail if it raises an error. Examples with
%   no description are one scope there, so that they share its tables.

in_scope(base(_, Trie), Scope, Goal) :-
    (   integer(Scope), \+ trie_lookup(Trie, names(Scope), _)
    ->  set_context(passing([]))
    ;   set_context(Scope)
    ),
    catch(Goal, error(_, _), fail).

%!  base_predicate(+Base, ?Source, ?Predicate) is nondet.
%
%   Predicate, a Name/Arity, is `derived` if it has rules, or else `stored`.
%   The order of solutions differs between processes.

base_predicate(base(_, Trie), Source, Name/Arity) :-
    trie_gen(Trie, predicate(Name, Arity), Source).

%!  defined_predicates(+Base, -Predicates) is det.
%
%   The ordered set of each Name/Arity with stored or derived facts.

defined_predicates(Base, Predicates) :-
    findall(Predicate, base_predicate(Base, _, Predicate), All),
    sort(All, Predicates).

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
    ;   remember(Base, described, true),
        set_description(Base, Number, Description)
    ).

%!  set_description(+Base, +Number, +Description) is det.
%
%   Description has at least the facts that the example had.

set_description(Base, Number, Description) :-
    Base = base(_, Trie),
    example(Base, Number, _, Arguments),
    ( Arguments = [Subject|_] -> true ; Subject = [] ),
    Bit is 1 << Number,
    forall(removed_name(Trie, Number, _), true),
    index(Description, Trie, Number, Bit, [Subject], Names),
    trie_insert(Trie, names(Number), Names).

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

%!  truncate_examples(+Base, +Count) is det.
%
%   Remove all examples but the first Count.

truncate_examples(Base, Count) :-
    Base = base(_, Trie),
    example_count(Base, Before),
    Last is Before - 1,
    findall(Name,
            ( between(Count, Last, Number),
              trie_delete(Trie, example(Number), _),
              removed_name(Trie, Number, Name)
            ),
            All),
    sort(All, Names),
    Kept is (1 << Count) - 1,
    forall(member(Name, Names), narrow_index(Trie, Kept, Name)),
    remember(Base, examples, Count).

narrow_index(Trie, Kept, Name) :-
    trie_delete(Trie, Name, Any0-Flag0),
    Any is Any0 /\ Kept,
    Flag is Flag0 /\ Kept,
    ( Any =:= 0 -> true ; trie_insert(Trie, Name, Any-Flag) ).

% Removes the description of an example, one name on each solution.
removed_name(Trie, Number, Name) :-
    trie_delete(Trie, names(Number), Names),
    member(Name, Names),
    trie_delete(Trie, rows(Number, Name), _).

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

%!  described(+Base) is semidet.
%
%   Some example came with a description of its own.

described(Base) :-
    recall(Base, described, true).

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

%!  fact_goal(+Base, +Reach, ?Scope, +Name, ?Arguments, -Goal) is det.
%
%   Goal looks the literal up. Reach says where:
%
%     - examples: wherever the examples held now have such facts;
%     - descriptions: also in descriptions that are yet to come.

fact_goal(Base, Reach, Scope, Name, Arguments, Goal) :-
    length(Arguments, Arity),
    Base = base(Module, Trie),
    (   Reach == examples,
        \+ trie_lookup(Trie, Name, _)
    ->  Goal0 = fail
    ;   Goal0 = fact_base:own(Scope, Trie, Name, Arguments)
    ),
    (   trie_lookup(Trie, predicate(Name, Arity), Source)
    ->  Head =.. [Name|Arguments],
        sandboxed_goal(Module, Head, Shared),
        Scoped = fact_base:in_scope(Base, Scope, Shared),
        (   trie_lookup(Trie, sees_own(Name, Arity), _)
        ->  Goal = Scoped
        ;   Source == stored
        ->  either(Goal0, Shared, Goal)
        ;   either(Goal0, Scoped, Goal)
        )
    ;   Goal = Goal0
    ).

either(fail, Goal, Goal) :- !.
either(First, Second, (First ; Second)).

%!  fact(+Base, +Scope, +Name, ?Arguments) is nondet.
%
%   Arguments is a list of known length.

fact(Base, Scope, Name, Arguments) :-
    fact_goal(Base, descriptions, Scope, Name, Arguments, Goal),
    call(Goal).
