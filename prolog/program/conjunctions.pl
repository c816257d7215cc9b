:- module(conjunctions, [best_conjunction/6, conjunction_goals/3, table_clause/4, callable_clause/3]).

/** <module> The best conjunction of a table's features, by beam search on sets of rows

A node is node(Rows, Needs, Cost, Features), where Cost leaves out the Needs.
No proof is made here, so the beam can be wide.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2, nth1/3, reverse/2, same_length/2, select/3]).
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module('../exact/clause_score').
:- use_module(binding_table).

:- meta_predicate best_conjunction(+, +, +, 2, +, -).

steps_for_each_beam(1500).                      % features tried at one level, for each unit of the setting `beam`

%!  best_conjunction(+Context, +Table, +Search, :Make, +Floor, -Best) is semidet.
%
%   Search is search(Rows, Cost, Wanted, Against): the rows and the cost to
%   start from, and two sets of examples. Best is Result-Rows for the tolerable
%   node of most gain, which is above Floor, where call(Make, Node, Result).

best_conjunction(Context, Table, search(Rows, Cost, Wanted, Against), Make, Floor, Best) :-
    marks_of(Table, Wanted, For),
    marks_of(Table, Against, Others),
    table{fill: Fill, features: Features} :< Table,
    Noise = Context.noise,
    literal_price(Context, Price),
    P is popcount((Rows + Fill) /\ For),
    P > 0,
    P - Price * (Cost + 1) > Floor,
    Prior is P / (P + popcount((Rows + Fill) /\ Others)),
    Judge = judge(Fill, For, Others, Price, Noise, Prior, Context.longest, Make),
    Root = node(Rows, 0, Cost, []),
    consider(Judge, Root, P, Cost, best(Floor, none), Best0, Open, []),
    steps_for_each_beam(Each),
    Steps is Each * Context.beam,
    ( Open == [] -> Final = Best0 ; levels([Root-Features], Judge, Steps, Best0, Final) ),
    Final = best(_, Best),
    Best \== none.

levels([], _, _, Best, Best) :- !.
levels(Nodes, Judge, Steps, Best0, Best) :-
    in_time,
    foldl(expand(Judge), Nodes, Best0-Open, Best1-[]),
    sort(1, @>=, Open, Ranked),
    Best1 = best(Top, _),
    ( Nodes = [node(_, _, _, [])-_] -> Wide is 4 * Steps ; Wide = Steps ),    % two features may only tell together
    chosen(Ranked, Top, Wide, 0, [], Next),
    levels(Next, Judge, Steps, Best1, Best).

% A feature that leaves a node too little to win leaves its children less.
expand(Judge, Node-Features, Best0-Open, Best-Rest) :-
    children(Features, Judge, Node, Best0, Best, Children, Alive),
    length(Alive, Count),
    with_features(Children, Count-Alive, Open, Rest).

with_features([], _, Open, Open).
with_features([open(Score, Ceiling, Node)|Children], Alive, [Score-open(Ceiling, Node, Alive)|Open], Rest) :-
    with_features(Children, Alive, Open, Rest).

children([], _, _, Best, Best, [], []).
children([Feature|Features], Judge, Node, Best0, Best, Open, Alive) :-
    Feature = feature(Holds, Own, Extra, _),
    Node = node(Rows0, Needs0, Cost0, Chosen),
    Judge = judge(Fill, For, _, Price, _, _, Longest, _),
    Best0 = best(Top, _),
    (   Needs is Needs0 \/ Own,
        Cost is Cost0 + Extra,
        Length is Cost + popcount(Needs),
        Length =< Longest,
        Rows is Rows0 /\ Holds,
        Rows =\= Rows0,
        P is popcount((Rows + Fill) /\ For),
        P > 0,
        P - Price * (Length + 1) > Top
    ->  Alive = [Feature|MoreAlive],
        consider(Judge, node(Rows, Needs, Cost, [Feature|Chosen]), P, Length, Best0, Best1, Open, More)
    ;   Alive = MoreAlive,
        Open = More,
        Best1 = Best0
    ),
    children(Features, Judge, Node, Best1, Best, More, MoreAlive).

consider(judge(Fill, _, Others, Price, Noise, Prior, _, Make), Node, P, Length, Best0, Best, Open, Rest) :-
    Node = node(Rows, _, _, _),
    N is popcount((Rows + Fill) /\ Others),
    Value is P - N - Price * (Length + 1),
    Best0 = best(Top, _),
    (   Value > Top,
        tolerable(Noise, P, N),
        call(Make, Node, Result)
    ->  Best = best(Value, Result-Rows)
    ;   Best = Best0
    ),
    (   N > 0
    ->  foil_gain(Prior, P, N, Gain),
        % Fewer rows for each example is progress too, before it excludes any example.
        Score is Gain - Price * Length + 0.1 * P * (P + N) / popcount(Rows),
        Ceiling is P - Price * (Length + 2),
        Open = [open(Score, Ceiling, Node)|Rest]
    ;   Open = Rest
    ).

% The most promising nodes that differ in their rows: as many as Steps pay for, and three at least.
chosen([_-open(Ceiling, Node, Count-Alive)|Ranked], Top, Steps, Taken, Seen, Nodes) :-
    ( Steps > 0 -> true ; Taken < 3 ),
    !,
    Node = node(Rows, _, _, _),
    (   Ceiling > Top,
        \+ memberchk(Rows, Seen)
    ->  Nodes = [Node-Alive|More],
        Left is Steps - max(100, Count),
        Next is Taken + 1,
        chosen(Ranked, Top, Left, Next, [Rows|Seen], More)
    ;   chosen(Ranked, Top, Steps, Taken, Seen, Nodes)
    ).
chosen(_, _, _, _, _, []).

%!  conjunction_goals(+Table, +Node, -Goals) is det.

conjunction_goals(Table, node(_, Needs, _, Features), Goals) :-
    literals_of(Table, Needs, Literals),
    reverse(Features, InOrder),
    findall(Goal, ( member(feature(_, _, _, Own), InOrder), member(Goal, Own) ), Tests),
    append(Literals, Tests, Goals).

%!  table_clause(+Context, +Table, +Node, -Clause) is semidet.
%
%   Clause is the table's own with the goals of Node. Where one more literal
%   binds a head variable and changes nothing, it is added.

table_clause(Context, Table, Node, Clause) :-
    conjunction_goals(Table, Node, Goals),
    clause(Head, Start) = Table.clause,
    append(Start, Goals, Body0),
    Head = lit(_, Arguments),
    arg(1, Node, Rows),
    foldl(bind(Table.features, Rows), Arguments, Body0, Body),
    callable_clause(Context, clause(Head, Body), Clause).

bind(Features, Rows, Variable, Body0, Body) :-
    ( Body0 = [lit(=, _)] -> Bound = [] ; variables_of(Body0, Bound) ),     % f(A, A) alone holds of anything
    (   \+ memberchk(Variable, Bound),
        member(feature(Holds, 0, _, [lit(Name, Arguments)]), Features),
        Name \== (=),
        memberchk(Variable, Arguments),
        Holds /\ Rows =:= Rows
    ->  append(Body0, [lit(Name, Arguments)], Body)
    ;   Body = Body0
    ).

%!  callable_clause(+Context, +Clause0, -Clause) is semidet.
%
%   Clause is Clause0 within the bounds of the bias, with its variables in
%   order, and with each literal after those that bind its inputs.

callable_clause(Context, Clause0, Clause) :-
    unified(Clause0, clause(Head, Body0)),
    length(Body0, Length),
    Length =< Context.longest,
    variables_of([Head|Body0], Variables),
    length(Variables, Count),
    Count =< Context.most_variables,
    Head = lit(Concept, Arguments),
    Places = Context.head,
    findall(Argument, ( nth1(Position, Places, Place), Place \= out(_), nth1(Position, Arguments, Argument) ), Given),
    outwards(Context.base, clause(Head, Body0), Body1),
    ordered(Body1, [mode(Concept, Places)|Context.literals], Given, Body),
    renumbered(clause(Head, Body), Clause).

unified(clause(Head, Body0), Clause) :-
    (   select(lit(=, [X, Y]), Body0, Body)
    ->  ( Y = v(_) -> Old-New = Y-X ; Old-New = X-Y ),
        map_arguments(replaced(Old, New), clause(Head, Body), Clause1),
        unified(Clause1, Clause)
    ;   Clause = clause(Head, Body0)
    ).

% Facts can be looked up in any order, and a clause reads best from its head outwards.
outwards(Base, clause(Head, Body0), Body) :-
    (   forall(member(lit(Name, Arguments), Body0),
               ( length(Arguments, Arity), base_predicate(Base, stored, Name/Arity) )),
        linked(clause(Head, Body0), clause(_, Body)),
        same_length(Body0, Body)
    ->  true
    ;   Body = Body0
    ).

% Tests go as early as they can, and the other literals stay in their order.
ordered([], _, _, []) :- !.
ordered(Body0, Modes, Bound0, [Literal|Body]) :-
    (   select(Literal, Body0, Rest),
        Modes = [mode(Concept, _)|_],
        Literal \= lit(Concept, _),
        variables_of(Literal, Variables),
        \+ ( member(Variable, Variables), \+ memberchk(Variable, Bound0) )
    ;   select(Literal, Body0, Rest),
        Literal = lit(Name, Arguments),
        member(mode(Name, Places), Modes),
        ready(Places, Arguments, Bound0)
    ),
    !,
    variables_of(Literal, New),
    append(New, Bound0, Bound),
    ordered(Rest, Modes, Bound, Body).

ready([], [], _).
ready([Place|Places], [Argument|Arguments], Bound) :-
    ( Place = in(_), Argument = v(_) -> memberchk(Argument, Bound) ; true ),
    ready(Places, Arguments, Bound).
