"""The guided flow's last step: what will be fitted, what is in the way, and the button."""

from typing import Any

from markupsafe import Markup

from components.findings import accounting_table
from components.markup import tag
from components.widgets import act, message, toolbar
from dashboard import drafts
from dashboard.pages.setup.form import Form
from dashboard.pages.shared import as_command, side_card
from precompute.accounting import proposed_ks
from precompute.analysis.sample import effective_size
from precompute.errors import UserError
from precompute.explore.accounting import accounting
from precompute.options import format_ks
from precompute.settings import Settings


def topics_review(form: Form) -> Markup:
    content: list[Any] = [tag("h2", "4. Fit")]
    settings, problem = None, ""
    if found := form.counted:
        kept, sided = found.kept, bool(form.options["support"] and form.options["oppose"])
        weights = found.rows["weight"][kept].to_numpy()
        content += [
            tag("p", f"{kept.sum():,} of {len(kept):,} rows will be used."),
            form.options.get("weight")
            and tag(
                "p", f"The effective sample size is {effective_size(weights):,.0f}.", class_="small"
            ),
            accounting_table(accounting(found.rows), form.side_names if sided else None),
            toolbar(form.text("Numbers of topics", "k", format_ks(proposed_ks(found)), size=8)),
            tag(
                "p",
                f"{format_ks(proposed_ks(found))} suits {found.counts.sum():,.0f} counted words.",
                class_="small",
            ),
        ]
    try:
        if not form.options["text"]:
            raise UserError("Choose the column that holds the answers.")
        settings, prepared = drafts.checked(form.entry)
        content += [tag("p", notice, class_="small") for notice in prepared.notices]
        if settings.stance and not form.confirmed:
            problem = "Confirm which values count for each side, in step 2."
    except UserError as error:
        problem = str(error)
    label = "Refit" if form.entry.study else "Fit the topics"
    content += [_start(form, label, problem), _advanced(form)]
    return side_card("Review", "", content, settings and as_command(settings, form.table.name))


def scaling_review(form: Form) -> Markup:
    same, problem = [], ""
    try:
        same = as_command(
            drafts.scaling_settings(form.entry), form.table.name, f"scale {form.model}"
        )
    except UserError as error:
        problem = str(error)
    return side_card(
        "Review", "", tag("h2", "3. Fit"), _start(form, "Place the texts", problem), same
    )


def _start(form: Form, label: str, problem: str) -> list[Any]:
    blocked = bool(problem) or form.entry.busy
    button = act(label, "start_fit", class_="button primary", disabled=blocked)
    return [problem and message("Before fitting", problem, "caution"), toolbar(button)]


def _advanced(form: Form) -> Markup:
    names = "splits", "shuffles", "seed", "anchor_floor", "sigma_prior", "max_steps", "tolerance"
    fields = (
        form.text(
            name.replace("_", " ").capitalize(),
            name,
            size=5,
            title=Settings.model_fields[name].description,
        )
        for name in names
    )
    return tag("details", tag("summary", "More settings"), toolbar(fields), id="more-settings")
