import numpy as np
import pandas as pd

from components.controls import address_id, checkbox, choice, select, text_field
from components.tables import Column, points, readable
from components.text import lines_within, shorten_apart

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
