:- module(scratchpad, []).

% A module for the engine's tests to talk to.

:- dynamic held/2.

answer(echo(Term), Term).
answer(codes(Atom), Codes) :- atom_codes(Atom, Codes).
answer(read(Text), Count) :- term_string(Term, Text), term_variables(Term, Variables), length(Variables, Count).
answer(kinds, [@(true), @(null), true, null, "text", [], '[]', a-1, f(x, []), _{b: 1, c: _{}}, Big, Infinity]) :-
    Big is 1 << 70,
    Infinity is inf.
answer(keep(Id, Value), ok) :- assertz(held(Id, Value)).
answer(held(Id), Values) :- findall(Value, held(Id, Value), Values).
answer(free(Id), ok) :- retractall(held(Id, _)).
answer(keep_then(Id, Ending), Reply) :- assertz(held(Id, undone)), ending(Ending, Reply).
answer(last(List), Last) :- last(List, Last).

ending(fail, _) :- fail.
ending(error, Reply) :- Reply is 1 / 0.
ending(refuse, _) :- throw(refusal(too_long(3))).
ending(unbound, [1|_]).
ending(autoload, _) :- sum_list([1], _), fail.
ending(spin, _) :- repeat, fail.
