"""The last step: what will be fitted, what is in the way, and the button."""

from components.controls import act, action_id, choice
from components.findings import accounting_table
from components.markup import Content, tag
from components.text import shorten
from components.widgets import go, message, toolbar
from dashboard import drafts, readiness
from dashboard.actions import Outcome, action, opening
from dashboard.pages.setup.form import Form
from dashboard.pages.shared import as_command, side_card
from dashboard.view import View
from precompute.accounting import Accounted, proposed_ks
from precompute.analysis.sample import effective_size
from precompute.errors import UserError
from precompute.explore.accounting import accounting
from precompute.meaning.model import DOWNLOAD_QUESTION
from precompute.options import format_ks
from precompute.settings import Settings

READINGS = {
    "meaning": "“Too dear” and “can't afford it” count as one reason, in any language.",
    "words": "Answers are alike only where they share words, as in a classic topic model.",
}
ADVANCED = (
    *("splits", "shuffles", "most_fits", "seed"),
    *("anchor_floor", "sigma_prior", "max_steps", "tolerance"),
)


@action
def start_fit(view: View, download: bool = False, read: str = "") -> Outcome:
    if read:
        drafts.change(view.entry, "read", read)
    view.site.jobs.start(view.entry, readiness.ready_options(view.entry, download))
    return opening(view.entry.id, "topics")


def topics_review(form: Form) -> Content:
    settings, notices, problem = None, [], ""
    try:
        settings, prepared = readiness.checked(form.entry)
        notices = [readiness.in_page_words(notice) for notice in prepared.notices]
        if settings.support and not form.confirmed:
            problem = "Confirm which values count for each side, in step 2."
    except UserError as error:
        problem = readiness.explain(error)
    label = "Refit" if form.entry.study else "Fit the topics"
    return side_card(
        "Review",
        "",
        tag("h2", "4. Fit"),
        form.counted and _what_is_fitted(form, form.counted),
        (tag("p", notice, class_="small") for notice in notices),
        _download_question(form)
        if not problem and readiness.needs_download(form.entry)
        else _start(form, label, problem),
        _advanced(form),
        settings and as_command(settings, form.table.name),
    )


def _what_is_fitted(form: Form, counted: Accounted) -> Content:
    kept, sided = counted.kept, bool(form.options["support"] and form.options["oppose"])
    reading, why = readiness.reading_of(form.entry)
    usable = "can be used, less any that give no reason" if reading == "meaning" else "will be used"
    ks = format_ks(proposed_ks(counted))
    weights = counted.rows["weight"][kept].to_numpy()
    first, *further = form.questions
    return [
        further
        and tag("h3", f"The first of {len(form.questions)} questions: {shorten(first, 60)}"),
        tag("p", f"{kept.sum():,} of {len(kept):,} rows {usable}."),
        form.options.get("weight")
        and kept.any()
        and tag(
            "p",
            f"With their weights, they are as precise as {effective_size(weights):,.0f} without.",
            class_="small",
        ),
        accounting_table(accounting(counted.rows), form.side_names if sided else None),
        toolbar(
            tag("span", readiness.LABELS["read"], class_="small"),
            choice(
                readiness.LABELS["read"],
                action_id("set_option", field="read"),
                {name: name.capitalize() for name in READINGS},
                reading,
            ),
        ),
        tag("p", READINGS[reading], " ", why, class_="small"),
        toolbar(form.text("k", ks, size=8)),
        tag("p", f"{ks} suits this much text.", class_="small"),
    ]


def scaling_review(form: Form) -> Content:
    command, problem = [], ""
    try:
        settings = readiness.scaling_settings(form.entry)
        command = as_command(settings, form.table.name, f"scale {form.model}")
    except UserError as error:
        problem = readiness.explain(error)
    start = _start(form, "Place the texts", problem)
    return side_card("Review", "", tag("h2", "3. Fit"), start, command)


def _start(form: Form, label: str, problem: str) -> Content:
    blocked = bool(problem) or form.entry.busy
    button = act(label, "start_fit", class_="button primary", disabled=blocked)
    return [problem and message("Before fitting", problem, "caution"), toolbar(button)]


def _download_question(form: Form) -> Content:
    busy = form.entry.busy
    return [
        message("One download first", DOWNLOAD_QUESTION, "caution"),
        toolbar(
            act(
                "Download and fit",
                "start_fit",
                {"download": True},
                class_="button primary",
                disabled=busy,
            ),
            act("Fit by words instead", "start_fit", {"read": "words"}, disabled=busy),
        ),
        tag(
            "p", "Without the internet, name its folder under “Advanced settings”.", class_="small"
        ),
    ]


def _advanced(form: Form) -> Content:
    if not form.view.params.get("advanced"):
        return toolbar(go("Advanced settings", advanced=1))
    about = {name: field.description for name, field in Settings.model_fields.items()}
    return tag(
        "div",
        toolbar(go("Hide advanced settings", advanced=None)),
        form.switch("Let the columns of step 3 shape the topics", "joint"),
        tag(
            "p",
            "As R's stm does; it is slower. Otherwise the topics come from the answers alone, and "
            "groups are compared afterwards.",
            class_="small",
        ),
        (form.text(name, size=6, title=about[name]) for name in ADVANCED),
        form.text("encoder", size=10, title=about["encoder"], maxlength=1000),
        class_="advanced",
    )
