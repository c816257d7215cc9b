:- module(bridge, [serve/2, json_text/2]).

/** <module> The one way in from Python

relprof/logic/engine.py sends the text of a ground term and gets JSON text
back. This file uses built-ins only: every library adds to each start-up.
*/

:- set_prolog_flag(optimise, true).

:- dynamic file_module/2.

%!  serve(+Text:string, -Json:string) is det.
%
%   Carry out the command written in Text. Json is `{"reply": [Reply]}`,
%   `{"refusal": [Detail]}` if a module threw refusal(Detail), or
%   `{"error": [Message]}`.

serve(Text, Json) :-
    catch(command_json(Text, Json), Ball, ball_json(Ball, Json)).

command_json(Text, Json) :-
    term_string(Command, Text, [double_quotes(string)]),
    (   command(Command, Json)
    ->  true
    ;   throw(no_answer(Command))
    ).

command(ask(Serial, File, Request), Json) :-
    loaded(File, Module),
    b_setval(relprof_request, Serial),
    transaction(( Module:answer(Request, Reply),
                  json_text(reply(Reply), Json)
                )).
command(interrupt(Thread, Serial), "{}") :-
    thread_signal(Thread, bridge:abandon(Serial)).
command(remind(Thread), "{}") :-
    thread_signal(Thread, bridge:remind).

% The one request that the bridge itself answers.
answer(ping, pong).

% A request that has set a deadline is to look at the clock, wherever it is.
remind :-
    (   nb_current(relprof_reminder, Goal), Goal = _:_
    ->  call(Goal)
    ;   true
    ).

% A signal can arrive late, and must not stop the next caller's request.
abandon(Serial) :-
    (   nb_current(relprof_request, Serial)
    ->  throw(interrupted)
    ;   true
    ).

ball_json(refusal(Detail), Json) :-
    !,
    json_text(refusal(Detail), Json).
ball_json(Ball, Json) :-
    format(string(Message), "~W", [Ball, [quoted(true), max_depth(12)]]),
    json_text(error(Message), Json).

%!  loaded(+File, -Module) is det.
%
%   Module is the module in File, loaded if need be. Prolog only prints
%   what is wrong with a file, so its errors are counted.

loaded(File, Module) :-
    file_module(File, Module),
    !.
loaded(File, Module) :-
    statistics(errors, Before),
    load_files(File, [if(not_loaded), imports([]), must_be_module(true), encoding(utf8)]),
    statistics(errors, After),
    (   After =:= Before
    ->  true
    ;   unload_file(File),
        throw(does_not_load(File))
    ),
    absolute_file_name(File, Source),
    source_file_property(Source, module(Module)),
    assertz(file_module(File, Module)).

%!  json_text(+Term, -Json:string) is det.
%
%   | Term                       | JSON               |
%   | atom, string               | string             |
%   | number                     | number             |
%   | list                       | array              |
%   | Key-Value                  | [Key, Value]       |
%   | @(true), @(false), @(null) | true, false, null  |
%   | dict                       | object             |
%   | f(X, Y)                    | {"f": [X, Y]}      |
%
%   Control characters stay raw and infinity is `Infinity`, both of which
%   Python's json module reads.

json_text(Term, Json) :-
    json(Term, Pieces, []),
    atomics_to_string(Pieces, Json).

json(Term, [Term|Rest], Rest) :- integer(Term), !.
json(Term, ['"', Text, '"'|Rest], Rest) :- ( atom(Term) ; string(Term) ), !, escaped(Term, Text).
json(Term, _, _) :- var(Term), !, throw(unbound_in_reply).
json([], ['[]'|Rest], Rest) :- !.
json([First|Others], ['['|Pieces], Rest) :- !, json(First, Pieces, More), elements(Others, More, Rest).
json(Term, [Text|Rest], Rest) :- float(Term), !, float_text(Term, Text).
json(Term, [Float|Rest], Rest) :- rational(Term), !, Float is float(Term).
json(Key-Value, Pieces, Rest) :- !, json([Key, Value], Pieces, Rest).
json(@(Constant), [Constant|Rest], Rest) :- !.
json(Dict, ['{'|Pieces], Rest) :- is_dict(Dict), !, dict_pairs(Dict, _, Pairs), members(Pairs, '', Pieces, Rest).
json(Compound, ['{"', Text, '":'|Pieces], Rest) :-
    compound_name_arguments(Compound, Name, Arguments),
    escaped(Name, Text),
    json(Arguments, Pieces, ['}'|Rest]).

elements(Tail, _, _) :- var(Tail), !, throw(unbound_in_reply).
elements([], [']'|Rest], Rest).
elements([Next|Others], [','|Pieces], Rest) :-
    json(Next, Pieces, More),
    elements(Others, More, Rest).

members([], _, ['}'|Rest], Rest).
members([Key-Value|Pairs], Comma, [Comma, '"', Text, '":'|Pieces], Rest) :-
    escaped(Key, Text),
    json(Value, Pieces, More),
    members(Pairs, ',', More, Rest).

float_text(Float, Text) :-
    (   Float =\= Float -> Text = 'NaN'
    ;   Float =:= inf   -> Text = 'Infinity'
    ;   Float =:= -inf  -> Text = '-Infinity'
    ;   Text = Float
    ).

escaped(Text, Text) :-
    split_string(Text, "\"\\", "", [Whole]),
    atom_string(Text, Whole),
    !.
escaped(Text, Escaped) :-
    replaced(Text, '\\', '\\\\', Halfway),
    replaced(Halfway, '"', '\\"', Escaped).

replaced(Text, Old, New, Result) :-
    atomic_list_concat(Parts, Old, Text),
    atomic_list_concat(Parts, New, Result).
