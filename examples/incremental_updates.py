"""Watch a theory change one rating at a time, take a rating back, and follow a taste that flips."""

from datetime import date, timedelta

import relprof
from relprof import sample

catalog = sample.catalog()
profile = relprof.Profile(catalog)
for item, stars in sample.ratings()["gothic-nights"][:15]:
    change = profile.rate(item, stars)
    if change.revisions:
        print(change, end="\n\n")
print(profile.unrate(item))

romances, adventures = ([book for book in catalog if tag in book.tags][:24] for tag in ("romance", "adventure"))
reader = relprof.Profile(catalog, "rules", half_life=90)
for year, half, (for_romance, for_adventure) in ((2020, slice(12), (5, 2)), (2022, slice(12, 24), (2, 5))):
    for week, (romance, adventure) in enumerate(zip(romances[half], adventures[half], strict=False)):
        day = date(year, 1, 1) + timedelta(weeks=week)
        reader.rate_many([(romance.id, for_romance, day), (adventure.id, for_adventure, day)])
    print(f"\nIn {year}:")
    for rule in reader.theory:
        if rule.body and rule.origin == "learned":
            print(f"{rule.weight:+.2f}  {rule}")
