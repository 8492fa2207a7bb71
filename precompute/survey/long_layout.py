"""Files with a line for each respondent and question, which become a row for each respondent."""

import re

import pandas as pd

from precompute import limits
from precompute.errors import quoted
from precompute.survey.layout import unique_names
from precompute.survey.table import Table, as_words

ID = re.compile(r"^id\b|\b(response|respondent|case|participant|resp|user) ?id\b|^respondent$")
QUESTION = re.compile(
    r"(question|item|variable|prompt|frage|pregunta|domanda|vraag)"
    r"( ?(id|text|name|title|label|code|number|no|nr))?|qid"
)


def widened(table: Table) -> Table:
    """The table with a column for each question, or as it is if it has no column of questions.

    Where the lines cannot be told apart by respondent, a notice names the layout instead.
    """
    cells = table.cells
    asking = [
        name
        for name in cells
        if QUESTION.fullmatch(as_words(name))
        and 1 < cells[name].nunique() <= len(cells) / 2
        and (cells[name] != "").all()
    ]
    if not asking or not cells.drop(columns=asking).head(1000).stack().str.contains(" ").any():
        return table  # or it holds no written answers, as a long table of counts
    # Of a question's number and its wording, the wording makes the better name.
    question = max(asking, key=lambda name: (cells[name].nunique(), cells[name].str.len().max()))
    ids = [name for name in cells if ID.search(as_words(name)) and (cells[name] != "").all()]
    fitting = [name for name in ids if not cells.duplicated([name, question]).any()]
    if not fitting or cells[respondent := min(fitting, key=lambda n: cells[n].nunique())].is_unique:
        table.notices.append(
            f"The lines seem to answer different questions, as {question!r} says "
            f"({quoted(cells[question].unique(), 4)}), and those answers are fitted together. "
            "To keep them apart, give each question a column of its own."
        )
        return table
    return _pivoted(table, respondent, question, asking)


def _pivoted(table: Table, respondent: str, question: str, asking: list[str]) -> Table:
    """A column that never differs within a respondent stays. Any other splits by question."""
    cells, ids, asked = table.cells, table.cells[respondent], table.cells[question]
    people, questions = pd.Index(ids.unique()), list(asked.unique())
    others = cells.drop(columns=asking)
    same = (others.groupby(ids.to_numpy()).nunique() <= 1).all()
    shared, own = list(others.columns[same]), list(others.columns[~same])
    limits.check_shape(len(people), len(shared) + len(own) * len(questions))
    answer = max(own, key=lambda name: cells[name].str.count(" ").sum(), default=None)
    sources = [(name, ~ids.duplicated()) for name in shared]
    names = list(shared)
    for one in questions:
        sources += [(name, asked == one) for name in own]
        names += [one if name == answer else f"{one}: {name}" for name in own]

    def by_respondent(column: pd.Series, lines: pd.Series) -> pd.Series:
        values = column[lines].set_axis(ids[lines]).reindex(people, fill_value="")
        return values.reset_index(drop=True)

    made = dict(zip(unique_names(names), sources, strict=True))
    table.cells = pd.DataFrame(
        {new: by_respondent(cells[old], lines) for new, (old, lines) in made.items()}, dtype=str
    )
    table.codes = {
        new: by_respondent(table.codes[old], lines)
        for new, (old, lines) in made.items()
        if old in table.codes
    }
    table.questions = {name: text for name, text in table.questions.items() if name in shared}
    table.reshaped = (
        f"The file has a line for each respondent and question. Its {len(cells):,} lines were "
        f"read as {len(people):,} respondents, with a column for each of {quoted(questions, 6)}."
    )
    table.notices.append(table.reshaped)
    return table
