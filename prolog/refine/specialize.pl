:- module(specialize, [extensions/6, negatable/3]).

/** <module> What an example has beyond a clause's match

An _extension_ is a short list of goals that could be added to a clause. The
extensions taken from a positive example are true of it. Those taken from a
negative example are to be negated. Nothing here judges them.

An extension is a chain of literals that starts at a variable of the clause.
It looks ahead through a link that says nothing alone, as in `has_car(A, B),
long(B)`, and may end by naming, sharing, comparing or bounding a value.

While a chain is built, the match is match(Terms, Used, Next). Terms holds
term(Term, Typed, Origin) for each variable and constant so far, Used the
facts matched so far, and Next the number of the next new variable.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [clumped/2, last/2, member/2, nth1/3]).
:- use_module('../core/clause_terms').
:- use_module('../core/clauses').
:- use_module('../core/plan').
:- use_module(description).
:- use_module(modes).

most_chains(2500).

%!  extensions(+Clause, +Environments, +Modes, +Around, +Options, -Extensions) is det.
%
%   Extensions is a list of Goals-Count: Count is the number of ways in
%   which Goals extend the matches, Environments, of the unfolded Clause.
%   Around is the example's description. Options is options(Length, Bounds):
%   Length limits the literals in a chain. If Bounds is `open` a bound is
%   left as a last goal bound(Variable), for the caller to place; if it is
%   `tight` it is put at the example's own value; if `none`, numbers are not
%   tested.

extensions(Clause, Environments, Modes, Around, options(Length, Bounds), Extensions) :-
    clause_terms(Clause, Modes, Kinds, Literals),
    next_variable(Clause, Next),
    findall(match(Terms, Used, Next),
            ( member(Environment, Environments),
              maplist(matched_term(Environment), Kinds, Terms),
              maplist(matched_fact(Environment), Literals, Used)
            ),
            Matches),
    all_extensions(context(Around, Bounds), Length, Matches, All),
    msort(All, Sorted),
    clumped(Sorted, Extensions).

% Where the facts are so dense that chains abound, look less far ahead.
all_extensions(Context, Length, Matches, Extensions) :-
    most_chains(Most),
    once(findnsols(Most, Goals, ( member(Match, Matches), extension(Context, Length, Match, Goals) ), Found)),
    (   Length > 1,
        length(Found, Most)
    ->  Shorter is Length - 1,
        all_extensions(Context, Shorter, Matches, Extensions)
    ;   Extensions = Found
    ).

%!  negatable(+Clause, +Goals, -Negated) is semidet.
%
%   Negated is the extension Goals as it is written inside a negation.

negatable(Clause, Goals, Negated) :-
    \+ memberchk(lit(\=, _), Goals),
    next_variable(Clause, Next),
    (   last(Goals, lit(=, [v(N), _])),
        N >= Next
    ->  extended(clause(lit(none, []), []), Goals, clause(_, Negated))
    ;   Negated = Goals
    ).

% Each term takes its kind from the place where it first appears.
clause_terms(clause(lit(Concept, Head), Body), Modes, Kinds, Literals) :-
    findall(Literal, ( member(Literal, Body), positive_literal(Literal) ), Literals),
    findall(kind(Term, Kind, Name-Position),
            ( member(lit(Name, Arguments), [lit(concept(Concept), Head)|Literals]),
              modes_of(Modes, Name, Arguments, ArgumentKinds),
              nth1(Position, Arguments, Term),
              ( Term = v(_) ; atom(Term) ),
              nth1(Position, ArgumentKinds, Kind)
            ),
            All),
    sort(1, @<, All, Kinds).

matched_term(Environment, kind(Term, Kind, Origin), term(Term, Typed, Origin)) :-
    value_in(Environment, Term, Value),
    typed_value(Kind, Value, Typed).

matched_fact(Environment, lit(Name, Arguments), Name-Values) :-
    maplist(value_in(Environment), Arguments, Values).

extension(Context, Length, Match, Goals) :-
    Match = match(Terms, _, _),
    member(Term, Terms),
    Term = term(v(_), _, _),
    (   test(Context, Term, Goals)
    ;   chain(Context, Length, Term, Match, Goals)
    ;   Length > 1,
        contrast(Context, Term, Match, Goals)
    ;   member(Other, Terms),
        Term @< Other,
        ( different_ids(Term, Other, Goal) ; compared(Term, Other, Goal) ),
        Goals = [Goal]
    ).

test(_, term(Variable, constant(Value), _), [lit(=, [Variable, Constant])]) :-
    value_argument(Value, Constant).
test(context(_, Bounds), term(Variable, number(Value), _), [lit(=, [Variable, Value])]) :-
    Bounds \== none,
    integer(Value).
test(context(_, open), term(Variable, number(_), _), [bound(Variable)]).
test(context(_, tight), term(Variable, number(Value), _), [lit(Operator, [Variable, Value])]) :-
    member(Operator, [>=, =<]).

% Object Identity exempts numbers, so numeric ids are kept apart in so many words.
different_ids(term(First, object(X), _), term(Second, object(Y), _), lit(\=, [First, Second])) :-
    number(X),
    number(Y),
    X \== Y.

compared(term(First, Typed, _), term(Second, Typed, _), lit(=, [First, Second])) :-
    arg(1, Typed, Value),
    number(Value).
compared(term(First, number(X), _), term(Second, number(Y), _), lit(<, Terms)) :-
    (   X < Y
    ->  Terms = [First, Second]
    ;   Y < X,
        Terms = [Second, First]
    ).

chain(Context, Length, From, Match0, [Literal|Goals]) :-
    literal(Context, From, Match0, Literal, New, Match),
    Match0 = match(Terms, _, _),
    findall(Goal,
            ( member(Term, New), arg(3, Term, Origin), member(Other, Terms), arg(3, Other, Origin),
              different_ids(Other, Term, Goal)
            ),
            Goals, Sequel),
    Shorter is Length - 1,
    sequel(Context, Shorter, New, Match, Sequel).

sequel(_, _, _, _, []).
sequel(Context, Length, New, Match, Goals) :-
    member(Term, New),
    (   test(Context, Term, Goals)
    ;   Length > 0,
        (   memberchk(term(_, object(_), _), New),
            member(term(_, Value, _), New),
            Value \= object(_)
        ->  property(Context, Term, Goals)      % this link already says something by its value
        ;   chain(Context, Length, Term, Match, Goals)
        )
    ).

property(context(Around, _), term(Variable, Typed, _), [lit(Name, [Variable])]) :-
    facts_about(Around, Typed, Entries),
    member(at(_, fact(Name, [_], _), _), Entries).

% The same quantity of two objects, and how the two numbers are related.
contrast(Context, From, Match0, [lit(Name, Arguments), lit(Name, OtherArguments), Relation]) :-
    From = term(_, object(_), _),
    Match0 = match(Terms, _, _),
    member(Other, Terms),
    Other = term(v(_), object(_), _),
    Other \== From,
    literal(Context, From, Match0, lit(Name, Arguments), [term(X, number(Value), Origin)], Match1),
    literal(Context, Other, Match1, lit(Name, OtherArguments), [term(Y, number(OtherValue), Origin)], _),
    (   Value < OtherValue,
        Relation = lit(<, [X, Y])
    ;   Context = context(Around, _),
        facts_about(Around, number(Value), Entries),
        member(at(1, fact(Related, _, [_, number(OtherValue)]), _), Entries),
        Relation = lit(Related, [X, Y])
    ).

%   literal(+Context, +From, +Match0, -Literal, -New, -Match): Literal stands
%   for an unused fact about the term From, and New are its new variables.

literal(context(Around, _), term(Variable, From, _), match(Terms0, Used, Next0), lit(Name, Arguments), New, Match) :-
    facts_about(Around, From, Entries),
    member(at(Anchor, fact(Name, Values, Typed), Alike), Entries),
    \+ memberchk(Name-Values, Used),
    ( From = object(_) -> true ; objects_known(Typed, Terms0) ),
    arguments(Typed, place(Name, Anchor, Variable, From), 1, Terms0, Terms, Next0, Next, Arguments, New),
    ( From = object(_) -> true ; New == [] -> true ; Alike =< 2 ),      % succ/2 names a number, less/2 does not
    Match = match(Terms, [Name-Values|Used], Next).

% A value does not lead on to new objects.
objects_known([], _).
objects_known([Typed|More], Terms) :-
    ( Typed = object(Value) -> ( memberchk(term(_, Typed, _), Terms) -> true ; named(Value, Terms, _) ) ; true ),
    objects_known(More, Terms).

arguments([], _, _, Terms, Terms, Next, Next, [], []).
arguments([Typed|MoreTyped], Place, Position, Terms0, Terms, Next0, Next, [Argument|Arguments], New) :-
    Place = place(Name, Anchor, Variable, From),
    Following is Position + 1,
    (   ( Position == Anchor -> Argument = Variable ; known(Typed, From, Terms0, Argument) ),
        arguments(MoreTyped, Place, Following, Terms0, Terms, Next0, Next, Arguments, New)
    ;   Position \== Anchor,
        may_be_new(Typed, From, Terms0),
        Argument = v(Next0),
        Next1 is Next0 + 1,
        Term = term(Argument, Typed, Name-Position),
        New = [Term|MoreNew],
        arguments(MoreTyped, Place, Following, [Term|Terms0], Terms, Next1, Next, Arguments, MoreNew)
    ).

% A quantity is shared by starting from it, so only then is it looked for.
known(Typed, From, Terms, Term) :-
    arg(1, Typed, Value),
    (   \+ number(Value)
    ->  named(Value, Terms, Term)
    ;   ( Typed = object(_) -> true ; From \= object(_) ),
        member(term(Term, Typed, _), Terms)
    ).

named(Symbol, Terms, Term) :-
    (   memberchk(term(Term, object(Symbol), _), Terms)
    ->  true
    ;   memberchk(term(Term, constant(Symbol), _), Terms)
    ).

% One symbol is one term.
may_be_new(Typed, From, Terms) :-
    ( Typed = object(_) -> From = object(_) ; true ),
    arg(1, Typed, Value),
    \+ ( \+ number(Value), named(Value, Terms, _) ).
