import json
import zipfile

import pytest

import relprof
from relprof.cli.app import run
from relprof.cli.exit_codes import Exit

FILES = {
    "books.csv": "id,title,authors,description\n1,Salt Road,Ann Lee,A storm.\n2,Fog,Bo Ray,A ferry.\n",
    "films.csv": "Code;Film;Plot;Directors\n1;Nebel;Zwei Schiffe.;Ann Lee|Bo Ray\n",
    "ratings.csv": "user,item,rating,date\nann,1,3,01/02/2024\nann,2,\x1b[31mgood,\n",
    "goodreads.csv": "Book Id,Title,Author,My Rating,Exclusive Shelf\n2,Salt Road,Ann Lee,5,read\n",
    "copy/books.csv": "book_id,goodreads_book_id,title,authors\n1,30,Old Moon,Eve Orr\n",
    "copy/ratings.csv": "user_id,book_id,rating\n7,1,4\n",
}
FETCH = "fetch goodbooks --from copy --cache cache --no-verify --ratings"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run a command line among the files above. Gives its exit code, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RELPROF_DB", "books.db")
    (tmp_path / "copy").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    with zipfile.ZipFile("copy/books_xml.zip", "w") as archive:
        archive.writestr("30.xml", "<r><book><id>30</id><description>A long wait.</description></book></r>")
    return lambda line: (run(line.split()), *capsys.readouterr())


def saved_ratings():
    with relprof.open("books.db") as store:
        return {each.reader: {rating.item: rating.value for rating in each.ratings} for each in store.saved_profiles()}


def test_items_then_an_export(command):
    assert "Added 2 items." in command("import items books.csv")[1]
    code, out, _ = command("import ratings goodreads.csv --user me --json")
    assert (code, json.loads(out)["matched"]) == (0, {"title and author": 1})
    assert saved_ratings() == {"me": {"1": 5}}


def test_ratings_without_a_catalogue_say_what_to_do_next(command):
    assert "relprof fetch goodbooks" in command("import ratings goodreads.csv --user me")[2]


def test_slots_columns_and_language(command):
    options = "--column id=Code --column title=Film --slot title,plot --slot directors=names --language German"
    assert command(f"import items films.csv {options}")[0] == 0
    with relprof.open("books.db") as store:
        assert store.catalog["1"].fields == {
            "title": "Nebel",
            "plot": "Zwei Schiffe.",
            "directors": ("Ann Lee", "Bo Ray"),
        }
        assert store.catalog.vocabulary.analyzer.language == "german"


def test_each_message_leads_to_the_option_that_helps(command):
    command("import items books.csv")
    line = "import ratings ratings.csv"
    for cause, option in [("--scale", "--scale 1-5"), ("--dates", "--dates dmy"), ("--skip-bad", "--skip-bad")]:
        code, _, message = command(line)
        assert (code, cause in message, saved_ratings()) == (2, True, {})
        line += f" {option}"
    code, out, _ = command(line)
    assert (code, "line 3: the rating" in out, "\x1b" in out) == (0, True, False)
    assert saved_ratings() == {"ann": {"1": 3}}


def test_a_file_that_cannot_be_opened_leaves_no_store(command, tmp_path):
    assert command("import items films.csv")[0] == command("import ratings nothing.csv")[0] == 2
    assert not (tmp_path / "books.db").exists()


def test_an_archive_is_sent_to_its_own_command(command):
    command("import items books.csv")
    command("export archive all.jsonl")
    assert "relprof import archive" in command("import items all.jsonl")[2]


def test_exported_tables_import_as_they_were(command, tmp_path):
    command("import items books.csv")
    command("import ratings ratings.csv --scale 1-10 --dates dmy --skip-bad")
    for what in ("items", "ratings"):
        command(f"export {what} first-{what}.csv")
        assert command(f"import {what} first-{what}.csv --db copy.db")[0] == 0
        command(f"export {what} second-{what}.csv --db copy.db")
        assert (tmp_path / f"first-{what}.csv").read_bytes() == (tmp_path / f"second-{what}.csv").read_bytes()


def test_fetch(command):
    code, out, message = command(FETCH)
    assert (code, "CC BY-SA 4.0" in message, "Added 1 item." in out) == (0, True, True)
    assert saved_ratings() == {"7": {"1": 4}}
    assert json.loads(command(f"{FETCH} --json")[1])["ratings"]["ratings"]["unchanged"] == 1


def test_fetch_brings_the_ratings_as_a_community_and_never_twice(command):
    def community():
        with relprof.open("books.db") as store:
            return len(store.community), store.totals().readers

    plain = FETCH.removesuffix(" --ratings")
    assert (command(f"{plain} --books-only")[0], community()) == (0, (0, 0))
    assert json.loads(command(f"{plain} --json")[1])["community"] == {"people": 1, "ratings": 1}
    for line, expected in [(plain, (1, 0)), (FETCH, (1, 1)), (plain, (1, 1))]:
        assert (command(line)[0], community()) == (0, expected)


def test_a_copy_without_ratings_still_brings_its_books(command, tmp_path):
    (tmp_path / "copy" / "ratings.csv").unlink()
    assert command(FETCH)[0] == 2
    code, out, message = command(FETCH.removesuffix(" --ratings"))
    assert (code, "Added 1 item." in out, "without the ratings" in message) == (0, True, True)


@pytest.mark.parametrize("first", ["import items books.csv", "import ratings goodreads.csv --user 7"])
def test_fetch_mixes_no_strangers_with_a_stores_own(command, first):
    command(first)
    before = saved_ratings()
    code, _, message = command(FETCH)
    assert (code, "a store of its own" in message, saved_ratings()) == (2, True, before)


def test_an_import_names_the_columns_that_it_left_out(command, tmp_path):
    (tmp_path / "stock.csv").write_text("id,title,Review\n1,Fog,B\n")
    assert "Columns left out: 'Review'." in command("import items stock.csv")[1]
    assert json.loads(command("import items stock.csv --json")[1])["notes"] == ["Columns left out: 'Review'."]


def test_skipping_is_not_offered_when_every_row_is_bad(command, tmp_path):
    (tmp_path / "words.csv").write_text("user,item,rating\nann,1,good\nann,2,poor\n")
    code, _, message = command("import ratings words.csv")
    assert (code, "not a number" in message, "--skip-bad" in message) == (2, True, False)


def test_films_are_matched_by_title_and_year(command, tmp_path):
    (tmp_path / "movies.dat").write_text("21::Fog, The (1926)::War\n22::Fog, The (1980)::Horror\n")
    (tmp_path / "seen.csv").write_text("Date,Name,Year,Letterboxd URI,Rating\n,The Fog,1980,x,4.5\n,21,1918,y,2\n")
    command("import items movies.dat")
    assert json.loads(command("import ratings seen.csv --user me --json")[1])["new_items"] == ["21"]
    assert ("21" in saved_ratings()["me"], saved_ratings()["me"]["22"]) == (False, 4.5)


def test_a_doubtful_match_is_listed_and_answered(shell, tmp_path):
    (tmp_path / "mine.csv").write_text("title,author,rating,mood\nEmma,Joan Austen,5,\nPersuasian,Jane Austen,4,calm\n")
    report = shell(f"import ratings {tmp_path / 'mine.csv'} --user ann")
    assert "relprof doubtful USER" in report and report.count("Columns left out: 'mood'") == 1
    assert shell("doubtful ann").splitlines()[0] == "Emma\tJoan Austen\t3\tEmma\tJane Austen"
    assert shell.attempt("doubtful ann --reject 3 --confirm 5").code == Exit.NOT_FOUND
    assert shell.recommended("ann --among 3") == []
    assert shell.json("doubtful ann --reject 3 --confirm 4") == {"matches": []}
    assert shell.recommended("ann --among 3") == ["3"] and "4\t4\tPersuasion" in shell("ratings ann")
