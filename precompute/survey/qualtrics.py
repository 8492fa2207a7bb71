"""The rows of a Qualtrics export that are no responses."""

import numpy as np

from precompute.survey.table import Table
from precompute.survey.values import keys, squeezed

PREVIEW, SPAM, UNFINISHED = "survey preview", "spam", "unfinished"
# Qualtrics' Status is a sum of flags (1 preview, 2 test, 4 imported, 8 spam, 16 offline), or words.
NOT_RESPONSES = {SPAM: r"8|12|.*spam.*", PREVIEW: r"1|2|9|17|.*(preview|test).*"}


def platform_status(table: Table, keep_unfinished: bool) -> np.ndarray:
    """For a Qualtrics export, why a row is no response; otherwise blanks."""
    status = np.full(len(table), "", object)
    columns = {squeezed(text): name for name, text in table.questions.items()}
    columns |= {squeezed(name): name for name in table.cells}
    if not ("finished" in columns and {"startdate", "responseid"} & set(columns)):
        return status
    if not keep_unfinished:
        status[keys(table[columns["finished"]]).isin(["0", "false"])] = UNFINISHED
    if name := columns.get("status") or columns.get("responsetype"):
        for reason, pattern in NOT_RESPONSES.items():
            status[keys(table[name]).str.fullmatch(pattern)] = reason
    return status
