import pytest

from relprof.data.text import LANGUAGES, Analyzer


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("russian", "Жизнь и время: это был человек", ["Жизнь", "время", "человек"]),
        ("hungarian", "Ők először a vár előtt", ["vár"]),
        ("french", "La force et la valeur des personnes", ["force", "valeur", "personnes"]),
        ("romanian", "Fata și marea în noapte", ["Fata", "marea", "noapte"]),
        ("arabic", "زيارة في صباح", ["زيارة", "صباح"]),
    ],
)
def test_function_words_go_and_content_words_stay(language, text, words):
    assert list(Analyzer(language).words(text)) == words


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_a_list(language):
    assert list(Analyzer(language).words("Zanzibar")) == ["Zanzibar"]
