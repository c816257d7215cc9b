:- module(agenda, [searched/5]).

/** <module> Which table to deepen next, and when to stop

The work is a queue of jobs: to make a table, or to take one a level deeper
and look in it for clauses. The cheapest job goes first, but a table's _rank_
multiplies its price, and the Nth branch of a table has N times its rank. So
every table gets its turn, and simple ones get most.

The clauses found stay in a pool, from which the positives are covered afresh
after each job. The state is a dict: the pool, the best rules so far with their
cost, the inferences spent when they were found, and the tables seen.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(heaps), [add_to_heap/4, get_from_heap/4, list_to_heap/2]).
:- use_module(library(lists), [append/3, member/2, nth1/3, select/3, selectchk/3]).
:- use_module('../core/bitsets').
:- use_module('../core/clauses').
:- use_module('../core/prover').
:- use_module('../exact/clause_score').
:- use_module('../exact/covering').
:- use_module('../exact/theory').
:- use_module('../exact/program_coverage').
:- use_module(binding_table).
:- use_module(conjunctions).
:- use_module(invention).
:- use_module(language).
:- use_module(recursion).

most(rows, 40_000).
most(clauses, 30).

%!  searched(+Context, +Pool, +Budget, +Aim, -Rules) is det.
%
%   Rules are the cheapest program found for the examples of Context, within
%   Budget inferences. Pool holds rules to start from. If Aim is `right` the
%   first program with no error will do, and if `short` the search goes on.

searched(Context, Pool, Budget, Aim, Rules) :-
    statistics(inferences, Start),
    program_cost(Context, [], Cost),
    State0 = state{pool: Pool, rules: [], cost: Cost, found: 0, seen: [], start: Start},
    combined(Context, State0, State1),
    findall(1000-job(1, Job), first_job(Context, Job), Jobs),
    list_to_heap(Jobs, Queue),
    work(Queue, Context, Budget, Aim, State1, State),
    Rules = State.rules.

first_job(Context, open(clause(Head, []), Variables)) :-
    head_variables(Context, Head, Variables).
first_job(Context, steps) :-
    Context.recursion == true.

work(Queue0, Context, Budget, Aim, State0, State) :-
    spent(State0, Spent),
    patience(Context, Aim, State0, Patience),
    Left is min(Budget, Patience) - Spent,
    (   Left > 0,
        \+ late,
        get_from_heap(Queue0, Price, job(Rank, Job), Queue1)
    ->  Allowed is integer(min(Left, max(2_000_000, 5 * Price / Rank))),
        (   within_effort(job(Job, Context, State0, Done, Made), Allowed, Outcome)
        ->  true
        ;   Outcome = done, Done = State0, Made = []
        ),
        spent(State0, Now),
        Work is Now - Spent,
        (   Outcome == done
        ->  State1 = Done,
            foldl(queued(Rank, Work), Made, Queue1, Queue)
        ;   State1 = State0,
            Dearer is Rank * Allowed,
            add_to_heap(Queue1, Dearer, job(Rank, Job), Queue)
        ),
        work(Queue, Context, Budget, Aim, State1, State)
    ;   State = State0
    ).

spent(State, Spent) :-
    statistics(inferences, Now),
    Spent is Now - State.start.

% A job is expected to take Growth times the work of the one that made it.
queued(Rank0, Work, next(Factor, Growth, Job), Queue0, Queue) :-
    Rank is Rank0 * Factor,
    Price is Rank * Growth * Work,
    add_to_heap(Queue0, Price, job(Rank, Job), Queue).

% The better a program is borne out, the less is spent on looking for a shorter one.
patience(Context, Aim, State, Patience) :-
    state{rules: Rules, found: Found} :< State,
    explained(Rules, Covered),
    (   Context.noise > 0
    ->  Patience is 2 * Found + Context.effort // 6
    ;   Covered =\= Context.positives
    ->  Patience = inf
    ;   Aim == right
    ->  Patience = 0
    ;   Context.definitions == [],
        convincing(Context, Rules)
    ->  length(Rules, Count),
        Patience is 1.5 * Found + Count * Context.effort // 400
    ;   Patience is 3 * Found + Context.effort // 30
    ).

%   job(+Job, +Context, +State0, -State, -Made): Made lists the jobs that
%   follow, as next(Factor, Growth, Job), where Factor multiplies the rank.

job(open(Clause, Variables), Context, State0, State, Made) :-
    Examples is Context.positives \/ Context.negatives,
    clause_table(Context, Clause, Variables, Examples, Table),
    signature(Table, Signature),
    \+ memberchk(Signature, State0.seen),
    job(deepen(Table), Context, State0.put(seen, [Signature|State0.seen]), State, Made).
job(deepen(Table0), Context, State0, State, Made) :-
    deeper(Context, Table0, Table),
    (   Table.level > 1, Table.features == Table0.features
    ->  State-Refuting = State0-0
    ;   get_dict(step, Table, _)
    ->  findall(Errors-Clauses, recursive_program(Context, Table, Clauses, Errors), Programs),
        foldl(tried(Context), Programs, State0-0, State-Refuting)
    ;   findall(Strict, strictness(Context, Strict), Contexts),
        foldl(covered_anew(Table, State0.cost), Contexts, State0.pool, Pool),
        ( Pool == State0.pool -> State = State0 ; combined(Context, State0.put(pool, Pool), State) ),
        Refuting = 0
    ),
    (   Refuting > 0, again(Table, Refuting, Job)
    ->  Made = [next(1, 1, Job)]
    ;   findall(Next, follows(Context, Table, Next), Made)
    ).
job(steps, Context, State, State, Made) :-
    recursive_steps(Context, Steps),
    findall(next(Factor, 1, unroll(Step, 0)), ( nth1(N, Steps, Step), Factor is sqrt(N) ), Made).
job(unroll(Step, Needed), Context, State0, State, Made) :-
    chain_table(Context, Step, Needed, Table),
    job(deepen(Table), Context, State0, State, Made).

% A table of calls has room for few examples. If others refute what fitted those, it is made again with them.
again(Table, Refuting, unroll(Step, Needed)) :-
    Step = Table.step,
    examples_of(Table, Table.fill, Examples),
    Unseen is Refuting /\ \ Examples,
    Unseen > 0,
    spread_bits(5, Unseen, Some),
    Needed is Examples \/ Some.

% Clauses that differ in the order of their literals have the same columns, in some order.
signature(Table, Signature) :-
    table{columns: Columns, marks: Marks} :< Table,
    findall(Hash,
            ( member(column(_, Type, _, Groups), Columns),
              findall(Value-Count, ( member(Value-Rows, Groups), Count is popcount(Rows) ), Counts),
              variant_sha1(Type-Counts, Hash)
            ),
            Hashes),
    msort(Hashes, Sorted),
    variant_sha1(Marks-Sorted, Signature).

follows(Context, Table, next(1, 2, deepen(Table))) :-
    clause(_, Body) = Table.clause,
    length(Body, Length),
    Length + Table.level < Context.longest,
    get_dict(columns, Table, Columns),
    foldl(with_needs, Columns, 0, Needs),
    popcount(Needs) >= Table.level.
follows(Context, Table, next(Factor, Growth, open(Clause, Variables))) :-
    \+ get_dict(step, Table, _),
    table{branches: Branches, clause: clause(Head, Body0), variables: Old, level: Level, columns: Columns} :< Table,
    marks_of(Table, Context.positives, Marks),
    maplist(with_price(Table.fill, Marks), Branches, Priced),
    keysort(Priced, Cheapest),
    nth1(N, Cheapest, _-branch(Needs, Literal, New, _, Count)),
    most(rows, Most),
    Count =< Most,
    literals_of(Table, Needs, Literals),
    append(Literals, [Literal], Added),
    append(Body0, Added, Body),
    length(Body, Length),
    Length < Context.longest,
    findall(Variable-Type, ( member(column(Variable, Type, Own, _), Columns), Own > 0, Own /\ Needs =:= Own ), Behind),
    append(Behind, New, Others),
    append(Old, Others, Variables),
    length(Variables, Width),
    Width =< Context.most_variables,
    Clause = clause(Head, Body),
    Factor is (N + 1) * Level,
    Growth is sqrt(Count / popcount(Table.fill)) / Level.

% Few rows are cheap to search, but worth little if few positive examples have any.
with_price(Fill, Marks, Branch, Price-Branch) :-
    Branch = branch(_, _, _, Rows, Count),
    Price is Count / popcount((Rows + Fill) /\ Marks) ** 2.

with_needs(column(_, _, Own, _), Needs0, Needs) :-
    Needs is Needs0 \/ Own.

% With noise, one broad clause can hide several purer ones that together do better.
strictness(Context, Context).
strictness(Context, Strict) :-
    Context.noise > 0,
    member(Share, [0.5, 0.15]),
    Noise is Share * Context.noise,
    Strict = Context.put(noise, Noise).

covered_anew(Table, Cost, Context, Pool0, Pool) :-
    most(clauses, Most),
    covering(Most, Context, Table, Cost, [], Pool0, Pool).

% Cover the positives from the pool, except where the table has a better clause, which joins the pool.
covering(Most, Context, Table, Cost, Rules, Pool0, Pool) :-
    remaining(Context, Context.negatives, Rules, Wanted-Against),
    size_cost(Context, Rules, Size),
    Most > 0,
    Wanted > 0,
    Size < Cost,
    include(tolerated(Context), Pool0, Usable),
    (   best_addition(Context, Wanted-Against, Usable, Known)
    ->  gain(Context, Wanted-Against, Known, Floor)
    ;   ( Context.noise =:= 0 -> Floor = -1000 ; Floor = 0 )
    ),
    clause_cost(Table.clause, Start),
    Search = search(Table.fill, Start, Wanted, Against),
    (   best_conjunction(Context, Table, Search, table_clause(Context, Table), Floor, Clause-Rows)
    ->  examples_of(Table, Rows, Bits),
        Rule = rule(Clause, Bits),
        ( memberchk(Rule, Pool0) -> Pool1 = Pool0 ; Pool1 = [Rule|Pool0] )
    ;   nonvar(Known),
        Rule = Known,
        Pool1 = Pool0
    ),
    !,
    Fewer is Most - 1,
    covering(Fewer, Context, Table, Cost, [Rule|Rules], Pool1, Pool).
covering(_, _, _, _, _, Pool, Pool).

tolerated(Context, rule(_, Bits)) :-
    tolerable(Context.noise, popcount(Bits /\ Context.positives), popcount(Bits /\ Context.negatives)).

combined(Context, State0, State) :-
    Pool = State0.pool,
    findall(Cost-Rules,
            ( strictness(Context, Strict),
              include(tolerated(Strict), Pool, Usable),
              completed(Context, Usable, [], Cost-Rules)
            ),
            Starts),
    keysort(Starts, [Start|_]),
    exchanged(Context, Pool, Start, Best),
    offered(Context, Best, State0, State).

completed(Context, Pool, Rules0, Cost-Rules) :-
    greedy(Context, Context.negatives, Pool, Rules0, Greedy),
    without_redundant(Context, Greedy, Rules, _),
    program_cost(Context, Rules, Cost).

% A greedy choice is undone where the rest of the pool does better without it.
exchanged(Context, Pool, Cost0-Rules0, Rules) :-
    (   select(Rule, Rules0, Others),
        selectchk(Rule, Pool, Rest),
        completed(Context, Rest, Others, Cost-Rules1),
        Cost < Cost0
    ->  exchanged(Context, Pool, Cost-Rules1, Rules)
    ;   Rules = Rules0
    ).

tried(Context, Errors-Clauses, State0-Refuting0, State-Refuting) :-
    Examples is Context.positives \/ Context.negatives,
    findall(rule(Clause, 0), member(Clause, Clauses), Untried),
    size_cost(Context, Untried, Size),
    error_price(Context.noise, Price),
    with_definitions(Context, Clauses, Definitions),
    append(Definitions, Clauses, Program),
    (   Size + 0.7 * Price * Errors * popcount(Examples) < State0.cost,
        catch(plain_coverage(Context.base, Context.concept, Program, Examples, All), refusal(too_long), fail)
    ->  findall(rule(Clause, Bits), ( member(rule(Clause, Bits), All), memberchk(Clause, Clauses) ), Rules),
        offered(Context, Rules, State0, State),
        explained(Rules, Covered),
        ( Errors + Context.noise =:= 0 -> Wrong is Covered xor Context.positives ; Wrong = 0 ),
        Refuting is Refuting0 \/ Wrong
    ;   State-Refuting = State0-Refuting0
    ).

offered(Context, Rules, State0, State) :-
    program_cost(Context, Rules, Cost),
    (   Cost < State0.cost
    ->  spent(State0, Found),
        State = State0.put(_{rules: Rules, cost: Cost, found: Found})
    ;   State = State0
    ).

% As theory_cost/3, with the definitions that Rules use.
program_cost(Context, Rules, Cost) :-
    maplist(arg(1), Rules, Clauses),
    with_definitions(Context, Clauses, Definitions),
    findall(rule(Definition, 0), member(Definition, Definitions), All, Rules),
    theory_cost(Context, All, Cost).
