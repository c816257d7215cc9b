:- module(scoring, [score/2, rank_score/2, likes/1, dislikes/1, degree/1]).
:- dynamic base_score/1, item_judged/1, weighted/5.

/** <module> What a weighted theory means

Every exported theory ends with the text below this comment.
*/

%!  score(?Item, -Score) is nondet.
%!  rank_score(?Item, -Score) is nondet.
%
%   How much this person would enjoy Item, and what their list is ordered by.

score(Item, Score) :-
    total_over([likes, dislikes], Item, Score).

rank_score(Item, Score) :-
    total_over([likes, dislikes, picks, skips], Item, Score).

likes(Item) :-
    score(Item, Score),
    Score > 0.

dislikes(Item) :-
    score(Item, Score),
    Score =< 0.

total_over(Heads, Item, Total) :-
    item_judged(Item),
    base_score(Base),
    findall(Value,
            ( weighted(Rule, Head, Weight, Curve, Unit),
              memberchk(Head, Heads),
              Goal =.. [Rule, Item],
              curved_support(Curve, Unit, Goal, Factor),
              Value is Weight * Factor
            ),
            Values),
    sum_list([Base|Values], Total).

curved_support(once, _, Goal, 1) :-
    once(Goal).
curved_support(sum, _, Goal, Support) :-
    aggregate_all(sum(Strength), proof_strength(Goal, Strength), Support).
curved_support(log, Unit, Goal, Factor) :-
    curved_support(sum, Unit, Goal, Support),
    Factor is log(1 + Support / Unit).

% A proof is as strong as the product of its facts' degrees.
proof_strength(Goal, Strength) :-
    (   Goal = degree(Strength)
    ->  true
    ;   Goal = (First, Rest)
    ->  proof_strength(First, FirstStrength),
        proof_strength(Rest, RestStrength),
        Strength is FirstStrength * RestStrength
    ;   predicate_property(Goal, built_in)
    ->  call(Goal),
        Strength = 1
    ;   clause(Goal, Body),
        proof_strength(Body, Strength)
    ).

%!  degree(+Degree) is det.
%
%   The body of a fact that holds to some degree only.

degree(_).
