import csv
import json
import shutil
from dataclasses import replace

import pytest
from scipy import stats

from relprof import sample
from relprof.errors import InputError, NotFoundError
from relprof.evaluate import evaluate

ODD = "_<b>$x$ & 書"


@pytest.fixture(scope="module")
def report():
    ratings = {f"={name}": rated[:16] for name, rated in sample.ratings().items()}
    ratings["<img src=x>"] = ratings["=sea-stories"][:1]
    return evaluate(sample.catalog(), ratings, {"inthelex": "inthelex", ODD: "rocchio"}, folds=2, curves=True)


def test_comparisons_are_scipys_test_over_readers(report):
    tests = [test for test in report.comparisons if test.metric == "auc"]
    [test] = [test for test in tests if (test.first, test.second) == (ODD, "majority")]
    columns = [list(report.by_reader(name, "auc").values()) for name in (ODD, "majority")]
    assert len(tests) == 3
    assert test.p == pytest.approx(stats.wilcoxon(*columns).pvalue) and test.p_holm >= test.p
    assert test.difference == pytest.approx(report.means[ODD]["auc"] - 0.5)


def test_curves_end_at_the_figures_of_the_table(report):
    assert [point.ratings for point in report.curve(ODD)] == [1, 1, 2, 4, 8]
    assert report.curve(ODD)[-1].auc == pytest.approx(report.means[ODD]["auc"])
    assert sum(report.precisions(ODD)) / 11 == pytest.approx(report.means[ODD]["ap11"])


def test_json_is_strict(report, tmp_path):
    report.write(tmp_path / "report.json")
    data = json.loads((tmp_path / "report.json").read_text("utf-8"), parse_constant=pytest.fail)
    assert data["learners"][ODD]["means"]["clauses"] is None
    assert data["learners"]["inthelex"]["means"]["clauses"] > 0
    assert data["too_few_ratings"] == {"<img src=x>": 1}


def test_csv_has_a_row_for_each_reader_and_learner(report, tmp_path):
    report.write(tmp_path / "report.csv")
    rows = list(csv.DictReader((tmp_path / "report.csv").read_text("utf-8-sig").splitlines()))
    assert len(rows) == 24 and rows[0]["user"].startswith("'=") and rows[2]["clauses"] == ""


def test_the_terminal_gets_no_escapes(report):
    text = str(replace(report, too_few={"ann\x1b[2J": 1}))
    assert "<b>$x$ & 書" in text and "ann" in text and "\x1b" not in text


def test_it_says_when_the_readers_are_too_few_for_any_test(report):
    assert not any("significant" in note for note in report.notes)
    six = replace(report, results=report.results[: 6 * 3])  # 3 pairs x 2 / 2**6 is above 0.05
    assert "With 3 learners, no difference can be significant on fewer than 7 readers." in six.notes


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_the_page_in_a_browser(report, tmp_path):
    from playwright.sync_api import sync_playwright

    report.write(path := tmp_path / "report.html")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        page, fetched = browser.new_page(viewport={"width": 380, "height": 800}), []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(path.as_uri())
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        assert "<b>$x$ & 書" in page.inner_text("table") and "<img src=x>" in page.inner_text("main")
    assert [url for url in fetched if not url.startswith("data:")] == [path.as_uri()]


def test_bad_requests(report, tmp_path):
    with pytest.raises(InputError, match=r"End its name in \.html"):
        report.write(tmp_path / "report.pdf")
    with pytest.raises(NotFoundError, match="It has auc, accuracy"):
        report.by_reader("majority", "rmse")
