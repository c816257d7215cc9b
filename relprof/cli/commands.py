"""Every command, and where it lives. A command's module is imported only when it is run."""

from typing import NamedTuple


class Entry(NamedTuple):
    summary: str
    home: "str | dict[str, Entry]"  # `module.function` in this package, or subcommands


SECTIONS: dict[str, dict[str, Entry]] = {
    "Start here": {
        "demo": Entry("Take a tour, on the bundled sample or on your files.", "demo.demo"),
        "doctor": Entry("Check the set-up.", "doctor.doctor"),
        "fetch": Entry(
            "Download a public catalogue.",
            {"goodbooks": Entry("10,000 books, with six million ratings as the community.", "importing.goodbooks")},
        ),
        "import": Entry(
            "Bring in items, ratings, events, knowledge or an archive.",
            {
                "items": Entry("Add a file of items to the catalogue.", "importing.items"),
                "ratings": Entry("Add a table of ratings or a book site's export.", "importing.ratings"),
                "events": Entry("Add a log of views, carts, purchases and the like.", "importing.ratings"),
                "background": Entry("Set Prolog facts and rules to learn over.", "background.set_background"),
                "archive": Entry("Bring back what `relprof export archive` wrote.", "exporting.restore"),
            },
        ),
    },
    "Ratings and recommendations": {
        "rate": Entry("Rate an item, and see what that changed.", "rating.rate"),
        "unrate": Entry("Take a rating back.", "rating.unrate"),
        "record": Entry("Record a view, a purchase or another event.", "events.record"),
        "want": Entry("Keep a to-read list, and rank it.", "lists.want"),
        "read": Entry("Mark items as read, without rating them.", "lists.read"),
        "dismiss": Entry("Keep items out of a reader's lists.", "lists.dismiss"),
        "doubtful": Entry("Confirm or reject the matches that an import left in doubt.", "doubtful.doubtful"),
        "recommend": Entry("List what a reader would like next, with reasons.", "asking.recommend"),
        "explain": Entry("Show why an item gets its score, or why not.", "asking.explain"),
    },
    "A reader's profile": {
        "rules": Entry("Show the rules, or add, ban and restore one.", "rules.rules"),
        "veto": Entry("Rule out an author, a tag or a word.", "rules.veto"),
        "ratings": Entry("List a reader's ratings.", "rating.ratings"),
        "events": Entry("List someone's events, or forget some.", "events.events"),
        "history": Entry("Show what a reader did and how the rules changed.", "rating.history"),
        "settings": Entry("Show or choose the learner, scale and half-life.", "settings.settings"),
        "learners": Entry("List the learners and their settings.", "settings.learners"),
    },
    "The store": {
        "search": Entry("Find items by title or name.", "items.search"),
        "similar": Entry("List the items most like one.", "items.similar"),
        "item": Entry(
            "Show, add, correct, withdraw or offer an item.",
            {
                "show": Entry("Show all that is known of an item.", "items.show_item"),
                "add": Entry("Add one item.", "items.add"),
                "correct": Entry("Change an item's fields, keeping its ratings.", "items.correct"),
                "withdraw": Entry("Stop recommending items, keeping their ratings.", "items.withdraw"),
                "offer": Entry("Bring withdrawn items back.", "items.offer"),
            },
        ),
        "readers": Entry("List the readers.", "upkeep.readers"),
        "delete": Entry("Erase a reader, or one of their categories.", "upkeep.delete"),
        "export": Entry(
            "Write out an archive, a table or a Prolog program.",
            {
                "archive": Entry("Everything, or all of one reader, to import again whole.", "exporting.archive"),
                "ratings": Entry("Ratings as a table.", "exporting.ratings"),
                "items": Entry("The catalogue as a table.", "exporting.items"),
                "background": Entry("The background knowledge as Prolog.", "background.write_background"),
                "prolog": Entry("A reader's theory as a program for plain swipl.", "exporting.prolog"),
            },
        ),
        "status": Entry("Show where the store is and what it holds.", "upkeep.status"),
        "refresh": Entry("Bring the community up to date with all ratings.", "upkeep.refresh"),
        "compact": Entry("Give the store's free space back to the disk.", "upkeep.compact"),
    },
    "Research and service": {
        "evaluate": Entry("Compare learners on ratings.", "evaluate.evaluate"),
        "induce": Entry("Learn a theory for any relational task.", "induce.induce"),
        "batch": Entry("Recommend for every reader, in parallel.", "batch.batch"),
        "serve": Entry("Start the web app and the HTTP API.", "serve.serve"),
    },
}
