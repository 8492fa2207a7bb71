"""Do the two sides reason differently? Is one more specific, variable, expressive or aligned?"""

from components.chart import Chart
from components.findings import finding_list
from components.markup import Content
from components.measures import background_chart, difference_chart, separate_chart, verdict_chart
from components.opening_line import opening_line
from components.widgets import message, panel
from dashboard.page import Page, Section
from dashboard.pages.shared import controls, grid, not_ready
from dashboard.view import View
from precompute.analysis.measures import ANSWERS, BACKGROUND
from precompute.analysis.sample import COMBINED, SEPARATE
from precompute.prose.ideology import WORDING, has_range, headline, verdict_finding, verdicts_on
from precompute.study.reader import Study
from precompute.withheld import Analysis

CLOUDS = {ANSWERS: "What people wrote", BACKGROUND: "What their background predicts"}
MODELS = {COMBINED: "One model for both", SEPARATE: "A model for each side"}
SPANS = {"tested": "The tested numbers of topics", "all": "Every number of topics"}
GUIDE = (
    "Each faint dot is one fit of the model, from its own random start, and the curve is their "
    "mean. The verdict is on the mean over all the tested numbers of topics. The grey range is "
    "where that mean falls when people are shuffled between the sides; it need not centre on zero, "
    "since longer answers alone move some measures. A gold line marks the present number of "
    "topics. A verdict that is too close to call may be settled by more fits: fit the study again "
    "with a higher limit on the fits behind a verdict."
)


def render(view: View) -> list[Content]:
    study = view.study
    if not study.has("measures"):
        return [not_ready(view, Analysis.MEASURES, "The comparison of the sides")]
    stored = set(study.table("measures")["cloud"])
    cloud, clouds = view.choose("Judged by", "cloud", {c: CLOUDS[c] for c in CLOUDS if c in stored})
    model, models = view.choose("Model", "model", MODELS)
    tested = model == COMBINED and bool(verdicts_on(study, cloud))
    span, spans = view.choose("Range", "span", SPANS if tested else {"all": SPANS["all"]})
    top = [opening_line(headline(study, cloud)), controls(clouds, models, spans)]
    if model == SEPARATE and len(study.families) == 1:
        return [*top, not_ready(view, Analysis.SEPARATE_FITS, "A model for each side")]
    findings = {row.measure: verdict_finding(study, row) for row in verdicts_on(study, cloud)}
    cards: list[Content] = [
        view.card(chart, finding_list([findings[chart.id]]))
        if tested and chart.id in findings
        else view.card(chart)
        for chart in measure_charts(study, view.k, cloud, model, span == "tested")
    ]
    if cloud == BACKGROUND:
        check = study.table("background_check")
        check = check[(check["family"] == COMBINED) == (model == COMBINED)]
        cards.append(view.card(background_chart(check, view.k, view.sides)))
    guide = panel("How to read these", GUIDE) if tested and study.manifest.format > 1 else None
    return [*top, _caveat(study, cloud, model), grid("thirds", *cards), guide]


PAGE = Page("ideology", "Ideology", render, Section.METHOD, 10, lambda study: study.sided)


def _caveat(study: Study, cloud: str, model: str) -> Content:
    if model == SEPARATE:
        return message(
            "These curves describe; they are not tested",
            "Each side has its own topics here, fitted to samples of equal size. The line above "
            "comes from the model of both.",
        )
    if study.manifest.format == 1 and not study.manifest.imported:
        return message(
            "These are the results of an earlier method",
            "Its verdicts rest on a few single fits, so they can differ from the curves, and its "
            "“what people wrote” also draws on their background. Fit the study again to replace "
            "them; your notes are kept.",
            "caution",
        )
    if study.manifest.imported and cloud == ANSWERS and len(study.model(study.ks[0]).fit.gamma) > 1:
        return message(
            "These curves also draw on people's background",
            "R fitted the topics and the covariates together, so the two cannot be told apart.",
            "caution",
        )
    return None


def measure_charts(
    study: Study, k: int, cloud: str = ANSWERS, model: str = COMBINED, zoomed: bool = False
) -> list[Chart]:
    """The verdicts' picture, where there is one, and then each measure across K."""
    names = study.settings.side_names
    verdicts = {row.measure: row for row in verdicts_on(study, cloud) if model == COMBINED}
    curves = study.table("measures", cloud=cloud, family=model).dropna(subset="difference")
    fits = curves[:0]
    if study.has("measures_by_split"):
        fits = study.table("measures_by_split", cloud=cloud, family=model)
    charts = []
    if verdicts and all(map(has_range, verdicts.values())):
        charts.append(verdict_chart(study.table("verdicts", cloud=cloud), names))
    for measure in WORDING:
        curve, verdict = curves[curves["measure"] == measure], verdicts.get(measure)
        if zoomed and verdict:
            curve = curve[curve["k"].between(verdict.k_from, verdict.k_to)]
        if curve.empty:
            continue  # at K=2 a cloud has no shape
        own = fits[(fits["measure"] == measure) & fits["k"].isin(curve["k"])]
        if model == COMBINED:
            charts.append(difference_chart(measure, curve, own, k, names, verdict))
        else:
            best = {side: study.best_k(side) for side in names}
            charts.append(separate_chart(measure, curve, own, k, names, best))
    return charts
