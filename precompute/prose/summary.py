"""All of a study's findings, as one table."""

import pandas as pd

from precompute.coding import Coding
from precompute.prose.findings import reason_findings, sample_finding
from precompute.prose.ideology import measure_findings
from precompute.study.reader import Study


def findings_table(study: Study, coding: Coding) -> pd.DataFrame:
    sections = {"sample": [sample_finding(study)], "reasons": reason_findings(study, coding)}
    if study.sided:
        sections["measures"] = measure_findings(study)
    rows = [
        (coding.k, about, finding.headline, finding.detail)
        for about, findings in sections.items()
        for finding in findings
    ]
    return pd.DataFrame(rows, columns=["k", "about", "finding", "detail"])
