"""Which language each answer is in, and each language's stemmer and function words."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from threading import Lock

import Stemmer
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from precompute.errors import UserError, quoted

NAMES = {
    "en": "English",
    "fr": "French",
    "es": "Spanish",
    "de": "German",
    "it": "Italian",
    "pt": "Portuguese",
    "nl": "Dutch",
    "da": "Danish",
    "no": "Norwegian",
    "sv": "Swedish",
    "ru": "Russian",
    "tr": "Turkish",
}
FEWEST_CHARACTERS = 30
OTHER = "other"  # words are neither stemmed nor dropped

# Kept as words. Each maps to the first of its group, so that "don't" counts as "not".
NEGATIONS = {
    "en": "not don't doesn't didn't isn't aren't wasn't weren't won't wouldn't can't cannot "
    "couldn't shouldn't hasn't haven't hadn't mustn't needn't ain't dont doesnt didnt isnt arent "
    "wasnt werent wont wouldnt cant couldnt shouldnt hasnt havent, no, nor, never, nothing",
    "fr": "pas, non, jamais, rien, aucun aucune, ni",
    "es": "no, nunca, nada, ni, ningún ninguno ninguna",
    "de": "nicht, kein keine keinem keinen keiner keines, nichts, nie, nein",
    "it": "non, no, mai, niente, nessuno nessuna nessun",
    "pt": "não nao, nunca, nada, nem, nenhum nenhuma",
    "nl": "niet, geen, nooit, niets, nee",
    "da": "ikke, ingen, aldrig",
    "no": "ikke ikkje, ingen, aldri",
    "sv": "inte icke ej, ingen, aldrig",
    "ru": "не, нет, никогда, ничего",
    "tr": "değil, hiç",
}

# The NLTK lists leave out many modals, quantifiers, pronouns and conjunctions.
MORE_FUNCTION_WORDS = {
    "en": "would could may might must shall also us one ones much many another others every either "
    "neither else etc however though although whether since unless yet thus therefore within "
    "without upon onto toward towards among via per around across along even ever quite rather "
    "really something anything everything someone anyone everyone somebody anybody everybody "
    "whatever whose im ive thats theyre youre eg ie less least lot lots done",
    "fr": "a ça ca cela ceci cet cette celui celle ceux celles elles leurs car donc or si comme "
    "quand dont où parce puisque alors aussi ainsi très trop plus moins peu beaucoup tout tous "
    "toute toutes autre autres être etre avoir sans sous chez entre vers contre depuis là encore "
    "assez chaque quelque quelques certains certaines quoi quel quelle va vont peut peuvent doit "
    "doivent devrait devraient faut cest afin tant selon lorsque mêmes",
    "es": "ser estar haber si así aunque cada pues puede pueden debe deben debería deberían tan "
    "menos mas además según tras hacia toda todas demasiado solo sólo",
    "de": "mehr weniger wäre wären sei seien hätte hätten müssen müsste muß sollen sollten "
    "könnten wurde wurden worden ja mal schon eher daher deshalb dadurch dafür dabei davon darauf "
    "somit jedoch sowie bzw beim ab je pro wer warum wann eh etc evtl ggf usw viele vielen beide "
    "beiden beides außerdem zudem sowieso eben halt seit wegen darf immer ganz",
    "it": "essere avere può possono deve devono dovrebbe molto troppo poco ogni quindi però senza "
    "così già poi cosa altro altri altre perchè meno solo tutte tutta",
    "pt": "ser ter estar haver porque pois pode podem deve devem deveria todo toda todos todas "
    "outro outra outros outras muita muitos muitas cada sobre menos assim então demais",
    "nl": "we wij jij hun hen moeten zouden zullen kunnen mag mogen wel waar waarom zeer erg "
    "alle elke ieder iedere zoals daarom echter zelfs even minder",
}


@dataclass(frozen=True)
class Language:
    function_words: frozenset[str]
    negations: dict[str, str]


@cache
def language(code: str) -> Language:
    if code == OTHER:
        return Language(frozenset(), {})
    from bm25s import stopwords  # slow to import, and not needed to open a study

    name = NAMES[code]
    listed = getattr(stopwords, f"STOPWORDS_{'EN_PLUS' if code == 'en' else name.upper()}")
    words = [*listed, *MORE_FUNCTION_WORDS.get(code, "").split()]
    sets = [group.split() for group in NEGATIONS[code].split(",")]
    negations = {word: group[0] for group in sets for word in group}
    return Language(frozenset(word.lower() for word in words), negations)


def stemmer(code: str) -> Callable[[str], str]:
    """From a word to its stem. Each call makes a new one, since threads cannot share it."""
    if code not in NAMES:
        return lambda word: word
    stem: Callable[[str], str] = Stemmer.Stemmer(NAMES[code].lower(), 0).stemWord
    return stem


@cache
def negations() -> frozenset[str]:
    return frozenset(" ".join(NEGATIONS.values()).replace(",", " ").split())


_identifying = Lock()


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def _classify(texts: Sequence[str], among: list[str] | None) -> list[str]:
    with _identifying:
        identifier = _identifier()
        identifier.set_languages(among)
        return [str(identifier.classify(text[:500].lower())[0]) for text in texts]


def parse_languages(setting: str) -> list[str]:
    by_name = {name.lower(): code for code, name in NAMES.items()}
    codes = [by_name.get(code, code) for code in setting.lower().replace(",", " ").split()]
    if unknown := [code for code in codes if code not in NAMES and code != OTHER]:
        raise UserError(
            f"--language {quoted(unknown)} is not known. Use {', '.join(NAMES)}, or {OTHER!r} "
            "to keep every word as it is."
        )
    return list(dict.fromkeys(codes))


def detect_languages(texts: Sequence[str]) -> list[str]:
    """The survey's languages, commonest first, judged from answers that are long enough to tell."""
    distinct = sorted({text[:500] for text in texts if text}, key=lambda text: (len(text), text))
    telling = distinct[len(distinct) // 2 :]
    sample = telling[:: max(1, len(telling) // 2000)]
    found = Counter(code if code in NAMES else OTHER for code in _classify(sample, None))
    if sum(map(len, sample)) < FEWEST_CHARACTERS:  # too little to rule out the known languages
        found = Counter(_classify(sample, list(NAMES)))
    ranked = found.most_common() or [("en", 0)]
    share = {OTHER: 0.2}  # stray guesses among a hundred languages add up
    return [ranked[0][0]] + [
        code for code, count in ranked[1:] if count >= max(3, share.get(code, 0.02) * len(sample))
    ]


def assign_languages(texts: Sequence[str], codes: list[str]) -> list[str]:
    """Each answer's language, one of `codes`."""
    if len(codes) == 1:
        return codes * len(texts)
    distinct = list(dict.fromkeys(texts))
    found = dict(zip(distinct, _classify(distinct, None if OTHER in codes else codes), strict=True))
    return [found[text] if found[text] in codes else OTHER for text in texts]
