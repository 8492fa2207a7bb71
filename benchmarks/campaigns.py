"""Finding campaigns, and capping one answer's pull. Times are CPU seconds.

A letter is planted among real answers, and each of its copies is edited at random.
"""

import time

import numpy as np

from benchmarks import common
from precompute import Settings, read_table
from precompute.accounting import account
from precompute.text.campaigns import find_campaigns

LETTER = (
    "As a resident I urge the council to withdraw this scheme, which will close family shops, "
    "push traffic into side streets and leave carers unable to reach the people who rely on them."
)
SURVEYS = {
    "carbon tax": (common.CARBON_FILE, "res"),
    "wealth tax": (common.GERMANY_FILE, "reasoning"),
    "immigration": (common.IMMIGRATION_FILE, "open.ended.response"),
    "Old Bailey": (common.BAILEY_FILE, "text"),
}


def copies(count, edited, words, rng):
    """Each word is replaced, dropped or followed by another with the probability `edited`."""

    def edit(word):
        other = words[rng.integers(len(words))]
        return rng.choice([other, "", f"{word} {other}"]) if rng.random() < edited else word

    return [" ".join(map(edit, LETTER.split())) for _ in range(count)]


def main():
    rng = np.random.default_rng(0)
    print("corpus        answers  campaigns  answers capped")
    for name, (file, column) in SURVEYS.items():
        counted = account(read_table(file), Settings(text=column, read="words"))
        campaigns, capped = counted.rows["campaign"].max(), np.mean(counted.pull[counted.kept] < 1)
        print(f"{name:12} {counted.kept.sum():8,} {campaigns:10} {capped:15.1%}")

    real = read_table(common.CARBON_FILE)["res"].tolist()
    words = " ".join(real).split()
    print(f"\n500 copies of {len(LETTER.split())} words among the carbon tax answers")
    print("words edited  campaigns  copies found  real answers taken")
    for edited in 0, 0.05, 0.1, 0.2:
        campaign = find_campaigns(real + copies(500, edited, words, rng))[0]
        own, planted = np.split(campaign > 0, [len(real)])
        print(f"{edited:12.0%} {campaign.max():10} {planted.mean():13.1%} {own.sum():19}")

    print("\nanswers  seconds  copies found   (a fifth are copies, with 5% of words edited)")
    for size in 10_000, 30_000, 100_000:
        pairs = rng.integers(len(real), size=(size * 4 // 5, 2))
        texts = [f"{real[a][:80]} {real[b][:80]}" for a, b in pairs]
        texts += copies(size // 5, 0.05, words, rng)
        start = time.process_time()
        campaign = find_campaigns(texts)[0]
        seconds = time.process_time() - start
        print(f"{size:7,} {seconds:8.1f} {np.mean(campaign[len(pairs) :] > 0):13.1%}")


if __name__ == "__main__":
    main()
