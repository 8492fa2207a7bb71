"""Is one side more specific, variable, expressive or aligned?"""

from typing import Any

import pandas as pd

from components.chart import Chart
from components.findings import finding_list
from components.markup import embed
from components.measures import background_chart, difference_chart, separate_chart
from components.widgets import message, panel
from dashboard.pages.shared import controls, grid, not_ready
from dashboard.view import View
from precompute.analysis.sample import COMBINED
from precompute.explore.findings import measure_findings, verdict_finding
from precompute.explore.measures import WORDING
from precompute.study.reader import Study

CLOUDS = {"answers": "What people wrote", "background": "What their background predicts"}
MODELS = {COMBINED: "One model for both", "separate": "A model for each side"}
GUIDE = (
    "Each curve is the mean over fits from different starts. The grey band is where a single K's "
    "difference falls when answers or stances are shuffled. The verdict is on the mean over those "
    "K, which varies less, so a curve can stay inside the band and still be beyond chance. It must "
    "pass both shuffle tests and keep its sign in nine of ten fits. The gold line is the present K."
)


def render(view: View) -> list[Any]:
    study = view.study
    clouds = (
        {
            name: text
            for name, text in CLOUDS.items()
            if name in set(study.table("measures")["cloud"])
        }
        if study.has("measures")
        else {}
    )
    if not clouds:
        return [embed(not_ready(view, "measures", "The comparison of the sides"))]
    cloud, cloud_buttons = view.choose("Cloud", "cloud", clouds)
    model, model_buttons = view.choose("Model", "model", MODELS)
    spans = {"all": "Every K"} | (
        {"tested": "Zoom to the tested K"} if study.has("verdicts") and model == COMBINED else {}
    )
    span, span_buttons = view.choose("Range", "span", spans)
    top = controls(cloud_buttons, model_buttons, span_buttons)
    if model != COMBINED and len(study.families) == 1:
        return [top, embed(not_ready(view, "separate", "A model for each side"))]
    verdicts = {}
    if model == COMBINED and study.has("verdicts"):
        verdicts = {
            row.measure: verdict_finding(study, row)
            for row in study.table("verdicts").itertuples()
            if row.cloud == cloud
        }
    cards = [
        view.card(chart, finding_list([verdicts[chart.id]]))
        if chart.id in verdicts
        else view.card(chart)
        for chart in measure_charts(study, view.k, cloud, model, span == "tested")
    ]
    status = ""
    if model != COMBINED:
        status = message(
            "These curves describe; they are not tested",
            "Each side has its own topics here, fitted to samples of equal size. The test "
            "against chance uses the model of both.",
        )
    elif not verdicts:
        finding = measure_findings(study)[0]
        status = message(finding.headline, finding.detail, "caution")
    last: Any = panel("How to read these", GUIDE)
    if cloud == "background":
        check = study.table("background_check")
        last = view.card(
            background_chart(
                check[(check["family"] == COMBINED) == (model == COMBINED)], view.k, view.sides
            )
        )
    return [top, embed(status), grid("thirds", *cards, last)]


def measure_charts(
    study: Study, k: int, cloud: str = "answers", model: str = COMBINED, zoomed: bool = False
) -> list[Chart]:
    def chosen(name: str) -> pd.DataFrame:
        table = study.table(name if study.has(name) else "measures")
        if zoomed:
            table = table[table["k"].between(*study.table("verdicts")[["k_from", "k_to"]].iloc[0])]
        return table[(table["cloud"] == cloud) & (table["family"] == model) & study.has(name)]

    curves = chosen("measures")
    splits = chosen("measures_by_split")
    names = study.settings.side_names
    charts = []
    for measure in WORDING:
        parts = curves[curves["measure"] == measure], splits[splits["measure"] == measure]
        if parts[0]["difference"].isna().all():
            continue  # at K=2 a cloud has no shape
        if model == COMBINED:
            charts.append(difference_chart(measure, *parts, k, names))
        else:
            charts.append(
                separate_chart(
                    measure, *parts, k, names, {side: study.best_k(side) for side in names}
                )
            )
    return charts
