:- module(knowledge, []).

/** <module> A catalogue's background knowledge, worked out once into facts

The program runs in a sandbox, beside the facts of the catalogue that it
calls. Each of its predicates of one or two arguments is asked for all its
answers. relprof/data/background.py sends the requests.
*/

:- use_module(library(apply), [maplist/3]).
:- use_module(library(assoc), [get_assoc/3, list_to_assoc/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module('../core/pure_goals').
:- use_module('../core/sandboxed').
:- use_module('../io/prolog_text').

:- public answer/2.

answer(Request, Reply) :-
    setup_call_cleanup(new_sandbox(Box), once(reply(Request, Box, Reply)), free_sandbox(Box)).

% The names in a text, the integers that its facts start with, and where each predicate is first defined and called.
reply(survey(Text), Box, [Names, Integers, Defined, Called]) :-
    text_terms(Box, Text, Terms),
    findall(Name, ( member(_-Term, Terms), argument(Term, Name), ( atom(Name) ; string(Name) ) ), AllNames),
    sort(AllNames, Names),
    findall(Name-First, ( member(_-Fact, Terms), first_integer(Fact, Name, First) ), Integers),
    load_terms(Box, Terms, [], _),
    findall([Name, Arity, Line], ( sandboxed_predicate(Box, Name/Arity, _), defined_at(Terms, Name/Arity, Line) ), Defined),
    findall([Name, Arity, Line], missing(Box, Terms, Name/Arity, Line), Called).
reply(solve(Text, Renamings, ById, Given, Inferences), Box, Relations) :-
    text_terms(Box, Text, Written),
    list_to_assoc(Renamings, Keys),
    maplist(renamed(Keys, ById), Written, Terms),
    findall(Name/Arity, member(given(Name, Arity, _), Given), Catalogue),
    load_terms(Box, Terms, [dynamic(Catalogue), table(true)], _),
    forall(( member(given(Name, _, Rows), Given), member(Row, Rows) ), ( Fact =.. [Name|Row], add_sandboxed(Box, Fact) )),
    findall([Name, Arity, Rows],
            ( sandboxed_predicate(Box, Name/Arity, _),
              between(1, 2, Arity),
              \+ memberchk(Name/Arity, Catalogue),
              relation(Box, Terms-Given, Name/Arity, Inferences, Rows)
            ),
            Relations).

argument(Term, Argument) :-
    compound(Term),
    Term \= english(_, _),
    Term \= (:- _),
    sub_term(Argument, Term).

first_integer(Fact, Name, First) :-
    compound(Fact),
    compound_name_arguments(Fact, Name, [First|_]),
    integer(First).

defined_at(Terms, Name/Arity, Line) :-
    functor(Head, Name, Arity),
    once(( member(Line-Term, Terms), ( subsumes_term(Head, Term) ; subsumes_term((Head :- _), Term) ) ; Line = 1 )).

missing(Box, Terms, Name/Arity, Line) :-
    setof(Predicate, called(Box, Predicate), Called),
    member(Name/Arity, Called),
    \+ sandboxed_predicate(Box, Name/Arity, _),
    functor(Goal, Name, Arity),
    once(( member(Line-(_ :- Body), Terms), sub_term(Part, Body), subsumes_term(Goal, Part) ; Line = 1 )),
    (   library_goal(Goal, _)
    ->  Arity =< 2                              % a slot may have that name
    ;   true
    ).

% Names become the keys that the catalogue has for them, and an item's number its id.
renamed(Keys, ById, Line-Term0, Line-Term) :-
    (   \+ argument(Term0, _)
    ->  Term = Term0
    ;   first_integer(Term0, Name, First),
        memberchk(Name, ById)
    ->  keyed(Keys, Term0, Term1),
        Term1 =.. [Name, _|Others],
        atom_number(Id, First),
        Term =.. [Name, Id|Others]
    ;   keyed(Keys, Term0, Term)
    ).

keyed(Keys, Term0, Term) :-
    (   compound(Term0)
    ->  compound_name_arguments(Term0, Name, Arguments0),
        maplist(keyed(Keys), Arguments0, Arguments),
        compound_name_arguments(Term, Name, Arguments)
    ;   ( atom(Term0) ; string(Term0) )
    ->  atom_string(Written, Term0),
        ( get_assoc(Written, Keys, Term) -> true ; string(Term0) -> Term = Written ; Term = Term0 )
    ;   Term = Term0
    ).

%   relation(+Box, +Program, +Predicate, +Inferences, -Rows): Rows are the
%   answers. If they cannot be listed outright, as for `within(X, X)`, each
%   name is tried as the first argument. Fails for a predicate that only
%   works as a step of another.

relation(Box, Terms-Given, Name/Arity, Inferences, Rows) :-
    length(Row, Arity),
    Goal =.. [Name|Row],
    Row = [First|_],
    answers(Box, Row, Goal, Inferences, Outright),
    (   Outright = rows(_)
    ->  Outcome = Outright
    ;   Outright == endless,
        \+ is_a_step(Box, Name/Arity)
    ->  Outcome = endless
    ;   findall(Value, ( mentioned(Terms, Given, Value), atom(Value) ), All),
        sort(All, Values),
        answers(Box, Row, ( member(First, Values), Goal ), Inferences, Outcome)
    ),
    (   Outcome = rows(Rows)
    ->  true
    ;   \+ is_a_step(Box, Name/Arity),
        defined_at(Terms, Name/Arity, Line),
        ( Outcome = error(Text) -> Problem = error(Text) ; Problem =.. [Outcome, Name] ),
        throw(refusal(at(Line, Problem)))
    ).

mentioned(Terms, _, Value) :- member(_-Term, Terms), argument(Term, Value).
mentioned(_, Given, Value) :- member(given(_, 2, Rows), Given), member([_, Value], Rows).

is_a_step(Box, Predicate) :-
    sandboxed_predicate(Box, Other, rules),
    Other \== Predicate,
    reaches(Box, Other, Predicate),
    \+ reaches(Box, Predicate, Other),
    !.

answers(Box, Row, Goal, Inferences, Outcome) :-
    catch(( once(sandboxed_call(Box, findall(Row, Goal, All), Inferences)),
            sort(All, Rows),
            (   \+ ground(Rows)
            ->  Outcome = unbound
            ;   findall(Each, ( member(Each, Rows), \+ ( member(Value, Each), compound(Value) ) ), Plain),
                Outcome = rows(Plain)
            )
          ),
          refusal(Refusal),
          ( forget_answers(Box), ( Refusal == too_long -> Outcome = endless ; Outcome = Refusal ) )).
