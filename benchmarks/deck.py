"""The time that `report` takes to write a deck, a crosstab workbook and an offline report.

python -m benchmarks.deck [STUDY ...]

Each is a fresh command, so its time includes starting Python and reading the study. Without a
study, it fits simulated surveys of 3,000 and 100,000 answers first.
"""

import sys

import precompute
from benchmarks.common import measured, scratch
from benchmarks.size import OPTIONS, TREE_ONLY, simulated

FORMS = "deck.pptx", "crosstabs.xlsx", "report.html"


def main(studies):
    with scratch() as folder:
        studies = studies or [
            precompute.fit(
                simulated(size, 12, 12, 3000), folder / str(size), k="2-8", **OPTIONS | TREE_ONLY
            ).folder
            for size in (3_000, 100_000)
        ]
        for study in studies:
            print(f"{study}: {len(precompute.Study(study).rows):,} rows")
            for name in FORMS:
                seconds, megabytes = measured("report", study, "--to", folder / name)
                print(f"  {name:<15}{seconds:5.1f} s{megabytes:6.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1:])
