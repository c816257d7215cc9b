"""Write docs/reference.md from the docstrings, and print what they lack.

    python docs/make_reference.py

The public names are those of `SECTIONS`. A method or property of theirs is public if its docstring has an example, or
if a page of the manual uses it. Docstrings are in Google's style.
"""

import dataclasses
import inspect
import re
import textwrap
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

DOCS = Path(__file__).parent
PAGE = DOCS / "reference.md"

# By title, modules and their public names. With no names, they are the module's `__all__`.
SECTIONS = {
    "Catalogues and profiles": {"relprof": "Catalog Item Community Profile extract_keywords"},
    "Learners": {"relprof.learners": ""},
    "What a profile returns": {
        "relprof.explain.display": "Displayed",
        "relprof.explain.recommendation": "Recommendations Recommendation",
        "relprof.explain.explanation": "Explanation Part WhyNot Miss Counterfactual",
        "relprof.explain.theory": "Theory Rule Fact",
        "relprof.explain.change": "Change Revision",
        "relprof.explain.wording": "Cited",
        "relprof.learners.edits": "Edit",
        "relprof.data.events": "Event",
    },
    "The store": {"relprof.store": ""},
    "Files": {
        "relprof.formats": "read_items read_ratings write_table ItemRef",
        "relprof.store.matched": "match_ratings",
        "relprof.data.linkage": "compare link blocking_keys Verdict",
        "relprof.data.background": "from_table",
    },
    "Evaluation": {"relprof.evaluate": "", "relprof.sklearn": "ProfileClassifier"},
    "Batches": {"relprof.batch": ""},
    "The web": {"relprof.web": ""},
    "Relational tasks": {"relprof.logic": ""},
    "Errors": {"relprof.errors": "RelprofError InputError NotFoundError SetupError"},
    "The sample": {"relprof.sample": "catalog ratings"},
}
# Members that only share their name with something in the manual. `Displayed` describes `to_dict` for all.
INTERNAL = {"Catalog.public", "Report.curve", "to_dict"}
INTRODUCTION = """\
# API reference

`python docs/make_reference.py` makes this page from the docstrings, whose examples run in the tests. `relprof.open` is
`relprof.store.Store`, and `relprof.learner` and `relprof.RelprofError` are short for the names below."""

HEADING = re.compile(r"^(Args|Attributes|Returns|Yields|Raises|Examples?):\n", re.MULTILINE)
FIELD = re.compile(r"^(\S[^:\n]*): (.*(?:\n .*)*)", re.MULTILINE)


class Entry(NamedTuple):
    module: str
    name: str  # such as `Profile`, or `Profile.rate`
    value: Any
    owner: "Entry | None" = None

    @property
    def path(self):
        return f"{self.module}.{self.name}"

    @property
    def link(self):
        """GitHub numbers the anchors of headings that differ only in case, as `Score` and `score` do."""
        twins = [entry.path for entry in every_entry() if entry.path.lower() == self.path.lower()]
        suffix = f"-{number}" if (number := twins.index(self.path)) else ""
        return f"[`{self.name}`](#{self.path.replace('.', '').lower()}{suffix})"

    @property
    def is_property(self):
        return isinstance(self.value, property | cached_property)

    @property
    def sections(self):
        """The docstring by heading, with its opening under "". One that a dataclass made up does not count."""
        text = self.value.__doc__ if inspect.isclass(self.value) else inspect.getdoc(self.value)
        if not text or text.startswith(f"{self.name}("):
            return {}
        opening, *rest = HEADING.split(inspect.cleandoc(text))
        headings = [heading.replace("Examples", "Example") for heading in rest[::2]]
        return dict(
            zip(["", *headings], [textwrap.dedent(each).strip() for each in (opening, *rest[1::2])], strict=True)
        )

    @property
    def parameters(self):
        """None for what is not called: a property, or a class that only relprof makes, as it has no `Args`."""
        if self.is_property or (inspect.isclass(self.value) and "Args" not in self.sections):
            return None
        found = inspect.signature(self.value).parameters.values()
        return [each for each in found if each.name not in ("self", "cls") and not each.name.startswith("_")]


@cache
def entries():
    """The classes and functions, by the title of their section. One that has two names goes by its own."""
    found = {title: [] for title in SECTIONS}
    for title, modules in SECTIONS.items():
        for path, names in modules.items():
            module = import_module(path)
            values = {name: getattr(module, name) for name in names.split() or module.__all__}
            found[title] += [Entry(path, name, value) for name, value in values.items() if value.__name__ == name]
    return found


def every_entry():
    return [entry for section in entries().values() for entry in section]


def bases(entry):
    """The classes in this reference that it inherits from."""
    ancestors = inspect.getmro(entry.value)[1:] if inspect.isclass(entry.value) else ()
    return [other for ancestor in ancestors for other in every_entry() if other.value is ancestor]


@cache
def manual():
    return "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md") if page != PAGE)


def is_public(member, name):
    if "Example" in member.sections:
        return True
    if member.name in INTERNAL or name in INTERNAL:
        return False
    use = rf"\w\.{name}\b(?!\()" if member.is_property else rf"[.`]{name}\(|\.{name}`"
    is_named = (member.is_property or "_" in name) and f"`{name}`" in manual()  # a plain verb may be anything
    return is_named or bool(re.search(use, manual()))


def members(entry):
    """A class's public methods and properties, but for those that the reference has under one of its bases."""
    found = {}
    for ancestor in inspect.getmro(entry.value) if inspect.isclass(entry.value) else ():
        if ancestor.__module__.startswith("relprof"):
            found |= {name: value for name, value in vars(ancestor).items() if name not in found}
    for name, value in found.items():
        member = Entry(entry.module, f"{entry.name}.{name}", getattr(value, "__func__", value), entry)
        is_inherited = any(hasattr(base.value, name) for base in bases(entry))
        is_new = not is_inherited or (name in vars(entry.value) and "Example:" in (member.value.__doc__ or ""))
        is_code = member.is_property or inspect.isfunction(member.value)
        if is_new and is_code and not name.startswith("_") and is_public(member, name):
            yield member


def fields(section):
    """An `Args` or `Attributes` section, as each name's description."""
    return {name: " ".join(text.split()) for name, text in FIELD.findall(section)}


def gaps(entry):
    """A property needs no example, nor does a method that takes no argument or that its class's example calls."""
    sections, owner = entry.sections, entry.owner.sections if entry.owner else {}
    name = entry.name.rpartition(".")[2]
    if not sections:
        if name not in fields(owner.get("Attributes", "")):
            yield "a docstring"
        return
    described = set(re.findall(r"\w+", " ".join(fields(sections.get("Args", "")))))
    wanted = {each.name for each in entry.parameters or ()}
    if missing := sorted(wanted - described):
        yield f"a description of {', '.join(missing)}"
    if unknown := sorted(described - wanted):
        yield f"the arguments that it describes: {', '.join(unknown)}"
    if inspect.isclass(entry.value) and not sections.keys() & {"Args", "Attributes"} and own_arguments(entry.value):
        yield "Args or Attributes"
    is_served = entry.owner and (not entry.parameters or f".{name}(" in owner.get("Example", ""))
    if ">>>" not in sections.get("Example", "") and not is_served:
        yield "an example"


def own_arguments(kind):
    return getattr(kind, "_fields", ()) or (dataclasses.is_dataclass(kind) and dataclasses.fields(kind))


def missing():
    """A line for each thing that a public name's docstring lacks."""
    everything = [each for entry in every_entry() for each in (entry, *members(entry))]
    return [f"{entry.path} lacks {gap}" for entry in everything for gap in gaps(entry)]


def signature(entry):
    """Without annotations, which the aliases would spell out at great length."""
    plain = [each.replace(annotation=each.empty) for each in entry.parameters]
    text = re.sub(r"=<(?:[^<>]|<\w+>)*>", "=...", f"{entry.name}{inspect.Signature(plain)}")  # a function or a factory
    return textwrap.fill(text, 116, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)


def rendered(entry):
    """The paragraphs of one name, with those of its members."""
    sections = entry.sections
    yield f"{'####' if entry.owner else '###'} `{entry.name if entry.owner else entry.path}`"
    if entry.parameters is not None:
        yield f"```text\n{signature(entry)}\n```"
    for heading, text in sections.items():
        if heading == "Example":
            yield f"```pycon\n{text}\n```"
        elif heading in ("Args", "Attributes", "Raises"):
            title = {"Args": "Argument", "Attributes": "Attribute"}.get(heading, heading)
            rows = [(f"`{name}`", meaning.replace("|", "\\|")) for name, meaning in fields(text).items()]
            yield "\n".join([f"| {title} | Meaning |", "|---|---|", *(f"| {' | '.join(row)} |" for row in rows)])
        else:
            yield f"{heading}: {text}" if heading else text
    if inherited := bases(entry):
        yield f"It has all that {inherited[0].link} has."
    for member in members(entry):
        if member.sections:
            yield from rendered(member)


def page():
    contents = [f"| {title} | {', '.join(entry.link for entry in section)} |" for title, section in entries().items()]
    paragraphs = [INTRODUCTION, "\n".join(["| Section | Names |", "|---|---|", *contents])]
    for title, section in entries().items():
        paragraphs += [f"## {title}", *(paragraph for entry in section for paragraph in rendered(entry))]
    return "\n\n".join(paragraphs) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
    print("\n".join(missing()) or "Every public name is documented.")
