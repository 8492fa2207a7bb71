"""What a codebook's file holds: a step for each thing that the researcher did, in order."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Code(Record):
    id: str  # never changed, and never given to another code
    name: str
    definition: str = ""
    theme: str = ""


class Reading(Record):
    """A person read these answers and gave each exactly these codes."""

    answers: list[str]
    codes: list[str]


class Recoding(Record):
    """A person gave one code to a whole list of answers, or took it from them."""

    answers: list[str]
    code: str
    applies: bool


class Draw(Record):
    """More of the random sample."""

    # Each stratum's answers, for those that no earlier draw could have reached.
    strata: dict[str, list[str]] = {}
    answers: list[str] = []  # in the order drawn
    already_read: list[str] = []  # those among them that need no second reading


class Step(Record):
    """One change, which is saved and undone as a whole. Its parts apply in the order below."""

    summary: str = ""  # in the user's words, for the Undo button
    token: str = ""  # chosen by a page, so that a request sent twice is saved once
    undo: bool = False  # takes back the latest step that still stands

    codes: list[Code] | None = None  # the whole list from now on
    merged: dict[str, list[str]] = {}  # a code, and all those that it now stands for
    split_from: dict[str, str] = {}  # a new code, and the one that it is a part of
    drafts: dict[str, list[str]] = {}  # a code, and the answers presumed to have it
    taught: list[Reading] = []
    recoded: list[Recoding] = []
    draw: Draw | None = None
    sheet_written: bool = False  # a sheet for checking went out with the present codes
    checked: list[Reading] = []
    reader: str = ""  # who checked: the name of a sheet, or the page
    unread: list[str] = []  # codes that this step's readings say nothing about
