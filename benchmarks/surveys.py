"""Seconds and peak memory of a survey's life: two questions, a dry run, an update, a column.

The survey is made up. Each size starts with an empty cache. Further arguments go to `fit`, as in
`python -m benchmarks.surveys 1000 100000 --read words --k 2-12 --splits 0`.
"""

import argparse

import pandas as pd

from benchmarks import common
from precompute.examples import demo


def survey_of(size):
    first, second = (demo.demo_survey(size, seed) for seed in (1, 2))
    return first.rename(columns={demo.QUESTION: "why"}).assign(
        more=second[demo.QUESTION], id=range(size)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="+")
    chosen, for_fit = parser.parse_known_args()
    sides = {name: demo.OPTIONS[name] for name in ("stance", "support", "oppose")}
    options = common.flags(sides | {"question": ["why", "more"], "id": "id", "covariate": "Age"})
    for size in chosen.sizes:
        whole = survey_of(size)
        edited = whole["why"].mask(whole.index % 100 == 0, whole["why"] + " That is all.")
        with common.scratch() as folder:
            old, new, study = folder / "old.csv", folder / "new.csv", folder / "study"
            whole[size // 10 :].to_csv(old, index=False)
            whole.assign(why=edited).sample(frac=1, random_state=0).to_csv(new, index=False)
            steps = {
                "fit two questions": ["fit", old, "--out", study, *options, *for_fit],
                "dry run": ["update", study, new, "--dry-run"],
                "update (10% added, 1% edited)": ["update", study, new],
                "add a group": ["update", study, new, "--group-by", "Area"],
                "add a covariate": ["update", study, new, "--covariate", "Commute"],
            }
            times = {step: common.measured(*command) for step, command in steps.items()}
        print(f"{size:,} rows")
        print(pd.DataFrame(times, ["seconds", "MB"]).T.round(1))


if __name__ == "__main__":
    main()
