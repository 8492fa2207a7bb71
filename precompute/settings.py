"""Every setting of a study, declared and validated once.

The command line builds its options from these fields, and the browser fills in the same ones.
"""

import re
from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from precompute import limits
from precompute.errors import UserError
from precompute.options import Options, Texts, option, parse_ks

# The settings of the fits themselves, as against those of reading and cleaning.
FITTING = (
    *("k", "engine", "splits", "shuffles", "most_fits", "seed"),
    *("joint", "max_steps", "tolerance", "anchor_floor", "sigma_prior"),
)
# What the questions of one survey have in common: the respondents, and what is known about them.
OF_COLUMNS = "categorical", "read_as", "missing", "not_missing", "order"  # each entry names one
UPDATABLE = (
    *("group_by", "covariate", "time", "weight", "id", *OF_COLUMNS, "caption", "sheet", "encoder"),
)
SHARED = "title", "keep_unfinished", "formula", *UPDATABLE
# What has no bearing on a model that is imported from R.
SETTLED_IN_R = (
    *(name for name in FITTING if name != "seed"),
    *("question", "question_stance", "formula", "read", "encoder"),
    *("translate", "translation_model", "keep_copies", "non_answer", "keep_answer"),
    *("drop_word", "keep_word", "merge_word", "phrase"),
)
NO_SIDES = {"support": (), "oppose": ()}


class Cleaning(Options):
    language: str | None = option(
        "The answers' language, as en or en,fr; detected by default.", value="CODE"
    )
    drop_word: Texts = option("Leave this word out.", (), "WORD")
    keep_word: Texts = option(
        "Count this word, which would be dropped as a function word or a number.", (), "WORD"
    )
    merge_word: Texts = option("Count one word as another, as polution=pollution.", (), "A=B")
    phrase: Texts = option("Count these neighbouring words as one.", (), "WORDS")
    non_answer: Texts = option("Leave out answers that say just this.", (), "TEXT")
    keep_answer: Texts = option("Keep answers that say just this, such as None.", (), "TEXT")

    @field_validator("merge_word")
    @classmethod
    def _pairs(cls, merges: tuple[str, ...]) -> tuple[str, ...]:
        for merge in merges:
            if not re.fullmatch(r"\s*[^=\s]+\s*=\s*[^=\s]+\s*", merge):
                raise UserError(f"--merge-word {merge!r} is not two words, as polution=pollution.")
        return merges


class Settings(Cleaning):
    text: Texts = option("The answers; repeat it where each side had its own column.", ())
    question: Texts = option("An open question that gets its own topics; instead of --text.", ())
    question_stance: Texts = option(
        "A question's own stance column, where it is not --stance.", (), "QUESTION=COL"
    )
    clean_text: str | None = option("Already cleaned words to model; people still read --text.")
    stance: str | None = option("The column that says which side a respondent is on.")
    support: Texts = option(
        "A stance value, or a range such as 60..100, that counts as support.", (), "VALUE"
    )
    oppose: Texts = option(
        "A stance value, or a range such as 60..100, that counts as opposition.", (), "VALUE"
    )
    support_name: str = option("What to call the first side.", "Supporters", "TEXT", min_length=1)
    oppose_name: str = option("What to call the second side.", "Opponents", "TEXT", min_length=1)
    covariate: Texts = option("Something known about respondents, such as age.", ())
    group_by: Texts = option("A column to compare groups by, which the model is not told.", ())
    categorical: Texts = option("A covariate whose numbers are codes, not amounts.", ())
    read_as: Texts = option(
        "How to read a column: amount, category, ordered, date or ticks; or decimal-comma, "
        "decimal-point, day-first, month-first or year-first.",
        (),
        "COL=HOW",
    )
    missing: Texts = option("A value that stands for no answer, as age=999.", (), "COL=VALUE")
    not_missing: Texts = option(
        "A value that is real, though it looks like a missing code.", (), "COL=VALUE"
    )
    order: Texts = option("The order of a column's levels, as 'wave=Pre|Post'.", (), "COL=A|B")
    formula: str | None = option(
        "Splines and interactions, as '~ s(age) + sex * party'.", value="TEXT", max_length=2000
    )
    caption: Texts = option("What to call a column in charts, as agedec=Age.", (), "COL=TEXT")
    id: str | None = option("Respondents' ids, which are copied to the exports.")
    weight: str | None = option("Survey weights.")
    time: str | None = option("Dates, years or waves, for trends.")
    label: Texts = option(
        "Existing codes to validate against: one column, or several of 0 and 1.", ()
    )
    read: Literal["meaning", "words"] | None = option(
        "Read answers by their meaning, or by their words alone; by default meaning, where it "
        "suits.",
        value="meaning|words",
    )
    encoder: str | None = option(
        "A folder that holds the language model, instead of downloading it.", value="FOLDER"
    )
    translate: bool = option("Translate the answers into English first, on this computer.", False)
    translation_model: str | None = option(
        "A Hugging Face model or folder; by default opus-mt.", value="NAME"
    )
    keep_copies: bool = option("Count every copy of a campaign's letter, instead of one.", False)
    keep_unfinished: bool = option("Keep the rows that Qualtrics marks as unfinished.", False)
    k: tuple[int, ...] = option(
        "Numbers of topics: a range or a list.", tuple(range(2, 25)), "RANGE"
    )
    engine: Literal["native", "r", "lda"] = option(
        "What fits the topics.", "native", "native|r|lda"
    )
    joint: bool = option(
        "Fit the topics and the covariates' effects at once, as R's stm does.", False
    )
    splits: int = option(
        "Refits without a tenth of the answers, which score each K and each topic's steadiness; "
        "0 turns them and the verdicts off.",
        10,
        "N",
        ge=0,
        le=1000,
    )
    shuffles: int = option(
        "Shuffles of the answers, for verdicts on the background cloud; 0 turns those off.",
        99,
        "N",
        ge=0,
        le=9999,
    )
    most_fits: int | None = option(
        "The most fits behind a verdict that is too close to call; by default 135, or 45 with R "
        "or LDA.",
        None,
        "N",
        ge=45,
        le=10_000,
    )
    seed: int = option("Seeds every random draw.", 0, "N", ge=0)
    max_steps: int = option("The most EM steps in a fit.", 500, "N", ge=1)
    tolerance: float = option("Stop when the bound changes less than this.", 1e-5, "X", ge=0)
    anchor_floor: float = option(
        "The least share of answers that an anchor word must occur in, up to K=6.",
        0.01,
        "X",
        ge=0,
        le=1,
    )
    sigma_prior: float = option(
        "How far topic correlations are pulled toward zero.", 0.6, "X", ge=0, le=1
    )

    @field_validator("k", mode="before")
    @classmethod
    def _read_ks(cls, value: Any) -> Any:
        return parse_ks(str(value)) if isinstance(value, str | int) else value

    @field_validator("k")
    @classmethod
    def _possible_ks(cls, ks: tuple[int, ...]) -> tuple[int, ...]:
        for k in ks or (0,):
            if not 2 <= k <= limits.TOPICS:
                raise UserError(f"--k {k} is not possible. Use 2 to {limits.TOPICS} topics.")
        return tuple(sorted(set(ks)))

    @field_validator("caption")
    @classmethod
    def _captions(cls, captions: tuple[str, ...]) -> tuple[str, ...]:
        if wrong := [caption for caption in captions if "=" not in caption]:
            raise UserError(f"--caption {wrong[0]!r} is not a column and a text, as agedec=Age.")
        return captions

    @model_validator(mode="after")
    def _complete(self) -> Self:
        stance = self.stance or next(iter(self._own_stances().values()), None)
        if self.question and (self.text or self.clean_text):
            raise UserError("Name the answers with --question or with --text, but not with both.")
        if not stance and (self.support or self.oppose):
            raise UserError(
                "--support and --oppose need the column that they are in: add --stance."
            )
        if stance and not (self.support and self.oppose):
            raise UserError(f"Say which values of {stance!r} are --support and --oppose.")
        if self.translation_model and not self.translate:
            raise UserError("--translation-model has no effect alone: add --translate.")
        if self.translate and self.clean_text:
            raise UserError("--clean-text is used as it is, so it cannot go with --translate.")
        if self.read == "meaning" and self.engine == "r":
            raise UserError("R's stm takes whole counts only, so --engine r needs --read words.")
        if self.support_name == self.oppose_name:
            raise UserError(f"Both sides are named {self.support_name!r}. Give each its own name.")
        return self

    def _own_stances(self) -> dict[str, str]:
        stances = {}
        for pair in self.question_stance:
            named = [name for name in self.question if pair.startswith(f"{name}=")]
            if not named:
                raise UserError(
                    f"--question-stance {pair!r} does not start with a --question and '='. "
                    "Write it as why=view."
                )
            question = max(named, key=len)  # a column's name may hold '=' too
            stances[question] = pair.removeprefix(f"{question}=")
        return stances

    def per_question(self) -> list[Self]:
        """Each question's settings, as if it alone had been given as `text`."""
        own_stances, each = self._own_stances(), []
        for question in dict.fromkeys(self.question):
            stance = own_stances.get(question, self.stance) or None
            own = {"text": (question,), "stance": stance, "question": (), "question_stance": ()}
            each.append(self.model_copy(update=own | ({} if stance else NO_SIDES)))
        return each or [self]

    @property
    def side_names(self) -> dict[str, str]:
        return {"support": self.support_name, "oppose": self.oppose_name}
