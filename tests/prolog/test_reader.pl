:- use_module('../../prolog/core/fact_base').
:- use_module('../../prolog/io/reader').
:- use_module(support).

counted(Text, Counts) :-
    with_base([], [], Base, read_background(Base, Text, Counts)).

:- begin_tests(reader).

test(facts_rules_and_directives_are_counted, Counts == [fact-2, rule-1, skipped-1]) :-
    counted(":- initialization(halt). p(a). p(b). q(X) :- p(X).", Counts).

test(what_was_read_can_be_proved, Answers == [a, b]) :-
    with_base([], [], Base,
              ( read_background(Base, "p(a). p(b). q(X) :- p(X).", _),
                findall(X, fact(Base, passing([]), q, [X]), Answers)
              )).

test(a_hook_of_aleph_is_skipped_only_beside_its_declarations, Plain-Aleph == Rule-Skipped) :-
    counted("prune(X) :- p(X).", Plain),
    counted(":- modeh(1, f(+t)). prune(X) :- p(X).", Aleph),
    Rule = [fact-0, rule-1, skipped-0],
    Skipped = [fact-0, rule-0, skipped-2].

test(a_fact_called_mode_is_no_declaration, Counts == [fact-1, rule-0, skipped-1]) :-
    counted("mode(song, minor). mode(1, p(+t)).", Counts).

test(each_spelling_of_a_label, Labels == [positive, negative, negative, negative, usual]) :-
    read_examples("pos(f(a)). neg(f(b)). not(f(c)). \\+ f(d). f(e).", usual, Lines),
    findall(Label, member(_-[Label, f, [_], ""], Lines), Labels).

test(a_concept_may_be_called_pos, Lines == [1-[negative, pos, [a], ""]]) :-
    read_examples("pos(a).", negative, Lines).

test(an_example_has_the_line_on_which_it_ends, Lines == [1-skipped, 3-[positive, f, [a, 2], ""]]) :-
    read_examples(":- dynamic f/2.\nf(a,\n  2).", positive, Lines).

test(a_body_is_grouped_by_predicate_without_repeats, Description == [car-[[t, a], [t, b]], red-[[a]]]) :-
    read_examples("f(t) :- red(a), car(t, b), car(t, a), red(a).", positive, [_-[_, _, _, Text]]),
    term_string(Description, Text).

test(a_list_is_one_constant, List == [1, 2]) :-
    read_examples("f([1, 2]).", positive, [_-[_, f, [term(Text)], _]]),
    term_string(List, Text).

test(an_example_with_a_variable_is_refused, throws(refusal(at(2, not_ground(_))))) :-
    read_examples("f(a).\nf(X).", positive, _).

test(a_syntax_error_names_its_line, throws(refusal(at(2, _)))) :-
    read_examples("f(a).\nf(b c).", positive, _).

test(a_clause_with_a_negation, Clauses == [Expected]) :-
    read_clauses("f(T) :- car(T, C), \\+ (long(C), red(C)).", Clauses),
    clause_from(f(T)-[car(T, C), \+ [long(C), red(C)]], Expected).

test(a_disjunction_is_refused, throws(refusal(at(1, not_a_fact(_))))) :-
    read_clauses("f(X) :- ( p(X) ; q(X) ).", _).

test(a_term_with_a_variable_is_refused, throws(refusal(at(1, open_term(_))))) :-
    read_clauses("f([X|_]) :- p(X).", _).

test(an_operator_lasts_for_one_text, throws(refusal(at(1, _)))) :-
    catch(read_examples(":- op(700, xfx, likes). ann likes bob.", positive, [_, _-[_, likes, [ann, bob], _]]), _, fail),
    read_examples("ann likes bob.", positive, _).

:- end_tests(reader).
