:- module(reader, [read_background/3, read_examples/3]).

/** <module> Prolog text, read as data

Nothing that is read is ever run. Directives and mode declarations are
skipped and counted. What cannot be used throws refusal(at(Line, Problem)).
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../core/background').
:- use_module('../core/clauses').
:- use_module('../core/fact_base').

:- meta_predicate each_term(+, 2, -).

:- op(500, fy, #).                              % Aleph's mode declarations use it

most_alternatives(256).
most_characters(20_000).                        % in a rule

%!  read_background(+Base, +Text, -Counts) is det.
%
%   Add the facts and rules in Text. Counts is a list of Kind-Count, for the
%   kinds fact, rule and skipped.

read_background(Base, Text, [fact-Facts, rule-Rules, skipped-Skipped]) :-
    each_term(Text, background_term(Base), Lines),
    findall(x, member(_-fact, Lines), FactMarks),
    findall(x, member(_-rule, Lines), RuleMarks),
    findall(x, member(_-skipped, Lines), SkipMarks),
    maplist(length, [FactMarks, RuleMarks, SkipMarks], [Facts, Rules, Skipped]).

%!  read_examples(+Text, +Label, -Lines) is det.
%
%   Lines is a list of Line-[Label, Name, Arguments, Description] or
%   Line-skipped. An example is `pos(Atom)`, `neg(Atom)`, `not(Atom)` or a
%   bare atom, which gets Label. It may have ground facts as its body, and
%   Description is then the text of the term that add_example/5 takes.

read_examples(Text, Label, Lines) :-
    each_term(Text, example_term(Label), Lines).

each_term(Text, Convert, Lines) :-
    setup_call_cleanup(open_string(Text, Stream),
                       catch(terms(Stream, Convert, Lines), Ball, stopped(Ball, Stream)),
                       close(Stream)).

terms(Stream, Convert, Lines) :-
    read_term(Stream, Term, [module(reader), quasi_quotations(Quoted)]),
    (   Term == end_of_file
    ->  Lines = []
    ;   Quoted \== []
    ->  refuse(compound, Term)
    ;   line_count(Stream, Line),
        call(Convert, Term, Result),
        Lines = [Line-Result|More],
        terms(Stream, Convert, More)
    ).

stopped(error(syntax_error(What), Where), Stream) :-
    !,
    ( Where = stream(_, Line, _, _), Line > 0 -> true ; line_count(Stream, Line) ),
    format(string(Said), "~w", [What]),
    throw(refusal(at(Line, syntax(Said)))).
stopped(error(resource_error(_), _), Stream) :-
    !,
    stopped(refusal(too_large("")), Stream).
stopped(refusal(Problem), Stream) :-
    !,
    line_count(Stream, Line),
    throw(refusal(at(Line, Problem))).
stopped(Ball, _) :-
    throw(Ball).

refuse(Kind, Term) :-
    copy_term(Term, Copy),
    numbervars(Copy, 0, _),
    format(string(Text), "~W", [Copy, [quoted(true), numbervars(true), max_depth(8), spacing(next_argument)]]),
    Problem =.. [Kind, Text],
    throw(refusal(Problem)).

declaration(Term) :- var(Term), !, refuse(not_a_fact, Term).
declaration((:- _)).
declaration((?- _)).
declaration(modeh(_, _)).
declaration(modeb(_, _)).
declaration(mode(_, Template)) :- compound(Template).
declaration(determination(_/_, _/_)).

background_term(_, Term, skipped) :-
    declaration(Term),
    !.
background_term(Base, Term, fact) :-
    compound(Term),
    compound_name_arguments(Term, Name, Arguments),
    plain(Arguments),
    \+ control(Name),
    !,
    add_fact(Base, Name, Arguments).
background_term(Base, Term, Kind) :-
    ( Term = (Head0 :- Body0) -> true ; Head0 = Term, Body0 = true ),
    ( Body0 == true, ground(Head0) -> Kind = fact ; Kind = rule ),
    most_characters(Longest),
    ( write_length(Term, _, [max_length(Longest), max_depth(Longest)]) -> true ; refuse(too_large, Head0) ),
    term_variables(Term, Variables),
    literal(Variables, Head0, Head),
    most_alternatives(Most),
    once(findnsols(Most, Body, goals(Body0, Base-Variables, Body), Bodies)),
    ( length(Bodies, Most) -> refuse(too_large, Head0) ; true ),
    forall(member(Body, Bodies),
           ( Kind == fact, Head = lit(_, Values), plain(Values)
           ->  add_background(Base, Head)
           ;   add_background(Base, clause(Head, Body))
           )).

plain([]).
plain([Argument|Arguments]) :-
    ( atom(Argument) -> true ; integer(Argument) -> true ; float(Argument), abs(Argument) < inf ),
    plain(Arguments).

control(:-).
control(-->).
control(=>).
control(',').
control(;).
control(->).
control(*->).
control(\+).
control(:).
control('[|]').

literal(Variables, Term, lit(Name, Arguments)) :-
    (   atom(Term)
    ->  Name = Term, Terms = []
    ;   compound(Term), \+ is_dict(Term)
    ->  compound_name_arguments(Term, Name, Terms)
    ;   refuse(not_a_fact, Term)
    ),
    ( control(Name) -> refuse(not_a_fact, Term) ; true ),
    maplist(argument(Variables, Term), Terms, Arguments).

argument(Variables, Whole, Term, Argument) :-
    (   var(Term)
    ->  position(Variables, Term, 0, N),
        Argument = v(N)
    ;   plain([Term])
    ->  Argument = Term
    ;   Term = range(Low0, High0), ground(Term), end(Low0, Low), end(High0, High)
    ->  Argument = range(Low, High)
    ;   string(Term)
    ->  refuse(string, Whole)
    ;   refuse(compound, Whole)
    ).

end(End, End) :- number(End), plain([End]).
end(inf, inf).
end(-inf, ninf).

position([Variable|Variables], Term, N0, N) :-
    (   Variable == Term
    ->  N = N0
    ;   N1 is N0 + 1,
        position(Variables, Term, N1, N)
    ).

% One solution for each alternative of a body with disjunctions.
goals(Term, _, _) :- var(Term), !, refuse(built_in, call(Term)).
goals(true, _, []) :- !.
goals((First, Second), Known, Goals) :-
    !,
    goals(First, Known, Left),
    goals(Second, Known, Right),
    append(Left, Right, Goals).
goals((Either ; Or), Known, Goals) :- !, ( goals(Either, Known, Goals) ; goals(Or, Known, Goals) ).
goals(not(Term), Known, Goals) :- !, goals(\+ Term, Known, Goals).
goals(\+ Term, Known, Goals) :- !, findall(not(Inner), goals(Term, Known, Inner), Goals).
goals(at_least(Count, Counted, Term), Known, [at_least(Count, Variable, Inner)]) :-
    integer(Count),
    var(Counted),
    findall(Goals, goals(Term, Known, Goals), [Inner]),
    !,
    Known = _-Variables,
    argument(Variables, Term, Counted, Variable).
goals(Term, Known, Goals) :- synonym(Term, Meaning), !, goals(Meaning, Known, Goals).
goals(Term, Base-Variables, [Literal]) :-
    (   callable(Term),
        functor(Term, Name, Arity),
        current_predicate(system:Name/Arity),
        \+ ( Arity == 2, comparison(lit(Name, [_, _])) ),
        \+ base_predicate(Base, _, Name/Arity)
    ->  refuse(built_in, Term)
    ;   literal(Variables, Term, Literal)
    ).

synonym(X == Y, X = Y).
synonym(X \== Y, X \= Y).
synonym(dif(X, Y), X \= Y).
synonym(X =:= Y, (X =< Y, X >= Y)).
synonym(X =\= Y, (X < Y ; X > Y)).

example_term(_, Term, skipped) :-
    declaration(Term),
    !.
example_term(Default, Term, [Label, Name, Arguments, Description]) :-
    ( Term = (Labelled :- Body) -> true ; Labelled = Term, Body = true ),
    (   nonvar(Labelled), labelled(Labelled, Label0, Atom), callable(Atom), ( compound(Atom) ; Default == none )
    ->  Label = Label0
    ;   Label = Default,
        Atom = Labelled
    ),
    ground_literal(Atom, lit(Name, Arguments)),
    (   Body == true
    ->  Description = ""
    ;   findall(Fact-Values, ( conjunct(Body, Part), ground_literal(Part, lit(Fact, Values)) ), Facts),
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

ground_literal(Term, Literal) :-
    ( ground(Term) -> true ; refuse(not_ground, Term) ),
    literal([], Term, Literal),
    Literal = lit(_, Arguments),
    ( plain(Arguments) -> true ; refuse(compound, Term) ).
