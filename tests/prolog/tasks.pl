:- module(tasks, [with_learner/5, example_from/2, search_task/3, normal_clause/2]).

/** <module> A configured learner and its search tasks, for the tests

An example is written +Atom or -Atom, or with facts of its own as +Atom:Facts.
The concept is f.
*/

:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [group_pairs_by_key/2]).
:- use_module('../../prolog/core/clauses').
:- use_module('../../prolog/exact/context').
:- use_module('../../prolog/exact/revise').
:- use_module('../../prolog/exact/theory').
:- use_module(support).

:- meta_predicate with_learner(+, +, +, -, 0).

%!  with_learner(+Settings, +Facts, +Examples, -Base, :Goal) is semidet.
%
%   The Examples are known, and nothing is learned yet.

with_learner(Settings, Facts, Written, Base, Goal) :-
    append(Settings,
           [ noise-0, uses-[], modes-[], infer_modes-false, hidden-[], given-[], split-true, paper-false, bias-none,
             max_length-10, max_negations-2, beam-3, lookahead-3, depth-4, breadth-auto, sample-60, seeds-2,
             effort-1_000_000, abducibles-[], constraints-[], recursion-false, invention-false
           ],
           Listed),
    sort(1, @<, Listed, Pairs),
    maplist(example_from, Written, Examples),
    with_base(Facts, [], Base, tasks:started(Base, Pairs, Examples, Goal)).

started(Base, Pairs, Examples, Goal) :-
    configure(Base, Pairs),
    take(Base, Examples),
    call(Goal).

example_from(Signed:Facts, example(Label, Name, Arguments, Description)) :-
    !,
    example_from(Signed, example(Label, Name, Arguments, [])),
    findall(Key-Row, ( member(Fact, Facts), Fact =.. [Key|Row] ), Rows),
    sort(Rows, Sorted),
    group_pairs_by_key(Sorted, Description).
example_from(+Atom, example(positive, Name, Arguments, [])) :- Atom =.. [Name|Arguments].
example_from(-Atom, example(negative, Name, Arguments, [])) :- Atom =.. [Name|Arguments].

%!  search_task(+Base, +Changes:dict, -Task) is det.
%
%   To cover example 0 and most other positives, and no negative.

search_task(Base, Changes, Task) :-
    context(Base, f, Context),
    Usual = Context.put(_{seed: 0, wanted: Context.positives, others: 0, against: Context.negatives,
                          keep: most, moves: add, steps: 3}),
    Task = Usual.put(Changes).

normal_clause(Written, Clause) :-
    clause_from(Written, Clause0),
    normalized(Clause0, Clause).
