"""Each language's function words, which are not counted, and its negations, which are.

The function words are NLTK's, as bm25s ships them, with `ALSO_DROPPED` and without `KEPT`.
"""

# Each negation counts as the first of its group, so that "don't" counts as "not".
NEGATIONS = {
    "en": "not don't doesn't didn't isn't aren't wasn't weren't won't wouldn't can't cannot "
    "couldn't shouldn't hasn't haven't hadn't mustn't needn't mightn't shan't ain't dont doesnt "
    "didnt isnt arent wasnt werent wont wouldnt cant couldnt shouldnt hasnt havent doesn didn "
    "isn aren wasn weren wouldn couldn shouldn hasn hadn mustn needn mightn "
    "ain don, no, nor, neither, "
    "never, nothing",
    "fr": "pas, non, jamais, rien, aucun aucune, ni",
    "es": "no, nunca, nada, ni, ningún ninguno ninguna",
    "de": "nicht, kein keine keinem keinen keiner keines, nichts, nie, nein",
    "it": "non, no, mai, niente, nessuno nessuna nessun",
    "pt": "não nao, nunca, nada, nem, nenhum nenhuma",
    "nl": "niet, geen, nooit, niets, nee",
    "da": "ikke ej, ingen intet, aldrig",
    "no": "ikke ikkje inkje, ingen ingi, aldri",
    "sv": "inte icke ej, ingen, aldrig",
    "ru": "не, нет, ни, никогда, ничего, нельзя",
    "tr": "değil, hiç, hiçbir hiçbiri",
}

# On NLTK's lists, but counted: first the words that take a side or give a direction (against,
# without, yes, more, less, too), then those that are also nouns, adjectives or full verbs.
KEPT = {
    "en": "against more too few up down  haven won own",
    "fr": "avions été étés sommes",
    "es": "contra sin sí más poco fuera  estado estados sentido sentidos sentida sentidas siente "
    "sintiendo sentid",
    "de": "gegen ohne  weg wollen wollte will",
    "it": "contro più  faccia",
    "pt": "sem mais fora",
    "nl": "tegen zonder eens ja meer  wil wezen",
    "da": "mod uden ja",
    "no": "mot uten ja",
    "sv": "mot utan  sitta",
    "ru": "без да более больше много можно надо лучше хорошо конечно  два три",
    "tr": "karşın az çok daha  neden",
}

# NLTK's lists leave out many modals, quantifiers, pronouns and conjunctions.
ALSO_DROPPED = {
    "en": "would could may might must shall also us one ones much many another others every either "
    "else etc however though although whether since unless yet thus therefore within "
    "upon onto toward towards among via per around across along even ever quite rather "
    "really something anything everything someone anyone everyone somebody anybody everybody "
    "whatever whose im ive thats theyre youre eg ie lot lots done",
    "fr": "a ça ca cela ceci cet cette celui celle ceux celles elles leurs car donc or si comme "
    "quand dont où parce puisque alors aussi ainsi très beaucoup tout tous "
    "toute toutes autre autres être etre avoir sous chez entre vers depuis là encore "
    "chaque quelque quelques certains certaines quoi quel quelle va vont peut peuvent doit "
    "doivent devrait devraient faut cest afin tant selon lorsque mêmes",
    "es": "ser estar haber si así aunque cada pues puede pueden debe deben debería deberían tan "
    "además según tras hacia toda todas solo sólo",
    "de": "wäre wären sei seien hätte hätten müssen müsste muß sollen sollten "
    "könnten wurde wurden worden mal schon eher daher deshalb dadurch dabei davon darauf "
    "somit jedoch sowie bzw beim ab je wer warum wann eh etc evtl ggf usw viele vielen beide "
    "beiden beides außerdem zudem sowieso eben halt seit wegen darf immer ganz",
    "it": "essere avere può possono deve devono dovrebbe molto ogni quindi però "
    "così già poi cosa altro altri altre perchè solo tutte tutta",
    "pt": "ser ter estar haver porque pois pode podem deve devem deveria todo toda todos todas "
    "outro outra outros outras muita muitos muitas cada sobre assim então",
    "nl": "we wij jij hun hen moeten zouden zullen kunnen mag mogen wel waarom zeer "
    "alle elke ieder iedere zoals daarom echter zelfs even",
}

# A preposition, except after these words, where it takes a side: "I am for it".
IN_FAVOUR = {
    "en": ("for", "am|i'm|im|we are|we're|all|totally|vote|voted"),
    "fr": ("pour", "suis|sommes|vote|voté"),
    "de": ("für", "bin|ich bin sehr|stimme"),
    "nl": ("voor", "ben|stem"),
    "da": ("for", "jeg er|stemmer"),
    "no": ("for", "jeg er|stemmer"),
    "sv": ("för", "jag är|röstar"),
    "ru": ("за", "я|мы|голосую"),
}

# Names that are spelt like a function word of some language. Their capitals tell them apart.
ACRONYMS = "US", "WHO", "IT", "EU", "UN", "AI", "ER"
