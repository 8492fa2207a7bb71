"""Scoring new answers in the browser: one that is typed, or a file of them."""

from typing import Any

import numpy as np

from components.markup import embed, tag
from components.shares import shares_chart
from components.widgets import drop_zone, message, text_field, toolbar
from dashboard.view import View
from precompute.errors import quoted


def content(view: View) -> list[Any]:
    study, typed = view.study, view.params.get("answer", "")[:2000]
    field = text_field(
        "Type an answer",
        typed,
        data_param="answer",
        maxlength=2000,
        placeholder="It costs too much, and I have to drive",
    )
    result: Any = embed(
        message("Nothing typed yet", f"Its shares of the {view.k} topics appear here.")
    )
    if typed.strip():
        from precompute.scoring import score_text  # loads the engine

        shares, _ = score_text(study, typed, view.k)
        table = (
            view.topics[["topic", "name"]]
            .assign(share=shares[view.topics["index"]])
            .sort_values("share", ascending=False)
        )
        chart = shares_chart(
            "scored",
            "What this answer is about",
            "The expected part of its words from each topic.",
            table,
            "share",
        )
        result = (
            embed(message("Unscored", "It has no word that the model knows."))
            if np.isnan(shares).any()
            else view.card(chart)
        )
    columns = [study.settings.clean_text] if study.settings.clean_text else study.settings.text
    drop = view.editable and drop_zone(
        "answers",
        "Or drop a file of answers",
        f"It needs the column {quoted(columns)}. You get a CSV of shares back, and the study "
        "is not changed.",
    )
    return [embed(tag("div", toolbar(field), class_="long-field")), result, embed(drop)]
