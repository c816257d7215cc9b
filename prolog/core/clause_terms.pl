:- module(clause_terms, [value_argument/2, argument_value/2, interval/2, term_clause/2]).

/** <module> Between Prolog's own terms and the ground clauses of clauses.pl

A fact may hold any term. In a clause, and on the way to Python, a value that
is not an atom or a number is term(Text), so that it cannot be mistaken for a
variable or a range.
*/

:- use_module(library(apply), [maplist/3]).

%!  value_argument(+Value, -Argument) is det.
%!  argument_value(+Argument, -Value) is det.

value_argument(Value, Argument) :-
    (   ( atom(Value) ; integer(Value) ; float(Value), abs(Value) < inf )
    ->  Argument = Value
    ;   term_text(Value, false, Text),
        Argument = term(Text)
    ).

term_text(Term, Variables, Text) :-
    Options = [quoted(true), priority(999), spacing(next_argument), module(system), numbervars(Variables)],
    format(atom(Text), "~W", [Term, Options]).

argument_value(Argument, Value) :-
    (   Argument = term(Text)
    ->  as_data(Options),
        term_string(Value, Text, Options)
    ;   Value = Argument
    ).

as_data([module(system), double_quotes(string), quasi_quotations([])]).

%!  interval(@Term, -Range) is semidet.
%
%   Term is written `range(Low, High)`, with numbers, `inf` or `-inf`.

interval(Term, range(Low, High)) :-
    ground(Term),
    Term = range(Low0, High0),
    end(Low0, Low),
    end(High0, High).

end(End, End) :- ( number(End) ; End == inf ), !.
end(-inf, ninf).

%!  term_clause(+Term, -Clause) is det.
%
%   Clause is the rule or fact Term, in ground form.

term_clause(Term, clause(Head, Body)) :-
    copy_term(Term, Copy, _),
    numbervars(Copy, 0, _),
    ( Copy = (Written :- Goals) -> true ; Written = Copy, Goals = true ),
    goals(Written, [Head], []),
    goals(Goals, Body, []).

goals(true, Rest, Rest) :- !.
goals((First, Second), Goals, Rest) :- !, goals(First, Goals, More), goals(Second, More, Rest).
goals(Term, [not(Goals)|Rest], Rest) :- ( Term = (\+ Inner) ; Term = not(Inner) ), !, goals(Inner, Goals, []).
goals(at_least(Count, '$VAR'(N), Inner), [at_least(Count, v(N), Goals)|Rest], Rest) :- !, goals(Inner, Goals, []).
goals(Term, [lit(Name, Arguments)|Rest], Rest) :-
    ( compound(Term) -> compound_name_arguments(Term, Name, Terms) ; Name = Term, Terms = [] ),
    maplist(argument, Terms, Arguments).

argument('$VAR'(N), v(N)) :- !.
argument(Term, Range) :- interval(Term, Range), !.
argument(Term, term(Text)) :- compound(Term), !, term_text(Term, true, Text).
argument(Value, Argument) :- value_argument(Value, Argument).
