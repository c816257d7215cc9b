:- module(clause_score, [literal_price/2, error_price/2, choice_cost/3, tolerable/3, foil_gain/4, most_goals/2]).

/** <module> What makes one clause better than another

A clause is worth the positive examples that it covers, less the negative
ones, less a price for its length. P and N are weights of examples covered,
and Noise is the share of labels that may be wrong.
*/

:- set_prolog_flag(optimise, true).

%!  literal_price(+Context, -Price) is det.
%
%   How many examples a literal must explain. With exact labels length only
%   breaks near ties. With noise it guards against learning that noise. A bias
%   leaves fewer literals to choose from, so each says less.

literal_price(Context, Price) :-
    context{noise: Noise, bias: Bias} :< Context,
    (   Noise =:= 0
    ->  Price = 0.25
    ;   Bias == none
    ->  Price is 1 + 2 * Noise
    ;   Price is 0.5 + Noise
    ).

%!  error_price(+Noise, -Price) is det.

error_price(Noise, Price) :-
    ( Noise =:= 0 -> Price = 1000 ; Price = 1 ).

%!  choice_cost(+Noise, +Choice, -Cost) is det.
%
%   What a bound costs beyond its length, when any of an example's Choice
%   values may satisfy it: among many, chance supplies one that fits.

choice_cost(Noise, Choice, Cost) :-
    (   Noise =:= 0
    ->  Cost = 0
    ;   Cost is log(Choice) / log(2)
    ).

%!  tolerable(+Noise, +P, +N) is semidet.
%
%   Wrong labels could account for N, give or take a standard deviation.
%   They need not be spread evenly, so a clause may have twice its share.

tolerable(Noise, P, N) :-
    (   N =:= 0
    ->  true
    ;   N < P,
        N =< 2 * Noise * (P + N) + sqrt(Noise * (1 - Noise) * (P + N))
    ).

%!  foil_gain(+Prior, +P, +N, -Gain) is det.
%
%   The information that an unfinished clause has gained about its
%   positives, over a start whose precision was Prior.

foil_gain(Prior, P, N, Gain) :-
    Gain is P * log((P + 0.01) / (P + N + 0.01) / Prior).

%!  most_goals(+Settings, -Cost) is det.
%
%   The highest cost, as in clause_cost/2, that a learned clause may have.

most_goals(Settings, Cost) :-
    Cost is Settings.max_length + 0.5.
