"""The settings of the four scaling models."""

from typing import Self

from pydantic import model_validator

from precompute.errors import UserError
from precompute.options import Options, Texts, option
from precompute.settings import Cleaning


class Scaling(Options):
    group: str | None = option("Colours the results, as by party.")
    left: str | None = option(
        "A name to lie on the negative side, or left of --right.", value="NAME"
    )
    right: str | None = option(
        "A name to lie on the positive side, or right of --left.", value="NAME"
    )
    max_steps: int = option("The most steps before the fit is given up.", 2000, "N", ge=1)


class TextScaling(Scaling, Cleaning):
    text: str | None = option(
        "The texts. Without it, the file is a table of counts, a column to a word."
    )
    clean_text: str | None = option("Already cleaned words to count instead of --text.")
    name: str | None = option("Each text's name.")
    pool: str | None = option("Add up the texts that share a value of this column.")
    ignore: Texts = option("A column of numbers that are not counts.", ())


class Wordscores(TextScaling):
    reference: str | None = option(
        "The reference texts' known positions; blank for texts to score."
    )

    @model_validator(mode="after")
    def _has_references(self) -> Self:
        if not self.reference:
            raise UserError("Name the column of reference scores with --reference.")
        return self


class Follow(Scaling):
    user: str = option("Who follows.", "user")
    account: str = option("Whom they follow.", "account")


class News(Scaling):
    user: str | None = option("Who shares.")
    outlet: str | None = option(
        "What they share. Without it, the table is wide, a column to an outlet."
    )
    count: str | None = option("In a long table, how often; by default each row is one share.")
    position: str | None = option("Users' known positions; by default they are estimated.")
    outlet_position: str | None = option("In a long table, outlets' known positions.")
    quantiles: int = option(
        "How many bands of position get their own weights.", 5, "N", ge=1, le=20
    )
    ignore: Texts = option("In a wide table, a column of numbers that are not counts.", ())

    @model_validator(mode="after")
    def _one_layout(self) -> Self:
        if not self.outlet and (self.count or self.outlet_position):
            raise UserError("--count and --outlet-position are for a long table: add --outlet.")
        if self.outlet and not self.user:
            raise UserError("A long table needs its column of users: add --user.")
        return self


MODELS: dict[str, type[Scaling]] = {
    "wordscores": Wordscores,
    "wordfish": TextScaling,
    "follow": Follow,
    "news": News,
}
