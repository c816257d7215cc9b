:- module(description, [cut_description/5, whole_description/3, around/2, facts_about/3, ruled_out/2]).

/** <module> Cutting one example's description out of the fact base

The description is the example's own facts, and the shared facts within a
few links of its arguments. It is _saturated_: it includes what background
rules and the concepts lower in the hierarchy can deduce. It only suggests
literals. Coverage is always tested on the whole fact base.

A fact here is fact(Name, Values, Typed), as in typed_arguments/3. The
_language_ is language(Modes, Predicates, Depth), where Predicates are the
shared predicates that a clause may use.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [exclude/3]).
:- use_module(library(lists), [append/3, member/2, nth1/3, nth1/4]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../core/fact_base').
:- use_module(modes).

most(facts_of_one_kind, 40).                    % about one value, at one argument of one predicate
most(values_followed, 120).                     % at each distance from the example
most(numbers_paired, 12).

%!  cut_description(+Base, +Language, +Names, +Number, -Facts) is det.
%
%   Facts describe example Number, keeping only the Names of its own facts.

cut_description(Base, language(Modes, Predicates, Depth), Names, Number, Facts) :-
    findall(Fact,
            ( member(Name, Names), own_facts(Base, Number, Name, Values), typed_fact(Modes, Name, Values, Fact) ),
            Own),
    (   Predicates == []
    ->  Facts = Own
    ;   example(Base, Number, Concept, Arguments),
        typed_fact(Modes, concept(Concept), Arguments, Head),
        findall(Lookup, lookup(Base, Modes, Number, Predicates, Lookup), Lookups),
        layers(Depth, Lookups, [Head|Own], [], Shared),
        append(Own, Shared, Found),
        findall(Fact, relation_of_numbers(Base, Modes, Number, Predicates, [Head|Found], Fact), Relations),
        append(Found, Relations, All),
        sort(All, Facts)
    ).

%!  whole_description(+Context, +Number, -Facts) is det.
%
%   As cut_description/5, keeping every name that Context does not hide.

whole_description(Context, Number, Facts) :-
    own_names(Context.base, Number, All),
    exclude(ruled_out(Context), All, Names),
    cut_description(Context.base, Context.language, Names, Number, Facts).

%!  ruled_out(+Settings, +Name) is semidet.
%
%   Name is hidden, or there is a bias that does not have it.

ruled_out(Settings, Name) :-
    (   get_dict(hidden, Settings, Hidden), memberchk(Name, Hidden)
    ->  true
    ;   get_dict(bias, Settings, bias(_, Modes, _, _, _)),
        \+ memberchk(mode(Name, _), Modes)
    ).

typed_fact(Modes, Name, Values, fact(Name, Values, Typed)) :-
    modes_of(Modes, Name, Values, Kinds),
    typed_arguments(Kinds, Values, Typed).

% One way to find facts: by the value at one argument of one predicate.
lookup(Base, Modes, Scope, Predicates, lookup(Value, Kind, OtherKinds, Goal, Name, Values, Kinds)) :-
    member(Name/Arity, Predicates),
    length(Values, Arity),
    modes_of(Modes, Name, Values, Kinds),
    fact_goal(Base, examples, Scope, Name, Values, Goal),
    nth1(Position, Kinds, Kind, OtherKinds),
    nth1(Position, Values, Value).

layers(0, _, _, _, []) :- !.
layers(Depth, Lookups, Latest, Seen0, Facts) :-
    findall(Value, ( member(fact(_, _, Typed), Latest), member(Value, Typed) ), Mentioned),
    sort(Mentioned, Distinct),
    exclude(seen(Seen0), Distinct, Unseen),
    most(values_followed, Most),
    once(findnsols(Most, Value, member(Value, Unseen), Frontier)),
    findall(Fact, ( member(Value, Frontier), found(Lookups, Value, Fact) ), Layer),
    append(Frontier, Seen0, Seen),
    Deeper is Depth - 1,
    layers(Deeper, Lookups, Layer, Seen, More),
    append(Layer, More, Facts).

seen(Seen, Value) :-
    memberchk(Value, Seen).

found(Lookups, From, fact(Name, Values, Typed)) :-
    arg(1, From, Value),
    member(lookup(Value, Kind, OtherKinds, Goal, Name, Values, Kinds), Lookups),
    follows(From, Kind, OtherKinds),
    (   OtherKinds == []
    ->  once(Goal)
    ;   \+ \+ Goal,
        most(facts_of_one_kind, Most),
        once(findnsols(Most, Values, Goal, Rows)),
        member(Values, Rows),
        ground(Values)
    ),
    typed_arguments(Kinds, Values, Typed).

% A colour or a size leads to facts about it, but not to all that have it.
follows(object(Value), Kind, _) :-
    (   number(Value)
    ->  memberchk(Kind, [object, any])
    ;   Kind \== number
    ).
follows(constant(_), Kind, OtherKinds) :-
    Kind \== number,
    \+ memberchk(object, OtherKinds).
follows(number(_), Kind, OtherKinds) :-
    memberchk(Kind, [number, any]),
    \+ memberchk(object, OtherKinds).

% A rule such as `less(X, Y) :- X < Y` only answers when given both numbers.
relation_of_numbers(Base, Modes, Scope, Predicates, Facts, fact(Name, [X, Y], [number(X), number(Y)])) :-
    member(Name/2, Predicates),
    \+ memberchk(Name/2-_, Modes),
    findall(N, ( member(fact(_, _, Typed), Facts), member(number(N), Typed) ), All),
    sort(All, Distinct),
    most(numbers_paired, Most),
    once(findnsols(Most, N, member(N, Distinct), Numbers)),
    member(X, Numbers),
    member(Y, Numbers),
    once(fact(Base, Scope, Name, [X, Y])).

%!  around(+Facts, -Around) is det.
%!  facts_about(+Around, +Typed, -Entries) is det.
%
%   Around indexes Facts by value. Entries are at(Position, Fact, Alike), for
%   each fact that has the value at Position. Alike is the most facts of that
%   name that have any one value there.

around(Facts, Around) :-
    findall(place(Key, Name, Position)-Fact,
            ( member(Fact, Facts), Fact = fact(Name, _, Typed), nth1(Position, Typed, Value), key(Value, Key) ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Places),
    findall(Size-(Name-Position), ( member(place(_, Name, Position)-Group, Places), length(Group, Size) ), Sizes),
    sort(0, @>, Sizes, Largest),
    findall(Key-at(Position, Fact, Alike),
            ( member(place(Key, Name, Position)-Group, Places),
              memberchk(Alike-(Name-Position), Largest),
              member(Fact, Group)
            ),
            Entries),
    group_pairs_by_key(Entries, Around).

facts_about(Around, Typed, Entries) :-
    key(Typed, Key),
    (   memberchk(Key-Entries0, Around)
    ->  Entries = Entries0
    ;   Entries = []
    ).

% Train 3 and three wheels have nothing in common.
key(Typed, Key) :-
    arg(1, Typed, Value),
    (   number(Value)
    ->  Key = Typed
    ;   Key = Value
    ).
