"""The pages, and which of them an address asks for. dashboard/page.py says what a page is."""

from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from dashboard.page import Page, Section
from dashboard.view import View
from precompute.errors import UserError

SPECIAL = "home", "setup", "waiting", "positions"  # shown by the state of a study, not by choice


@cache
def all_pages() -> dict[str, Page]:
    """Every page that a module of this package declares, by its slug."""
    pages: list[Page] = []
    for listed in walk_packages(__path__, f"{__name__}."):
        module = import_module(listed.name)
        pages += [module.PAGE] if hasattr(module, "PAGE") else getattr(module, "PAGES", [])
    sections = [*Section, None]
    pages.sort(key=lambda page: (sections.index(page.section), page.order))
    return {page.slug: page for page in pages}


def route(view: View) -> tuple[Page, list[Page]]:
    """The page to draw, and those that the navigation offers."""
    pages = all_pages()
    if view.page == "home":
        if view.site.library.root is None:
            raise UserError("This server shows one study only.")
        return pages["home"], []
    study = view.own_study
    ready = {
        slug: page
        for slug, page in pages.items()
        if study and study.ks and slug not in SPECIAL
        if (view.editable or not page.edits_only) and page.applies(view.study)
    }
    offered = [page for page in ready.values() if page.section]
    if view.entry.home and (view.page == "setup" or not (study or view.entry.job)):
        return pages["setup"], offered
    if study and study.is_scaling and study.manifest.complete:
        return pages["positions"], [pages["positions"]]
    if not ready:
        return pages["waiting"], []
    return ready.get(view.page, pages["topics"]), offered
