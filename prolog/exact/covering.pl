:- module(covering,
          [ new_rule/5, finished_rule/5, without_redundant/4, given/2, gain/4, weakly_explained/3, with_beam_width/3,
            remaining/4, best_addition/4, greedy/5, theory_cost/3, size_cost/3, compresses/2, convincing/2,
            clauses_apart/3, by_programs/2
          ]).

/** <module> Making clauses that are short, and keeping only those needed

The steps of revision share these. Context is as in context/3.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [exclude/3, foldl/4]).
:- use_module(library(lists), [member/2, select/3]).
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module('../refine/generalize').
:- use_module(clause_score).
:- use_module(search).
:- use_module(theory).
:- autoload('../refine/most_specific', [example_clause/3]).

%!  new_rule(+Context, +Seed, +Wanted, +Against, -Rule) is semidet.
%
%   Rule covers the positive example Seed and as many Wanted as it can, and
%   avoids the negatives Against. Its literals are facts of Seed with their
%   objects turned into variables. With exact labels, a search that fails is
%   tried again with negations and with every name in the description. The
%   paper's rule has all those facts.

new_rule(Context, Seed, Wanted, Against, Rule) :-
    Context.paper == true,
    !,
    example_clause(Context, Seed, Clause),
    \+ covers_any(Context.base, Clause, Against),
    finished_rule(Context, Wanted, Against, Clause, Rule).
new_rule(Context, Seed, Wanted, Against, Rule) :-
    Context.language = language(Modes, _, _),
    findall(Root, bare_clause(Context.base, Modes, Seed, Root), Roots),
    ( Context.noise =:= 0 -> Others is Context.positives /\ \ Wanted ; Others = 0 ),
    Task = Context.put(_{seed: Seed, wanted: Wanted, others: Others, against: Against, keep: most,
                         steps: Context.max_length}),
    (   best_clause(Task.put(moves, Context.get(moves, add)), Roots, Clause)
    ->  true
    ;   Context.noise =:= 0,
        best_clause(Task.put(_{moves: both, breadth: all}), Roots, Clause)
    ),
    finished_rule(Context, Wanted, Against, Clause, Rule).

%!  finished_rule(+Context, +Wanted, +Against, +Clause, -Rule) is det.
%
%   Rule is Clause, normalized and without the goals that Against does not
%   need. With noise a goal must also keep out more than it costs. The paper
%   drops nothing.

finished_rule(Context, Wanted, Against, Clause0, rule(Clause, Bits)) :-
    unfolded(Clause0, Clause1),
    rule(Context.base, Context.concept, Clause1, Rule),
    (   Context.paper == true
    ->  Rule = rule(Clause2, Bits)
    ;   shortened(Context, Wanted, Against, Rule, rule(Clause2, Bits))
    ),
    normalized(Clause2, Clause).

shortened(Context, Wanted, Against, Rule0, Rule) :-
    Rule0 = rule(Clause0, _),
    shortenings(Clause0, Clauses),
    (   member(Clause, Clauses),
        no_worse(Context, Wanted, Against, Rule0, Clause, Rule1)
    ->  shortened(Context, Wanted, Against, Rule1, Rule)
    ;   Rule = Rule0
    ).

no_worse(Context, Wanted, Against, rule(Clause0, Bits0), Clause, rule(Clause, Bits)) :-
    (   Context.noise =:= 0
    ->  Rejected is Against /\ \ Bits0,
        \+ covers_any(Context.base, Clause, Rejected),
        rule(Context.base, Context.concept, Clause, rule(_, Bits))
    ;   rule(Context.base, Context.concept, Clause, rule(_, Bits)),
        tolerable(Context.noise, popcount(Bits /\ Context.positives), popcount(Bits /\ Against)),
        gain(Context, Wanted-Against, rule(Clause0, Bits0), Before),
        gain(Context, Wanted-Against, rule(Clause, Bits), After),
        After >= Before
    ),
    Bits0 /\ Context.positives /\ \ Bits =:= 0.

%!  gain(+Context, +Sets, +Rule, -Gain) is det.
%
%   What Rule is worth, counting only the examples in Wanted-Against.

gain(Context, Wanted-Against, rule(Clause, Bits), Gain) :-
    literal_price(Context, Price),
    clause_cost(Clause, Cost),
    Gain is popcount(Bits /\ Wanted) - popcount(Bits /\ Against) - Price * (Cost + 1).

%!  without_redundant(+Context, +Rules0, -Rules, -Dropped) is det.
%
%   Drop, weakest first, each clause whose positives the others cover, or
%   with noise each that adds less than it costs. A given clause knows more
%   than its examples show, so it goes only if another subsumes it.

without_redundant(Context, Rules0, Rules, Dropped) :-
    foldl(with_overlap, Rules0, 0-0, _-Twice),
    Wanted is Context.positives /\ \ Twice,
    Against is Context.negatives /\ \ Twice,
    redundant(Rules0, Context, Context.noise, Context.given, Wanted-Against, Rules0, Redundant),
    (   sort(Redundant, [_-Rule|_])
    ->  once(select(Rule, Rules0, Rules1)),
        Rule = rule(Clause, _),
        Dropped = [Clause|More],
        without_redundant(Context, Rules1, Rules, More)
    ;   Rules = Rules0,
        Dropped = []
    ).

%!  given(+Clauses, +Rule) is semidet.
%
%   Rule is one of the given Clauses, or a revision of one that no example
%   has met yet: a learned clause always covers its seed.

given(Clauses, rule(Clause, Bits)) :-
    Clauses \== [],
    ( Bits =:= 0 -> true ; memberchk(Clause, Clauses) ).

with_overlap(rule(_, Bits), Once0-Twice0, Once-Twice) :-
    Twice is Twice0 \/ (Once0 /\ Bits),
    Once is Once0 \/ Bits.

redundant([], _, _, _, _, _, []).
redundant([Rule|Rules], Context, Noise, Given, Wanted-Against, All, Redundant) :-
    Rule = rule(Clause, Bits),
    (   (   given(Given, Rule)
        ->  member(rule(Other, _), All),
            Other \== Clause,
            subsumes(Other, Clause)
        ;   Noise =:= 0
        ->  Bits /\ Wanted =:= 0
        ;   gain(Context, Wanted-Against, Rule, Gain),
            Gain =< 0
        )
    ->  clause_cost(Clause, Cost),
        Strength is popcount(Bits /\ Context.positives) - Cost / 100,
        Redundant = [Strength-Rule|More]
    ;   Redundant = More
    ),
    redundant(Rules, Context, Noise, Given, Wanted-Against, All, More).

%!  weakly_explained(+Context, +Rules, -Wanted) is det.
%
%   The positives that a new clause should try to cover: all but those of a
%   clause that covers too many to be a coincidence. With noise, only those
%   that no clause covers.

weakly_explained(Context, Rules, Wanted) :-
    (   Context.noise =:= 0
    ->  exclude(weak(Context.positives), Rules, Solid)
    ;   Solid = Rules
    ),
    explained(Solid, Bits),
    Wanted is Context.positives /\ \ Bits.

weak(Positives, rule(clause(_, Body), Bits)) :-
    length(Body, Length),
    popcount(Bits /\ Positives) < 4 * (Length + 1).

%!  with_beam_width(+Context0, +Rules, -Context) is det.
%
%   A theory of many clauses is fitting odd cases, where a wide search costs
%   much and gains little. So from then on the search is narrower.

with_beam_width(Context0, Rules, Context) :-
    (   Rules = [_, _, _, _|_],
        Context0.beam > 1
    ->  Beam is (Context0.beam + 2) // 3,
        Seeds is (Context0.seeds + 1) // 2,
        Context = Context0.put(_{beam: Beam, seeds: Seeds})
    ;   Context = Context0
    ).

%!  remaining(+Context, +Against, +Rules, -Sets) is det.
%
%   Sets is Wanted-Against, without the examples that Rules cover.

remaining(Context, Against0, Rules, Wanted-Against) :-
    explained(Rules, Covered),
    Wanted is Context.positives /\ \ Covered,
    Against is Against0 /\ \ Covered.

%!  best_addition(+Context, +Sets, +Candidates, -Rule) is semidet.

best_addition(Context, Wanted-Against, Candidates, Best) :-
    findall(Gain-Rule,
            ( member(Rule, Candidates),
              Rule = rule(_, Bits),
              Bits /\ Wanted =\= 0,
              gain(Context, Wanted-Against, Rule, Gain),
              ( Context.noise =:= 0 -> true ; Gain > 0 )
            ),
            Scored),
    sort(1, @>=, Scored, [_-Best|_]).

%!  greedy(+Context, +Against, +Pool, +Rules0, -Rules) is det.
%
%   Add the best rule of Pool for as long as one helps.

greedy(Context, Against, Pool, Rules0, Rules) :-
    remaining(Context, Against, Rules0, Sets),
    (   best_addition(Context, Sets, Pool, Rule)
    ->  greedy(Context, Against, Pool, [Rule|Rules0], Rules)
    ;   Rules = Rules0
    ).

%!  theory_cost(+Context, +Rules, -Cost) is det.
%!  size_cost(+Context, +Rules, -Cost) is det.
%
%   The price of the errors and of the clauses, and that of the clauses alone.
%   A head variable that nothing binds costs more than a literal that would.

theory_cost(Context, Rules, Cost) :-
    explained(Rules, Covered),
    size_cost(Context, Rules, Size),
    error_price(Context.noise, Price),
    Cost is Price * popcount(Covered xor Context.positives) + Size.

size_cost(Context, Rules, Cost) :-
    literal_price(Context, Price),
    foldl(with_length, Rules, 0, Length),
    Cost is Price * Length.

with_length(rule(Clause, _), Length0, Length) :-
    clause_cost(Clause, Cost),
    findall(x, ( Clause = clause(_, [_|_]), open_head(Clause, _) ), Open),
    length(Open, Count),
    Length is Length0 + Cost + 1 + 1.5 * Count.

%!  compresses(+Context, +Rules) is semidet.
%!  convincing(+Context, +Rules) is semidet.
%
%   Rules make no error, and are too short to be a list of the examples. To
%   convince, each must also have a few examples that no other explains.

compresses(Context, Rules) :-
    explained(Rules, Covered),
    Covered =:= Context.positives,
    foldl(with_length, Rules, 0, Length),
    ( interdependent(Rules) -> true ; popcount(Covered) >= 1.5 * Length ).

convincing(Context, Rules) :-
    compresses(Context, Rules),
    (   interdependent(Rules)
    ->  true
    ;   \+ ( select(rule(_, Bits), Rules, Others), explained(Others, Elsewhere), popcount(Bits /\ \ Elsewhere) < 3 )
    ).

%!  clauses_apart(+Rules, +Others, -Clauses) is det.

clauses_apart(Rules, Others, Clauses) :-
    findall(Clause, ( member(rule(Clause, _), Rules), \+ memberchk(rule(Clause, _), Others) ), Clauses).

%!  by_programs(+Context, +Rules) is semidet.
%
%   The concept is revised by the search for programs, not clause by clause.

by_programs(Context, Rules) :-
    Context.paper == false,
    ( Context.bias \== none -> true ; interdependent(Rules) ),
    \+ described(Context.base).
