"""Telling whether an answer seems to name a private person.

No list of names covers every language, so the survey itself is the reference: a word that other
respondents use is an ordinary word, and a name that several of them use is a public one.
"""

from collections import Counter
from collections.abc import Iterable

import regex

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


class NameFinder:
    """Finds names in the answers of one survey."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.answers: Counter[str] = Counter()  # by word or full name, in lower case
        self.in_lower_case: set[str] = set()
        for text in set(texts):
            words = set(WORD.findall(text))
            self.in_lower_case.update(filter(str.islower, words))
            names = {name[0] for name in FULL_NAME.finditer(text, overlapped=True)}
            self.answers.update({word.lower() for word in words | names})

    def names_someone(self, text: str) -> bool:
        return (
            bool(OWN_NAME.search(text))
            or any(self._is_rare(name[1] or name[2]) for name in INTRODUCED.finditer(text))
            or any(map(self._is_private, FULL_NAME.finditer(text, overlapped=True)))
        )

    def _is_rare(self, word: str) -> bool:
        return word.lower() not in self.in_lower_case and self.answers[word.lower()] < PUBLIC

    def _is_private(self, name: regex.Match[str]) -> bool:
        """Two words with capitals, of which the first may owe its own to starting a sentence."""
        if self.answers[name[0].lower()] >= PUBLIC:
            return False
        first, last = self._is_rare(name[1]), self._is_rare(name[2])
        if STARTS_SENTENCE.search(name.string[max(name.start() - 20, 0) : name.start()]):
            return first and (last or name[2].lower() in self.in_lower_case)
        return first or last
