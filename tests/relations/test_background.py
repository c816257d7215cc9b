"""Background knowledge: what is learned from it, how it reads, and what is refused."""

import pickle
import random
import subprocess

import numpy as np
import pytest

from relprof import Catalog, Profile
from relprof.data.background import from_table
from relprof.errors import InputError

TREE = {
    "outdoor": ["camping", "Water Sports"],
    "camping": ["tents", "stoves", "lamps"],
    "Water Sports": ["kayaks", "fins"],
}
TREE |= {
    "home": ["kitchen", "audio"],
    "kitchen": ["pans", "knives", "kettles"],
    "audio": ["speakers", "radios", "amps"],
}
LEAVES = [leaf for leaves in TREE.values() for leaf in leaves if leaf not in TREE]
OUTDOOR = {"tents", "stoves", "lamps", "kayaks", "fins"}
BRANDS = [f"Brand {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
OWNED = set(BRANDS[::3])
EXPERTISE = {
    (brand, leaf) for m, brand in enumerate(BRANDS) for n, leaf in enumerate(LEAVES) if (m * 7 + n * n) % 5 < 2
}
BACKGROUND = "\n".join(
    [
        *(f"isa('{child}', '{parent}')." for parent, children in TREE.items() for child in children),
        "within(X, Y) :- isa(X, Y).",
        "within(X, Z) :- within(X, Y), isa(Y, Z).",
        *(
            f"owns('{'Big Group' if brand in OWNED else f'Group {n % 4}'}', '{brand}')."
            for n, brand in enumerate(BRANDS)
        ),
        *(f"expert_in('{brand}', {leaf})." for brand, leaf in sorted(EXPERTISE)),
        *(f"founded('{brand}', {1900 + 4 * n})." for n, brand in enumerate(BRANDS)),
        'english(founded, "has a founding year {}").',
    ]
)
SLOTS = {"title": "text", "brand": "names", "category": "tags", "price": "number"}


def shop(background=BACKGROUND, count=600):
    rng = random.Random(0)
    fields = ((rng.choice(BRANDS), rng.choice(LEAVES), round(rng.uniform(5, 300), 2)) for _ in range(count))
    items = [
        {"id": n, "title": f"Model{n}", "brand": [b], "category": [c], "price": p} for n, (b, c, p) in enumerate(fields)
    ]
    return Catalog(items, SLOTS, background=background)


@pytest.fixture(scope="module")
def catalog():
    return shop()


@pytest.mark.parametrize("learner", ["default", "rules", "inthelex"])
@pytest.mark.parametrize(
    ("taste", "needs"),
    [
        (lambda it: it.price < 100, ["price("]),
        (lambda it: it.category[0] in OUTDOOR, ["within(C, "]),
        (lambda it: it.price < 200 and it.category[0] in OUTDOOR, ["price(", "within(C, "]),
        (lambda it: it.brand[0] in OWNED, ["owns(big_group, "]),
        (lambda it: (it.brand[0], it.category[0]) in EXPERTISE, ["expert_in("]),
        (lambda it: BRANDS.index(it.brand[0]) < 12, ["founded("]),
    ],
    ids=["a bound", "an inner node", "both", "an owner", "two of its names", "a name's number"],
)
def test_a_planted_taste_is_found_from_150_ratings(catalog, learner, taste, needs):
    profile = Profile(catalog, learner)
    profile.rate_many((n, 5 if taste(catalog[n]) else 2) for n in range(150))
    assert np.mean(profile.predict(range(150, 600)) == [taste(catalog[n]) for n in range(150, 600)]) >= 0.93
    strongest = next(rule for rule in profile.theory if rule.question == "likes")
    assert strongest.head.predicate == "likes"
    assert all(text in str(strongest) for text in needs), strongest


def test_a_relation_between_items_is_learned_over():
    catalog = shop("\n".join(f"fits({n}, '{n % 40}')." for n in range(40, 600)))
    profile = Profile(catalog)
    profile.rate_many((n, 5 if n % 40 % 3 == 0 else 2) for n in range(128))
    assert "likes(B) :- fits(B, R), liked(R)." in map(str, profile.theory)
    assert profile.explain(243).reason.startswith("It fits Model3 (5 stars)")


@pytest.mark.parametrize(
    ("body", "english", "reason"),
    [
        (
            "category(B, C), within(C, 'Water Sports')",
            "has a category that is within “Water Sports”",
            "has “fins” as its category, which is within “Water Sports”",
        ),
        (
            "brand(B, X), owns('Big Group', X)",
            "has a brand that “Big Group” owns",
            "as its brand, which “Big Group” owns",
        ),
        (
            "brand(B, X), founded(X, Y), Y < 1904",
            "has a brand that has a founding year below 1904",
            "below 1904 (1900)",
        ),
    ],
)
def test_a_readers_rule_reads_proves_and_exports(catalog, body, english, reason, tmp_path):
    profile = Profile(catalog)
    profile.add_rule(f"likes(B) :- {body}.")
    assert profile.theory[0].english == f"You like any item that {english}."
    found = profile.recommend(1, where=lambda item: item.category != ("kayaks",))[0].explanation
    assert reason in found.reason
    assert any(step.startswith(("within(", "owns(", "founded(")) for step in found.parts[0].proof)
    (program := tmp_path / "shop.pl").write_text(profile.to_prolog(catalog.ids), encoding="utf-8")
    command = ["swipl", "--on-warning=status", "-q", "-g", "forall(likes(B), writeln(B))", "-t", "halt", program]
    done = subprocess.run(command, capture_output=True, text=True, check=True, stdin=subprocess.DEVNULL)
    assert done.stdout.split() == np.array(catalog.ids)[profile.predict(catalog.ids)].tolist()


def holders(catalog, body):
    profile = Profile(catalog, "rocchio")
    profile.add_rule(f"likes(B) :- {body}.")
    return {item for item, liked in zip(catalog.ids, profile.predict(catalog.ids), strict=True) if liked}


def test_rules_see_the_catalogue_and_follow_it():
    catalog = shop(
        """isa(tents, outdoor). under(X, X). under(X, Z) :- isa(X, Y), under(Y, Z).
        kind(B, K) :- category(B, C), under(C, K).
        less(X, Y) :- X < Y.  bargain(B) :- price(B, P), less(P, 50), \\+ brand(B, 'Brand A').""",
        40,
    )
    catalog.add({"id": "new", "title": "New", "category": ["tents"], "price": 9})
    for each in (catalog, pickle.loads(pickle.dumps(catalog))):
        assert holders(each, "kind(B, outdoor)") == {it.id for it in catalog if it.category == ("tents",)}
        assert holders(each, "category(B, C), under(C, outdoor)") == holders(each, "kind(B, outdoor)")
        assert holders(each, "bargain(B)") == {
            it.id for it in catalog if it.price < 50 and it.values("brand") != ("Brand A",)
        }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a(x).\nspy(X) :- a(X), shell('touch x').", "line 2: .*shell.* is not allowed"),
        ("a(x).\nspy(X) :- open('notes', read, X).", "line 2: .*open.* is not allowed"),
        ("count(0).\ncount(N) :- count(M), N is M + 1.", "line 1: count has no end of answers"),
        ("a(x).\n\nb(X) :- categry(X, tents).", "line 3: nothing defines categry/2. Did you mean 'category'"),
        ("a(x).\nb(X) :- liked(X).", "line 2: nothing defines liked/1"),
        ("price(s1, 3).", "line 1: price/2 belongs to the catalogue"),
        ("a(x).\nb(X :- a(X).", "line 2: syntax error"),
        ("a(x).\nisa(tents, Outdoor).", "line 2: isa leaves a variable without a value. Quote"),
        ('english(nothing, "is").', "English for nothing"),
        ("taxonomy.pl", "looks like a file's name"),
    ],
)
def test_a_bad_background_is_refused_with_its_line_and_changes_nothing(text, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    catalog = shop("isa(tents, outdoor).", 5)
    edition = catalog.edition
    with pytest.raises(InputError, match=message):
        catalog.set_background(text)
    assert (catalog.background, catalog.edition) == ("isa(tents, outdoor).", edition)
    assert not list(tmp_path.iterdir())


def test_tables_become_facts(tmp_path):
    (tmp_path / "Made In.csv").write_text("brand;country\nBrand A;Côte d'Ivoire\n\nBrand B;\n", encoding="utf-8")
    assert from_table(tmp_path / "Made In.csv") == "made_in('Brand A', 'Côte d\\'Ivoire').\n"
    assert from_table([{"brand": "A", "year": "1950"}], "founded") == "founded('A', 1950).\n"
    assert from_table([{"id": 1, "other_id": 2}], "fits") == "fits('1', '2').\n"
    with pytest.raises(InputError, match="one or two columns"):
        from_table([{"a": 1, "b": 2, "c": 3}], "wide")
