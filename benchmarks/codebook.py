"""The codebook's accuracy, with people's codes playing the researcher.

    python -m benchmarks.codebook teach    how well the coder learns, by the queue and at random
    python -m benchmarks.codebook check    the corrected percentages' error and coverage
    python -m benchmarks.codebook peer     the correction beside ppi-python's

The data are the German wealth tax survey (Chirvi, Huber and Schneider) and ANES 2008's parties and
motives, each with its own coders' codes. With --draft, each of 16 topics is first merged into its
commonest code. Otherwise the coder starts from nothing.
"""

import argparse
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

import precompute
from benchmarks.common import DATA, GERMANY_FILE
from precompute.codebook import sample
from precompute.codebook.answers import Answers
from precompute.codebook.book import Codebook
from precompute.codebook.coded import Coded
from precompute.codebook.coder import Coder, Draft
from precompute.codebook.correction import Evidence, correct
from precompute.codebook.describer import Describer
from precompute.codebook.drafting import SECOND_REASON
from precompute.codebook.features import Features
from precompute.codebook.queue import next_answers
from precompute.codebook.steps import Code, Step
from precompute.codebook.teaching import readings
from precompute.coding import Category, Check, Coding
from precompute.coding.comparison import compare
from precompute.coding.estimator import estimate
from precompute.coding.topics import topic_coding
from precompute.meaning.reading import Passages
from precompute.settings import Settings

NAMES = "wealth tax", "parties", "motives"
BATCH = 5  # answers that a fast reader takes from the queue before the coder has learnt again
COMMON = 0.03


@dataclass(frozen=True)
class Survey:
    name: str
    answers: Answers
    features: Features
    truth: np.ndarray
    training: np.ndarray  # in ANES's published split
    untaught: Codebook
    draft: Draft

    @property
    def common(self):
        return self.truth.mean(axis=0) >= COMMON

    def read(self, numbers):
        given = {n: [f"c{code}" for code in np.flatnonzero(self.truth[n])] for n in numbers}
        return readings(self.answers, given)

    def taught(self, numbers):
        return self.untaught.after([Step(taught=self.read(numbers))])

    def taught_by_queue(self, count, without=()):
        book = self.untaught
        for _ in range(count // BATCH):
            chosen = next_answers(book, self.features, self.coded(book).values, BATCH, without)
            book = book.after([Step(taught=self.read(chosen))])
        return book

    def checked(self, book, count, seed):
        book = book.after([Step(draw=sample.draw(book, count, seed))])
        return book.after([Step(checked=self.read(sample.waiting(book)), reader="sheet")])

    def coded(self, book):
        return Coded(book, Coder(book, self.features, self.draft).probabilities)

    def micro_f1(self, book, scored):
        given, truth = self.coded(book).members[scored], self.truth[scored]
        return 2 * (given & truth).sum() / (given.sum() + truth.sum())


def load(name, options, all_codes=False):
    if name == "wealth tax":
        frame = pd.read_csv(GERMANY_FILE).dropna(subset="reasoning")
        texts, truth = frame["reasoning"], frame.filter(regex=r"topic\d")
        sides = frame["choice"].map({1: "support", 2: "oppose", 3: "neither"})
    else:
        frame = pd.read_csv(DATA / "anes2008" / f"{name}.csv", keep_default_na=False, dtype=str)
        texts, truth = frame["answer"], frame["codes"].str.get_dummies(";")
        truth = truth[[code for code in truth if all_codes or int(code) < 90]]
        # ANES has no sides. Long answers differ from short ones in their codes and their errors.
        long = texts.str.len() > texts.str.len().quantile(0.65)
        sides = long.map({True: "support", False: "oppose"})
    texts, truth = texts.tolist(), truth.to_numpy(bool)
    vectors = Passages.read(texts, Settings()).answer_vectors() if options.by_meaning else None
    answers = Answers(np.arange(len(texts)), texts, sides.to_numpy(str), np.ones(len(texts)))
    training = (frame["split"] == "train").to_numpy() if "split" in frame else np.zeros(0, bool)
    codes = [Code(id=f"c{n}", name=f"c{n}") for n in range(truth.shape[1])]
    drafts = drafts_from_topics(answers, truth, options.by_meaning) if options.draft else {}
    book = Codebook(answers).after([Step(codes=codes, drafts=drafts)])
    features = Describer(texts, vectors).features
    return Survey(name, answers, features, truth, training, book, Draft(book, features))


def drafts_from_topics(answers, truth, by_meaning):
    options = {"k": 16, "splits": 0, "shuffles": 0, "read": "meaning" if by_meaning else "words"}
    with tempfile.TemporaryDirectory() as folder:
        frame = pd.DataFrame({"why": answers.texts})
        topics = topic_coding(precompute.fit(frame, Path(folder, "s"), text="why", **options), 16)
    members = topics.members | (topics.values >= SECOND_REASON)
    commonest = (members.T.astype(int) @ truth[topics.rows]).argmax(axis=1)
    return {
        f"c{code}": answers.keys_of(topics.rows[members[:, commonest == code].any(axis=1)])
        for code in set(commonest)
    }


def teach(options):
    """The queue takes hard answers out of the rest, so it is also scored on answers held aside."""
    rows = {}
    for survey in (load(name, options) for name in NAMES):
        queued, runs = survey.taught_by_queue(options.taught), []
        for seed in range(options.seeds):
            order = np.random.default_rng(seed).permutation(len(survey.answers))
            book, aside = survey.taught(order[: options.taught]), order[-len(order) // 3 :]
            queued_apart = survey.taught_by_queue(options.taught, aside)
            runs.append(
                {
                    "queue": survey.micro_f1(queued, ~queued.read),
                    "random": survey.micro_f1(book, ~book.read),
                    "queue, held aside": survey.micro_f1(queued_apart, aside),
                    "random, held aside": survey.micro_f1(book, aside),
                }
            )
        rows[survey.name] = pd.DataFrame(runs).mean()
    show(f"Micro-F1 on untaught answers, with {options.taught} taught", rows)
    for survey in (load(name, options, all_codes=True) for name in NAMES[1:] if not options.draft):
        given = survey.coded(survey.taught(np.flatnonzero(survey.training))).members
        given, truth = given[~survey.training], survey.truth[~survey.training]
        f1 = 2 * (given & truth).sum(axis=1) / (given.sum(axis=1) + truth.sum(axis=1)).clip(1)
        print(f"Sample-averaged F1 on the published split of {survey.name}: {f1.mean():.3f}")


def as_coding(book, guesses, values):
    corrected = correct(book, Evidence.of(book, guesses, values))
    codes = tuple(Category(code.id, code.name) for code in book.codes)
    answers, check = book.answers, Check(corrected.outcomes, corrected.miss, corrected.checked)
    arrays = answers.positions, values, values > 0.5, answers.weights, np.ones(len(values), bool)
    return Coding("codes", "mentions", codes, *arrays, check=check)


def true_means(survey, levels, weights):
    inside = np.eye(len(levels.cat.categories))[levels.cat.codes].T * weights
    return inside @ survey.truth / inside.sum(axis=1, keepdims=True)


def one_draw(survey, taught, seed):
    """Every scenario shares the draw and the coder, since learning is the slow part.

    The truth is the people's codes for all these respondents. An interval is also meant to cover
    the population's, so it is tried on a truth moved by a bootstrap of the respondents as well.
    """
    rng, size, common = np.random.default_rng([1, seed]), len(survey.answers), survey.common
    book = survey.checked(taught, 150, seed)
    coded, sides = survey.coded(book), pd.Series(survey.answers.sides, dtype="category")
    groups = pd.qcut(pd.Series(survey.answers.lengths).rank(method="first"), [0, 0.4, 0.7, 0.9, 1])
    partitions = {
        "all": pd.Series(["all"] * size, dtype="category"),
        "side": sides,
        "group": groups,
    }
    weighted = book.after([])
    heavy = np.where(survey.truth[:, survey.truth.sum(axis=0).argmax()], 2, 1)
    weighted.answers = replace(survey.answers, weights=heavy * rng.lognormal(0, 0.6, size))
    # The biased coder misses most of one side's codes, and invents codes for one group.
    biased = coded.probabilities * np.where(sides == "support", 0.3, 1)[:, None]
    biased = (biased + 0.2 * (groups.cat.codes == 1).to_numpy()[:, None]).clip(0, 1)
    for scenario, (own, guess) in {
        "plain": (book, coded.probabilities),
        "unequal weights": (weighted, coded.probabilities),
        "biased coder": (book, biased),
    }.items():
        coding, weights = as_coding(own, guess, coded.values), own.answers.weights
        result = {"survey": survey.name, "scenario": scenario}
        resampled = weights * rng.multinomial(size, np.full(size, 1 / size))
        for name, levels in partitions.items():
            estimates, truth = estimate(coding, levels), true_means(survey, levels, weights)
            population = (2 * truth - true_means(survey, levels, resampled)).clip(0, 1)
            for label, target in {name: truth, f"{name}*": population}.items():
                covered = (estimates.low - 1e-9 <= target) & (target <= estimates.high + 1e-9)
                result[label] = covered[:, common].mean()
            if name == "all":
                result["error"] = 100 * np.abs(estimates.value - truth)[:, common].mean()
                result["margin"] = 50 * (estimates.high - estimates.low)[:, common].mean()
        chance = pd.Series(rng.choice(list("xyz"), size, p=[0.5, 0.3, 0.2]), dtype="category")
        yield result | {"random groups clear": compare(coding, chance)["clear"].any()}


def check(options):
    results = []
    for survey in (load(name, options) for name in NAMES):
        taught = survey.taught_by_queue(150)
        results += [one for seed in range(options.draws) for one in one_draw(survey, taught, seed)]
    print(f"150 taught and 150 checked, {options.draws} draws, codes of {COMMON:.0%} or more.")
    print("Error and margin in points; coverage for all, by side and by group (*: resampled too).")
    for keys in ["survey", "scenario"], ["scenario"]:
        means = pd.DataFrame(results).groupby(keys, sort=False).mean(numeric_only=True)
        print(means.round(3).to_string())


def peer(options):
    """Without sides, since ppi-python takes a simple random sample. Both get the same guesses."""
    from ppi_py import ppi_mean_pointestimate

    rows = {}
    for survey in (load(name, options) for name in NAMES):
        taught, runs = survey.taught_by_queue(150), []
        taught.answers = replace(survey.answers, sides=np.full(len(survey.answers), "neither"))
        truth, rest = survey.truth[:, survey.common].astype(float), ~taught.read
        for seed in range(options.draws):
            book = survey.checked(taught, 150, seed)
            coded, checks = survey.coded(book), book.read & rest
            ours = estimate(as_coding(book, coded.probabilities, coded.values)).value[0]
            guesses = coded.probabilities[:, survey.common]
            ppi = np.ravel(
                [
                    ppi_mean_pointestimate(right[checks], guess[checks], guess[~book.read])
                    for right, guess in zip(truth.T, guesses.T, strict=True)
                ]
            )
            known, part = truth[~rest].sum(axis=0) / len(truth), rest.mean()
            estimates = {
                "the machine's codes": coded.members.mean(axis=0)[survey.common],
                "the checks alone": known + part * truth[checks].mean(axis=0),
                "ppi-python": known + part * ppi,
                "stancetree": ours[survey.common],
            }
            runs.append({n: 100 * np.abs(e - truth.mean(0)).mean() for n, e in estimates.items()})
        rows[survey.name] = pd.DataFrame(runs).mean()
    show(f"Mean error in points, over {options.draws} draws", rows)


def show(title, rows):
    table = pd.DataFrame(rows).T
    table.loc["mean"] = table.mean()
    print(f"{title}\n{table.round(3).to_string()}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=["teach", "check", "peer"])
    parser.add_argument("--words", dest="by_meaning", action="store_false", help="no embedding")
    parser.add_argument("--draft", action="store_true", help="start from a draft of 16 topics")
    parser.add_argument("--taught", type=int, default=300, help="for teach")
    parser.add_argument("--seeds", type=int, default=5, help="for teach")
    parser.add_argument("--draws", type=int, default=200, help="for check and peer")
    options = parser.parse_args()
    {"teach": teach, "check": check, "peer": peer}[options.part](options)
