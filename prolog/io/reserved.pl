:- module(reserved, []).

/** <module> The names that mean something to SWI-Prolog itself

A word of a book is shown as a predicate of one or two arguments. Pasted
into Prolog, halt(B) would not be about books.
*/

:- public answer/2.

answer(reserved(Name), @(Truth)) :-
    (   reserved(Name)
    ->  Truth = true
    ;   Truth = false
    ).

reserved(Name) :-
    current_op(_, _, Name).
reserved(Name) :-
    between(1, 2, Arity),
    (   current_predicate(system:Name/Arity)
    ;   functor(Head, Name, Arity),
        predicate_property(Head, autoload(_))
    ).
