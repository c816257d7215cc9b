:- module(prolog_text, [text_terms/3, forget_operators/1, at_line/2, refuse/2]).

/** <module> Prolog text as a list of terms

Nothing that is read is run. What cannot be read throws
refusal(at(Line, Problem)), where Line is the one on which the clause ends.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(lists), [member/2]).

:- meta_predicate at_line(+, 0).

:- dynamic declared_operator/3.

%!  text_terms(+Module, +Text, -Terms) is det.
%
%   Terms is a list of Line-Term. The operators that Text declares, those
%   of library(clpfd) if it asks for that, and Aleph's `#` go into Module.

text_terms(Module, Text, Terms) :-
    declare(Module, op(500, fy, #)),
    setup_call_cleanup(open_string(Text, Stream),
                       catch(terms(Stream, Module, Terms), error(Error, Where), unreadable(Error, Where, Stream)),
                       close(Stream)).

terms(Stream, Module, Terms) :-
    as_data(Module, Quoted, Options),
    read_term(Stream, Term, Options),
    line_count(Stream, Line),
    (   Term == end_of_file
    ->  Terms = []
    ;   Quoted \== []
    ->  throw(refusal(at(Line, syntax("quasi quotations are not supported"))))
    ;   (   nonvar(Term), Term = (:- Directive), ground(Directive)
        ->  forall(operator(Directive, Operator), declare(Module, Operator))
        ;   true
        ),
        Terms = [Line-Term|More],
        terms(Stream, Module, More)
    ).

% Unless it is asked for the quasi quotations, read_term/3 calls the parsers that they name.
as_data(Module, Quoted, [module(Module), double_quotes(string), quasi_quotations(Quoted)]).

operator(op(Priority, Type, Names), op(Priority, Type, Name)) :-
    ( is_list(Names) -> member(Name, Names) ; Name = Names ),
    atom(Name).
operator(Directive, Operator) :-
    ( Directive = use_module(library(clpfd)) ; Directive = use_module(library(clpfd), _) ),
    use_module(library(clpfd), []),
    module_property(clpfd, exported_operators(Operators)),
    member(Operator, Operators).

declare(Module, op(Priority, Type, Name)) :-
    (   declared_operator(Module, Type, Name)
    ->  true
    ;   assertz(declared_operator(Module, Type, Name))
    ),
    op(Priority, Type, Module:Name).

%!  forget_operators(+Module) is det.
%
%   Give Module the standard operators again.

forget_operators(Module) :-
    forall(retract(declared_operator(Module, Type, Name)),
           ( op(0, Type, Module:Name),
             forall(current_op(Priority, Standard, system:Name), op(Priority, Standard, Module:Name))
           )).

unreadable(syntax_error(What), Where, Stream) :-
    !,
    ( Where = stream(_, Line, _, _), Line > 0 -> true ; line_count(Stream, Line) ),
    format(string(Said), "~w", [What]),
    throw(refusal(at(Line, syntax(Said)))).
unreadable(Error, _, Stream) :-
    line_count(Stream, Line),
    at_line(Line, throw(error(Error, _))).

%!  at_line(+Line, :Goal) is semidet.
%
%   Call Goal, and add Line to its refusal or its error.

at_line(Line, Goal) :-
    catch(Goal, Ball, stopped(Ball, Line)).

stopped(refusal(Problem), Line) :- Problem \= at(_, _), !, throw(refusal(at(Line, Problem))).
stopped(error(resource_error(_), _), Line) :- !, throw(refusal(at(Line, too_large("")))).
stopped(error(Error, _), Line) :- !, at_line(Line, refuse(error, Error)).
stopped(Ball, _) :- throw(Ball).

%!  refuse(+Kind, +Term)
%
%   Throw refusal(Kind(Text)), where Text shows Term in short.

refuse(Kind, Term) :-
    copy_term(Term, Copy, _),
    numbervars(Copy, 0, _),
    format(string(Text), "~W", [Copy, [quoted(true), numbervars(true), max_depth(8), spacing(next_argument)]]),
    Problem =.. [Kind, Text],
    throw(refusal(Problem)).
