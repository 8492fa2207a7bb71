"""Finding the answers that saved steps speak of, in a file that may have changed since."""

from collections.abc import Iterable
from copy import copy

import numpy as np

from precompute.codebook.answers import Answers, Key

GONE = -1


class Matching:
    """Each saved key's answer in the present file.

    In order of preference, that is the same respondent with the same words; the same words, where
    ids are missing or were given out anew; or the same respondent, whose answer is then `reworded`.
    """

    def __init__(self, answers: Answers) -> None:
        self.answers = answers
        self.moved: dict[str, int] = {}  # for the keys that the present file does not have
        self.reworded: set[str] = set()
        self.taken = np.zeros(len(answers), bool)

    def __copy__(self) -> "Matching":
        other = Matching(self.answers)
        vars(other).update({n: copy(getattr(self, n)) for n in ("moved", "reworded", "taken")})
        return other

    def learn(self, keys: list[str]) -> None:
        """Match the keys of one step, so that no two of them get the same answer."""
        answers = self.answers
        self.taken[answers.numbers(keys)] = True
        unknown = (key for key in keys if key not in answers.number_of and key not in self.moved)
        left = {key: Key.read(key) for key in unknown}
        for find in self._same_respondent_and_words, self._same_words:
            for key, parts in list(left.items()):
                if (number := find(parts)) != GONE:
                    self.moved[key], self.taken[number] = number, True
                    del left[key]
        for key, parts in left.items():
            number = answers.by_respondent.get(parts.respondent, GONE)
            self.moved[key] = GONE if number == GONE or self.taken[number] else number
            self.reworded.add(key)

    def forget(self, keys: Iterable[str]) -> None:
        """Have these keys matched again, for when a step lists every answer that there was."""
        for key in self.moved.keys() & keys:
            number = self.moved.pop(key)
            self.reworded.discard(key)
            if number != GONE:
                self.taken[number] = False

    def _same_respondent_and_words(self, key: Key) -> int:
        number = self.answers.by_respondent.get(key.respondent, GONE)
        same = number != GONE and self.answers.hashed_wordings[number] == key.wording
        return number if same else GONE

    def _same_words(self, key: Key) -> int:
        alike = self.answers.by_wording.get(key.wording, [])
        ambiguous = len(alike) > 1 and key.respondent in self.answers.by_respondent
        if ambiguous or key.repeat >= len(alike) or self.taken[alike[key.repeat]]:
            return GONE
        return alike[key.repeat]

    def former_wordings(self) -> set[tuple[int, str]]:
        """Each reworded answer, with the hash of what it used to say."""
        return {(self.moved[key], Key.read(key).wording) for key in self.reworded}

    def respondents(self, keys: Iterable[str]) -> np.ndarray:
        """The answers of those who are still in the file, whatever they now say."""
        present = self.answers.number_of
        numbers = np.array([present[k] if k in present else self.moved[k] for k in keys], int)
        return np.asarray(numbers[numbers != GONE])

    def unchanged(self, keys: Iterable[str]) -> np.ndarray:
        return self.respondents(key for key in keys if key not in self.reworded)

    def changed(self, keys: Iterable[str]) -> np.ndarray:
        return self.respondents(self.reworded.intersection(keys))
