"""What the routes answer with. Most are the `to_dict()` of the Python object of the same name."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

Question = Literal["likes", "picks"]  # what the reader enjoys, or what they pick up
Scale = Annotated[list[float], Field(min_length=2, max_length=2)]  # lowest and highest


class Problem(BaseModel):
    detail: str = Field(description="The cause, fit to show a user.")
    advice: str | None = Field(None, description="For a malformed request: the cause, without naming its fields.")
    line: int | None = Field(None, description="Where a rule's text is at fault, counted from 1.")
    column: int | None = None


class Health(BaseModel):
    status: Literal["ok"]


class Page(BaseModel):
    next: int | None = Field(description="The `offset` of the next page, or null on the last.")


class Overview(BaseModel):
    items: int
    offered: int
    readers: int
    ratings: int
    slots: dict[str, Literal["text", "names", "tags", "number", "yes-or-no"]]
    learners: list[str]
    learner_notes: dict[str, str] = Field(description="A line on what each learner is.")
    upload_bytes: int = Field(description="The most that an imported file may hold.")
    scale: Scale = Field(description="The scale of a new reader.")
    demo: bool = Field(description="Whether all is forgotten when the server stops.")


class Background(BaseModel):
    background: str


class Titled(BaseModel):
    id: str
    title: str


class Credited(Titled):
    authors: list[str]


class Item(Credited):
    status: Literal["offered", "withdrawn", "private"]
    fields: dict[str, Any]


class Items(Page):
    items: list[Item]
    suggestions: list[Item] = Field([], description="If a search finds nothing, the titles that come closest.")


class Candidates(BaseModel):
    candidates: list[Credited]


class DoubtfulMatch(Candidates, Credited):
    pass


class DoubtfulMatches(Page):
    matches: list[DoubtfulMatch]


class Skipped(BaseModel):
    line: int
    cause: str


class RatingCounts(BaseModel):
    added: int
    changed: int
    unchanged: int
    outdated: int = Field(description="Left out for a later rating, or for what the reader did by hand.")
    repeated: int


class Imported(BaseModel):
    format: str
    rows: int = Field(description="Those that are rated or read.")
    matched: dict[str, int] = Field(description="Rows found in the catalogue, by how they were found.")
    unmatched: int
    new_items: list[str] = Field(description="The titles that the catalogue lacks. They are now the reader's own.")
    doubtful: list[str] = Field(description="The titles that may be in the catalogue. See `/doubtful`.")
    ratings: RatingCounts
    events: RatingCounts
    kinds: dict[str, int] = Field(description="Rows, by their event.")
    unrated: int = Field(description="Kept as read.")
    wanted: int
    skipped: list[Skipped]
    notes: list[str]
    imported_before: bool = Field(description="If so, nothing has changed.")


class Reader(BaseModel):
    name: str
    ratings: int
    categories: list[str]


class Readers(Page):
    users: list[Reader]


class Profile(BaseModel):
    name: str
    category: str | None
    version: str = Field(description="It changes whenever the profile does.")
    ratings: int
    learner: str
    scale: Scale
    like_from: float | None
    half_life: float | None = Field(description="In days.")


class Rated(Credited):
    rating: float


class Ratings(Page):
    ratings: list[Rated]


class Cited(Titled):
    """One of the reader's own ratings or events, given as evidence."""

    rating: float | None
    event: str | None


class Event(Credited):
    event: str
    time: str | None


class Events(Page):
    events: list[Event]


class Strengths(BaseModel):
    strengths: dict[str, float] = Field(description="By kind of event, from -1 to 1.")


class Listed(Page):
    items: list[Credited]


class Marks(BaseModel):
    id: str
    rating: float | None
    time: str | None = Field(description="Of the rating, in ISO 8601.")
    wanted: bool
    read: bool
    dismissed: bool


class AllMarks(BaseModel):
    marks: list[Marks]


class Revision(BaseModel):
    step: str
    before: str | None
    after: str | None
    why: str
    item: str | None


class Change(BaseModel):
    summary: str
    revisions: list[Revision]


class ItemChange(Change):
    previous: Marks = Field(description="What the reader had said of the item before, with which to undo this.")


class WordedRevision(Revision):
    before_english: str | None
    after_english: str | None


class Entry(BaseModel):
    summary: str
    revisions: list[WordedRevision]
    time: str = Field(json_schema_extra={"format": "date-time"})
    item: str | None


class History(Page):
    history: list[Entry]


class Part(BaseModel):
    kind: str
    question: Question
    value: float
    text: str
    clause: str | None
    proof: list[str]
    books: list[Cited]
    words: list[str]


class Explanation(Titled):
    score: float
    liked: bool
    reason: str
    parts: list[Part] = Field(description="Their values add up to the score.")
    list_parts: list[Part] = Field(description="What else decides its place in a list. Empty within a list.")
    expected_rating: float | None = Field(description="On the reader's scale, if the learner predicts ratings.")
    expected: str
    place: int | None = Field(description="In the reader's list, if among the first hundred. Null within a list.")
    standing: str


class Recommendation(Credited):
    score: float
    wanted: bool = Field(description="Whether it is on the to-read list.")
    explanation: Explanation


class Recommendations(Page):
    recommendations: list[Recommendation]


class Miss(BaseModel):
    clause: str
    missing: list[str]
    english: str


class WhyNot(Titled):
    reason: str
    against: list[Part]
    nearest: Miss | None
    place: int | None


class Counterfactual(Titled):
    liked: bool
    reason: str
    remove: list[Cited]
    undo: list[str]
    ban: list[str]
    add: str | None


class Fact(BaseModel):
    text: str
    name: str
    degree: float


class Rule(BaseModel):
    clause: str
    english: str
    origin: str
    weight: float | None
    fact: bool = Field(description="Whether the clause has no body.")
    right: list[Cited]
    wrong: list[Cited]
    question: Question
    record: str
    share: float | None = Field(description="Of the reader's items that it covers.")
    catalogue_share: float | None
    curve: Literal["once", "sum", "log"]
    unit: float
    facts: list[Fact]


class Theory(BaseModel):
    learner: str
    has_clauses: bool = Field(description="False for a numeric learner, whose profile is its keywords.")
    base: float | None
    rules: list[Rule]


class Keyword(BaseModel):
    word: str
    slot: str
    weight: float


class Keywords(BaseModel):
    keywords: list[Keyword]


class Edit(BaseModel):
    kind: Literal["add", "ban", "turn", "veto"]
    text: str
    english: str | None
    slot: str
    weight: float | None = None


class Edits(Page):
    edits: list[Edit]


class EditChange(Change):
    edit: Edit | None = Field(description="The edit that was made, or null if it was so already.")
    replaced: Edit | None = Field(description="The same edit with its earlier weight, if there was one.")


class Choice(BaseModel):
    english: str
    goals: str = Field(description="Prolog. Put a new variable for `$X`, and what fills the blank for `$VALUE`.")
    blank: Literal["name", "number"] | None


class Condition(BaseModel):
    relation: str
    english: str
    choices: list[Choice]


class Conditions(BaseModel):
    conditions: list[Condition]
