"""Real Prolog as background, and a bias over it."""

import pytest

from relprof.errors import InputError
from relprof.logic import Bias, Learner, Literal, Mode, Term, induce, read_examples

PROGRAM = """
    word(a, "level"). word(b, "lever"). word(c, "noon").
    items(a, [3, 1, 2]). items(b, []). items(c, [9]).
    mirror(X) :- word(X, S), string_chars(S, Cs), reverse(Cs, Cs).
    heavy(X) :- items(X, L), sum_list(L, Sum), Sum > 6.
    size(X, none) :- items(X, []), !.
    size(_, some).
    sized(X) :- size(X, Size), Size == some.
    long(X) :- items(X, L), count(L, N), N >= 2.
    count([], 0).
    count([_|T], N) :- count(T, M), N is M + 1.
"""


@pytest.mark.parametrize(("name", "truth"), [("mirror", "101"), ("heavy", "001"), ("sized", "101"), ("long", "100")])
def test_rules_mean_what_they_do_in_plain_prolog(name, truth, in_swipl):
    learner, atoms = Learner(PROGRAM, theory=f"f(X) :- {name}(X)."), ["f(a)", "f(b)", "f(c)"]
    assert learner.predict(atoms) == in_swipl([PROGRAM, learner.to_prolog()], atoms) == [t == "1" for t in truth]


def test_a_proof_shows_the_rules_that_it_used():
    proof = str(Learner(PROGRAM, theory="f(X) :- heavy(X).").classify("f(c)"))
    assert proof.splitlines()[1] == "  heavy(c) :- items(c, [9]), sum_list([9], 9), 9 > 6."


def test_rules_see_an_example_s_own_facts_even_when_they_recurse():
    learner = Learner("above(X, Y) :- on(X, Y). above(X, Y) :- above(X, Z), on(Z, Y).", theory="f(X) :- above(X, mat).")
    assert learner.classify("f(a)", "on(a, b), on(b, c), on(c, a), on(c, mat)")
    assert not learner.classify("f(a)", "on(a, b), on(b, a)")


def test_a_compound_term_is_a_constant_like_any_other(tmp_path, in_swipl):
    facts = " ".join(f"group(d{n}, {'ring(1)' if n % 2 else 'v(0)'})." for n in range(12))
    learner = Learner(facts)
    learner.learn_many([(f"f(d{n})", bool(n % 2)) for n in range(12)])
    assert learner.clauses[0].body[0].args[1] == Term("ring(1)")
    learner.save(tmp_path / "saved.json")
    assert Learner.load(tmp_path / "saved.json").theory == learner.theory
    assert in_swipl([facts, learner.to_prolog()], ["f(d1)", "f(d2)"]) == [True, False]


def test_terms_in_examples_read_back():
    [example] = read_examples("f([a, \"b c\"], 1-2) :- g(h('X')).")
    assert example.atom == Literal("f", (Term('[a, "b c"]'), Term("1-2")))
    assert read_examples(str(example)) == [example]


def test_an_unsafe_rule_only_matters_to_what_uses_it(tmp_path):
    mark = tmp_path / "ran"
    background = f"red(a).\nlog(X) :- open('{mark}', write, X).\nloud(X) :- red(X), log(X).\nportray(X) :- write(X)."
    learner = Learner(background)
    learner.learn_many("f(a). neg(f(b)).")
    assert str(learner.theory[0]) == "f(A) :- red(A)."
    assert [line[:34] for line in learner.warnings] == [
        "No clause may use log. On line 2, ",
        "No clause may use loud. On line 2,",
    ]
    for settings in ({"theory": "f(X) :- loud(X)."}, {"bias": "body_pred(loud, 1)."}):
        with pytest.raises(InputError, match=r"line 2: open.* is not allowed"):
            Learner(background, **settings)
    assert not mark.exists()


def test_a_rule_that_never_ends_is_no_literal():
    learner = Learner("red(a). spin(X) :- spin([X]).", bias="body_pred(red, 1). body_pred(spin, 1).")
    induce(learner, read_examples("f(a). neg(f(b))."))
    assert str(learner.theory[0]) == "f(A) :- red(A)."


def test_a_misspelt_call_is_pointed_out():
    assert Learner("red(a). warm(X) :- rde(X).").warnings == [
        "Rules call rde/1, which nothing defines, so it is false."
    ]


def test_popper_s_bias_with_its_rules_and_constraints():
    bias = Bias.read("""
        max_vars(5). % a comment. With a stop
        head_pred(next, 2). body_pred(on, 2). type(on, (ex, cell,)). direction(on, (in, out)).
        constant(c1, cell).
        body_pred(P, 1) :- constant(P, _).
        type(P, (T,)) :- constant(P, T).
        :- clause(C), #count{V : var_type(C, V, ex)} != 1.
        :- not body_var(_, 1).
    """)
    assert bias.bodies == (Mode("c1", ["any"], ["cell"]), Mode("on", ["in", "out"], ["ex", "cell"]))
    assert (bias.single, bias.max_vars, bias.skipped, bias.recursion) == (("ex",), 5, 1, False)


def test_aleph_s_determinations_choose_among_its_modes():
    bias = Bias.read("""
        :- modeh(1, f(+t)). :- modeb(*, car(+t, -c, #k)). :- modeb(1, secret(+t)).
        :- determination(f/1, car/3). :- set(clauselength, 4).
    """)
    assert (bias.bodies, bias.max_body) == ((Mode("car", ["in", "out", "constant"], ["t", "c", "k"]),), 3)


@pytest.mark.parametrize(
    "examples", ["f(a). neg(f(b)).", "f(x) :- cheat(x), has(x, y), red(y). neg(f(z)) :- has(z, y)."]
)
def test_what_the_bias_rules_out_is_not_used(examples):
    bias = "head_pred(f, 1). body_pred(has, 2). body_pred(red, 1)."
    learner = Learner("cheat(a). has(a, c). has(b, d). red(c).", bias=bias)
    induce(learner, read_examples(examples))
    assert str(learner.theory[0]) == "f(A) :- has(A, B), red(B)."


def test_a_bias_may_name_a_built_in(in_swipl):
    learner = Learner("unused(a).", bias=":- modeh(1, f(+n, +n)). :- modeb(1, succ(+n, -n)).")
    induce(learner, read_examples("f(1, 3). f(4, 6). f(7, 9). neg(f(1, 2)). neg(f(3, 1)). neg(f(2, 5))."))
    assert in_swipl([learner.to_prolog()], ["f(10, 12)", "f(10, 11)"]) == [True, False]


@pytest.mark.parametrize(
    ("text", "message"), [("head_pred(f, 1).", "allows no literal"), ("\nbody_pred(p 1).", "line 2: syntax error")]
)
def test_a_bad_bias(text, message):
    with pytest.raises(InputError, match=message):
        Bias.read(text)
