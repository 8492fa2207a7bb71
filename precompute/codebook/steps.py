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
    number: int = 0  # its line in the file, from 1
    question: str = ""  # the name of its question's folder; blank for a survey's first
    undoes: int | None = None  # the number of a step that it takes back

    starts_again: bool = False  # a new draft: nothing that was read or drawn before it holds
    shares: str | None = None  # with that, the question whose codes it has from now on
    codes: list[Code] | None = None  # the whole list from now on
    merged: dict[str, list[str]] = {}  # a code, and all those that it now stands for
    split_from: dict[str, str] = {}  # a new code, and the one that it is a part of
    drafts: dict[str, list[str]] = {}  # a code, and the answers presumed to have it
    drafts_elsewhere: dict[str, dict[str, list[str]]] = {}  # for each question that shares them
    taught: list[Reading] = []
    recoded: list[Recoding] = []
    draw: Draw | None = None
    sheet_written: bool = False  # a sheet for checking went out with the present codes
    checked: list[Reading] = []
    reader: str = ""  # who checked: the name of a sheet, or the page
    unread: list[str] = []  # codes that this step's readings say nothing about

    @property
    def changes_shared_codes(self) -> bool:
        return self.codes is not None and not self.starts_again

    def seen_from(self, question: str) -> "Step":
        """As it applies to its own question, or to another that shares the codes."""
        if question == self.question:
            return self
        kept = "summary", "number", "question", "codes", "merged", "split_from"
        drafts = self.drafts_elsewhere.get(question, {})
        return Step(drafts=drafts, **{name: getattr(self, name) for name in kept})

    @property
    def answers(self) -> list[str]:
        """The key of every answer that it speaks of."""
        lists = [part.answers for part in (*self.taught, *self.checked)]
        lists += [*self.drafts.values(), *(part.answers for part in self.recoded)]
        if self.draw:
            lists += [*self.draw.strata.values(), self.draw.answers]
        return [key for keys in lists for key in keys]
