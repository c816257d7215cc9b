:- module(support, [with_base/4, clause_from/2]).

/** <module> Fact bases and clauses from ordinary Prolog terms, for the tests
*/

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../prolog/core/fact_base').

:- meta_predicate with_base(+, +, -, 0).

%!  with_base(+Facts, +Examples, -Base, :Goal) is semidet.

with_base(Facts, Examples, Base, Goal) :-
    setup_call_cleanup(new_base(test, Base),
                       once(( fill(Base, Facts, Examples), Goal )),
                       free_base(test)).

fill(Base, Facts, Examples) :-
    forall(( member(Fact, Facts), Fact =.. [Name|Arguments] ), add_fact(Base, Name, Arguments)),
    forall(( member(Atom, Examples), Atom =.. [Name|Arguments] ), add_example(Base, Name, Arguments, [], _)).

%!  clause_from(+Written, -Clause) is det.
%
%   Written is Head-Goals, in which a negation is `\+ Goals`.

clause_from(Written, clause(Head, Body)) :-
    copy_term(Written, Head0-Body0),
    numbervars(Head0-Body0, 0, _, [functor_name(v)]),
    maplist(goal, [Head0|Body0], [Head|Body]).

goal(\+ Goals0, not(Goals)) :- !, maplist(goal, Goals0, Goals).
goal(at_least(Count, Counted, Goals0), at_least(Count, Counted, Goals)) :- !, maplist(goal, Goals0, Goals).
goal(Term, lit(Name, Arguments)) :- Term =.. [Name|Arguments].
