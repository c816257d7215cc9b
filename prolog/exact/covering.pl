:- module(covering, [new_rule/5, finished_rule/5, needless/4, given/2, gain/4, weakly_explained/3, paced/3]).

/** <module> Making clauses that are short, and keeping only those needed

The steps of revision share these. Context is as in context/3.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [exclude/3, foldl/4]).
:- use_module(library(lists), [member/2, select/3]).
:- use_module('../core/clauses').
:- use_module('../core/prover').
:- use_module('../refine/generalize').
:- use_module(clause_score).
:- use_module(search).
:- use_module(theory).

%!  new_rule(+Context, +Seed, +Wanted, +Against, -Rule) is semidet.
%
%   Rule covers the positive example Seed and as many Wanted as it can, and
%   avoids the negatives Against. Its literals are facts of Seed with their
%   objects turned into variables. With exact labels, a search that fails is
%   tried again with negations and with every name in the description.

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
%   need. With noise a goal must also keep out more than it costs.

finished_rule(Context, Wanted, Against, Clause0, rule(Clause, Bits)) :-
    unfolded(Clause0, Clause1),
    rule(Context.base, Context.concept, Clause1, Rule),
    shortened(Context, Wanted, Against, Rule, rule(Clause2, Bits)),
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
    literal_price(Context.noise, Price),
    clause_cost(Clause, Cost),
    Gain is popcount(Bits /\ Wanted) - popcount(Bits /\ Against) - Price * (Cost + 1).

%!  needless(+Context, +Rules0, -Rules, -Dropped) is det.
%
%   Drop, weakest first, each clause whose positives the others cover, or
%   with noise each that adds less than it costs. A given clause knows more
%   than its examples show, so it goes only if another subsumes it.

needless(Context, Rules0, Rules, Dropped) :-
    foldl(with_overlap, Rules0, 0-0, _-Twice),
    Wanted is Context.positives /\ \ Twice,
    Against is Context.negatives /\ \ Twice,
    idle(Rules0, Context, Context.noise, Context.given, Wanted-Against, Rules0, Idle),
    (   sort(Idle, [_-Rule|_])
    ->  once(select(Rule, Rules0, Rules1)),
        Rule = rule(Clause, _),
        Dropped = [Clause|More],
        needless(Context, Rules1, Rules, More)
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

idle([], _, _, _, _, _, []).
idle([Rule|Rules], Context, Noise, Given, Wanted-Against, All, Idle) :-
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
        Idle = [Strength-Rule|More]
    ;   Idle = More
    ),
    idle(Rules, Context, Noise, Given, Wanted-Against, All, More).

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

%!  paced(+Context0, +Rules, -Context) is det.
%
%   A theory of many clauses is fitting odd cases, where a wide search costs
%   much and gains little. So from then on the search is narrower.

paced(Context0, Rules, Context) :-
    (   Rules = [_, _, _, _|_],
        Context0.beam > 1
    ->  Beam is (Context0.beam + 2) // 3,
        Seeds is (Context0.seeds + 1) // 2,
        Context = Context0.put(_{beam: Beam, seeds: Seeds})
    ;   Context = Context0
    ).
