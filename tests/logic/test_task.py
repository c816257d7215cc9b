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
        ({"bk_pl": "p(a).", "exs_pl": "pos(f([1, X]))."}, "line 1: an example cannot hold variables"),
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


def test_aleph_in_one_file_keeps_its_line_numbers(tmp_path):
    text = ":- modeb(1, red(+t)).\n:- begin_bg.\nred(a).\n:- end_bg.\n:- begin_in_pos.\nf(a).\n:- end_in_pos.\n"
    task = Task.read(written(tmp_path, t_pl=f"{text}:- begin_in_neg.\nf(b).\n:- end_in_neg."))
    assert labels(task) == {"f(a)": True, "f(b)": False}
    assert (Learner(task.background).predicates, len(task.bias.bodies)) == ([("red", 1)], 1)
    with pytest.raises(InputError, match=r"t\.pl, line 9"):
        Task.read(written(tmp_path, t_pl=f"{text}:- begin_in_neg.\nf(X).\n:- end_in_neg.") / "t.pl")


def test_tables_are_joined_by_their_ids(tmp_path):
    people, pets = "ID;Age;Town;Happy\r\n1;3,5;St. Ives;Yes\r\n2;;Ely;no\r\n3;7;Ely;\r\n", "id,owner_id,kind\n1,2,cat"
    written(tmp_path, owners_csv=people, pets_csv=pets, knows_csv="owner,pet\n1,1\n2,1")
    task = Task.read(tmp_path, target="happy")
    assert labels(task) == {"happy(owners_1)": True, "happy(owners_2)": False}
    assert set(task.background.text.splitlines()) == {
        *("age(owners_1, 3.5).", "age(owners_3, 7).", "town(owners_1, 'St. Ives').", "town(owners_2, 'Ely')."),
        *("town(owners_3, 'Ely').", "owner_id(pets_1, owners_2).", "kind(pets_1, cat)."),
        *("knows(owners_1, pets_1).", "knows(owners_2, pets_1)."),
    }


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (None, {"class_x(t_1)": True, "class_x(t_2)": False, "class_y(t_1)": False, "class_y(t_2)": True}),
        ("t.class=Y", {"class_y(t_1)": False, "class_y(t_2)": True}),
    ],
)
def test_a_target_of_several_values(tmp_path, target, expected):
    assert labels(Task.read(written(tmp_path, t_csv="size,class\n1,x\n2,y"), target=target)) == expected


@pytest.mark.parametrize(
    ("text", "target", "message"),
    [
        ("id,size,good\n1,2,yes", None, "--target. The columns are t.id"),
        ("id,size,good\n1,2,yes", "god", "Did you mean 'good'"),
        ("id,size,good\n1,2,yes", "good=maybe", "No row .* has 'maybe'"),
        ("id,size,good\n1,2,yes\n1,3,no", "good", "line 3: the id"),
        ("id;size;good\n1;900;yes\n2;1.200;no", "good", "line 3: is size 1.200 in thousands"),
        ("id,size,good\n", "good", "no rows"),
    ],
)
def test_bad_tables(tmp_path, text, target, message):
    with pytest.raises(InputError, match=message):
        Task.read(written(tmp_path, t_csv=text), target=target)


def test_an_undefined_measure_is_not_zero():
    assert Score(0, 0, 1, 1).to_dict()["precision"] is None
