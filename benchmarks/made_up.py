"""Inputs of any size that nothing was tuned on: items from a real catalogue's word statistics, and readers."""

import numpy as np

BATCH = 10_000
NEW_WORDS = 0.005


def items(real, count):
    """Words are drawn by their frequency in the real catalogue, and one in 200 is new, as in a larger one."""
    chance = np.random.default_rng(0)
    words = np.array([word for item in real for word in item.values("annotation").split()], object)
    for start in range(0, count, BATCH):
        models = [real.items[row] for row in chance.integers(len(real), size=min(BATCH, count - start))]
        lengths = [3 + len(model.values("annotation").split()) for model in models]
        drawn = words[chance.integers(len(words), size=sum(lengths))]
        new = np.flatnonzero(chance.random(len(drawn)) < NEW_WORDS)
        drawn[new] = [f"word{number}" for number in chance.integers(count, size=len(new))]
        texts = np.split(drawn, np.cumsum(lengths)[:-1])
        for number, (model, text) in enumerate(zip(models, texts, strict=True), start):
            author = f"Author {chance.integers(count // 3 + 1)}"
            fields = {"title": " ".join(text[:3]), "authors": [author], "annotation": " ".join(text[3:])}
            yield {"id": str(number), "tags": model.values("tags"), **fields}


def ratings(items, readers, count):
    """Random stars from readers who favour the first items."""
    chance = np.random.default_rng(1)
    for start in range(0, count, BATCH):
        size = min(BATCH, count - start)
        columns = chance.integers(readers, size=size), items * chance.random(size) ** 3, chance.integers(1, 6, size)
        for reader, item, rating in zip(*(column.astype(int).tolist() for column in columns), strict=True):
            yield f"reader{reader}", str(item), rating


def history(catalog, count, seed=0):
    """One reader's (id, stars) pairs. They like some tags and dislike others, with much noise."""
    chance, tastes = np.random.default_rng(seed), {}
    pairs = []
    for row in chance.choice(len(catalog), count, replace=False).tolist():
        item = catalog.items[row]
        leaning = sum(tastes.setdefault(tag, chance.normal(0, 0.2)) for tag in item.values("tags")[5:])
        pairs.append((item.id, int(np.clip(round(3.7 + leaning + chance.normal(0, 0.7)), 1, 5))))
    return pairs
