"""Books with a genre tree: the learner finds the branch that a reader likes, though no book is tagged with it."""

import relprof
from relprof import sample

GENRES = """
isa(sea, voyages).      isa(pirates, voyages).   isa(voyages, adventures).  isa(spies, adventures).
isa(gothic, dread).     isa(horror, dread).      isa(dread, the_uncanny).   isa(fantasy, the_uncanny).
isa(romance, manners).  isa(satire, manners).    isa(mystery, puzzles).

within(X, Y) :- isa(X, Y).
within(X, Z) :- isa(X, Y), within(Y, Z).
genre(B, G) :- tag(B, T), within(T, G).
english(genre, "belongs to the genre {}").
"""

catalog = relprof.Catalog.read(sample.CATALOG, background=GENRES)
ratings = [(book, 5 if {"gothic", "horror", "fantasy"} & set(book.tags) else 2) for book in list(catalog)[::2]]

for learner in ("default", "inthelex"):
    profile = relprof.Profile(catalog, learner)
    profile.rate_many(ratings)
    strongest = next(rule for rule in profile.theory if rule.question == "likes")
    print(f"{learner}: {strongest}\n{strongest.english}\n{profile.recommend(3)}\n")
