:- module(beam, [beam_search/6, node/5]).

/** <module> Beam search through the specializations of a clause

A node is node(Clause, Cost, Sets), and Sets is sets(Wanted, Others,
Negatives): the examples that Clause still covers. The search keeps the best
finished clause as best(Value, Node, Goals), meaning Node's clause with
Goals added, or as best(Value, none, []) while it has none.

Its moves are those of candidates.pl: flags(Flags), scored by bitsets alone,
or relations(Around), scored by proofs.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [foldl/4, include/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module('../refine/modes').
:- use_module(candidates).
:- use_module(clause_score).
:- use_module(query_pack).

%!  node(+Base, +Clause, +Cost, +Within, -Node) is det.

node(Base, Clause, Cost, sets(Wanted0, Others0, Negatives0), node(Clause, Cost, Sets)) :-
    Within is Wanted0 \/ Others0 \/ Negatives0,
    covered(Base, Clause, Within, Bits),
    narrowed(sets(Wanted0, Others0, Negatives0), Bits, Sets).

narrowed(sets(Wanted0, Others0, Negatives0), Bits, sets(Wanted, Others, Negatives)) :-
    Wanted is Wanted0 /\ Bits,
    Others is Others0 /\ Bits,
    Negatives is Negatives0 /\ Bits.

%!  beam_search(+Task, +Weights, +Moves, +Root, +Best0, -Best) is det.
%
%   Task is as in best_clause/3. Weights is weights(Wanted, Others,
%   Negatives): what one example of each set counts for.

beam_search(Task, Weights, Moves, Root, Best0, Best) :-
    Root = node(_, Cost, Sets),
    weighed(Weights, Sets, P, N),
    literal_price(Task, Price),
    most_goals(Task, Longest),
    Prior is (P + 0.01) / (P + N + 0.01),
    ( Task.keep == all -> Least is P - 0.001 ; Least = 0 ),
    Scoring = scoring(Price, Task.noise, Prior, Least, Longest, Weights),
    consider(Scoring, Root, [], P, N, Cost, Best0-[], Best1-_),
    (   N =:= 0
    ->  Best = Best1
    ;   levels(Task.steps, Task, Scoring, Moves, [Root], Best1, Best)
    ).

weighed(weights(WantedWeight, OtherWeight, NegativeWeight), sets(Wanted, Others, Negatives), P, N) :-
    P is WantedWeight * popcount(Wanted) + OtherWeight * popcount(Others),
    N is NegativeWeight * popcount(Negatives).

% Once there is a finished clause, a longer one has two steps in which to beat it.
levels(Steps0, Task, Scoring, Moves0, Nodes, Best0, Best) :-
    foldl(expand(Moves0, Task, Scoring), Nodes, Best0-[], Best1-Open),
    (   Best1 == Best0,
        Best0 \= best(_, none, _)
    ->  Steps is min(Steps0, 2)
    ;   Steps = Steps0
    ),
    (   Steps > 1,
        sort(1, @>=, Open, Ranked),
        Tries is 4 * Task.beam,
        chosen(Ranked, Task.base, Scoring, Best1, Task.beam, Tries, [], Children),
        Children \== []
    ->  surviving(Moves0, Scoring, Best1, Open, Moves),
        Left is Steps - 1,
        levels(Left, Task, Scoring, Moves, Children, Best1, Best)
    ;   Best = Best1
    ).

% A flag that left no child open cannot do better further down.
surviving(flags(_), Scoring, Best, Open, flags(Flags)) :-
    !,
    findall(Flag, ( member(_-child(_, flag(Flag), P, Cost), Open), can_beat(Scoring, Best, P, Cost) ), All),
    sort(All, Flags).
surviving(Moves, _, _, _, Moves).

can_beat(scoring(Price, _, _, _, _, _), best(Top, _, _), P, Cost) :-
    P - Price * (Cost + 0.5) > Top.

% The most promising children that differ in what they cover.
chosen([_-child(Parent, Move, P, Cost)|Ranked], Base, Scoring, Best, Room, Tries, Seen, Children) :-
    Room > 0,
    Tries > 0,
    !,
    (   can_beat(Scoring, Best, P, Cost)
    ->  child(Move, Base, Parent, Cost, Child),
        Child = node(_, _, Sets),
        Fewer is Tries - 1,
        (   memberchk(Sets, Seen)
        ->  chosen(Ranked, Base, Scoring, Best, Room, Fewer, Seen, Children)
        ;   Children = [Child|More],
            Less is Room - 1,
            chosen(Ranked, Base, Scoring, Best, Less, Fewer, [Sets|Seen], More)
        )
    ;   chosen(Ranked, Base, Scoring, Best, Room, Tries, Seen, Children)
    ).
chosen(_, _, _, _, _, _, _, []).

child(flag(Goal-Bits), _, node(clause(Head, Body0), _, Sets0), Cost, node(clause(Head, Body), Cost, Sets)) :-
    !,
    append(Body0, [Goal], Body),
    narrowed(Sets0, Bits, Sets).
child(Goals, Base, node(Clause0, _, Sets), Cost, Node) :-
    extended(Clause0, Goals, Clause),
    node(Base, Clause, Cost, Sets, Node).

consider(scoring(Price, Noise, Prior, Least, Longest, _), Node, Move, P, N, Cost, Best0-Open0, Best-Open) :-
    Best0 = best(Top, _, _),
    Ceiling is P - Price * Cost,
    (   Ceiling > Top,
        P >= Least,
        Cost =< Longest
    ->  Value is Ceiling - N,
        (   Value > Top,
            tolerable(Noise, P, N)
        ->  ( Move = flag(Goal-_) -> Goals = [Goal] ; Goals = Move ),
            Best = best(Value, Node, Goals)
        ;   Best = Best0
        ),
        (   N > 0
        ->  foil_gain(Prior, P, N, Gain),
            Score is Gain - Price * Cost,
            Open = [Score-child(Node, Move, P, Cost)|Open0]
        ;   Open = Open0
        )
    ;   Best = Best0,
        Open = Open0
    ).

expand(flags(Flags), Task, Scoring, Node, State0, State) :-
    Node = node(Clause, _, _),
    (   may_negate(Task, Clause)
    ->  Usable = Flags
    ;   include(affirmed, Flags, Usable)
    ),
    flag_children(Usable, Scoring, Node, State0, State).
expand(relations(Around), Task, Scoring, Node, State0, State) :-
    Node = node(Clause, Cost, sets(Wanted, Others, Negatives)),
    relation_candidates(Task, Around, Node, Extensions),
    Scoring = scoring(Price, _, _, Least0, _, weights(WantedWeight, OtherWeight, NegativeWeight)),
    State0 = best(Top, _, _)-_,
    Least is max(Least0, Top + Price * (Cost + 0.5)),
    weighted(Task.base, Wanted, WantedWeight, Positives, MorePositives),
    weighted(Task.base, Others, OtherWeight, MorePositives, []),
    weighted(Task.base, Negatives, NegativeWeight, Against, []),
    coverage_counts(Task.base, Clause, Extensions, evidence(Task.seed, Least, Positives, Against), Counts),
    Before is NegativeWeight * popcount(Negatives) - 0.001,
    Task.language = language(Modes, _, _),
    foldl(counted_child(Scoring, Node, Before-Modes), Counts, State0, State).

affirmed(lit(_, _)-_).

flag_children([], _, _, State, State).
flag_children([Goal-Bits|Flags], Scoring, Node, State0, State) :-
    Node = node(_, Cost0, sets(Wanted, Others, Negatives)),
    Scoring = scoring(Price, _, _, _, _, weights(WantedWeight, OtherWeight, NegativeWeight)),
    State0 = best(Top, _, _)-_,
    P is WantedWeight * popcount(Wanted /\ Bits) + OtherWeight * popcount(Others /\ Bits),
    (   P - Price * (Cost0 + 1) > Top,
        Left is Negatives /\ Bits,
        Left =\= Negatives
    ->  N is NegativeWeight * popcount(Left),
        ( Goal = not(_) -> Cost is Cost0 + 2 ; Cost is Cost0 + 1 ),
        consider(Scoring, Node, flag(Goal-Bits), P, N, Cost, State0, State1)
    ;   State1 = State0
    ),
    flag_children(Flags, Scoring, Node, State1, State).

weighted(Base, Bits, Weight, Weighted, Rest) :-
    examples(Base, Bits, Examples),
    findall(example(Number, Arguments, Weight), member(Number-Arguments, Examples), Weighted, Rest).

% A step must shut out a negative, or be a plain link to an object for a later step.
counted_child(Scoring, Node, Before-Modes, counts(Goals, P, N), State0, State) :-
    Node = node(Clause, Cost0, _),
    (   ( N < Before ; link(Modes, Clause, Goals) )
    ->  goals_cost(Goals, Added),
        Cost is Cost0 + Added,
        consider(Scoring, Node, Goals, P, N, Cost, State0, State)
    ;   State = State0
    ).
counted_child(Scoring, Parent, Before, cuts(Goals0, Operator, Variable, Choice, Cuts), State0, State) :-
    Parent = node(Clause, Cost0, Sets),
    Scoring = scoring(_, Noise, Prior, _, _, _),
    choice_cost(Noise, Choice, Extra),
    Cost is Cost0 + Extra,
    Node = node(Clause, Cost, Sets),
    findall(Gain-Cut, ( member(Cut, Cuts), Cut = cut(_, _, P, N), foil_gain(Prior, P, N, Gain) ), ByGain),
    findall(Value-Cut, ( member(Cut, Cuts), Cut = cut(_, _, P, N), tolerable(Noise, P, N), Value is P - N ), ByValue),
    findall(Cut, ( member(Scored, [ByGain, ByValue]), sort(1, @>=, Scored, [_-Cut|_]) ), Tops),
    sort(Tops, Distinct),
    findall(counts(Goals, P, N),
            ( member(cut(In, Out, P, N), Distinct),
              bound_between(Operator, In, Out, Bound),
              append(Goals0, [lit(Operator, [Variable, Bound])], Goals)
            ),
            Counts),
    foldl(counted_child(Scoring, Node, Before), Counts, State0, State).

link(Modes, Clause, [lit(Name, Arguments)|_]) :-
    modes_of(Modes, Name, Arguments, Kinds),
    \+ memberchk(number, Kinds),
    \+ memberchk(constant, Kinds),
    next_variable(Clause, Next),
    next_variable(Arguments, Later),
    Later > Next.
