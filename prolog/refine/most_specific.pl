:- module(most_specific, [example_clause/3, alike/4]).

/** <module> An example as a clause, with its objects turned into variables

This is the paper's new clause. It covers just the examples that have all its
facts, so it also shows which examples no clause can tell apart.
*/

:- use_module(library(apply), [foldl/4, foldl/5, partition/4]).
:- use_module(library(lists), [append/3, member/2, select/3]).
:- use_module('../core/bitsets').
:- use_module('../core/clause_terms').
:- use_module('../core/clauses').
:- use_module('../core/fact_base').
:- use_module('../core/prover').
:- use_module(description).
:- use_module(modes).

%!  example_clause(+Context, +Number, -Clause) is det.
%
%   Numbers and constants stay. What is not linked to the head is left out.

example_clause(Context, Number, clause(Head, Body)) :-
    example(Context.base, Number, Concept, Values),
    Context.language = language(Modes, _, _),
    modes_of(Modes, concept(Concept), Values, Kinds),
    typed_arguments(Kinds, Values, Typed),
    whole_description(Context, Number, Facts),
    subject(Typed, Subject),
    literal(fact(Concept, Values, Subject), Head, [], Pairs0),
    foldl(literal, Facts, Literals, Pairs0, _),
    variables_of(Head, Bound),
    depth_first(Literals, Bound, Bound, Body).

% What an example is about is an object, even if its id is a number.
subject([], []).
subject([First|Others], [object(Value)|Others]) :-
    arg(1, First, Value).

literal(fact(Name, _, Typed), lit(Name, Arguments), Pairs0, Pairs) :-
    foldl(term, Typed, Arguments, Pairs0, Pairs).

term(Typed, Term, Pairs0, Pairs) :-
    arg(1, Typed, Value),
    (   ( Typed = object(_) ; \+ number(Value) ),
        memberchk(Value-Known, Pairs0)
    ->  Term = Known, Pairs = Pairs0
    ;   Typed = object(_)
    ->  length(Pairs0, N), Term = v(N), Pairs = [Value-Term|Pairs0]
    ;   value_argument(Value, Term), Pairs = Pairs0
    ).

% All about one object comes before the next object, so that a wrong pairing fails early.
depth_first(Literals, Stack0, Bound0, Body) :-
    partition(within(Bound0), Literals, Tests, Open),
    append(Tests, More, Body),
    (   append(_, [Variable|Older], Stack0),
        select(Link, Open, Rest),
        Link = lit(_, Arguments),
        memberchk(Variable, Arguments)
    ->  findall(v(N), ( member(v(N), Arguments), \+ memberchk(v(N), Bound0) ), New),
        append(New, [Variable|Older], Stack),
        append(New, Bound0, Bound),
        More = [Link|Later],
        depth_first(Rest, Stack, Bound, Later)
    ;   More = []
    ).

within(Bound, lit(_, Arguments)) :-
    \+ ( member(v(N), Arguments), \+ memberchk(v(N), Bound) ).

%!  alike(+Context, +Number, -Other, -How) is semidet.
%
%   Other has the other label. How is `same` if the two have the same facts,
%   or `fewer` if the negative one has all that the positive one has.

alike(Context, Number, Other, How) :-
    context{positives: Positives, negatives: Negatives} :< Context,
    findall(Kind-Candidate,
            (   getbit(Positives, Number) =:= 1
            ->  has_all(Context, Number, Negatives, Candidate),
                ( has_all(Context, Candidate, 1 << Number, _) -> Kind = same ; Kind = fewer )
            ;   has_all(Context, Number, Positives, Candidate),
                has_all(Context, Candidate, 1 << Number, _),
                Kind = same
            ),
            Found),
    sort(1, @>=, Found, [How-Other|_]).

has_all(Context, Number, Examples, Other) :-
    example_clause(Context, Number, Clause),
    Within is Examples,
    covered(Context.base, Clause, Within, Bits),
    spread_bits(20, Bits, Some),
    bit_member(Other, Some).
