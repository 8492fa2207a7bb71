"""The pages. Each module's `render` takes a view and returns the page's content."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dashboard.pages import (
    effects,
    home,
    ideology,
    maps,
    overview,
    present,
    quality,
    responses,
    scaling,
    topics,
    waiting,
    words,
)
from dashboard.pages.setup import page as setup
from dashboard.view import View
from precompute.errors import UserError
from precompute.study.reader import Study


@dataclass(frozen=True)
class Page:
    slug: str
    title: str
    render: Callable[[View], list[Any]]
    applies: Callable[[Study], bool] = lambda _: True
    has_k: bool = True
    can_be_slide: bool = True


def _aside(slug: str, title: str, render: Callable[[View], list[Any]], has_k: bool = False) -> Page:
    return Page(slug, title, render, has_k=has_k, can_be_slide=False)


def _render(view: View) -> list[Any]:
    page = route(view)[0]
    return page.render(view) if page.can_be_slide else []


HOME, SETUP = _aside("home", "Studies", home.render), _aside("setup", "Settings", setup.render)
WAITING = _aside("waiting", "Fitting", waiting.render)
SHOW = _aside("present", "Presentation", lambda view: present.show(view, _render))
SCALING = _aside("positions", "Positions", scaling.render)
TOPICS = Page("topics", "Topics", topics.render)
PAGES = [
    Page("overview", "Overview", overview.render),
    TOPICS,
    Page("map", "Map", maps.render),
    Page("ideology", "Ideology", ideology.render, lambda study: study.sided),
    Page("effects", "Effects", effects.render, effects.applies),
    Page("quality", "Quality", quality.render),
    Page("words", "Words", words.render),
    Page("responses", "Responses", responses.render),
    _aside("story", "Present", present.editor, has_k=True),
]


def route(view: View) -> tuple[Page, list[Page]]:
    """The page to draw, and those to offer beside it."""
    if view.page == HOME.slug:
        if view.site.library.root is None:
            raise UserError("This server shows one study only.")
        return HOME, []
    study = view.entry.study
    ready = [page for page in PAGES if page.applies(study)] if study and study.ks else []
    if view.entry.home and (view.page == SETUP.slug or not (study or view.entry.job)):
        return SETUP, ready
    if study and study.is_scaling and study.manifest.complete:
        return SCALING, [SCALING]
    if not ready:
        return WAITING, []
    return next((page for page in [*ready, SHOW] if page.slug == view.page), TOPICS), ready
