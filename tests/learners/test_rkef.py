from itertools import product
from math import hypot, log, log10, sqrt

import numpy as np
import pytest

import relprof
from relprof.errors import InputError
from relprof.learners import fuzzy
from relprof.learners.rkef import extract_keywords


def test_the_papers_fuzzy_example():
    term = {"ntf": np.array([0.3]), "ndf": np.array([0.2]), "nidf": np.array([0.35])}
    degrees = {name: round(degree[0], 2) for name, degree in fuzzy.infer(**term).items()}
    assert degrees == {"Z": 0.43, "S": 0.07, "M": 0.14, "L": 0.07, "X": 0, "XX": 0}
    moment = sum(degree * fuzzy.CENTRES[name] for name, degree in degrees.items())
    assert moment / (0.1 + 0.2 + 0.4 + 0.7) == pytest.approx(0.116, abs=0.001)  # as printed
    assert fuzzy.importance(**term) == pytest.approx([0.228], abs=0.001)


def test_at_each_rules_peak_only_that_rule_fires():
    ntf, ndf, nidf = np.array(list(product([0.0, 1], [0, 0.5, 1], [0, 0.5, 1]))).T
    table = "Z Z S  Z M L  S L X    Z S M  S L X  M X XX"
    assert fuzzy.importance(ntf, ndf, nidf) == pytest.approx([fuzzy.CENTRES[name] for name in table.split()])


def test_some_rule_fires_everywhere():
    importance = fuzzy.importance(*np.array(list(product(np.linspace(0, 1, 21), repeat=3))).T)
    assert ((importance > 0.099) & (importance < 1.001)).all()


def weights(ratings, **settings):
    """Each word is in half of the items, so its idf is log 2."""
    texts = {"a": "dragon dragon sword", "b": "dragon kiss", "c": "rose kiss", "d": "rose sword"}
    catalog = relprof.Catalog([{"id": key, "text": text} for key, text in texts.items()], slots={"text": "text"})
    profile = relprof.Profile(catalog, relprof.learner("rkef", **settings))
    profile.rate_many(ratings)
    return {keyword.word: keyword.weight for keyword in profile.keywords()}


def unit(**vector):
    return pytest.approx({word: weight / hypot(*vector.values()) for word, weight in vector.items()})


def test_by_hand():
    # "dragon" is the one initial keyword. Only "sword" in a differs from its count, by 1.
    length = hypot(1 + log(2), 1)
    dragon = log(2) + (1 + log(2)) / length + 1 / sqrt(2)
    assert weights({"a": 5, "b": 5}) == unit(dragon=dragon, sword=(1 - log10(2)) / length, kiss=1 / sqrt(2))


def test_a_dislikes_keywords_are_subtracted():
    first, second = log(2) + 1 / sqrt(2), 1 / sqrt(2)  # of two equal words, the catalogue's earlier is the keyword
    assert weights({"d": 5, "c": 1}, alpha=2) == unit(sword=2 * first, rose=2 * second - second, kiss=-first)
    assert weights({"d": 5, "c": 1}, beta=0) == weights({"d": 5})


def test_expansion_stops_at_so_many_keywords_but_leaves_each_item_one():
    assert list(weights({"a": 5, "b": 5}, keywords=1)) == ["dragon"]
    assert len(weights({"a": 5, "b": 5}, keywords=2)) == 2
    assert set(weights({"a": 5, "c": 5}, keywords=1)) == {"dragon", "kiss"}


NEWS = ["Officials said tin prices fell.", "Tin miners struck, officials said.", "Officials said tin miners returned."]


def test_extracts_words_as_written_heaviest_first():
    background = ["Officials said prices fell.", "Officials said prices struck a high.", "Prices returned and fell."]
    found = extract_keywords(NEWS, 2, background=background)
    assert set(found) == {"tin", "miners"}
    assert list(found.values()) == sorted(found.values(), reverse=True)


def test_extracts_without_a_background():
    assert set(extract_keywords(iter(NEWS), 3)) == {"officials", "said", "tin"}
    assert list(extract_keywords(["Die Katzen und die Katze", "Katzen schlafen"], 1, language="german")) == ["katzen"]
    assert extract_keywords([]) == extract_keywords(["", "the"]) == {}


@pytest.mark.parametrize("arguments", [("one text",), (None,), (["text", 7],), (NEWS, 0)])
def test_bad_input(arguments):
    with pytest.raises(InputError, match="must be"):
        extract_keywords(*arguments)
