import pytest

from relprof.errors import InputError
from relprof.logic import Learner, Score, Task, read_examples
from relprof.logic.scoring import folds


def written(folder, **files):
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_bytes(text.encode())
    return folder


def labels(task):
    return {str(example.atom): example.positive for example in task.examples}


@pytest.mark.parametrize("entry", [".", "bk.pl", "exs.pl"])
def test_popper(tmp_path, entry):
    written(tmp_path, bk_pl="\ufeffred(a).\r\n", exs_pl="% c\r\npos(f(a)).\r\n\r\nneg(f(b)).\r\npos(f(a)).")
    task = Task.read(tmp_path / entry)
    assert labels(task) == {"f(a)": True, "f(b)": False}
    assert Learner(task.background).read == {"fact": 1}


@pytest.mark.parametrize("entry", [".", "t", "t.b", "t.n"])
def test_aleph_with_its_directives_skipped_and_never_run(tmp_path, entry):
    mark = tmp_path / "ran"
    modes = f":- modeh(1, f(+thing)).\n:- modeb(*, colour(+thing, #colour)).\n:- open('{mark}', write, _).\n"
    task = Task.read(written(tmp_path, t_b=f"{modes}red(a). p(X) :- red(X).", t_f="f(a).", t_n="f(b).") / entry)
    assert labels(task) == {"f(a)": True, "f(b)": False}
    assert Learner(task.background).read == {"fact": 1, "rule": 1, "skipped": 3}
    assert not mark.exists()


def test_ground_clauses(tmp_path):
    text = "likes(501) :-\n slot_title(501, t), prolog(t, w), occ_1(w).\nnot(likes(7)) :- slot_title(7, t)."
    task = Task.read(written(tmp_path, books_pl=text) / "books.pl")
    assert labels(task) == {"likes(501)": True, "likes(7)": False}
    assert sorted(map(str, task.examples[0].description.facts)) == ["occ_1(w)", "prolog(t, w)", "slot_title(501, t)"]
    assert read_examples(map(str, task.examples)) == list(task.examples)


def test_background_rules_mean_what_they_do_in_prolog(in_swipl):
    background = r"""
        size(a, 1). size(b, 5). size(c, 9). size(d, 5).
        odd(X) :- size(X, N), (N < 2 ; N >= 9).
        twin(X, Y) :- size(X, N), size(Y, M), N =:= M.
        alone(X) :- size(X, _), \+ (twin(X, Y), X \== Y).
    """
    learner = Learner(background, theory="f(X) :- odd(X). g(X) :- alone(X). h(X) :- twin(X, X).")
    atoms = [f"{concept}({thing})" for concept in "fgh" for thing in "abc"]
    assert learner.predict(atoms) == in_swipl([background, learner.to_prolog()], atoms) == [1, 0, 1, 1, 0, 1, 1, 1, 1]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"bk_pl": "p(a).", "exs_pl": "pos(f(a)).\n\npos(f(b)\n."}, r"exs.pl, line \d: syntax error"),
        ({"bk_pl": "p(a).", "exs_pl": "pos(f(a)).\nneg(f(a))."}, r"f\(a\) \(exs.pl, line 1 and exs.pl, line 2\)"),
        ({"bk_pl": "p(a).", "exs_pl": "pos(f([1, 2]))."}, "line 1: compound terms and lists are not supported"),
        ({"bk_pl": "p(a).", "exs_pl": "neg(f(a))."}, "no positive example"),
        ({"exs_pl": "pos(f(a))."}, "Nothing describes the examples"),
        ({"bk_pl": "p(a)."}, "neither exs.pl nor"),
        ({"a_f": "f(a).", "b_f": "f(b)."}, "several Aleph tasks"),
    ],
)
def test_bad_tasks(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        Task.read(written(tmp_path, **files))


def test_contradictions_can_be_left_out(tmp_path):
    written(tmp_path, bk_pl="p(a).", exs_pl="pos(f(a)). neg(f(a)). pos(f(b)).")
    task = Task.read(tmp_path, contradictions=True)
    assert (labels(task), len(task.contradictions)) == ({"f(b)": True}, 1)


def test_folds_hold_each_example_out_once_and_keep_the_balance():
    examples = read_examples(" ".join(f"{'pos' if n < 10 else 'neg'}(f({n}))." for n in range(30)))
    dealt = list(folds(examples, 5))
    assert sorted(each.atom.args for _, held_out in dealt for each in held_out) == [(n,) for n in range(30)]
    for training, held_out in dealt:
        assert (len(training), sum(each.positive for each in held_out)) == (24, 2)
        assert not set(training) & set(held_out)


def test_score():
    total = Score(3, 1, 0, 1) + Score(0, 0, 3, 2)
    assert (total.accuracy, total.precision, total.recall, total.f1) == (0.6, 0.75, 0.5, 0.6)
