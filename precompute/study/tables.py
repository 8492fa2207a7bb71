"""The tables that a study stores, and the columns of each.

To add a table, declare it here and write it with `Writer.table`. docs/exports.md explains the
columns that reach the exports. `index` is a topic's place in its model's arrays.
"""

import pandas as pd

TOPIC = "family k index"
COLUMNS = {
    name: columns.split()
    for name, columns in {
        # The survey. `unrepaired` is the answer as exported, where mending its text changed it.
        "rows": "row id text cut stance stance_value weight status unrepaired language campaign",
        "stand_in_ids": "id",  # since an update, for each row; see `Study.lasting_ids`
        "vocabulary": "stem word answers tfidf tfidf_support tfidf_oppose",
        # The topics. `place` is the order in the tree, and `label` the first few top words.
        "topics": f"{TOPIC} place topic parent closeness prevalence oppose_share exclusivity "
        "coherence top_words language leans label",
        "topic_words": f"{TOPIC} list rank word stem probability",
        "names": f"{TOPIC} rank position text key",  # passages of answers that could name it
        "flows": f"{TOPIC} source_k source part",
        "steadiness": f"{TOPIC} steadiness",
        "former_topics": f"{TOPIC} fingerprint",  # what it was before a refit; see notes.py
        # The fits.
        "fits": "family k bound steps converged answers",
        "heldout": "family k mean sd best near_best",
        "quality": "family k exclusivity coherence score",
        "background_check": "family k side mean_distance variance_per_dimension scatter_distance "
        "beyond_variance beyond_scatter",
        # The measures of ideology.
        "measures": "family cloud k measure support oppose difference sd chance_low chance_high",
        "measures_by_split": "family split k cloud measure support oppose difference",
        "verdicts": "cloud measure k_from k_to difference p splits_agreeing beyond_chance finding "
        "above_shuffles p_answers_shuffled p_stance_shuffled splits ks se chance_low chance_high",
        # Prediction of the stance, and of the user's labels.
        "accuracy": "features k n mean sd",
        "predictive_words": "word effect",
        "predictive_topics": "k index effect",
        "label_prediction": "k features label score answers mean sd",
        # A scaling study.
        "quantiles": "quantile users lowest highest weight weight_se attention attention_se "
        "descriptive",
        "texts": "place text",
    }.items()
}
OPTIONAL = {"vocabulary": {"tfidf_support", "tfidf_oppose"}}  # in a study with a stance
# What a column holds where the fit did not make it: in an imported study, or one of format 1.
BLANKS: dict[str, dict[str, object]] = {
    "rows": {"unrepaired": "", "campaign": 0},
    "verdicts": dict.fromkeys(["se", "chance_low", "chance_high"], float("nan")),
}
# Tables whose columns depend on the study, with what they are.
OPEN = {
    "covariates": "each covariate and group, for every row of the file",
    "time": "the column of dates or waves, for every row of the file",
    "labels": "0 or 1 for each of the user's labels, for every row of the file",
    "segments": "k2, k3 and so on: each fitted answer's segment at that K",
    "positions": "kind, name, position and se, and then the scaling model's own",
}


def conformed(name: str, table: pd.DataFrame) -> pd.DataFrame:
    """The table with its declared columns, in order. Any other difference is a ValueError."""
    if name in OPEN:
        return table
    if name not in COLUMNS:
        raise ValueError(f"Declare the table {name!r} in {__name__}")
    blanks = {column: v for column, v in BLANKS.get(name, {}).items() if column not in table}
    table = table.assign(**blanks)
    if differing := set(table.columns).symmetric_difference(COLUMNS[name]) - OPTIONAL.get(
        name, set()
    ):
        raise ValueError(f"The table {name!r} differs from {__name__} in {sorted(differing)}")
    return table[[column for column in COLUMNS[name] if column in table]]
