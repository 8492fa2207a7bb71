"""How soon the teaching queue shows the next answer in Chromium, and how soon the counts follow.

python -m benchmarks.teaching [STUDY ...]

A copy of each study gets a code for each of 20 topics, 300 taught answers and 150 checked. Without
a study, it first fits 3,000 and 100,000 answers, each made of two of ANES 2008's.
"""

import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import precompute
from benchmarks.common import DATA, browsing, scratch, timed
from precompute import codebook

CODES, PRESSES = 20, 10
# Presses Enter, and gives the seconds until the next answer is drawn and until new counts are.
PRESS = """async (waitForCounts) => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const shown = () => document.querySelector(".queue blockquote").dataset.row;
  const counted = () => document.querySelector(".queue").dataset.counted;
  const [row, counts, start] = [shown(), counted(), performance.now()];
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
  do await frame(); while (!shown() || shown() === row);
  const next = performance.now() - start;
  while (waitForCounts && counted() === counts) await frame();
  return [next / 1000, (performance.now() - start) / 1000];
}"""


def fitted(size, folder):
    texts = pd.read_csv(DATA / "anes2008" / "parties.csv", keep_default_na=False)["answer"].str[:60]
    first, second = np.random.default_rng(0).choice(texts, (2, size))
    survey = pd.DataFrame({"why": first + " " + second, "id": range(size)})
    quick = {"splits": 0, "shuffles": 0, "read": "words", "language": "en"}
    return precompute.fit(survey, folder, text="why", id="id", k=CODES, **quick).folder


def add_codebook(study):
    def sheet(positions):
        return codebook.coded_table(study).set_index("row").loc[positions + 1, ["id", "codes"]]

    codebook.draft_from_topics(study, CODES, replace=True)
    codebook.teach(study, sheet(codebook.next_to_teach(study, 300)))
    codebook.read_check(study, sheet(codebook.draw_sample(study, 150)))


def measure(folder):
    with browsing("serve", folder) as (page, address):
        page.set_default_timeout(120_000)
        page.goto(f"{address}/codebook?step=teach")
        opening, _ = timed(page.wait_for_selector, ".queue[data-counted]")
        patient = np.array([page.evaluate(PRESS, True) for _ in range(PRESSES)])
        hurried = []
        for _ in range(3 * PRESSES):  # two answers a second, while the coder is learning
            hurried.append(page.evaluate(PRESS, False)[0])
            page.wait_for_timeout(500)
    waits = np.r_[patient[:, 0], hurried]
    return {
        "opening the queue": opening,
        "next answer, median": np.median(waits),
        "next answer, slowest": waits.max(),
        "counts, median": np.median(patient[:, 1]),
        "counts, slowest": patient[:, 1].max(),
    }


def main(studies):
    seconds = {}
    with scratch() as folder:
        copies = [shutil.copytree(study, folder / Path(study).name) for study in studies]
        for copy in copies or (fitted(size, folder / str(size)) for size in (3000, 100_000)):
            add_codebook(study := precompute.Study(copy))
            seconds[f"{len(study.rows):,} rows"] = measure(copy)
    print(pd.DataFrame(seconds).round(3).to_string())


if __name__ == "__main__":
    main(sys.argv[1:])
