"""What a request may say."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, Strict

from relprof.learners import NAMES
from relprof.web import limits

if TYPE_CHECKING:
    LearnerName = str
else:
    LearnerName = Literal[NAMES]


def _digits(given: Any) -> Any:
    return str(given) if type(given) is int else given


Number = Annotated[float, Strict(), Field(allow_inf_nan=False, ge=-limits.NUMBER, le=limits.NUMBER)]
Text = Annotated[str, Field(min_length=1, max_length=limits.NAME_CHARS)]
Id = Annotated[Text, BeforeValidator(_digits, json_schema_input_type=Text | int)]
Filter = Annotated[Text, Field(examples=["tag:romance", "author:Jane Austen", "word:whale", "price<100"])]


class StrictModel(BaseModel):
    """A misspelt key is an error, since to ignore it would change the answer without a word."""

    model_config = ConfigDict(extra="forbid")


class NewRating(StrictModel):
    rating: Number = Field(examples=[5])
    time: Text | None = Field(None, description="ISO 8601. By default, now.", examples=["2024-03-31T18:00:00Z"])


class NewEvent(StrictModel):
    item: Id
    event: Text = Field(examples=["purchase"], description="One of `/api/strengths`.")
    time: Text | None = Field(None, description="ISO 8601. By default, now.")


class Verdict(StrictModel):
    same: Annotated[bool, Strict()] = Field(description="Whether the two are one work.")
    candidate: Id | None = Field(None, description="Needed to confirm one of several. Without it, all are rejected.")


class Settings(StrictModel):
    """What is left out stays as it is."""

    learner: LearnerName = "default"
    scale: list[Number] = Field([1, 5], min_length=2, max_length=2)
    like_from: Number | None = None
    half_life: Number | None = Field(None, description="In days.")


class Clause(StrictModel):
    clause: str = Field(min_length=1, max_length=limits.RULE_CHARS, examples=["likes(B) :- tag(B, sea)."])


class NewRule(Clause):
    weight: Number | None = Field(None, description="Without one, the rule outranks all that is learned.")


class Turn(Clause):
    factor: Number = Field(examples=[2])


class Background(StrictModel):
    background: str = Field(examples=["isa(tents, outdoor)."])


class Veto(StrictModel):
    what: Text = Field("author", description="`author`, `tag`, `word`, or another slot of names.")
    name: Text = Field(examples=["Jane Austen"])


class RecommendationQuery(StrictModel):
    """Which recommendations are wanted."""

    n: int = Field(10, ge=0, le=limits.PAGE_SIZE)
    offset: int = Field(0, ge=0, le=limits.RANK)
    candidates: list[Id] | None = Field(None, description="Choose among these items only.")
    exclude: list[Id] = Field([], description="Leave these items out.")
    having: list[Filter] = Field(
        [],
        max_length=limits.FILTERS,
        description="Conditions on any field. Several `=` or `:` on one field are alternatives.",
    )
    without: list[Filter] = Field([], max_length=limits.FILTERS, description="Only items with none of these.")
    year_from: int | None = None
    year_to: int | None = None
    per_author: int | None = Field(None, ge=1, description="At most so many items by one author.")
    like: Id | None = Field(None, description="More like this item.")
    about: str | None = Field(None, min_length=1, max_length=1_000, description="A wish in words.")
    variety: bool = Field(True, description="Vary the authors and keep series in order. If not, by score alone.")
    discover: bool = Field(False, description="Only items by authors that are new to the reader.")
    familiar: bool = Field(False, description="Only by authors that the reader has had.")
    wanted: bool = Field(False, description="Rank the to-read list.")
    learner: LearnerName | None = Field(None, description="Answer as this learner would. Nothing is saved.")
    category: str = Field("", description="One of the reader's other profiles.")


class Upload(StrictModel):
    """How to read a file, as for `relprof import ratings`. A site's export needs none of it."""

    name: Text = Field("The file", description="What messages call it.")
    scale: Text | None = Field(None, examples=["1-10"])
    dates: Literal["dmy", "mdy", "ymd"] | None = None
    likes: bool = Field(False, description="Take every row as a like.")
    event: Text | None = Field(None, description="Take every row as this event.")
    skip_bad: bool = Field(False, description="Skip bad rows and list them, instead of stopping.")
    column: list[Text] = Field([], max_length=limits.FILTERS, examples=[["title=Book name"]])
    encoding: Text | None = None
    sheet: Text | None = None
    category: str = Field("", description="One of the reader's other profiles.")


class Fields(BaseModel):
    """An item's slots and any other fields, each holding text, a number, a truth value, a list of text, or null."""

    model_config = ConfigDict(extra="allow")

    title: str | None = Field(None, examples=["The Lifted Veil"])
    authors: list[str] | str | None = Field(None, examples=[["George Eliot"]])


class NewItem(Fields):
    id: Id
