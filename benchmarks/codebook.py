"""The codebook against people's codes, which play the researcher.

    python benchmarks/codebook.py teach    how well the coder learns, by the queue and at random
    python benchmarks/codebook.py check    the corrected percentages' error and coverage
    python benchmarks/codebook.py speed    saving, the next answers and the counts, in seconds

The data are the German wealth tax survey (Chirvi, Huber and Schneider) and ANES 2008's parties and
motives, each with its own coders' codes. There is no draft, so the coder starts from nothing.
"""

import argparse
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from common import DATA, GERMANY_FILE

import precompute
from precompute import codebook
from precompute.codebook import sample
from precompute.codebook.answers import Answers
from precompute.codebook.book import Codebook
from precompute.codebook.coded import Coded
from precompute.codebook.coder import Coder
from precompute.codebook.coding import code_coding
from precompute.codebook.correction import Evidence, correct
from precompute.codebook.features import Describer, Features
from precompute.codebook.queue import next_answers
from precompute.codebook.steps import Code, Step
from precompute.codebook.teaching import readings
from precompute.codebook.workspace import workspace
from precompute.coding import Category, Check, Coding
from precompute.coding.comparison import compare
from precompute.coding.estimator import estimate
from precompute.meaning.reading import Passages
from precompute.settings import Settings

BATCH = 5  # answers that the page takes from the queue before the coder has learnt again
COMMON = 0.03


@dataclass(frozen=True)
class Survey:
    name: str
    answers: Answers
    features: Features
    truth: np.ndarray
    training: np.ndarray  # in ANES's published split

    def empty_codebook(self) -> Codebook:
        codes = [Code(id=f"c{n}", name=f"c{n}") for n in range(self.truth.shape[1])]
        return Codebook(self.answers).after([Step(codes=codes)])

    def read(self, numbers):
        given = {n: [f"c{code}" for code in np.flatnonzero(self.truth[n])] for n in numbers}
        return readings(self.answers, given)

    def coded(self, book):
        return Coded(book, Coder(book, self.features))


def load(name, by_meaning, all_codes=False):
    if name == "wealth tax":
        frame = pd.read_csv(GERMANY_FILE).dropna(subset="reasoning")
        texts, truth = frame["reasoning"], frame.filter(regex=r"topic\d")
        sides = frame["choice"].map({1: "support", 2: "oppose", 3: "neither"})
    else:
        frame = pd.read_csv(DATA / "anes2008" / f"{name}.csv", keep_default_na=False, dtype=str)
        texts, truth = frame["answer"], frame["codes"].str.get_dummies(";")
        truth = truth[[code for code in truth if all_codes or int(code) < 90]]
        # ANES has no sides. Long answers differ from short ones in their codes and their errors.
        sides = (texts.str.len() > texts.str.len().quantile(0.65)).map(
            {True: "support", False: "oppose"}
        )
    texts = texts.tolist()
    vectors = Passages.read(texts, Settings()).answer_vectors() if by_meaning else None
    answers = Answers(np.arange(len(texts)), texts, sides.to_numpy(str), np.ones(len(texts)))
    training = (frame["split"] == "train").to_numpy() if "split" in frame else np.zeros(0, bool)
    return Survey(name, answers, Describer(texts, vectors).features, truth.to_numpy(bool), training)


def surveys(by_meaning):
    return (load(name, by_meaning) for name in ("wealth tax", "parties", "motives"))


def taught_by_queue(survey, count, without=()):
    book = survey.empty_codebook()
    for _ in range(count // BATCH):
        guesses = Coder(book, survey.features).probabilities
        chosen = next_answers(book, survey.features, guesses, BATCH, without)
        book = book.after([Step(taught=survey.read(chosen))])
    return book


def micro_f1(survey, book, scored):
    given, truth = survey.coded(book).members[scored], survey.truth[scored]
    return 2 * (given & truth).sum() / (given.sum() + truth.sum())


def teach(options):
    """The queue takes hard answers out of the rest, so it is also scored on answers held aside."""
    rows = []
    for survey in surveys(options.by_meaning):
        size = len(survey.answers)
        book = taught_by_queue(survey, 300)
        scores = {"queue": [micro_f1(survey, book, ~book.read)]}
        for seed in range(options.seeds):
            order = np.random.default_rng(seed).permutation(size)
            book = survey.empty_codebook().after([Step(taught=survey.read(order[:300]))])
            aside = order[-size // 3 :]
            queued = taught_by_queue(survey, 300, aside)
            for name, score in {
                "random": micro_f1(survey, book, ~book.read),
                "queue, held aside": micro_f1(survey, queued, aside),
                "random, held aside": micro_f1(survey, book, aside),
            }.items():
                scores.setdefault(name, []).append(score)
        rows.append(
            pd.Series({name: np.mean(all_) for name, all_ in scores.items()}, name=survey.name)
        )
    show("Micro-F1 on untaught answers, with 300 taught", rows)
    for name in "parties", "motives":
        survey = load(name, options.by_meaning, all_codes=True)
        taught = survey.read(np.flatnonzero(survey.training))
        given = survey.coded(survey.empty_codebook().after([Step(taught=taught)])).members
        given, truth = given[~survey.training], survey.truth[~survey.training]
        f1 = 2 * (given & truth).sum(axis=1) / (given.sum(axis=1) + truth.sum(axis=1)).clip(1)
        print(f"Sample-averaged F1 on the published split of {name}, all codes: {f1.mean():.3f}")


def as_coding(book, guesses, values):
    corrected = correct(book, Evidence.of(book, guesses, values))
    codes = tuple(Category(code.id, code.name) for code in book.codes)
    answers, check = book.answers, Check(corrected.outcomes, corrected.miss, corrected.checked)
    arrays = answers.positions, values, values > 0.5, answers.weights, np.ones(len(values), bool)
    return Coding("codes", "mentions", codes, *arrays, check=check)


def one_draw(survey, taught, groups, seed):
    """Every scenario shares the draw and the coder, since learning is the slow part."""
    rng, common = np.random.default_rng(seed), survey.truth.mean(axis=0) >= COMMON
    book = taught.after([Step(draw=sample.draw(taught, 150, seed))])
    book = book.after([Step(checked=survey.read(sample.waiting(book)), reader="sheet")])
    coded, size = survey.coded(book), len(survey.answers)
    guesses, sides = coded.coder.probabilities, pd.Series(survey.answers.sides, dtype="category")
    weighted = book.after([])
    heavy = np.where(survey.truth[:, survey.truth.sum(axis=0).argmax()], 2, 1)
    weighted.answers = replace(survey.answers, weights=heavy * rng.lognormal(0, 0.6, size))
    # The biased coder misses most of one side's codes, and invents codes for one group.
    biased = guesses * np.where(sides == "support", 0.3, 1)[:, None]
    biased = (biased + 0.2 * (groups == "b").to_numpy()[:, None]).clip(0, 1).astype(np.float32)
    for scenario, (own, guess) in {
        "plain": (book, guesses),
        "unequal weights": (weighted, guesses),
        "biased coder": (book, biased),
    }.items():
        coding, result = as_coding(own, guess, coded.values), {"scenario": scenario}
        everyone = pd.Series(["all"] * size, dtype="category")
        for name, levels in {"overall": everyone, "by side": sides, "by group": groups}.items():
            estimates = estimate(coding, levels)
            inside = np.eye(len(estimates.levels))[levels.cat.codes].T * own.answers.weights
            truth = inside @ survey.truth / inside.sum(axis=1, keepdims=True)
            covered = (estimates.low - 1e-9 <= truth) & (truth <= estimates.high + 1e-9)
            result[f"covers {name}"] = covered[:, common].mean()
            if name == "overall":
                result["error, points"] = 100 * np.abs(estimates.value - truth)[:, common].mean()
                result["margin"] = 50 * (estimates.high - estimates.low)[:, common].mean()
        chance = pd.Series(rng.choice(list("xyz"), size, p=[0.5, 0.3, 0.2]), dtype="category")
        yield result | {"random groups clear": compare(coding, chance)["clear"].any()}


def check(options):
    rows = []
    for survey in surveys(options.by_meaning):
        taught = taught_by_queue(survey, 150)
        groups = np.random.default_rng(0).choice(
            list("abcd"), len(survey.answers), p=[0.4, 0.3, 0.2, 0.1]
        )
        draws = pd.DataFrame(
            result
            for seed in range(options.draws)
            for result in one_draw(survey, taught, pd.Series(groups, dtype="category"), seed)
        )
        means = draws.groupby("scenario", sort=False).mean()
        rows += [row.rename(f"{survey.name}, {scenario}") for scenario, row in means.iterrows()]
    table = pd.DataFrame(rows)
    print(f"150 taught and 150 checked, {options.draws} draws, codes of {COMMON:.0%} or more")
    print(table.round(3).to_string())
    print(table.groupby(lambda name: name.split(", ")[1], sort=False).mean().round(3).to_string())


def speed(options):
    """ANES's answers joined in random pairs, so that nearly all of them differ."""
    source, rows = load("parties", by_meaning=False), []
    for size in 3000, 100_000:
        pairs = np.random.default_rng(0).integers(len(source.answers), size=(size, 2))
        texts = [" ".join(source.answers.texts[n][:60] for n in pair) for pair in pairs]
        with tempfile.TemporaryDirectory() as folder:
            quick = {"k": "20", "splits": 0, "shuffles": 0, "read": "words", "language": "en"}
            study = precompute.fit(
                pd.DataFrame({"why": texts}), Path(folder, "s"), text="why", **quick
            )
            rows.append(pd.Series(time_the_work(study), name=f"{size:,} answers"))
    print("Seconds, with 20 codes, 300 answers taught and 150 checked")
    print(pd.DataFrame(rows).round(3).to_string())


def time_the_work(study):
    def timed(work):
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    def teach_one(position, blind=False):
        codebook.code_answer(study, position, [f"c{position % 20 + 1}"], blind=blind)

    def upcoming():
        latest = space.latest
        next_answers(space.book, space.describer.features, latest.coder.probabilities, BATCH)

    codebook.draft_from_topics(study, 20)
    space, first = workspace(study), timed(lambda: estimate(code_coding(study)))
    for position in space.answers.positions[:300]:
        teach_one(position)
    for position in codebook.draw_sample(study, 150):
        teach_one(position, blind=True)
    rounds = [
        (
            timed(lambda position=position: teach_one(position)),
            timed(upcoming),
            timed(lambda: estimate(code_coding(study))),
        )
        for position in space.answers.positions[300:305]
    ]
    medians = dict(
        zip(("saving", "next answers", "counts"), np.median(rounds, axis=0), strict=True)
    )
    return medians | {"first counts after opening": first}


def show(title, rows):
    table = pd.DataFrame(rows)
    table.loc["mean"] = table.mean()
    print(f"{title}\n{table.round(3).to_string()}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=["teach", "check", "speed"])
    parser.add_argument("--words", dest="by_meaning", action="store_false", help="no embedding")
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    {"teach": teach, "check": check, "speed": speed}[options.part](options)
