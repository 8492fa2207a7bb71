"""Telling whether an answer seems to name a private person.

No list of names covers every language, so the survey itself is the reference: a word that other
respondents use is an ordinary word, and a name that several of them use is a public one.
"""

from collections.abc import Iterable
from functools import cache, cached_property
from itertools import islice

import numpy as np
import pandas as pd
import regex
from scipy.sparse import csr_array

from precompute.text.masking import mask
from precompute.text.pieces import split_by_piece

PUBLIC = 4  # the number of distinct answers that make a name a public one

_NAME = r"\p{Lu}(?:['’]\p{Lu})?\p{Ll}[\p{L}-]*+"
_PARTICLE = r"(?:\p{Lu}\.? |van de[nr]? |van |bin |al-)"
FULL_NAME = regex.compile(rf"(?<![\w'’-])({_NAME}) {_PARTICLE}?({_NAME})")
INTRODUCED = regex.compile(
    r"\b(?:(?i:mrs?|ms|miss|dr|mme|herrn?|frau|sra?|señora?|signora?|dhr|mevr)\.?"
    r"|(?i:my|our|mon|ma|meine?|mi|mio|mia|meu|minha|mijn) (?i:wife|husband|partner|son|daughter"
    r"|mother|father|mom|mum|dad|brother|sister|friend|neighbou?r|boss|doctor|colleague|landlord"
    r"|uncle|aunt|cousin|grand\p{Ll}+|femme|mari|fils|fille|voisine?|mann|sohn|tochter|nachbar(?:in)?"
    r"|espos[ao]|hij[ao]|vecin[ao]|moglie|marito|figli[ao]|filh[ao]|vrouw|zoon|dochter),?"
    r"|(?i:i am|i['’]m|signed|sincerely|regards|named|called),?)"
    rf"\s+({_NAME})"
    rf"|[.!?\n]\s*[-–—~] ?({_NAME})(?: \p{{Lu}}\.?)?\s*$"  # a signature
)
OWN_NAME = regex.compile(
    r"(?i)\b(?:my name(?: is|['’]s)|je m['’]appelle|mon nom est|mein name ist|ich hei(?:ß|ss)e"
    r"|me llamo|mi nombre es|mi chiamo|meu nome é|mijn naam is|ik heet|меня зовут)\b"
)
STARTS_SENTENCE = regex.compile(r"(?r)(?:^|[.!?:\n/])[\W\d]*$")
WORD = regex.compile(r"\p{L}[\p{L}-]*")


class Usage:
    """Which of a survey's distinct answers use each word, whatever its capitals.

    A name does not become an ordinary word by being in its owner's e-mail address.
    """

    def __init__(self, texts: list[str]) -> None:
        written, word_of, text_of = split_by_piece(texts, lambda piece: WORD.findall(mask(piece)))
        self.in_lower_case = set(filter(str.islower, written))
        place_of, words = pd.factorize(np.array([word.lower() for word in written], object))
        self._places = {word: place for place, word in enumerate(words)}
        uses = np.ones(len(word_of), bool), (place_of.astype(np.int32)[word_of], text_of)
        self._uses = csr_array(uses, (len(words), len(texts)))

    def answers(self, word: str) -> np.ndarray:
        if (place := self._places.get(word.lower())) is None:
            return np.array([], int)
        return np.asarray(self._uses.indices[slice(*self._uses.indptr[place : place + 2])])


class NameFinder:
    """Finds names in the answers of one survey."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = list(dict.fromkeys(texts))
        self._full_names = cache(_full_names)

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.texts)

    def names_someone(self, text: str) -> bool:
        if OWN_NAME.search(text):
            return True
        if text[1:].islower():  # as most answers are, and the other rules all need a capital
            return False
        introduced = (name[1] or name[2] for name in INTRODUCED.finditer(text))
        return any(map(self._is_rare, introduced)) or any(
            self._has_rare_word(name) and not self._is_public(name[0])
            for name in FULL_NAME.finditer(text, overlapped=True)
        )

    def _is_rare(self, word: str) -> bool:
        usage = self.usage
        return word.lower() not in usage.in_lower_case and len(usage.answers(word)) < PUBLIC

    def _has_rare_word(self, name: regex.Match[str]) -> bool:
        """Of two with capitals, of which the first may owe its own to starting a sentence."""
        first, last = self._is_rare(name[1]), self._is_rare(name[2])
        if STARTS_SENTENCE.search(name.string[max(name.start() - 20, 0) : name.start()]):
            return first and (last or name[2].lower() in self.usage.in_lower_case)
        return first or last

    def _is_public(self, name: str) -> bool:
        answers = min(map(self.usage.answers, WORD.findall(name)), key=len)
        naming = (one for one in answers if name.lower() in self._full_names(self.texts[one]))
        return len(answers) >= PUBLIC and len(list(islice(naming, PUBLIC))) == PUBLIC


def _full_names(text: str) -> set[str]:
    return {name[0].lower() for name in FULL_NAME.finditer(text, overlapped=True)}
