:- module(pure_goals, [private_goal/2, pure_body/4, library_goal/2, control/1]).

/** <module> A user's goals, rewritten so that they can only compute

Each of the user's predicates gets a private name, so a fact may be called
halt/1 or length/2. Any other goal is a control construct, a meta-predicate
listed here, or a built-in that library(sandbox) passes. That library also
allows what a shared server may do, such as to print, sleep, assert and load
modules, so those are refused here.
*/

:- use_module(library(apply), [foldl/6]).
:- use_module(library(lists), [append/3]).
:- use_module('../io/prolog_text').
:- autoload(library(sandbox), [safe_goal/1]).

:- meta_predicate pure_body(1, +, -, -).

%!  private_goal(?Goal, ?Private) is det.
%
%   Private is Goal under its private name. One of them must be callable.

private_goal(Goal, Private) :-
    (   nonvar(Goal)
    ->  parts(Goal, Name, Arguments),
        atom_concat('user ', Name, Functor),
        Private =.. [Functor|Arguments]
    ;   Private =.. [Functor|Arguments],
        atom_concat('user ', Name, Functor),
        Goal =.. [Name|Arguments]
    ).

parts(Goal, Name, Arguments) :-
    (   compound(Goal)
    ->  compound_name_arguments(Goal, Name, Arguments)
    ;   Name = Goal,
        Arguments = []
    ).

%!  control(?Predicate) is nondet.
%
%   Predicate, a Name/Arity, is syntax, which no clause can define.

control((:-)/2).
control((-->)/2).
control((=>)/2).
control((',')/2).
control((;)/2).
control((->)/2).
control((*->)/2).
control((\+)/1).
control((:)/2).
control('[|]'/2).
control(!/0).

%!  pure_body(:Defined, +Body0, -Body, -Calls) is det.
%
%   Body does what Body0 does. Defined is true of each Name/Arity that the
%   user defines. Calls lists the predicates that Body calls by their private
%   names. Throws refusal(unsafe(Text)) for a goal that could do more than
%   compute, or that is only known when it runs.

pure_body(Defined, Body0, Body, Calls) :-
    goal(Body0, Defined, Body, Calls, []).

goal(Goal, _, _, _, _) :-
    ( \+ callable(Goal) ; Goal = _:_ ; is_dict(Goal) ),
    !,
    refuse(unsafe, call(Goal)).
goal(Phrase, Defined, ( List = Start, Left = End, Goal ), Calls, Rest) :-
    ( Phrase = phrase(Grammar, List, Left) ; Phrase = phrase(Grammar, List), Left = [] ),
    nonvar(Grammar),
    functor(Phrase, _, Arity),
    \+ call(Defined, phrase/Arity),
    dcg_translate_rule((phrase --> Grammar), (phrase(Start, End) :- Body)),
    Body \= phrase(_, _, _),
    !,
    goal(Body, Defined, Goal, Calls, Rest).
goal(Goal0, Defined, Goal, Calls, Rest) :-
    parts(Goal0, Name, Arguments0),
    length(Arguments0, Arity),
    (   \+ call(Defined, Name/Arity),
        meta(Name, Arity, Module, Kinds)
    ->  foldl(argument(Defined), Kinds, Arguments0, Arguments, Calls, Rest),
        Plain =.. [Name|Arguments],
        qualified(Module, Plain, Goal)
    ;   \+ call(Defined, Name/Arity),
        current_predicate(system:Name/Arity),
        \+ library_goal(Goal0, _)
    ->  ( pure(Goal0) -> Goal = Goal0 ; refuse(unsafe, Goal0) ),
        Calls = Rest
    ;   private_goal(Goal0, Private),
        (   \+ call(Defined, Name/Arity), in_arithmetic(Goal0, Known, Quick)
        ->  Goal = ( Known -> Quick ; Private )
        ;   Goal = Private
        ),
        Calls = [Name/Arity|Rest]
    ).

% A constraint of library(clpfd) between known integers is plain arithmetic, which is far quicker.
in_arithmetic(Goal, Known, Quick) :-
    Goal =.. [Name, Left, Right],
    memberchk(Name-Test, [(#=)-(=:=), (#\=)-(=\=), (#<)-(<), (#>)-(>), (#=<)-(=<), (#>=)-(>=)]),
    (   Name == (#=), var(Left)
    ->  integers(Right, Inputs),
        Known = ( ( var(Left) ; integer(Left) ), Inputs ),
        Quick = ( Left is Right )
    ;   integers(Left + Right, Known),
        Quick =.. [Test, Left, Right]
    ).

integers(X, integer(X)) :- ( var(X) ; integer(X) ), !.
integers(Expression, ( First, Second )) :-
    ( Expression = X + Y ; Expression = X - Y ; Expression = X * Y ),
    !,
    integers(X, First),
    integers(Y, Second).

% A library's meta-predicate must look its closures up in the user's module.
qualified(system, Goal, Goal) :- !.
qualified(Module, Goal, ( context_module(Here), @(Module:Goal, Here) )) :-
    use_module(library(Module), []).

argument(_, ?, Term, Term, Calls, Calls) :- !.
argument(Defined, ^, Term0, Term, Calls, Rest) :-
    !,
    (   nonvar(Term0), Term0 = Variables^Inner0
    ->  Term = Variables^Inner,
        argument(Defined, ^, Inner0, Inner, Calls, Rest)
    ;   goal(Term0, Defined, Goal, Calls, Rest),
        term_variables(Term0, Old),
        term_variables(Old-Goal, All),
        append(Old, Added, All),
        Term = Added^Goal
    ).
argument(Defined, 0, Goal0, Goal, Calls, Rest) :-
    !,
    goal(Goal0, Defined, Goal, Calls, Rest).
argument(Defined, Count, Closure0, Closure, Calls, Rest) :-
    ( callable(Closure0) -> true ; refuse(unsafe, call(Closure0)) ),
    length(Extra, Count),
    (   Closure0 = (Parameters>>Body0)
    ->  ( ( Parameters = Extra ; Parameters = _/Extra ) -> true ; refuse(unsafe, Closure0) ),
        goal(Body0, Defined, Body, Calls, Rest),
        use_module(library(yall), []),
        Closure = (Parameters>>Body)
    ;   parts(Closure0, Name, Given),
        append(Given, Extra, Arguments),
        Goal0 =.. [Name|Arguments],
        goal(Goal0, Defined, Goal, Calls, Rest),
        (   Goal =.. [Functor|Same], Same == Arguments
        ->  Closure =.. [Functor|Given]
        ;   refuse(unsafe, Goal0)
        )
    ).

%   meta(+Name, +Arity, -Module, -Kinds): Kinds are as in meta_predicate/1.
%   catch/3 is left out, as it could catch the end of the inferences allowed.

meta(Name, 2, system, [0, 0]) :- memberchk(Name, [',', ;, ->, *->, forall]), !.
meta(Name, 1, system, [0]) :- memberchk(Name, [\+, not, once, ignore]), !.
meta(Name, 3, system, [?, ^, ?]) :- memberchk(Name, [bagof, setof]), !.
meta(findall, 3, system, [?, 0, ?]).
meta(findall, 4, system, [?, 0, ?, ?]).
meta(aggregate_all, 3, aggregate, [?, 0, ?]).
meta(aggregate, 3, aggregate, [?, ^, ?]).
meta(limit, 2, solution_sequences, [?, 0]).
meta(distinct, 2, solution_sequences, [?, 0]).
meta(predsort, 3, sort, [3, ?, ?]).
meta(convlist, 3, apply, [2, ?, ?]).
meta(partition, 4, apply, [1, ?, ?, ?]).
meta(Name, 3, apply, [1, ?, ?]) :- memberchk(Name, [include, exclude]), !.
meta(Name, Arity, Module, [Count|Others]) :-
    memberchk(Name-Module-Least, [call-system-1, maplist-apply-2, foldl-apply-4]),
    between(Least, 7, Arity),
    Count is Arity - 1,
    findall(?, between(1, Count, _), Others).

pure(Goal) :-
    functor(Goal, Name, Arity),
    (   memberchk(Name/Arity, [!/0, true/0, fail/0, (=)/2, (\=)/2, (==)/2, (\==)/2, (is)/2, (<)/2, (>)/2,
                               (=<)/2, (>=)/2, (=:=)/2, (=\=)/2, var/1, nonvar/1, integer/1, number/1, succ/2,
                               divmod/4])
    ->  true                                    % the commonest need not wait for library(sandbox) to load
    ;   \+ impure(Name),
        \+ sub_atom(Name, 0, _, _, $),
        \+ predicate_property(system:Goal, transparent),
        passes(system:Goal)
    ).

passes(Module:Goal) :-
    functor(Goal, Name, Arity),
    functor(Any, Name, Arity),
    catch(safe_goal(Module:Any), error(_, _), fail).

impure(Name) :-
    memberchk(Name, [abort, throw, sleep, writeln, print_message, message_to_string, shift, shift_for_copy,
                     nb_getval, b_getval, nb_current, setarg, nb_setarg, nb_linkarg, b_set_dict, nb_set_dict,
                     nb_link_dict, term_to_atom, term_string, atom_to_term, sformat, abolish_all_tables,
                     set_prolog_stack, current_prolog_flag, use_module, load_files, put_attr]).

%!  library_goal(+Goal, -Qualified) is semidet.
%
%   Goal belongs to one of the pure libraries, and takes no goal itself.

library_goal(Goal, Module:Goal) :-
    functor(Goal, Name, Arity),
    (   current_module(clpfd),
        (   sub_atom(Name, 0, _, _, #)
        ;   memberchk(Name, [in, ins, label, labeling, all_different, all_distinct, sum])
        )
    ->  Module = clpfd
    ;   '$in_library'(Name, Arity, File),
        file_base_name(File, Library),
        (   memberchk(Library, [lists, ordsets, pairs, assoc, dif, occurs, ugraphs])
        ;   memberchk(Name, [sumlist, concat_atom, abs, must_be])
        ),
        use_module(File, []),
        absolute_file_name(File, Source, [file_type(prolog), access(read)]),
        source_file_property(Source, module(Module))
    ->  true
    ),
    module_property(Module, exports(Exports)),
    memberchk(Name/Arity, Exports),
    \+ predicate_property(Module:Goal, transparent),
    ( Module == clpfd -> true ; passes(Module:Goal) ).
