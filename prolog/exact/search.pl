:- module(search, [best_clause/3, bare_clause/4, large_vocabulary/2]).

/** <module> The best specialization of a clause, guided by one example

Flags are searched first, on all examples, since bitsets make that cheap.
Relations are then searched on a sample. A result that the other examples
refute is searched for again, with some of them added to the sample.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [foldl/4, partition/4]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module('../core/bitsets').
:- use_module('../core/clause_terms').
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module('../refine/description').
:- use_module('../refine/modes').
:- use_module(beam).
:- use_module(candidates).
:- use_module(clause_score).

other_weight(0.25).

%!  best_clause(+Task, +Roots, -Clause) is semidet.
%
%   Clause is the best tolerable specialization found of one of the Roots,
%   which are unfolded. Task is a context of context.pl with these keys more:
%
%     - seed: a positive example that Clause must cover, or `none`;
%     - wanted, others: the positives to cover, and those that count less;
%     - against: the negatives to avoid;
%     - keep: `all` if every wanted positive must be covered, else `most`;
%     - moves: `add` literals, `negate` them, or `both`;
%     - steps: the most extensions to add.

best_clause(Task0, Roots, Clause) :-
    with_breadth(Task0, Task),
    literal_price(Task, Price),
    ( Task.noise =:= 0 -> Floor = -1000 ; Floor = Price ),
    foldl(best_from(Task), Roots, best(Floor, none, []), Best),
    best_found(Best, Clause).

% A description in a large vocabulary, such as a text's words, needs a focus.
with_breadth(Task0, Task) :-
    (   Task0.breadth == auto
    ->  ( large_vocabulary(Task0.base, Task0.seed) -> Breadth = 4 ; Breadth = all ),
        Task = Task0.put(breadth, Breadth)
    ;   Task = Task0
    ).

%!  large_vocabulary(+Base, +Number) is semidet.

large_vocabulary(Base, Number) :-
    own_names(Base, Number, Names),
    length(Names, Count),
    Count > 30.

best_found(best(_, node(Parent, _, _), Goals), Clause) :-
    extended(Parent, Goals, Clause).

best_from(Task, Root, Best0, Best) :-
    seed_names(Task, Names),
    flag_candidates(Task, Root, Names, Flags),
    (   Flags == []
    ->  Best1 = Best0
    ;   other_weight(Weight),
        clause_cost(Root, Cost),
        node(Task.base, Root, Cost, sets(Task.wanted, Task.others, Task.against), Node),
        beam_search(Task, weights(1, Weight, 1), flags(Flags), Node, Best0, Best1)
    ),
    (   in_focus(Task, Names, Flags, Best1, Focus)
    ->  seed_description(Task, Focus, Around),
        seed_bits(Task, Seed),
        ( Task.breadth == all -> Steps = Task.steps ; Steps is min(2, Task.steps) ),
        relations(3, Task.put(steps, Steps), Root, Around, Seed, Best1, Best)
    ;   Best = Best1
    ).

%   in_focus(+Task, +Names, +Flags, +Best, -Focus): the names worth a search
%   by proofs. With a `breadth`, for descriptions in a large vocabulary,
%   these are the few that could beat Best by far, and those that nearly all
%   examples have, which may lead to them. A name with a number among its
%   modes is always in focus. Fails if there are none.

in_focus(Task, Names, Flags, _, Focus) :-
    ( Task.breadth == all ; Flags == [] ),
    !,
    findall(Name, member(name(Name, _, _), Names), Focus).
in_focus(Task, Names, _, best(Top, _, _), Focus) :-
    Wanted = Task.wanted,
    Others = Task.others,
    other_weight(Weight),
    (   Task.keep == all
    ->  Least is max(popcount(Wanted), Top + 1)
    ;   Least is max(0.4 * popcount(Wanted), 1.5 * Top + 2)
    ),
    findall(rival(Name, Any, P),
            ( member(name(Name, Any, _), Names),
              P is popcount(Wanted /\ Any) + Weight * popcount(Others /\ Any),
              P >= Least
            ),
            Rivals),
    All is Task.positives \/ Task.negatives,
    partition(common(All), Rivals, Common, Rare),
    Prior is popcount(Task.positives) / popcount(All),
    Negatives = Task.negatives,
    findall(Gain-Name,
            ( member(rival(Name, Any, P), Rare),
              N is popcount(Negatives /\ Any),
              Known is popcount(Task.positives /\ Any),
              foil_gain(Prior, Known, N, Gain),
              Gain > 5
            ),
            Scored),
    sort(1, @>=, Scored, Ranked),
    findall(Name, ( nth0(Rank, Ranked, _-Name), Rank < Task.breadth ), Chosen),
    (   Chosen == []
    ->  Words = []
    ;   findall(Name, member(rival(Name, _, _), Common), Words, Chosen)
    ),
    get_dict(language, Task, language(Modes, _, _)),
    findall(Name,
            ( member(Name/_-Kinds, Modes), memberchk(number, Kinds), memberchk(name(Name, _, _), Names),
              \+ memberchk(Name, Words)
            ),
            Focus, Words),
    Focus \== [].

common(All, rival(_, Any, _)) :-
    popcount(Any /\ All) >= 0.8 * popcount(All).

seed_description(Task, Names, Around) :-
    (   Task.moves == negate
    ->  Around = []
    ;   cut_description(Task.base, Task.language, Names, Task.seed, Facts),
        around(Facts, Around)
    ).

relations(Rounds, Task, Root, Around, Needed, Best0, Best) :-
    ( Rounds =:= 0 -> example_count(Task.base, Size) ; Size = Task.sample ),
    other_weight(Weight),
    sampled(Size, Needed, Task.wanted, 1, Wanted, WantedWeight),
    sampled(Size, Needed, Task.others, Weight, Others, OtherWeight),
    sampled(Size, Needed, Task.against, 1, Negatives, NegativeWeight),
    clause_cost(Root, Cost),
    node(Task.base, Root, Cost, sets(Wanted, Others, Negatives), Node),
    beam_search(Task, weights(WantedWeight, OtherWeight, NegativeWeight), relations(Around), Node, Best0, Best1),
    (   Best1 \== Best0,
        Task.noise =:= 0,
        best_found(Best1, Clause),
        refuting(Task, Clause, Wanted \/ Negatives, Refuting),
        Refuting =\= 0
    ->  spread_bits(Task.sample, Refuting, Some),
        More is Needed \/ Some,
        Left is Rounds - 1,
        relations(Left, Task, Root, Around, More, Best0, Best)
    ;   Best = Best1
    ).

sampled(Size, Needed, Bits, Weight0, Sample, Weight) :-
    spread_bits(Size, Bits, Spread),
    Sample is Spread \/ (Bits /\ Needed),
    Weight is Weight0 * max(1, popcount(Bits)) / max(1, popcount(Sample)).

refuting(Task, Clause, Seen, Refuting) :-
    ( Task.keep == all -> Required is Task.wanted /\ \ Seen ; Required = 0 ),
    Unseen is Required \/ (Task.against /\ \ Seen),
    covered(Task.base, Clause, Unseen, Covered),
    Refuting is Covered xor Required.

%!  bare_clause(+Base, +Modes, +Number, -Clause) is multi.
%
%   A clause with an empty body that covers example Number. An argument that
%   holds a constant is tried as that constant, and then as a variable.

bare_clause(Base, Modes, Number, clause(lit(Name, Head), [])) :-
    example(Base, Number, Name, Arguments),
    modes_of(Modes, concept(Name), Arguments, Kinds),
    head(Arguments, Kinds, 0, [], Head).

head([], [], _, _, []).
head([Value|Values], [Kind|Kinds], N, Seen, [Term|Terms]) :-
    (   \+ number(Value),
        memberchk(Value-Earlier, Seen)
    ->  Term = Earlier
    ;   (   Kind == constant,
            value_argument(Value, Term)
        ;   Term = v(N)
        )
    ),
    Next is N + 1,
    head(Values, Kinds, Next, [Value-Term|Seen], Terms).
