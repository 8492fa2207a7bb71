"""What a page is. A module in dashboard/pages joins the dashboard by having a `PAGE` or `PAGES`."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from components.markup import Content
from dashboard.view import View
from precompute.study.reader import Study


class Section(StrEnum):
    """The groups of the navigation, in the order of the work."""

    SEE = "See"
    CODE = "Code"
    COMPARE = "Compare"
    PRESENT = "Share"
    METHOD = "For statisticians"


@dataclass(frozen=True)
class Page:
    slug: str  # its path in the address
    title: str
    render: Callable[[View], list[Content]]
    section: Section | None = None  # None keeps it out of the navigation
    order: int = 50  # within its section
    applies: Callable[[Study], bool] = lambda _: True  # whether a study has its data
    has_k: bool = True  # whether it shows the K slider
    has_coding: bool = False  # whether it shows `view.coding`, and so the switch between codings
    coding_tabs: tuple[str, ...] = ()  # the tabs that do, on a page that otherwise does not
    has_frame: bool = True  # False gives it the whole window
    edits_only: bool = False  # whether a read-only server leaves it out

    def shows_coding(self, view: View) -> bool:
        return self.has_coding or view.params.get("tab") in self.coding_tabs
