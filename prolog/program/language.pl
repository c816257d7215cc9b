:- module(language, [with_language/2, with_modes/3, head_variables/3]).

/** <module> The literals that a search for programs may use

A mode is mode(Name, Places). A place is in(Type) for an old variable,
new(Type) for a new one, out(Type) for either, or constant(Type). In a bias it
may also be any(Type): the direction is not known. The type `any` fits all.
*/

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2, nth0/3, same_length/2, select/4]).
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/sandboxed', [sandboxed_rule/4]).
:- autoload(types, [inferred_bias/4]).

%!  with_language(+Context0, -Context) is det.
%
%   Add the keys head (its places), declared and literals (modes before and
%   after their directions are settled), single, longest and most_variables.

with_language(Context0, Context) :-
    Context0.language = language(_, Predicates, _),
    Concept = Context0.concept,
    Number is lsb(Context0.positives),
    example(Context0.base, Number, Concept, Arguments),
    (   Context0.bias = bias(Heads, Bodies, Single, Longest0, Variables0)
    ->  (   member(mode(Concept, Head), Heads), same_length(Head, Arguments)
        ->  true
        ;   findall(any(any), member(_, Arguments), Head)
        ),
        findall(mode(Name, Places),
                ( member(mode(Name, Places), Bodies),
                  length(Places, Arity),
                  ( memberchk(Name/Arity, Predicates) -> true ; comparison(lit(Name, Places)) )
                ),
                Modes)
    ;   inferred_bias(Context0, Head, Modes, Single),
        Longest0-Variables0 = none-none
    ),
    ( Longest0 == none -> Longest = Context0.max_length ; Longest is min(Longest0, Context0.max_length) ),
    ( Variables0 == none -> Variables = 100 ; Variables = Variables0 ),
    Bounds = _{head: Head, single: Single, declared: [], literals: [], longest: Longest, most_variables: Variables},
    with_modes(Modes, Context0.put(Bounds), Context).

%!  with_modes(+Modes, +Context0, -Context) is det.
%
%   Context may also use the Modes, which are written as in a bias.

with_modes(Modes, Context0, Context) :-
    context{base: Base, single: Single} :< Context0,
    findall(mode(Name, Places),
            ( member(mode(Name, Written), Modes),
              directed(Base, Name, Written, Directed),
              maplist(no_second(Single), Directed, Places)
            ),
            New),
    append(Context0.literals, New, Literals),
    append(Context0.declared, Modes, Declared),
    Context = Context0.put(_{literals: Literals, declared: Declared}).

no_second(Single, Place0, Place) :-
    (   arg(1, Place0, Type), memberchk(Type, Single)
    ->  Place0 \= new(_),
        Place = in(Type)
    ;   Place = Place0
    ).

% Facts are looked up by their first old variable. Rules may need more, and after a cut a test is no search.
directed(Base, Name, Written, Places) :-
    length(Written, Arity),
    (   memberchk(any(_), Written)
    ->  findall(Each, undirected(Base, Name/Arity, Written, Each), All)
    ;   cuts(Base, Name/Arity)
    ->  findall(Each, ( member(Kind, [new, in]), maplist(turned(out, Kind), Written, Each) ), All)
    ;   All = [Written]
    ),
    sort(All, Distinct),
    member(Places, Distinct).

undirected(_, _, Written, Places) :-
    append(Before0, [any(Type)|After0], Written),
    maplist(turned(any, new), Before0, Before),
    maplist(turned(any, out), After0, After),
    append(Before, [in(Type)|After], Places).
undirected(_, _, [any(Type)], [new(Type)]).
undirected(Base, Predicate, Written, Places) :-
    \+ base_predicate(Base, stored, Predicate),
    ( Rest = Written ; select(any(Type), Written, new(Type), Rest) ),
    maplist(turned(any, in), Rest, Places).

turned(From, To, Place0, Place) :-
    ( Place0 =.. [From, Type] -> Place =.. [To, Type] ; Place = Place0 ).

cuts(Base, Name/Arity) :-
    base_module(Base, Box),
    functor(Head, Name, Arity),
    sandboxed_rule(Box, Head, Body, _),
    has_cut(Body),
    !.

has_cut(Body) :- Body == !.
has_cut(Body) :- nonvar(Body), ( Body = (A, B) ; Body = (A ; B) ), ( has_cut(A) ; has_cut(B) ).

%!  head_variables(+Context, -Head, -Variables) is det.
%
%   Head is the concept with a variable for each argument. Variables lists
%   them as Variable-Type.

head_variables(Context, lit(Concept, Arguments), Variables) :-
    Concept = Context.concept,
    Places = Context.head,
    findall(v(N)-Type, ( nth0(N, Places, Place), arg(1, Place, Type) ), Variables),
    findall(Variable, member(Variable-_, Variables), Arguments).
