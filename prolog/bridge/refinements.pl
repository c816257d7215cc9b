:- module(refinements, []).

/** <module> The ways to specialize a clause about an item, for the weighted learner

They are the exact learner's own steps, taken once from a model example
that has one fact of each declared relation. Python then tries every name
and every bound in their places.
*/

:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [pairs_keys/2]).
:- use_module('../refine/description').
:- use_module('../refine/modes').
:- use_module('../refine/specialize').

:- public answer/2.

%!  answer(+Request, -Extensions) is det.
%
%   Request is extensions(Item, Facts, Length), and each fact is
%   fact(Name, Values, Kinds), with the kinds of modes.pl.

answer(extensions(Item, Written, Length), Extensions) :-
    findall(fact(Name, Values, Typed),
            ( member(fact(Name, Values, Kinds), Written), typed_arguments(Kinds, Values, Typed) ),
            Facts),
    around(Facts, Around),
    extensions(clause(lit(likes, [v(0)]), []), [values(Item)], [], Around, options(Length, open), Counted),
    pairs_keys(Counted, Extensions).
