"""Look inside two readers' theories, as text and as objects."""

import relprof
from relprof import sample

catalog = sample.catalog()
for reader in ("sea-stories", "detective-stories"):
    profile = relprof.Profile(catalog, "rules")
    profile.rate_many(sample.ratings()[reader])
    print(f"\nWhat sets {reader} apart:")
    for rule in profile.theory:
        if rule.body and rule.origin == "learned":
            print(f"{rule.weight:+.2f}  {rule}\n       {rule.english} It is {rule.record}.")

strongest = profile.theory[0]
print("\nThe strongest clause has the head", strongest.head, "and the body", [str(each) for each in strongest.body])

exact = relprof.Profile(catalog, "inthelex")
exact.rate_many(sample.ratings()["detective-stories"][:12])
print(f"\nThe first paper's learner, which is right on every rating so far:\n{exact.theory}")
