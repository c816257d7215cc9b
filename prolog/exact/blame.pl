:- module(blame, [lower_repair/5]).

/** <module> Repairing a wrong proof in a clause lower in the hierarchy

A proof of a negative example may rest on an instance of a lower concept
that nobody labelled. The lower clause is at fault if one more goal in it
blocks the proof and makes no other example wrong, of any concept.
*/

:- use_module(library(apply), [maplist/2, maplist/3]).
:- use_module(library(lists), [member/2, selectchk/3]).
:- use_module('../core/bitsets').
:- use_module('../core/clause_terms').
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module('../refine/description').
:- use_module('../refine/specialize').
:- use_module(context).
:- use_module(theory).

%!  lower_repair(+Context, +Number, +Clause, +MostCost, -Change) is semidet.
%
%   Clause covers the negative example Number. Make Change, which adds goals
%   that cost MostCost or less, to the deepest clause of its proof that is
%   at fault.

lower_repair(Context, Number, Clause, MostCost, change(Step, [Lower], [Repaired])) :-
    Base = Context.base,
    memberchk(Context.concept-[_|_], Context.uses),
    findall(Use, used_below(Base, Clause, Number, Use), Uses),
    member(Lower-Arguments, Uses),
    Lower = clause(lit(Concept, _), _),
    context(Base, Concept, LowerContext),
    unfolded(Lower, Open),
    findall(Cost-Goals,
            ( candidate(LowerContext, Context, Clause, Lower, Number-Arguments, Goals),
              goals_cost(Goals, Cost),
              Cost =< MostCost
            ),
            Candidates),
    sort(Candidates, Cheapest),
    member(_-Goals, Cheapest),
    extended(Open, Goals, Longer),
    matches(Base, Longer, Number, Arguments, 1, []),
    normalized(Longer, Repaired),
    harmless(Base, Concept, Lower, Repaired, Context.concept-Number),
    !,
    ( Goals = [not(_)] -> Step = 'add negation' ; Step = 'add literals' ).

% The lower clauses in Clause's proof of an example, with what each proves, deepest first.
used_below(Base, Clause, Number, Use) :-
    example(Base, Number, _, Arguments),
    used_below(Base, Clause, Number, Arguments, Use).

used_below(Base, Clause, Scope, Arguments, Use) :-
    proof(Base, Clause, Scope, Arguments, clause(_, Body)),
    member(lit(Concept, Shown), Body),
    recall(Base, concept(Concept), _),
    maplist(argument_value, Shown, Values),
    firing(Base, Concept, Values, Scope, Clauses),
    sort(Clauses, [Lower|_]),
    (   used_below(Base, Lower, Scope, Values, Use)
    ;   Use = Lower-Values
    ).

% Goals true of a right use of the lower clause, or negations of those true of the wrong use.
candidate(LowerContext, Context, Clause, Lower, _, Goals) :-
    once(right_use(LowerContext, Context, Clause, Lower, Use)),
    suggestion(LowerContext, Lower, Use, Goals).
candidate(LowerContext, _, _, Lower, WrongUse, [not(Negated)]) :-
    LowerContext.max_negations > 0,
    suggestion(LowerContext, Lower, WrongUse, Goals),
    unfolded(Lower, Open),
    negatable(Open, Goals, Negated).

right_use(LowerContext, _, _, Lower, Number-Arguments) :-
    covered(LowerContext.base, Lower, LowerContext.positives, Bits),
    bit_member(Number, Bits),
    example(LowerContext.base, Number, _, Arguments).
right_use(_, Context, Clause, Lower, Number-Arguments) :-
    bit_member(Number, Context.positives),
    used_below(Context.base, Clause, Number, Lower-Arguments).

suggestion(Context, Lower, Number-Arguments, Goals) :-
    unfolded(Lower, Open),
    matches(Context.base, Open, Number, Arguments, 4, Environments),
    whole_description(Context, Number, Facts),
    around(Facts, Around),
    Context.language = language(Modes, _, _),
    extensions(Open, Environments, Modes, Around, options(2, tight), Extensions),
    member(Goals-_, Extensions).

% Swap the clauses, and swap them back unless that rights the example and wrongs no other.
harmless(Base, Concept, Old, New, Upper-Number) :-
    dependents(Base, Concept, Dependents),
    Affected = [Concept|Dependents],
    all_errors(Base, Affected, Before),
    maplist(rules(Base), Affected, Saved),
    Saved = [Rules0|_],
    selectchk(rule(Old, _), Rules0, Others),
    rule(Base, Concept, New, Rule),
    (   catch(( set_rules(Base, Concept, [Rule|Others]), maplist(refresh(Base), Dependents) ),
              Stop,
              ( maplist(set_rules(Base), Affected, Saved), throw(Stop) )),
        all_errors(Base, Affected, After),
        After /\ \ Before =:= 0,
        errors(Base, Upper, Left),
        getbit(Left, Number) =:= 0
    ->  true
    ;   maplist(set_rules(Base), Affected, Saved),
        fail
    ).
