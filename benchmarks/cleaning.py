"""CPU seconds from an edit in the set-up page's cleaning panel to the page that answers it.

The survey has 100,000 distinct answers, each made of parts of two carbon tax answers.
"""

import io
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from plotly.io.json import to_json_plotly

from benchmarks import common
from components.markup import as_children
from dashboard.actions import ACTIONS
from dashboard.library import Library
from dashboard.pages import route
from dashboard.view import Site, View
from precompute import read_table

ANSWERS = 100_000
EDITS = {
    "drop_word": "tax",
    "merge_word": "gas=fuel",
    "phrase": "climate change",
    "non_answer": "whatever",
    "keep_word": "should",
}


def survey():
    real = read_table(common.CARBON_FILE).cells.drop(columns="resclean")
    first, second = np.random.default_rng(0).integers(len(real), size=(2, ANSWERS))
    rows = real.iloc[first].reset_index(drop=True)
    rows["res"] = rows["res"].str[:100] + " " + real["res"].str[:60].to_numpy()[second]
    return io.BytesIO(rows.to_csv(index=False).encode())


def main():
    with TemporaryDirectory() as folder:
        site = Site(Library(Path(folder)))
        route(home := View(site, "/home"))
        study = ACTIONS["upload_survey"](home, name="large.csv", content=survey())["go"]["study"]
        for field, value in {"": "", **EDITS}.items():
            start, view = time.process_time(), View(site, f"/setup?study={study}")
            if field:
                ACTIONS["list_option"](view, field=field, value=value)
            to_json_plotly(as_children(route(view)[0].render(view)))
            print(f"{field or 'first page':12} {time.process_time() - start:6.2f}")


if __name__ == "__main__":
    main()
