"""A crosstab as a worksheet that is ready to publish, and the notes that go under it anywhere."""

import math
from typing import Any

from precompute import limits
from precompute.coding import Coding
from precompute.crosstabs.table import NO_ANSWER, Column, Crosstab, crosstab, has_crosstab
from precompute.explore.codings import coding_of
from precompute.explore.effects import variables
from precompute.explore.questions import fitted_questions
from precompute.sharing import FEWEST_PEOPLE
from precompute.spreadsheets import workbook_bytes
from precompute.study.reader import Study
from precompute.survey.covariates import MISSING

SHEET = "Crosstabs"
HEADER_ROW, LABEL_WIDTH, PRINTED_COLUMNS = 3, 46, 9
SMALL_MARK, FEW_CHECKED_MARK, SUPPRESSED_MARK = "†", "‡", "–"
FEW_CHECKED = (
    f"{FEW_CHECKED_MARK} Under {limits.THIN} of its answers were checked, so its figures are rough."
)
MEANINGS = {
    "share": "the share of what each group wrote that is about each reason",
    "main": "the percentage of each group who give each reason as their main one",
    "mentions": "the percentage of each group who mention each reason; an answer can give several",
}


def column_label(column: Column) -> str:
    level = "Not stated" if column.level == MISSING else column.level
    return f"{level} {SMALL_MARK * column.small}{FEW_CHECKED_MARK * column.few_checked}".rstrip()


def meaning(study: Study, table: Crosstab) -> str:
    weighted = "Weighted" if study.settings.weight else "Not weighted"
    return f"{weighted}: {MEANINGS[table.coding.measure]}."


def base_rows(table: Crosstab) -> dict[str, list[int]]:
    checked = [column.checked for column in table.columns if column.checked is not None]
    return {
        "Base: answers (unweighted)": [column.base for column in table.columns],
        "Effective base": [round(column.effective) for column in table.columns],
        "All respondents": [column.respondents for column in table.columns],
        **({"Answers checked": checked} if checked else {}),
    }


def footnotes(study: Study, table: Crosstab) -> list[str]:
    used = {by for column in table.columns for by in (column.covariate, column.within)}
    notes = [
        "A letter means that the figure is higher than in the column with that letter, under the "
        "same heading, by more than chance (95%, allowing for all the comparisons there).",
        f"{SMALL_MARK} An effective base under {limits.THIN}: read with care; it is not tested. "
        f"{SUPPRESSED_MARK} Under {FEWEST_PEOPLE} answers: not shown.",
        any(column.few_checked for column in table.columns)
        and f"{FEW_CHECKED} Each row is corrected by itself, so a net may even fall below a code.",
        f"“{NO_ANSWER.name}” is a percentage of all respondents, and is not tested. Every other "
        "row is of the base.",
        any(row.kind == "net" for row in table.rows)
        and "A net takes the reasons under it together, and counts nothing twice.",
        any(row.kind == "other" for row in table.rows)
        and "“Other” is the answers that have none of the codes.",
        table.coding.rests_on,
        bool(used - {"", *variables(study)})
        and "Groups made from another question's codes take each answer's codes as they stand, "
        "with no correction for the machine's errors. They hold only people who answered both.",
        study.manifest.synthetic and "This survey is synthetic: a generator wrote the answers.",
    ]
    return [note for note in notes if note]


def crosstab_workbook(study: Study, coding: Coding) -> bytes:
    """A sheet for this question, and then one for each of the survey's others.

    It holds nothing about any one respondent.
    """
    tables = [(study, crosstab(study, coding))] + [
        (other, crosstab(other, coding_of(other, other.opening_k)))
        for other in fitted_questions(study).values()
        if other is not study and has_crosstab(other)
    ]

    def write(book: Any) -> None:
        for number, (question, table) in enumerate(tables, 1):
            write_sheet(book, question, table, SHEET if number == 1 else f"{SHEET} {number}")

    return workbook_bytes([], write)


def write_sheet(book: Any, study: Study, table: Crosstab, name: str = SHEET) -> None:
    """Add a crosstab to an XlsxWriter workbook. Cells hold unrounded numbers.

    Letters have a row of their own under each row of figures, so that the figures stay numbers.
    """
    sheet, top = book.add_worksheet(name), HEADER_ROW
    openings = [block.start for block in table.blocks]
    formats: dict[str, Any] = {}

    def write(row: int, column: int, value: str | float, **style: Any) -> None:
        style |= {"align": "center", "left": int(column - 1 in openings)} if column else {}
        if (key := repr(style)) not in formats:
            formats[key] = book.add_format({"valign": "vcenter", **style})
        put = sheet.write_string if isinstance(value, str) else sheet.write_number
        (put if value != "" else sheet.write_blank)(row, column, value, formats[key])

    _set_up(sheet, table)
    write(0, 0, study.title, bold=True, font_size=14)
    write(1, 0, study.question_caption if len(study.questions) > 1 else "")
    header = {"bold": True, "bg_color": "#F3F1EC", "text_wrap": True}
    sheet.set_row(top, 32)
    sheet.merge_range(top, 0, top + 2, 0, "")
    write(top, 0, meaning(study, table), **header | {"bold": False, "bottom": 1})
    for block in table.blocks:
        if len(block) > 1:
            sheet.merge_range(top, block.start + 1, top, block.stop, "")
        write(top, block.start + 1, table.columns[block.start].heading, **header)
    labels = [column_label(column) for column in table.columns]
    sheet.set_row(top + 1, 16 * min(1 + max(map(len, labels)) // 11, 6))
    for row, texts in (top + 1, labels), (top + 2, [column.letter for column in table.columns]):
        for column, text in enumerate(texts, 1):
            write(row, column, text, bottom=int(row == top + 2), **header)
    row = top + 3
    for label, counts in base_rows(table).items():
        write(row, 0, label, italic=True)
        for column, count in enumerate(counts, 1):
            write(row, column, count, italic=True, num_format="#,##0")
        row += 1
    for place, line in enumerate(table.rows):
        style = {"bold": line.kind == "net", "top": 1, "top_color": "#D9D6CF"}
        sheet.set_row(row, 15 * (1 + len(line.label) // 44))
        write(row, 0, line.label, indent=int(line.in_net), text_wrap=True, **style)
        for column, share in enumerate(table.value[:, place].tolist(), 1):
            figure = SUPPRESSED_MARK if math.isnan(share) else share
            write(row, column, figure, num_format="0%", **style)
        for column, marks in enumerate(table.letters[:, place], 1):
            write(row + 1, column, marks, font_size=9, bold=True, font_color="#17806D", shrink=True)
        row += 2
    for place, note in enumerate(footnotes(study, table), 1):
        sheet.set_row(row + place, 12 * (1 + len(note) // (LABEL_WIDTH + 6)))
        write(row + place, 0, note, font_size=9, text_wrap=True)


def _set_up(sheet: Any, table: Crosstab) -> None:
    """Labels stay in view and are on every printed page, which ends between two headings."""
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, LABEL_WIDTH)
    sheet.set_column(1, len(table.columns), 13)
    sheet.freeze_panes(HEADER_ROW + 3, 1)
    sheet.set_landscape()
    sheet.set_margins(0.4, 0.4, 0.4, 0.4)
    sheet.set_print_scale(56)
    sheet.repeat_rows(HEADER_ROW, HEADER_ROW + 2)
    sheet.repeat_columns(0)
    starts = [0]
    for block in table.blocks[1:]:
        if block.stop - starts[-1] > PRINTED_COLUMNS:
            starts.append(block.start)
    sheet.set_v_pagebreaks([start + 1 for start in starts[1:]])
