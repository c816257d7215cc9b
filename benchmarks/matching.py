"""How well works are matched: books written in other ways should be found, and their near neighbours should not.

python benchmarks/matching.py CATALOG.csv [--tuning] [--books 2000]

The catalogue needs titles, authors and years. Half of its rows are for tuning the rules (--tuning, which also lists
the mistakes), and the other half for the figures. A record carries no id and no ISBN.
"""

import argparse
import random
import re
import unicodedata
from collections import Counter, defaultdict

from relprof.data.items import split_title
from relprof.data.linkage import blocking_keys, link
from relprof.data.names import Verdict, name_words
from relprof.formats import ItemRef, read_items

SUBTITLES = [
    "A Novel",
    "A Story of Love and War",
    "The Definitive Edition",
    "Tales from a Vanished World",
    "The 1818 Text",
]
SPELLINGS = [("oye", "oe"), ("sky", "ski"), ("ov", "off"), ("y", "i"), ("ll", "l"), ("ph", "f"), ("ie", "ei")]


def retitled(change):
    """A change to the title that leaves the series where it is."""

    def changed(book, draw):
        bare = split_title(book.title)[0]
        return book._replace(title=change(bare, draw) + book.title[len(bare) :])

    return changed


def renamed(change):
    """A change to the first author's name, unless it has been turned round."""
    return lambda book, draw: (
        book if "," in book.authors[0] else book._replace(authors=(change(book.authors[0], draw),))
    )


def without_accents(text):
    return "".join(char for char in unicodedata.normalize("NFD", text) if not unicodedata.combining(char))


def relabelled(book, draw):
    bare, places = split_title(book.title)
    if not places or places[0].first != places[0].last:
        return book
    name, number = places[0].series, f"{places[0].first:g}"
    labels = [
        "",
        f" ({name} Series)",
        f" ({name}, Book {number})",
        f" ({name} Saga #{number})",
        f" (Legends, #{number})",
    ]
    return book._replace(title=bare + draw.choice(labels))


def initials(name, draw):
    *given, surname = name.removesuffix(" Jr.").replace(".", " ").split()
    return f"{draw.choice(['. ', '.', '']).join(word[0] for word in given)} {surname}".strip()


def respelt(name, draw):
    given, _, surname = name.rpartition(" ")
    fitting = [pair for pair in SPELLINGS if pair[0] in surname[1:] and len(surname) > 5]
    return f"{given} {surname[0]}{surname[1:].replace(*draw.choice(fitting), 1)}" if fitting else name


def next_volume(book, draw):
    title, changes = re.subn(r"(Vol\.|Volume|Part) (\d+)", lambda found: f"{found[1]} {int(found[2]) + 40}", book.title)
    bare, places = split_title(title)
    number = draw.choice([number for number in range(2, 10) if number not in (place.first for place in places)])
    return book._replace(title=bare if changes else f"{bare}, {draw.choice(['Vol.', 'Book', 'Part'])} {number}")


def sequel(book, draw):
    bare = split_title(book.title)[0]
    return book if re.search(r"\d|:", bare) else book._replace(title=f"{bare} {draw.choice(['2', 'II', 'Returns'])}")


SAME_WORK = {
    "subtitle added": retitled(lambda title, draw: title if ":" in title else f"{title}: {draw.choice(SUBTITLES)}"),
    "subtitle dropped": retitled(lambda title, draw: title.partition(": ")[0]),
    "& for and": retitled(lambda title, draw: title.replace(*((" & ", " and ") if "&" in title else (" and ", " & ")))),
    "hyphens": retitled(lambda title, draw: re.sub(r"(?<=\w)-(?=\w)", draw.choice(["", " "]), title)),
    "accents": lambda book, draw: book._replace(
        title=without_accents(book.title), authors=tuple(map(without_accents, book.authors))
    ),
    "trailing article": retitled(lambda title, draw: re.sub(r"^(The|An?) (.*)", r"\2, \1", title)),
    "Title (Year)": lambda book, draw: (
        book._replace(title=f"{book.title} ({book.year})") if (book.year or 0) > 1500 else book
    ),
    "series label": relabelled,
    "initials": renamed(initials),
    "Jr.": renamed(lambda name, draw: name.removesuffix(" Jr.") if name.endswith(" Jr.") else f"{name}, Jr."),
    "surname first": renamed(lambda name, draw: ", ".join(reversed(name.rsplit(" ", 1)))),
    "name's spelling": renamed(respelt),
}
OTHER_WORK = {
    "other volume": next_volume,
    "sequel": sequel,
    "remake": lambda book, draw: ItemRef(title=book.title, year=book.year + draw.randint(2, 40)) if book.year else book,
    "study guide": retitled(
        lambda title, draw: draw.choice(
            ["{}: A Study Guide", "Summary of {}", "{} (SparkNotes)", "{} Workbook"]
        ).format(title)
    ),
    "adaptation": retitled(lambda title, draw: f"{title}: {draw.choice(['The Graphic Novel', 'The Screenplay'])}"),
    "other author": renamed(lambda name, draw: draw.choice(["Ann Lee", "Bartholomew Okonkwo", "M. R. Castellanos"])),
    "author's relative": renamed(
        lambda name, draw: f"Quillon {name.split()[-1]}" if len(name_words(name)) > 1 else name
    ),
}


def varied(books, ways, count, draw, most_changes=1):
    """Each of `count` books, changed in ways that apply to it, with the name of the first."""
    for book in draw.sample(books, count):
        record, applied, wanted = book._replace(id=None), [], draw.randint(1, most_changes)
        for name in draw.sample(list(ways), len(ways)):
            if len(applied) < wanted and (changed := ways[name](record, draw)) != record:
                record = changed
                applied.append(name)
        yield applied[0], book, record


def report(heading, outcomes):
    print(f"\n{heading:<28}{'records':>8}{'same':>9}{'doubtful':>9}{'different':>10}{'another':>9}")
    for name, counts in [*sorted(outcomes.items()), ("all", sum(outcomes.values(), Counter()))]:
        same, doubtful, different, another = (
            counts[outcome] / counts.total() for outcome in ("SAME", "DOUBTFUL", "DIFFERENT", "another")
        )
        print(f"{name:<28}{counts.total():>8}{same:>9.2%}{doubtful:>9.2%}{different:>10.2%}{another:>9.2%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("catalog")
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--books", type=int, default=2000)
    options = parser.parse_args()
    items = read_items(options.catalog, ["title", "authors"])
    catalog = [ItemRef(item["id"], item["title"], item["authors"], year=item.get("year")) for item in items]
    index = defaultdict(list)
    for book in catalog:
        for key in blocking_keys(book):
            index[key].append(book)
    books = [book for book in catalog[0 if options.tuning else 1 :: 2] if book.authors]

    def measure(heading, cases, right, leave_out=False):
        outcomes = defaultdict(Counter)
        for way, book, record in cases:
            candidates = (each for key in sorted(blocking_keys(record)) for each in index[key])
            found = link(record, (each for each in candidates if not (leave_out and each == book)))
            is_another = found.verdict is Verdict.SAME and not leave_out and found.records != (book,)
            outcomes[way][outcome := "another" if is_another else found.verdict.name] += 1
            if options.tuning and outcome not in right:
                print(outcome, record[1:3], "|", book[1:3], "|", [each.title for each in found.records[:2]])
        report(heading, outcomes)

    draw, apart = random.Random(0), ("DOUBTFUL", "DIFFERENT")
    measure("The same work", varied(books, SAME_WORK, options.books, draw, most_changes=2), ("SAME",))
    measure("Made-up neighbours", varied(books, OTHER_WORK, options.books, draw), apart)
    # A catalogue may hold one work twice, so not every match here is wrong.
    real = (("the book itself left out", book, book._replace(id=None)) for book in books)
    measure("Real neighbours", real, apart, leave_out=True)


if __name__ == "__main__":
    main()
