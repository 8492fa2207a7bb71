"""What a study knows of each row of its file."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from precompute.study.contents import StudyContents
from precompute.survey.respondents import KEPT, NOT_RESPONDENTS
from precompute.text.campaigns import CAMPAIGN_COPY
from precompute.text.corpus import Corpus, lengths


class StudyRows(StudyContents):
    """The part of `Study` that is about respondents. Its arrays have an entry for each row."""

    @property
    def rows(self) -> pd.DataFrame:
        return self.table("rows")

    @cached_property
    def answers(self) -> pd.Series:
        """Every row's text. A shared study has to screen them all, so prefer `answers_at`."""
        return self.rows["text"]

    def answer(self, position: int) -> str:
        return str(self.answers.array[position])

    def answers_at(self, positions: Iterable[int]) -> pd.Series:
        """The text of these rows, with their positions as its index."""
        chosen = np.fromiter(positions, int)
        return pd.Series(list(map(self.answer, chosen.tolist())), chosen, str, "text")

    @cached_property
    def lasting_ids(self) -> pd.Series:
        """Each row's id or, in a survey without ids, a stand-in that follows it through updates."""
        return self.rows["id"] if self.manifest.settings.get("id") else self.stand_in_ids

    @property
    def stand_in_ids(self) -> pd.Series:
        """The number of each person's row in the first file that had them, and which file."""
        if self.has("stand_in_ids"):
            return self.table("stand_in_ids")["id"]
        return self.rows["row"].astype(str)

    @cached_property
    def kept(self) -> np.ndarray:
        return np.flatnonzero(self.rows["status"] == KEPT)

    @cached_property
    def respondents(self) -> np.ndarray:
        """Whether each row is a respondent's, rather than a test or one without a weight."""
        return np.asarray(~self.rows["status"].isin(NOT_RESPONDENTS))

    @cached_property
    def answered(self) -> np.ndarray:
        """Whether each row is a respondent's who wrote something."""
        return np.asarray(self.respondents & (self.answers != ""))

    @cached_property
    def originals(self) -> np.ndarray:
        """Each row's own position or, for a campaign's copy, that of the one answer that counts."""
        originals = np.arange(len(self.rows))
        senders = self.rows.loc[self.rows["campaign"] > 0, ["campaign", "status"]]
        copies = senders["status"] == CAMPAIGN_COPY
        counted = senders.index[~copies].to_series().groupby(senders["campaign"]).first()
        originals[senders.index[copies]] = senders["campaign"][copies].map(counted)
        return originals

    @property
    def copies(self) -> np.ndarray:
        """Whether each row repeats a campaign's text, which another row counts for."""
        return np.asarray(self.originals != np.arange(len(self.rows)))

    @cached_property
    def weights(self) -> np.ndarray:
        return self.rows["weight"].to_numpy()

    @cached_property
    def stances(self) -> np.ndarray:
        return self.rows["stance"].to_numpy(str)

    @cached_property
    def opposes(self) -> np.ndarray:
        """For each fitted answer."""
        return np.asarray(self.stances[self.kept] == "oppose")

    @cached_property
    def covariates(self) -> pd.DataFrame:
        return self.table("covariates") if self.has("covariates") else self.rows[[]]

    @cached_property
    def counts(self) -> csr_array:
        parts = self.arrays("counts")
        with self._reading("counts.npz"):
            counts = csr_array(
                (parts["data"].astype(float), parts["indices"], parts["indptr"]),
                tuple(parts["shape"]),
            )
            counts.check_format()
        return counts

    @cached_property
    def corpus(self) -> Corpus:
        """Word counts for every row of the file."""
        vocabulary = self.table("vocabulary")
        return Corpus(
            self.counts, *(vocabulary[name].to_numpy(object) for name in ("stem", "word"))
        )

    @cached_property
    def lengths(self) -> np.ndarray:
        return lengths(self.corpus.counts)
