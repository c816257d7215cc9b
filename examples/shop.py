"""A shop with a taxonomy and a log of events. The products and the customer are model-written."""

import random

import relprof

TAXONOMY = """
isa(tents, camping).  isa(stoves, camping).  isa(boots, hiking).  isa(camping, outdoor).  isa(hiking, outdoor).
isa(pans, kitchen).   isa(knives, kitchen).  isa(lamps, living).  isa(kitchen, home).     isa(living, home).
isa(speakers, audio). isa(headphones, audio).

within(X, Y) :- isa(X, Y).
within(X, Z) :- isa(X, Y), within(Y, Z).
department(B, D) :- tag(B, C), within(C, D).
english(department, "is in the department {}").
"""
OUTDOOR = ["tents", "stoves", "boots"]
CATEGORIES = [*OUTDOOR, "pans", "knives", "lamps", "speakers", "headphones"]

draw = random.Random(1)
products = [
    {
        "sku": f"s{number}",
        "product_name": f"{draw.choice(['Ridge', 'Delta', 'Nova', 'Atlas', 'Pico'])} {number}",
        "brand": draw.choice(["Acme", "Bolt", "Cirrus", "Dune", "Ember", "Fjord"]),
        "category": draw.choice(CATEGORIES),
        "price": round(draw.uniform(10, 200), 2),
        "in_stock": draw.random() < 0.8,
        "page": f"/products/{number}",
    }
    for number in range(400)
]

with relprof.open("shop.db") as store:
    print(store.import_items(products))
    store.catalog.set_background(TAXONOMY)
    store.configure(strengths={"skip": -0.3})  # a kind of the shop's own: shown, and passed over

    # This customer goes for outdoor things under 100, and passes over everything else.
    log = []
    for product in products[:150]:
        if product["category"] in OUTDOOR and product["price"] < 100:
            events = ["view", "cart", "purchase"][: draw.randint(1, 3)]
        else:
            events = ["skip"]
        log += [{"customer": "c1", "sku": product["sku"], "event": event} for event in events]
    print(store.import_ratings(log), end="\n\n")

    customer = store.profile("c1")
    for rule in customer.theory:
        if rule.origin == "learned":
            print(rule.english, rule, sep="\n    ")
    print(customer.record("s150", "view").summary, end="\n\n")
    print(customer.recommend(5, where=["in_stock", "price >= 20"]))
