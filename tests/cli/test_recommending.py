from collections import Counter

import pytest

import relprof
from relprof import sample
from relprof.cli.exit_codes import Exit

READER = "sea-stories"


@pytest.fixture(scope="module")
def books():
    return sample.catalog()


def test_recommendations_are_the_librarys(shell):
    with relprof.open("relprof.db") as store:
        expected = store.profile(READER).recommend(4)
        reasons = [found.explanation.reason for found in expected]
    assert shell.recommended(f"{READER} -n 4") == [found.item.id for found in expected]
    out = shell(f"recommend {READER} -n 4")
    assert all(reason in out for reason in reasons) and "in all" not in out
    assert shell(f"recommend {READER} -n 4 --full").count("the score that orders your list") == 4


@pytest.mark.parametrize(
    ("filters", "passes"),
    [
        ("--author 'jane austen' --author 'Bram Stoker'", lambda b: {"Jane Austen", "Bram Stoker"} & {*b.authors}),
        ("--tag comedy --author 'Jane Austen'", lambda b: "comedy" in b.tags and "Jane Austen" in b.authors),
        ("--word vampires", lambda b: "vampire" in f"{b.title} {b.annotation}".lower()),
        ("--with series=Barsoom", lambda b: "Barsoom" in b.series),
        ("--without tag=sea --without tag=adventure", lambda b: not {"sea", "adventure"} & {*b.tags}),
        ("--years 1890-1895", lambda b: 1890 <= b.year <= 1895),
        ("--years 1897", lambda b: b.year == 1897),
        ("--years=-1800", lambda b: b.year <= 1800),
        ("--years 1920-", lambda b: b.year >= 1920),
        ("--among Emma --among Dracula --among 1 --exclude 1", lambda b: b.title in ("Emma", "Dracula")),
    ],
)
def test_filters_keep_exactly_what_passes(shell, books, filters, passes):
    shell("settings me --learner rocchio")
    expected = {book.id for book in books if passes(book)}
    assert expected and set(shell.recommended(f"me -n 999 {filters}")) == expected


def test_per_author(shell, books):
    counts = Counter(books[item].authors[0] for item in shell.recommended(f"{READER} -n 40 --per-author 1"))
    assert list(counts.values()) == [1] * 40


def test_an_empty_list_says_why_on_standard_error(shell):
    assert shell.attempt(f"recommend {READER} --years 3000") == (
        *(0, ""),
        "Nothing to recommend: no item that is left passes these filters.\n",
    )


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("recommend sea-storys", Exit.NOT_FOUND, "Did you mean 'sea-stories'"),
        (f"recommend {READER} --tag advnture", Exit.NOT_FOUND, "Did you mean 'adventure'"),
        (f"recommend {READER} --with colour=red", Exit.BAD_INPUT, "authors, id, series, tags"),
        (f"recommend {READER} --without horror", Exit.BAD_INPUT, "NAME=VALUE"),
        (f"recommend {READER} --years recent", Exit.BAD_INPUT, "1850-1900"),
        (f"recommend {READER} --learner rochio", Exit.BAD_INPUT, "Did you mean 'rocchio'"),
        (f"recommend {READER} -n -1", Exit.BAD_INPUT, "-n"),
        (f"explain {READER} Emma --why-not --what-would-change", Exit.BAD_INPUT, "one thing at a time"),
    ],
)
def test_bad_input(shell, line, code, message):
    assert message in shell.fails(line, code)


def test_another_learner_answers_once(shell):
    previewed = shell.recommended(f"{READER} --learner bayes")
    assert shell.json(f"settings {READER}")["learner"] == "default"
    shell(f"settings {READER} --learner bayes")
    assert shell.recommended(READER) == previewed


def test_an_explanation_shows_parts_that_add_up(shell):
    data, out = shell.json(f"explain {READER} 62"), shell(f"explain {READER} 62")
    assert sum(part["value"] for part in data["parts"]) == pytest.approx(data["score"], abs=1e-6)
    assert data["reason"] in out and all(part["text"] in out for part in data["parts"])


def test_why_not_names_a_veto(shell):
    shell(f"veto {READER} --author 'Jane Austen'")
    assert "You vetoed “Jane Austen”." in shell(f"explain {READER} Emma --why-not")


def test_what_would_change_really_does(shell):
    shell("settings me --learner rocchio")
    for line in ("rate me 'Treasure Island' 5", "rate me Emma 1"):
        shell(line)
    flip = shell.json("explain me Kidnapped --what-would-change")
    assert flip["liked"] and "5 stars: Treasure Island" in shell("explain me Kidnapped --what-would-change")
    for book in flip["remove"]:
        shell(f"unrate me {book['id']}")
    assert not shell.json("explain me Kidnapped")["liked"]
