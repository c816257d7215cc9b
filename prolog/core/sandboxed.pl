:- module(sandboxed,
          [ new_sandbox/1, free_sandbox/1,
            load_text/4, load_terms/4, add_sandboxed/2, add_trusted/3, remove_sandboxed/2,
            sandboxed_call/3, sandboxed_goal/3,
            sandboxed_predicate/3, sandboxed_rule/4, called/2, reaches/3, refused/4,
            set_context/1, context/1, tabled/1, forget_answers/1
          ]).

/** <module> A user's Prolog program, in a module of its own

    ?- new_sandbox(Box),
       load_text(Box, "kind(B, K) :- tag(B, T), isa(T, K). isa(tents, outdoor).", [dynamic([tag/2])], _),
       add_sandboxed(Box, tag(b1, tents)),
       findall(K, sandboxed_call(Box, kind(b1, K), 100_000), Kinds),
       free_sandbox(Box).

The program can compute and nothing else: see pure_goals.pl. Its predicates
have private names, so reach them only through the predicates here. One that
nothing defines is false. No directive is run: op/3, dynamic/1 and table/1
are understood, and the others are skipped.

Bad text throws refusal(at(Line, Problem)), and Problem is one of syntax(Text),
not_a_fact(Text), unsafe(Text), too_large(Text) and error(Text). Load inside a
transaction, or free the sandbox after a refusal.
*/

:- set_prolog_flag(optimise, true).

:- use_module(library(apply), [foldl/4, maplist/2]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../io/prolog_text').
:- use_module(pure_goals).

:- meta_predicate tabled(0), add_trusted(+, +, 0).

:- dynamic spare/1, defines/4, calls/3, written/4, refused_rule/4, from_library/3.

most_characters(20_000).                        % in a rule

%!  new_sandbox(-Box) is det.
%!  free_sandbox(+Box) is det.
%
%   Prolog has no public way to destroy a module, so it is emptied and reused.

new_sandbox(Box) :-
    (   retract(spare(Box))
    ->  true
    ;   flag(relprof_sandboxes, N, N + 1),
        atom_concat(relprof_sandbox_, N, Box),
        set_module(Box:base(system))
    ).

free_sandbox(Box) :-
    forall(( current_predicate(_, Box:Head), \+ predicate_property(Box:Head, imported_from(_)) ),
           retractall(Box:Head)),
    maplist(retractall, [defines(Box, _, _, _), calls(Box, _, _), written(Box, _, _, _), refused_rule(Box, _, _, _),
                         from_library(Box, _, _)]),
    forget_operators(Box),
    forget_answers(Box),
    assertz(spare(Box)).

%!  load_text(+Box, +Text, +Options, -Counts) is det.
%!  load_terms(+Box, +Terms, +Options, -Counts) is det.
%
%   Add the clauses of Text, or the Terms that text_terms/3 read. Counts is
%   [fact-F, rule-R, skipped-S], the last for directives. The Options are:
%
%     - dynamic(Predicates): each Name/Arity is the caller's to add facts
%       to, even if Prolog or a library has that name.
%     - table(true): table the recursive rules that have no cut, compound
%       term or arithmetic, so that they end on any facts.
%     - unsafe(defer): refuse an unsafe rule only when it is called, and
%       list it in refused/4.

load_text(Box, Text, Options, Counts) :-
    text_terms(Box, Text, Terms),
    load_terms(Box, Terms, Options, Counts).

load_terms(Box, Terms, Options, [fact-Facts, rule-Rules, skipped-Skipped]) :-
    forall(( memberchk(dynamic(Given), Options), member(Predicate, Given) ), define(Box, Predicate, facts)),
    entries(Terms, Box, Entries),
    findall(Predicate, member(table(Predicate), Entries), Tabled),
    maplist(checked(Box, Options), Entries),
    foldl(install(Box, [tabled(Tabled)|Options]), Entries, 0-0, Facts-Rules),
    findall(x, ( member(_-Term, Terms), directive(Term, _) ), Directives),
    length(Directives, Skipped),
    forget_answers(Box).

directive((:- Directive), Directive).
directive((?- Directive), Directive).

% All heads come first: a body may use what a later clause defines.
entries([], _, []).
entries([Line-Term|Terms], Box, Entries) :-
    (   compound(Term),
        compound_name_arity(Term, Name, Arity),
        defines(Box, Name, Arity, _),
        ground(Term)
    ->  Entries = [fact(Term)|More]
    ;   at_line(Line, entry(Term, Line, Box, Entries, More))
    ),
    entries(Terms, Box, More).

entry(Term, _, _, _, _) :- var(Term), !, refuse(not_a_fact, Term).
entry(Term, _, Box, Entries, Rest) :-
    directive(Term, Directive),
    !,
    forall(declares(dynamic, Directive, Predicate), define(Box, Predicate, facts)),
    findall(table(Predicate), declares(table, Directive, Predicate), Entries, Rest).
entry((Head --> Body), Line, Box, Entries, Rest) :-
    !,
    dcg_translate_rule((Head --> Body), Rule),
    entry(Rule, Line, Box, Entries, Rest).
entry(Term, Line, Box, [Entry|Rest], Rest) :-
    ( Term = (Head :- Body) -> true ; Head = Term, Body = true ),
    (   callable(Head), \+ is_dict(Head), functor(Head, Name, Arity, _), \+ control(Name/Arity)
    ->  true
    ;   refuse(not_a_fact, Head)
    ),
    (   Body == true, ground(Head)
    ->  Entry = fact(Head),
        define(Box, Name/Arity, facts)
    ;   most_characters(Most),
        ( write_length(Term, _, [max_length(Most), max_depth(Most)]) -> true ; refuse(too_large, Head) ),
        Entry = rule(Line, Name/Arity, Head, Body, _),
        define(Box, Name/Arity, rules)
    ).

declares(Kind, Directive, Predicate) :-
    ground(Directive),
    Directive =.. [Kind, Listed],
    listed(Listed, Predicate).

listed(Name/Arity, Name/Arity) :- atom(Name), integer(Arity), between(0, 255, Arity), \+ control(Name/Arity).
listed((First, Rest), Predicate) :- ( listed(First, Predicate) ; listed(Rest, Predicate) ).
listed([First|Rest], Predicate) :- listed((First, Rest), Predicate).

define(Box, Name/Arity, Kind) :-
    (   defines(Box, Name, Arity, Known),
        ( Known == rules ; Kind == facts )
    ->  true
    ;   forall(retract(from_library(Box, Name/Arity, Clause)), retract(Box:Clause)),
        retractall(defines(Box, Name, Arity, _)),
        assertz(defines(Box, Name, Arity, Kind)),
        declare(Box, Name/Arity)
    ).

declare(Box, Name/Arity) :-
    private_goal(Name, Functor),
    dynamic(Box:Functor/Arity).

defined(Box, Name/Arity) :-
    defines(Box, Name, Arity, _).

checked(Box, Options, rule(Line, Predicate, _, Body, Pure)) :-
    !,
    catch(at_line(Line, pure_body(defined(Box), Body, Pure, Calls)), refusal(at(_, Problem)), true),
    (   var(Problem)
    ->  forall(member(Called, Calls), link(Box, Predicate, Called))
    ;   memberchk(unsafe(defer), Options)
    ->  Pure = throw(refusal(at(Line, Problem))),
        assertz(refused_rule(Box, Predicate, Line, Problem))
    ;   throw(refusal(at(Line, Problem)))
    ).
checked(_, _, _).

link(Box, Caller, Called) :-
    ( calls(Box, Caller, Called) -> true ; assertz(calls(Box, Caller, Called)) ),
    borrow(Box, Called).

% A library's definition stands in until the user gives one.
borrow(Box, Name/Arity) :-
    declare(Box, Name/Arity),
    functor(Goal, Name, Arity),
    (   \+ defines(Box, Name, Arity, _),
        \+ from_library(Box, Name/Arity, _),
        library_goal(Goal, Qualified)
    ->  private_goal(Goal, Head),
        assertz(Box:(Head :- Qualified)),
        assertz(from_library(Box, Name/Arity, (Head :- Qualified)))
    ;   true
    ).

install(Box, Options, Entry, Counts0, Counts) :-
    installed(Entry, Box, Options, Counts0, Counts).

installed(table(_), _, _, Counts, Counts).
installed(fact(Fact), Box, _, Facts0-Rules, Facts-Rules) :-
    private_goal(Fact, Private),
    assertz(Box:Private),
    Facts is Facts0 + 1.
installed(rule(Line, Predicate, Head, Body, Pure), Box, Options, Facts-Rules0, Facts-Rules) :-
    private_goal(Head, Private),
    (   (   memberchk(tabled(Tabled), Options), memberchk(Predicate, Tabled)
        ;   memberchk(table(true), Options), datalog((Head, Body)), reaches(Box, Predicate, Predicate)
        )
    ->  Goal = sandboxed:tabled(Box:Pure)
    ;   Goal = Pure
    ),
    as_written(at_line(Line, assertz(Box:(Private :- Goal)))),
    assertz(written(Box, Head, Body, Pure)),
    Rules is Rules0 + 1.

% Compiled arithmetic would make `X is a + 1` an error of loading, not of calling.
as_written(Goal) :-
    current_prolog_flag(optimise, Old),
    setup_call_cleanup(set_prolog_flag(optimise, false), Goal, set_prolog_flag(optimise, Old)).

datalog(Goal) :-
    nonvar(Goal),
    (   ( Goal = (First, Second) ; Goal = (First ; Second) )
    ->  datalog(First),
        datalog(Second)
    ;   Goal = (\+ Inner)
    ->  datalog(Inner)
    ;   Goal \== !,
        \+ ( compound(Goal), arg(_, Goal, Argument), compound(Argument) )
    ).

%!  add_sandboxed(+Box, +Fact) is det.
%!  remove_sandboxed(+Box, +Pattern) is det.
%
%   Add one fact, or remove all that match. After such changes, call
%   forget_answers/1 before the next query.

add_sandboxed(Box, Fact) :-
    functor(Fact, Name, Arity),
    define(Box, Name/Arity, facts),
    private_goal(Fact, Private),
    assertz(Box:Private).

remove_sandboxed(Box, Pattern) :-
    private_goal(Pattern, Private),
    forall(retract(Box:Private), true).

%!  add_trusted(+Box, +Head, :Goal) is det.
%
%   Head also holds when Goal does, which is ours and so is not checked. It
%   comes before the user's clauses, whose cuts cannot hide it.

add_trusted(Box, Head, Goal) :-
    private_goal(Head, Private),
    asserta(Box:(Private :- Goal)).

%!  sandboxed_call(+Box, +Goal, +Inferences) is nondet.
%
%   Goal is checked like the body of a rule. Throws refusal(too_long) if one
%   solution takes more than Inferences, and refusal(error(Text)) if the
%   program raises an error. To bound an endless series of solutions, collect
%   them inside Goal, with findall/3.

sandboxed_call(Box, Goal, Inferences) :-
    pure_body(defined(Box), Goal, Pure, Calls),
    maplist(borrow(Box), Calls),
    catch(call_with_inference_limit(Box:Pure, Inferences, Result), error(Error, _), refuse(error, Error)),
    ( Result == inference_limit_exceeded -> throw(refusal(too_long)) ; true ).

%!  sandboxed_goal(+Box, +Head, -Goal) is det.
%
%   Goal calls the user's predicate Head directly. The caller bounds it.

sandboxed_goal(Box, Head, Box:Private) :-
    private_goal(Head, Private).

%!  sandboxed_predicate(+Box, ?Predicate, ?Kind) is nondet.
%
%   Predicate is a Name/Arity. Kind is `facts` if all its clauses are ground
%   facts, and else `rules`.

sandboxed_predicate(Box, Name/Arity, Kind) :-
    defines(Box, Name, Arity, Kind).

%!  sandboxed_rule(+Box, ?Head, -Body, -Goal) is nondet.
%
%   `Head :- Body` is a rule as it was written, and Goal runs its body.

sandboxed_rule(Box, Head, Body, Box:Pure) :-
    written(Box, Head, Body, Pure).

%!  called(+Box, ?Predicate) is nondet.
%!  reaches(+Box, +Predicate, ?Other) is semidet.
%
%   Some rule calls Predicate. The rules of Predicate call Other, directly
%   or through other rules.

called(Box, Predicate) :-
    calls(Box, _, Predicate).

reaches(Box, Predicate, Other) :-
    findall(Called, calls(Box, Predicate, Called), Queue),
    reached(Queue, Box, [], All),
    memberchk(Other, All).

reached([], _, Seen, Seen).
reached([Predicate|Queue], Box, Seen, All) :-
    (   memberchk(Predicate, Seen)
    ->  reached(Queue, Box, Seen, All)
    ;   findall(Called, calls(Box, Predicate, Called), Calls),
        append(Calls, Queue, Longer),
        reached(Longer, Box, [Predicate|Seen], All)
    ).

%!  refused(+Box, +Predicate, -Line, -Problem) is semidet.
%
%   Predicate rests on the rule at Line, which unsafe(defer) let pass.

refused(Box, Predicate, Line, Problem) :-
    refused_rule(Box, Unsafe, Line, Problem),
    ( Unsafe == Predicate -> true ; reaches(Box, Predicate, Unsafe) ),
    !.

%!  set_context(+Context) is det.
%!  context(-Context) is det.
%
%   A ground term for trusted goals to read, until backtracking undoes it.
%   Each context has tables of its own.

set_context(Context) :-
    b_setval(relprof_context, Context).

context(Context) :-
    ( nb_current(relprof_context, Set) -> Context = Set ; Context = [] ).

%!  tabled(:Goal) is nondet.
%!  forget_answers(+Box) is det.
%
%   Call Goal, whose module is a sandbox, with tabling; and drop the tables.

tabled(Box:Goal) :-
    context(Context),
    answers(Box, Context, Goal).

:- table answers/3.

answers(Box, _, Goal) :-
    call(Box:Goal).

forget_answers(Box) :-
    abolish_table_subgoals(answers(Box, _, _)).
