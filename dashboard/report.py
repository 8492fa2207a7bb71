"""The story as a file to send: a PowerPoint deck, or a report that opens offline in a browser.

Both are drawn from the shared study (precompute/sharing.py), and hold only the quotes they show.
"""

from pathlib import Path
from urllib.parse import urlencode

from markupsafe import Markup
from plotly.offline import get_plotlyjs

from components.campaigns import campaigns_panel
from components.chart import static_card
from components.findings import accounting_table, finding_list
from components.markup import Content, tag, to_html
from components.quality import heldout_chart
from components.slides.html import slide_html
from components.slides.layout import lay_out
from components.widgets import panel
from dashboard.jobs import ROOT
from dashboard.library import Library
from dashboard.pages.ideology import GUIDE, measure_charts
from dashboard.report_tree import tree_explorer
from dashboard.slides import story_slides, template_path
from dashboard.view import Site, View
from precompute.analysis.sample import COMBINED
from precompute.crosstabs.sheet import crosstab_workbook
from precompute.errors import UserError
from precompute.explore.accounting import accounting
from precompute.explore.campaigns import campaigns
from precompute.outputs import check_output, write_output
from precompute.prose.cautions import cautions
from precompute.prose.findings import reason_findings
from precompute.prose.methods import CITATIONS, methods
from precompute.story.outline import deck_title
from precompute.study.reader import Study

STYLES = "theme.css", "layout.css", "widgets.css", "tree.css", "slides.css", "report/report.css"
SCRIPTS = "plots.js", "tree.js", "report/report.js"
POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:"
KINDS = {".html": "report", ".htm": "report", ".pptx": "slides", ".xlsx": "crosstabs"}


def write_report(
    folder: Path,
    to: Path,
    k: int | None = None,
    template: Path | None = None,
    question: str | None = None,
) -> None:
    """The name `to` decides the form. `template` is an organisation's .pptx or .potx file.

    The story covers every question. `question` is the one that `k` is of, whose crosstabs come
    first and whose tree the report has.
    """
    if not (kind := KINDS.get(to.suffix.lower())):
        raise UserError(
            f"--to {str(to)!r} must end with .html (a report), .pptx (a deck) or .xlsx (crosstabs)."
        )
    if template and kind != "slides":
        raise UserError("--template is for a PowerPoint deck. End --to with .pptx.")
    if template and template.resolve() == to.resolve():
        raise UserError(f"--to {str(to)!r} is the template itself. Give the deck another name.")
    study = Study(folder, question)
    study.check_topics()
    check_output(to, kind)
    asked = {"question": study.question_name} | ({} if k is None else {"k": str(study.check_k(k))})
    view = View(Site(Library(None, study.survey)), f"/?{urlencode(asked)}", shared=True)
    if kind == "slides":
        content = deck_of(view, template)
    elif kind == "crosstabs":
        content = crosstab_workbook(view.study, view.coding)
    else:
        content = report_html(view).encode()
    write_output(to, content, kind)


def deck_of(view: View, template: Path | None = None) -> bytes:
    """Without a template, it takes the one that was given on the Present page, if any."""
    from components.slides.powerpoint import deck_bytes  # slow to import

    view.study.check_topics()
    if template is None and template_path(view.study).exists():
        template = template_path(view.study)
    look = template.read_bytes() if template else None
    return deck_bytes(story_slides(view), deck_title(view.study), look)


def report_html(view: View) -> str:
    view = View(view.site, view.address, shared=True)
    view.study.check_topics()
    title = deck_title(view.study)
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=POLICY),
        Markup('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        tag("title", title),
        _inline("style", STYLES),
    ]
    slides = (slide_html(page, n) for n, page in enumerate(lay_out(story_slides(view)), 1))
    content = [
        tag("h1", title, class_="unseen"),
        tag("div", slides, class_="deck"),
        tag("div", _details(view), class_="details"),
    ]
    main = tag("main", content, class_="report")
    body = tag("body", main, _inline("script", SCRIPTS, get_plotlyjs()))
    return f"<!DOCTYPE html>{to_html(tag('html', tag('head', head), body, lang='en'))}"


def _inline(element: str, assets: tuple[str, ...], before: str = "") -> Content:
    texts = [(ROOT / "assets" / name).read_text("utf-8") for name in assets]
    return tag(element, Markup("\n".join([before, *texts])))


def _details(view: View) -> list[Content]:
    """What follows the slides, for a reader who wants more."""
    study, k, coding = view.study, view.k, view.coding
    question = f": {study.question_caption}" if len(study.questions) > 1 else ""
    findings = finding_list(reason_findings(study, coding))
    sections = [
        tag("h2", "In more detail", question, class_="part-heading"),
        panel("Every reason, and whose it is", coding.rests_on, findings),
        tree_explorer(view),
    ]
    if study.has("measures"):
        charts = map(static_card, measure_charts(study, k, zoomed=study.has("verdicts")))
        sections.append(tag("div", charts, panel("How to read these", GUIDE), class_="columns"))
    if study.best_k():
        curve = study.table("heldout", family=COMBINED)
        sections.append(static_card(heldout_chart(curve, k, view.families)))
    counted = accounting_table(accounting(study.rows), view.groups if study.sided else None)
    small_print = (tag("p", text, class_="small") for text in (*cautions(study), *CITATIONS))
    return [
        *sections,
        panel("Who was counted", "", counted),
        campaigns_panel(campaigns(study), view.sides),
        panel("Method", "", tag("p", methods(study)), small_print),
    ]
