"""A small table's rows as dictionaries, for code that goes through them one by one."""

from typing import Any

import pandas as pd

Record = dict[str, Any]


def records(table: pd.DataFrame) -> list[Record]:
    """As `table.to_dict("records")`, in a fraction of the time."""
    names = table.columns.tolist()
    return [dict(zip(names, row, strict=True)) for row in table.to_numpy(object).tolist()]
