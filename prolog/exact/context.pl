:- module(context, [context/3]).

/** <module> All that a step of revision needs to know about one concept
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [exclude/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../core/background').
:- use_module('../core/fact_base').
:- use_module('../refine/description').
:- use_module('../refine/modes').
:- use_module(theory).

%!  context(+Base, +Concept, -Context:dict) is det.
%
%   The settings, with base, concept, positives, negatives and language.

context(Base, Concept, Context) :-
    settings(Base, Settings),
    labels(Base, Concept, Positives, Negatives),
    modes(Base, Settings, Modes),
    defined_predicates(Base, Defined),
    ( memberchk(Concept-Lower, Settings.uses) -> true ; Lower = [] ),
    recall(Base, concepts, Concepts),
    exclude(barred(Base, Settings, Concept, Concepts, Lower), Defined, Predicates),
    Language = language(Modes, Predicates, Settings.depth),
    Context = Settings.put(_{base: Base, concept: Concept, positives: Positives,
                             negatives: Negatives, language: Language}).

% No clause may come to depend on its own concept, or on one not declared below it.
barred(Base, Settings, Concept, Concepts, Lower, Name/Arity) :-
    (   ruled_out(Settings, Name)
    ;   recall(Base, concept(Name), _),
        \+ memberchk(Name, Lower)
    ;   \+ usable(Base, Name/Arity)
    ;   member(Other, Concepts),
        \+ memberchk(Other, Lower),
        ( Other == Concept -> true ; recall(Base, concept(Other), _) ),
        ( Other == Name ; depends_on(Base, Name/Arity, Other/_) )
    ),
    !.

% Modes rest on each concept's first 1, 2, 4 ... 32 examples, so they seldom change.
modes(Base, Settings, Modes) :-
    ( Settings.infer_modes == false ; Settings.bias \== none, \+ described(Base) ),
    !,
    mode_table(Settings.modes, Modes).
modes(Base, Settings, Modes) :-
    recall(Base, concepts, Concepts),
    findall(Number, ( member(Concept, Concepts), early_example(Base, Concept, Number) ), All),
    sort(All, Numbers),
    (   recall(Base, modes, known(Numbers, Known))
    ->  Modes = Known
    ;   inferred_modes(Base, Numbers, Inferred),
        append(Settings.modes, Inferred, Listed),
        findall(Name/Arity-Kinds, ( member(concept(Name)/Arity-Kinds, Listed), recall(Base, concept(Name), _) ), Lower),
        append(Listed, Lower, Both),
        mode_table(Both, Modes),
        remember(Base, modes, known(Numbers, Modes))
    ).

early_example(Base, Concept, Number) :-
    labels(Base, Concept, Positives, Negatives),
    All is Positives \/ Negatives,
    All > 0,
    Count is 1 << min(5, msb(popcount(All))),
    lowest(Count, All, Number).

lowest(Count, Bits, Number) :-
    Count > 0,
    (   Number is lsb(Bits)
    ;   Rest is Bits /\ (Bits - 1),
        Left is Count - 1,
        lowest(Left, Rest, Number)
    ).
