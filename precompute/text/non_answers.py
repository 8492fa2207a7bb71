"""Answers that decline to answer, such as "Don't know" and "n/a"."""

import pandas as pd
import regex

from precompute.settings import Cleaning
from precompute.text.cleaning import APOSTROPHE

PHRASES = {
    "any": r"|n ?a|nan|null|nil|x+|ok|(.)\1{2,}|asdf\w*|test",
    "en": r"(sorry )?(i )?(really |just )?(dont|do not) (really )?(know|care)( why| enough| sorry)?"
    r"|idk|dk|dunno|(im |i am )?(not (really |too )?sure|unsure)( why)?|not applicable|no|nope"
    r"|(there are |i have )?(none|nothing|no)( (really|else|at all|at this time|to add|to say"
    r"|comes? to mind|that i can think of|thanks|thank you|in particular))?|not really"
    r"|(i have |i dont have |i do not have )?(no |any )(further |other |real |particular |major )?"
    r"(comments?|idea|clue|opinion|answer|reasons?|concerns?|thoughts?)( here| at all)?"
    r"|(i )?(prefer|rather|would rather) not( to)? (say|answer)|refused?|pass|skip"
    r"|(same as|see|as) (above|before|previous)( answer)?|just because|because",
    "fr": r"((je|j) ?)?(ne )?sai[st] pas( trop| vraiment)?|nsp|jsp|s ?o|rien( [àa] (dire|ajouter))?"
    r"|ras|non|aucune?( (id[ée]e|commentaires?|raison|opinion))?"
    r"|(pas de|sans) (commentaires?|opinion|avis|raison)",
    "es": r"no (lo )?s[ée]|ns( ?nc)?|nada|ningun[oa]|ni idea|sin comentarios?"
    r"|no (sabe|aplica|opino)",
    "de": r"((das )?wei(ß|ss) (ich )?|ich wei(ß|ss) (es )?)nicht|k ?a|nichts|nix|nein"
    r"|keine?( (ahnung|angaben?|meinung|kommentar|grund|begründung))?|(einfach|nur|ist) so",
    "it": r"non (lo )?(so|saprei)|boh|niente|nulla|nessuno|nessun(a idea| commento| motivo)",
    "pt": r"n[ãa]o sei|nenhuma?|sem (coment[áa]rios?|opini[ãa]o)",
    "nl": r"(ik )?weet (het |ik )?niet|geen( (idee|mening|commentaar|reden))?|n ?v ?t|niets|nee",
}
PATTERN = regex.compile("|".join(f"(?:{phrases})" for phrases in PHRASES.values()))
LONGEST = 60
SEPARATOR = regex.compile(r"[^\p{L}\p{M}]+")
NUMBER_AS_NAME = regex.compile(r"\W*\d\d?/\d\d?\W*")  # 9/11


def gist(text: str) -> str:
    """Lower-case words alone, so that "N/A." and "n a" are the same."""
    return SEPARATOR.sub(" ", APOSTROPHE.sub("", text.lower())).strip()


def is_stock_phrase(text: str) -> bool:
    if len(text) > LONGEST or NUMBER_AS_NAME.fullmatch(text):
        return False
    return bool(PATTERN.fullmatch(gist(text)))


def stock_phrases(texts: pd.Series) -> pd.Series:
    """Which texts are built-in non-answers."""
    short = texts[texts.str.len() <= LONGEST].unique()
    return texts.isin(list(filter(is_stock_phrase, short)))


def with_edits(stock: pd.Series, texts: pd.Series, cleaning: Cleaning) -> pd.Series:
    """Which texts are non-answers, after the user's additions to the `stock` and exceptions."""
    return (stock | _saying(texts, cleaning.non_answer)) & ~_saying(texts, cleaning.keep_answer)


def _saying(texts: pd.Series, phrases: tuple[str, ...]) -> pd.Series:
    """Which texts have the gist of one of the phrases."""
    if not (gists := set(map(gist, phrases))):
        return pd.Series(False, texts.index)
    # Only texts with the same ASCII letters can, and those are found many times faster.
    spellings = ("[^a-z]*".join(["", *regex.findall("[a-z]", one), ""]) for one in gists)
    likely = texts[texts.str.lower().str.fullmatch(f"(?:{'|'.join(spellings)})")]
    return texts.isin([text for text in likely.unique() if gist(text) in gists])
