:- module(reader, [read_background/3, read_examples/3, read_clauses/2]).

/** <module> A task's files of Prolog text

Directives, Aleph's declarations and its hooks are skipped and counted. What
cannot be used throws refusal(at(Line, Problem)).
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [exclude/3, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../core/background').
:- use_module('../core/clause_terms').
:- use_module('../core/fact_base').
:- use_module('../core/pure_goals').
:- use_module(prolog_text).

%!  read_background(+Base, +Text, -Counts) is det.
%
%   Add the facts and rules in Text. Counts is a list of Kind-Count, for the
%   kinds fact, rule and skipped.

read_background(Base, Text, [fact-Facts, rule-Rules, skipped-Skipped]) :-
    base_module(Base, Module),
    text_terms(Module, Text, All),
    (   member(_-Term, All), nonvar(Term), ( Term = (:- Mode) -> declaration(Mode) ; declaration(Term) )
    ->  Aleph = true
    ;   Aleph = false
    ),
    exclude(skipped(Aleph), All, Terms),
    add_background(Base, Terms, [fact-Facts, rule-Rules, skipped-Directives]),
    maplist(length, [All, Terms], [Read, Kept]),
    Skipped is Directives + Read - Kept.

declaration(Term) :- var(Term), !, fail.
declaration(modeh(_, _)).
declaration(modeb(_, _)).
declaration(mode(_, Template)) :- compound(Template), arg(_, Template, Place), ( Place = +_ ; Place = -_ ), !.
declaration(determination(_/_, _/_)).

skipped(Aleph, _-Term) :-
    nonvar(Term),
    (   Term = (Head :- _)
    ->  callable(Head),
        functor(Head, Name, Arity, _),
        hook(Name/Arity, Aleph)
    ;   declaration(Term)
    ).

hook(portray/1, _).
hook(false/0, _).
hook((:)/2, _).
hook(Hook, true) :- memberchk(Hook, [prune/1, refine/2, cost/3, prove/3, aleph_portray/1, aleph_false/0]).

%!  read_clauses(+Text, -Clauses) is det.
%
%   The clauses of a theory, whose constants may be compound terms.

read_clauses(Text, Clauses) :-
    local_terms(Text, Terms),
    findall(Clause, ( member(Line-Term, Terms), at_line(Line, theory_clause(Term, Clause)) ), Clauses).

theory_clause(Term, Clause) :-
    ( nonvar(Term), Term = (Head :- Body) -> true ; Head = Term, Body = true ),
    literal(Head),
    flat((Head, Body)),
    term_clause(Term, Clause).

flat(Goal) :- nonvar(Goal), Goal = (First, Second), !, flat(First), flat(Second).
flat(Goal) :- nonvar(Goal), ( Goal = (\+ Inner) ; Goal = at_least(_, _, Inner) ), !, flat(Inner).
flat(Goal) :-
    literal(Goal),
    forall(( compound(Goal), arg(_, Goal, Argument), compound(Argument), \+ ground(Argument) ),
           refuse(open_term, Goal)).

literal(Term) :-
    (   callable(Term), \+ is_dict(Term), functor(Term, Name, Arity, _), \+ control(Name/Arity)
    ->  true
    ;   refuse(not_a_fact, Term)
    ).

local_terms(Text, Terms) :-
    call_cleanup(text_terms(relprof_text, Text, Terms), forget_operators(relprof_text)).

%!  read_examples(+Text, +Label, -Lines) is det.
%
%   Lines is a list of Line-[Label, Name, Arguments, Description] or
%   Line-skipped. An example is `pos(Atom)`, `neg(Atom)`, `not(Atom)` or a
%   bare atom, which gets Label. It may have ground facts as its body, and
%   Description is then the text of the term that add_example/5 takes.

read_examples(Text, Label, Lines) :-
    local_terms(Text, Terms),
    findall(Line-Example, ( member(Line-Term, Terms), at_line(Line, example_term(Label, Term, Example)) ), Lines).

example_term(_, Term, skipped) :-
    nonvar(Term),
    ( Term = (:- _) ; Term = (?- _) ; declaration(Term) ),
    !.
example_term(Default, Term, [Label, Name, Arguments, Description]) :-
    ( nonvar(Term), Term = (Labelled :- Body) -> true ; Labelled = Term, Body = true ),
    (   nonvar(Labelled), labelled(Labelled, Label0, Atom), compound(Atom)
    ->  Label = Label0
    ;   Label = Default,
        Atom = Labelled
    ),
    ground_atom(Atom, Name, Values),
    maplist(value_argument, Values, Arguments),
    (   Body == true
    ->  Description = ""
    ;   findall(Fact-Row, ( conjunct(Body, Part), ground_atom(Part, Fact, Row) ), Facts),
        sort(Facts, Sorted),
        group_pairs_by_key(Sorted, Groups),
        format(string(Description), "~k", [Groups])
    ).

labelled(pos(Atom), positive, Atom).
labelled(neg(Atom), negative, Atom).
labelled(not(Atom), negative, Atom).
labelled(\+ Atom, negative, Atom).

conjunct(Body, Part) :-
    (   nonvar(Body), Body = (First, Rest)
    ->  ( conjunct(First, Part) ; conjunct(Rest, Part) )
    ;   Part = Body
    ).

ground_atom(Term, Name, Values) :-
    ( ground(Term) -> true ; refuse(not_ground, Term) ),
    literal(Term),
    ( compound(Term) -> compound_name_arguments(Term, Name, Values) ; Name = Term, Values = [] ).
