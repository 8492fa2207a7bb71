"""Slides that are tables: a crosstab, and the same codes in several questions."""

import numpy as np

from precompute import limits
from precompute.coding import Coding
from precompute.crosstabs.sheet import FEW_CHECKED, SUPPRESSED_MARK, column_label, footnotes
from precompute.crosstabs.table import Crosstab
from precompute.explore.questions import by_question, with_same_codes
from precompute.prose.sentences import percent, who
from precompute.story import groups, wording
from precompute.story.slide import Slide, Table
from precompute.story.wording import named
from precompute.study.reader import Study


def crosstab_slides(study: Study, table: Crosstab) -> list[Slide]:
    """A table for each heading of the banner, with the total beside it."""
    blocks = table.blocks[1:] or [range(0)]
    return [_crosstab_block(study, table, [0, *block]) for block in blocks]


def _crosstab_block(study: Study, table: Crosstab, places: list[int]) -> Slide:
    shown = [place for place in places if not table.columns[place].suppressed] or [0]
    columns, heading = [table.columns[place] for place in shown], table.columns[places[-1]].heading
    value, letters = table.value[shown].T, table.letters[shown].T
    rows = [
        (
            f"· {row.label}" if row.in_net else row.label,
            *(
                SUPPRESSED_MARK if np.isnan(share) else f"{share:.0%} {marks}".strip()
                for share, marks in zip(value[place], letters[place], strict=True)
            ),
        )
        for place, row in enumerate(table.rows)
        if row.kind != "no answer"
    ]
    large = [place for place, one in enumerate(columns) if place and not one.small]
    spreads = {
        row.category.name: np.ptp(value[place, large])
        for place, row in enumerate(table.rows)
        if any(letters[place]) and not row.category.rest
    }
    title = f"{heading}: no reason clearly differs" if heading else "The reasons that people give"
    if spreads:
        title = f"{heading}: groups differ most on {named(max(spreads, key=spreads.__getitem__))}"
    header = (f"{column_label(one)} ({one.letter})".removesuffix(" ()") for one in columns)
    bases = "Answers", *(f"{column.base:,}" for column in columns)
    notes = footnotes(study, table)
    return Slide(
        title,
        Table(
            ("", *header),
            (bases, *rows),
            (False, *(row.kind == "net" for row in table.rows[:-1])),
        ),
        f"{wording.reading(table.coding, 'people')} Letters name the "
        "columns that a figure is clearly higher than.",
        wording.footer(
            study,
            "the answers in the first row",
            table.coding,
            f"† Under {limits.THIN} people." * any(column.small for column in columns),
            FEW_CHECKED * any(column.few_checked for column in columns),
            "The smallest groups are not shown." * (len(shown) < len(places)),
        ),
        wording.method(table.coding, notes[0]),
        section=groups.SECTION,
    )


def across_questions(study: Study, codes: Coding, among: str = "") -> Slide | None:
    """The codes that several questions share. Nothing is tested, since the people are the same."""
    if codes.kind != "codes" or not with_same_codes(study, codes):
        return None
    table = by_question(study, codes, among).dropna(subset="share")
    table = table[table.groupby("name")["level"].transform("size") > 1]
    if table.empty:
        return None
    questions = table.drop_duplicates("level")
    shares = table.pivot_table("share", "name", "level")[questions["level"]]
    shares = shares.loc[shares.mean(axis=1).sort_values(ascending=False, kind="stable").index]
    widest = shares.loc[(shares.max(axis=1) - shares.min(axis=1)).idxmax()]
    rows = (
        (str(name), *(SUPPRESSED_MARK if np.isnan(share) else percent(share) for share in own))
        for name, own in shares.iterrows()
    )
    bases = "Answers", *(f"{base:,}" for base in questions["base"])
    rests_on = wording.capital("; ".join(table["basis"].unique())) + "."
    labelled = table.assign(label=table["name"] + ", " + table["level"])
    return Slide(
        f"From one question to another, {named(str(widest.name))} runs from "
        f"{percent(widest.min())} to {percent(widest.max())}",
        Table(("", *questions["level"]), (bases, *rows)),
        wording.reading(codes, who(study, among) if among else "people"),
        wording.footer(study, "the answers in the first row", None, rests_on),
        wording.method(codes, wording.spelled_out(labelled, "label")),
        section="The questions side by side",
    )
