"""The banner of a fit that is running or has stopped, and its buttons."""

from components.controls import act
from components.markup import Content, tag
from components.widgets import go
from dashboard import readiness
from dashboard.actions import action
from dashboard.view import View
from precompute.run.progress import read_progress


def banner(view: View) -> Content:
    entry = view.entry
    job, study = entry.job, entry.study
    managed = view.editable and job is not None
    if entry.busy:
        progress = read_progress(entry.folder)
        return tag(
            "div",
            tag("strong", progress.stage),
            tag(
                "progress",
                value=round(100 * progress.fraction),
                max=100,
                aria_label="Progress of the fit",
            ),
            tag("span", progress.time_left),
            study
            and study.manifest.complete
            and tag("span", "The earlier results show until it is done."),
            managed and act("Cancel", "cancel_fit", class_="link"),
            class_="banner",
        )
    if job and job.state in ("failed", "cancelled"):
        text = job.error or "The fit was cancelled."
    elif study and not study.manifest.complete:
        text = "This fit did not finish. Run the same fit command again to complete it."
    else:
        return None
    choices = managed and [
        act("Resume", "resume_fit", class_="link"),
        go("Choose another file", page="update")
        if job and job.files
        else go("Change the settings", page="setup"),
        study
        and study.manifest.complete
        and act("Keep the earlier results", "abandon_fit", class_="link"),
    ]
    return tag("div", tag("span", text), choices, class_="banner", role="alert")


@action
def cancel_fit(view: View) -> None:
    view.site.jobs.cancel(view.entry)


@action
def resume_fit(view: View) -> None:
    """With the settings as they stand now. The cache keeps what the stopped fit had finished."""
    if (job := view.entry.job) and job.files:  # an update, which has no draft
        view.site.jobs.start(view.entry, job.options, job.files)
    else:
        view.site.jobs.start(view.entry, readiness.ready_options(view.entry))


@action
def abandon_fit(view: View) -> None:
    if (job := view.entry.job) and not view.entry.busy:
        view.entry.save(job.ended("done"))
