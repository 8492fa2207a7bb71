import re
from string import ascii_uppercase

import numpy as np
import pandas as pd

from components.controls import address_id, checkbox, choice, select, text_field
from components.crosstabs import crosstab_tables
from components.tables import Column, points, readable
from components.text import lines_within, shorten_apart
from precompute.coding import Coding
from precompute.crosstabs.table import Column as CrosstabColumn
from precompute.crosstabs.table import Crosstab, Row

TABLE = pd.DataFrame(
    {
        "side": ["oppose", "neither"],
        "share": [0.009696, np.nan],
        "small_base": [False, True],
        "base": [1570, 9],
        "p": [3e-46, 0.25],
        "mean_distance": [0.009696, -146.478],
    }
)


def test_a_table_reads_in_words_and_percentages():
    headings, rows = readable(TABLE, names={"oppose": "Leave"})
    assert headings == ["Side", "Share", "Few answers", "Answers", "p-value", "Mean distance"]
    assert rows == [
        ["Leave", "1%", "no", "1,570", "under 0.001", "0.010"],
        ["Neither side", "", "yes", "9", "0.250", "-146"],
    ]


def test_a_chart_chooses_its_columns():
    columns = {"base": "People", "share": Column("Gap", points)}
    assert readable(TABLE, columns) == (["People", "Gap"], [["1,570", "+1.0 points"], ["9", ""]])


def test_long_labels_that_begin_alike_stay_apart():
    start = "Completed some years of post-secondary education"
    labels = [f"{start} at a college", f"{start} at a university", "None", "None"]
    short = shorten_apart(labels, 30)
    assert "college" in short[0] and "university" in short[1]
    assert short[2:] == ["None", "None"] and max(map(len, short)) <= 31


def test_a_name_wraps_at_spaces_and_wide_letters_count_double():
    assert lines_within("costs far too much", 100, 12, 2) == ["costs far too", "much"]
    assert lines_within("税金が高すぎると思います", 60, 12, 1) == ["税金が高…"]


def test_a_control_counts_as_true():
    options, id = {"a": "A"}, address_id("x")
    assert choice("X", "x", options, "a") and select("X", options, "a", id=id)
    assert text_field("X", "", id=id) and checkbox("X", False, id=id)


def test_a_wide_crosstab_continues_below_and_divides_only_a_block_that_cannot_fit():
    sizes = {"Total": 1, "Age": 6, "Party": 9, "Region": 20, "Sex": 2}
    columns = tuple(
        CrosstabColumn(heading, str(place), ascii_uppercase[place], heading, "", "", 50, 50.0, 50)
        for heading, size in sizes.items()
        for place in range(size)
    )
    coding = Coding.of_shares(np.ones((1, 1)), np.ones(1))
    values = np.arange(len(columns))[:, None] / 100
    row = Row("reason", coding.categories[0], coding)
    table = Crosstab(coding, (row,), columns, values, values, values, np.full(values.shape, ""))

    tables = crosstab_tables(table)
    headings = [re.findall(r'colspan="(\d+)"[^>]*><span>(\w+)', one) for one in tables]
    assert headings == [
        [("1", "Total"), ("6", "Age")],
        [("9", "Party")],
        [("14", "Region")],
        [("6", "Region"), ("2", "Sex")],
    ]
    assert re.findall(r">(\d+)%<", "".join(tables)) == list(map(str, range(len(columns))))
