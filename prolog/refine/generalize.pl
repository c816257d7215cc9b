:- module(generalize, [generalizations/4, shortenings/2]).

/** <module> More general clauses

Under Object Identity a least general generalization of a clause and an
example is not unique: it is a maximal part of the clause that some
one-to-one pairing of terms maps into the example, less what is no longer
linked to the head. Where the two differ in a value, a bound widens to the
hull and a constant becomes a range or a variable. Nothing here judges the
results.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [exclude/3, include/3, maplist/3]).
:- use_module(library(lists), [member/2, nth1/4, select/3]).
:- use_module('../core/clause_terms').
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').

most(pairings, 200).
most(results, 6).

%!  generalizations(+Base, +Clause, +Number, -Clauses) is det.
%
%   Clauses generalize Clause and cover example Number, the most similar
%   first. The pairings tried are bounded. Clauses are not normalized.

generalizations(Base, clause(Head, Body), Number, [clause(Head, Kept)]) :-
    Head = lit(_, [v(0)]),
    flags_of(Body, Base, Number, Kept),
    !.
generalizations(Base, Clause0, Number, Clauses) :-
    unfolded(Clause0, Unfolded),
    linked(Unfolded, Clause),
    most(pairings, Most),
    once(findnsols(Most, Loss-Part, common_part(Base, Clause, Number, Part, Loss), Found)),
    sort(Found, Parts),
    exclude(lesser_part(Parts), Parts, Maximal),
    most(results, Few),
    once(findnsols(Few, General, ( member(_-Part, Maximal), completed(Base, Clause, Number, Part, General) ), Clauses)).

% Flags have one pairing, and the index knows it.
flags_of([], _, _, []).
flags_of([Goal|Goals], Base, Number, Kept) :-
    flag_bits(Base, Goal, Bits),
    (   (Bits >> Number) /\ 1 =:= 1
    ->  Kept = [Goal|More]
    ;   Kept = More
    ),
    flags_of(Goals, Base, Number, More).

lesser_part(Parts, Loss-clause(Head, Body)) :-
    member(Less-clause(Head, Larger), Parts),
    Less < Loss,
    \+ ( member(Goal, Body), \+ memberchk(Goal, Larger) ),
    !.

%   The pairing is pairing(Pairs, Next): Pairs holds Term-Value for the
%   variables and symbols so far, and Next numbers the next new variable.
%   Small losses come first, so that the bound cuts off the worst pairings.
%   If no pairing is close, each literal takes the first partner it finds.

common_part(Base, Clause, Number, clause(lit(Name, Head), Body), Loss) :-
    Clause = clause(lit(Name, Head0), Body0),
    example(Base, Number, _, Values),
    next_variable(Clause, Next),
    paired(Head0, Values, Head, pairing([], Next), Pairing, 0, HeadLoss),
    include(is_literal, Body0, Literals),
    length(Literals, Length),
    ( Length =< 12 -> Most is min(2 * Length, 8) ; Most = 2 ),
    (   between(0, Most, BodyLoss),
        kept(Literals, Base-Number, Pairing, BodyLoss, Body)
    *-> true
    ;   BodyLoss = Most,
        first_kept(Literals, Base-Number, Pairing, Body)
    ),
    Loss is HeadLoss + BodyLoss.

is_literal(lit(_, _)).

% Loss is spent exactly: 2 for a literal dropped, 1 for a value widened.
kept([], _, _, 0, []).
kept([Literal0|Literals0], Example, Pairing0, Loss0, Literals) :-
    (   matched(Literal0, Example, Pairing0, Pairing, Literal, Lost),
        Literals = [Literal|More]
    ;   Lost = 2,
        Pairing = Pairing0,
        Literals = More
    ),
    Loss is Loss0 - Lost,
    Loss >= 0,
    kept(Literals0, Example, Pairing, Loss, More).

first_kept([], _, _, []).
first_kept([Literal0|Literals0], Example, Pairing0, Literals) :-
    (   matched(Literal0, Example, Pairing0, Pairing, Literal, _)
    ->  Literals = [Literal|More]
    ;   Pairing = Pairing0,
        Literals = More
    ),
    first_kept(Literals0, Example, Pairing, More).

matched(Literal0, _, Pairing, Pairing, Literal, Lost) :-
    comparison(Literal0),
    !,
    Literal0 = lit(Operator, Terms),
    Pairing = pairing(Pairs, _),
    maplist(partner(Pairs), Terms, [X, Y]),
    ground(X-Y),
    (   steps_goal([test(Operator, X, Y)], _, _, _, Goal),
        call(Goal)
    ->  Literal = Literal0,
        Lost = 0
    ;   Terms = [v(N), End],
        number(End),
        number(X),
        hull(Operator, Closed)
    ->  Literal = lit(Closed, [v(N), X]),
        Lost = 1
    ).
matched(lit(Name, Terms0), Base-Number, Pairing0, Pairing, lit(Name, Terms), Lost) :-
    Pairing0 = pairing(Pairs, _),
    maplist(bound_partner(Pairs), Terms0, Values),
    once(( member(Value, Values), nonvar(Value) )),
    fact(Base, Number, Name, Values),
    ground(Values),
    paired(Terms0, Values, Terms, Pairing0, Pairing, 0, Lost).

hull(>=, >=).
hull(>, >=).
hull(=<, =<).
hull(<, =<).

partner(Pairs, Term, Value) :-
    (   Term = v(_)
    ->  bound_partner(Pairs, Term, Value)
    ;   Value = Term
    ).

bound_partner(Pairs, Term, Value) :-
    (   Term = v(_),
        memberchk(Term-Paired, Pairs)
    ->  Value = Paired
    ;   true
    ).

paired([], [], [], Pairing, Pairing, Loss, Loss).
paired([Term0|Terms0], [Value|Values], [Term|Terms], Pairing0, Pairing, Loss0, Loss) :-
    pair(Term0, Value, Term, Pairing0, Pairing1, Lost),
    Loss1 is Loss0 + Lost,
    paired(Terms0, Values, Terms, Pairing1, Pairing, Loss1, Loss).

pair(range(Low0, High0), Value, range(Low, High), Pairing, Pairing, Lost) :-
    !,
    number(Value),
    ( Low0 == ninf -> Low = ninf ; Low is min(Low0, Value) ),
    ( High0 == inf -> High = inf ; High is max(High0, Value) ),
    ( Low-High == Low0-High0 -> Lost = 0 ; Lost = 1 ).
pair(Number, Value, Term, Pairing0, Pairing, Lost) :-
    number(Number),
    !,
    (   Number == Value
    ->  Term = Number, Pairing = Pairing0, Lost = 0
    ;   pair(range(Number, Number), Value, Term, Pairing0, Pairing, Lost)
    ).
pair(Term0, Value, Term, pairing(Pairs0, Next0), pairing(Pairs, Next), Lost) :-
    (   memberchk(Term0-Paired, Pairs0)
    ->  Paired == Value,
        Pairs1 = Pairs0
    ;   ( number(Value) -> true ; \+ memberchk(_-Value, Pairs0) ),
        Pairs1 = [Term0-Value|Pairs0]
    ),
    (   ( Term0 = v(_) ; argument_value(Term0, Value0), Value0 == Value )
    ->  Term = Term0, Pairs = Pairs1, Next = Next0, Lost = 0
    ;   memberchk(became(Term0, Term), Pairs1)
    ->  Pairs = Pairs1, Next = Next0, Lost = 1
    ;   Term = v(Next0), Pairs = [became(Term0, Term)|Pairs1], Next is Next0 + 1, Lost = 1
    ).

% Put back each negation or count that still means the same and is true of the example.
completed(Base, clause(Head, Body), Number, Part0, Clause) :-
    linked(Part0, Part),
    Example is 1 << Number,
    covers_any(Base, Part, Example),
    include(is_literal, Body, Literals),
    exclude(is_literal, Body, Others),
    variables_of([Head|Literals], Before),
    variables_of(Part, After),
    exclude(lost_variable(Before, After), Others, Intact),
    restored(Intact, Base, Example, Part, Clause).

lost_variable(Before, After, Goal) :-
    variables_of(Goal, Variables),
    member(Variable, Variables),
    memberchk(Variable, Before),
    \+ memberchk(Variable, After),
    !.

restored([], _, _, Clause, Clause).
restored([Goal|Goals], Base, Example, Clause0, Clause) :-
    extended(Clause0, [Goal], Longer),
    (   covers_any(Base, Longer, Example)
    ->  restored(Goals, Base, Example, Longer, Clause)
    ;   restored(Goals, Base, Example, Clause0, Clause)
    ).

%!  shortenings(+Clause, -Clauses) is det.
%
%   Each way to drop one goal or one bound of the unfolded Clause, with all
%   that hung from it, or to free one constant. The oldest goal goes first:
%   it was chosen knowing least.

shortenings(clause(Head, Body), Clauses) :-
    findall(Clause, shortening(Head, Body, Clause), Clauses).

shortening(Head, Body0, Clause) :-
    select(_, Body0, Body),
    linked(clause(Head, Body), Clause).
shortening(Head, Body0, clause(Head, Body)) :-
    nth1(Place, Body0, lit(Name, Arguments0), OtherGoals),
    positive_literal(lit(Name, Arguments0)),
    nth1(Position, Arguments0, Constant, OtherArguments),
    constant(Constant),
    next_variable([Head|Body0], N),
    nth1(Position, Arguments, v(N), OtherArguments),
    nth1(Place, Body, lit(Name, Arguments), OtherGoals).
