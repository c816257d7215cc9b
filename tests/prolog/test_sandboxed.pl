:- use_module('../../prolog/core/sandboxed').

:- meta_predicate in_box(+, +, -, 0).

in_box(Text, Options, Box, Goal) :-
    setup_call_cleanup(new_sandbox(Box), once(( load_text(Box, Text, Options, _), Goal )), free_sandbox(Box)).

solutions(Text, Options, Template, Goal, Sorted) :-
    in_box(Text, Options, Box, sandboxed_call(Box, findall(Template, Goal, All), 1_000_000)),
    sort(All, Sorted).

:- begin_tests(sandboxed).

test(computes, [forall(member(Text-Expected,
        [ "p(N) :- len([a, b], N). len([], 0). len([_|T], N) :- len(T, M), N is M + 1."-[2],
          "p(X) :- member(X, [1, 2]), !. p(3)."-[1],
          "p(X) :- member(X, [1, 2]). member(own, _)."-[own],
          "p(N) :- string_length(\"abc\", N)."-[3],
          "p(L) :- maplist(double, [1, 2], L). double(X, Y) :- Y is 2 * X."-[[2, 4]],
          "p(L) :- include([X]>>(X > 1), [1, 2], L)."-[[2]],
          "p(N) :- aggregate_all(count, q(_, _), N). q(a, 1). q(b, 2)."-[2],
          "p(L) :- setof(X, Y^q(X, Y), L). q(a, 1). q(b, 2)."-[[a, b]],
          "p(X) :- halt(X), length(X, _). halt(a). halt(b). length(b, c)."-[b],
          "p(X) :- dif(X, a), member(X, [a, b])."-[b],
          ":- op(700, xfx, likes). a likes b. p(X) :- a likes X."-[b],
          ":- use_module(library(clpfd)). p(X) :- 3 #= X + 1."-[2],
          "p(X) :- phrase(two(X), [a, a]). two(X) --> [X], [X]."-[a],
          "p(X) :- sumlist([1, 2], X)."-[3],
          "p(X) :- nothing(X)."-[]
        ])), true(Found == Expected)]) :-
    solutions(Text, [], Y, p(Y), Found).

test(refuses, [forall(member(Body,
        [ "shell(ls)", "open(f, write, _)", "X", "call(X)", "lists:append(X, X, X)", "assertz(q(1))", "writeln(X)",
          "sleep(1)", "use_module(library(lists))", "maplist(shell, [X])", "findall(X, halt, _)",
          "catch(true, _, true)", "format(X)", "maplist([Y]>>shell(Y), [X])", "maplist(call, [X])",
          "phrase({shell(X)}, [])", "phrase(X, [])"
        ])), throws(refusal(at(2, unsafe(_))))]) :-
    format(string(Text), "q(a).~np(X) :- ~w.", [Body]),
    in_box(Text, [], _, true).

test(a_clause_for_another_module_is_refused, throws(refusal(at(1, not_a_fact(_))))) :-
    in_box("user:portray(_).", [], _, true).

test(a_syntax_error_has_its_line, throws(refusal(at(2, syntax(_))))) :-
    in_box("p(a).\np(b c).", [], _, true).

test(an_unsafe_rule_can_wait, Line == 2) :-
    in_box("p(X) :- q(X).\nq(X) :- write(X).\nr(a).", [unsafe(defer)], Box,
           ( refused(Box, p/1, Line, _), \+ refused(Box, r/1, _, _) )).

test(left_recursion_ends_with_tables, Found == [a, b, c]) :-
    solutions("r(X, Y) :- r(X, Z), e(Z, Y). r(X, Y) :- e(X, Y). e(a, b). e(b, c). e(c, a).",
              [table(true)], Y, r(a, Y), Found).

test(a_loop_is_stopped, throws(refusal(too_long))) :-
    solutions("p(X) :- p(X).", [], X, p(X), _).

test(an_error_is_a_refusal, throws(refusal(error(_)))) :-
    solutions("p(X) :- X is a + 1.", [], X, p(X), _).

test(the_caller_adds_facts, Before-After == []-[b]) :-
    in_box("r(X, Y) :- length(X, Y). r(X, Y) :- r(X, Z), r(Z, Y).", [dynamic([length/2]), table(true)], Box,
           ( findall(Y, sandboxed_call(Box, r(a, Y), 10_000), Before),
             add_sandboxed(Box, length(a, b)),
             forget_answers(Box),
             findall(Y, sandboxed_call(Box, r(a, Y), 10_000), After)
           )).

test(nothing_is_left_to_the_next, throws(refusal(at(1, syntax(_))))) :-
    in_box(":- op(700, xfx, likes). p(a).", [], _, true),
    solutions("", [], X, p(X), []),
    in_box("a likes b.", [], _, true).

:- end_tests(sandboxed).
