"""What an address asks for. Anything in it that the study lacks falls back to a default."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
import pandas as pd
from dash.development.base_component import Component
from markupsafe import Markup

from components.chart import Chart, card
from components.controls import address_id, choice, select
from components.markup import Content
from components.quotes import quote_list
from dashboard.jobs import Jobs
from dashboard.library import Entry, Library
from precompute import sharing
from precompute.analysis.sample import COMBINED
from precompute.coding import Category, Coding
from precompute.errors import UserError
from precompute.explore.codings import codings
from precompute.explore.effects import side_names
from precompute.explore.lineage import follow, topic_row
from precompute.explore.quotes import Quote
from precompute.prose.findings import STEADY
from precompute.study.questions import question_folders
from precompute.study.reader import Study, open_study
from precompute.survey.respondents import NEITHER

KEPT_ACROSS_PAGES = "study", "question", "k", "topic", "coding", "category"  # as in frame.js


@dataclass(frozen=True)
class Site:
    """What one server holds for all its clients."""

    library: Library
    read_only: bool = False
    jobs: Jobs = field(default_factory=Jobs)


class View:
    """One request's reading of its address: the study, K and the selection, each read once."""

    def __init__(self, site: Site, address: str, shared: bool = False) -> None:
        """A `shared` view is for other eyes: nothing to edit, and no hidden quotes."""
        parts = urlsplit(address)
        self.site, self.address = site, address
        self.page, self.params = parts.path.strip("/"), dict(parse_qsl(parts.query))
        if "study" not in self.params and not site.library.opens_a_study:
            self.page = "home"
        self.editable = not (shared or site.read_only)
        self.charts: dict[str, Chart] = {}  # those drawn so far

    @cached_property
    def entry(self) -> Entry:
        return self.site.library.entry(self.params.get("study"))

    @cached_property
    def questions(self) -> dict[str, Study]:
        """The survey's questions whose fit has begun, by their columns."""
        folders = question_folders(self.entry.folder) if self.entry.study else {}
        return {name: open_study(folder) for name, folder in folders.items()}

    @cached_property
    def own_study(self) -> Study | None:
        """The address's question, or else the first, with nothing withheld. None before a fit."""
        return self.questions[self.one_of("question", self.questions)] if self.questions else None

    @cached_property
    def study(self) -> Study:
        """The address's question, as this reader may see it."""
        if (study := self.own_study) is None:
            raise UserError("This study has not been fitted yet.")
        return study if self.editable else sharing.shared(study)

    def one_of(self, name: str, options: Iterable[str]) -> str:
        """The address's value if it is among the options, or else the first of them."""
        options = list(options)
        return self.params[name] if self.params.get(name) in options else options[0]

    def number(self, name: str, default: int, low: int, high: int) -> int:
        """The address's whole number, or else the default, kept within the bounds."""
        text = self.params.get(name, "")
        return min(max(int(text) if text.isdecimal() and len(text) < 10 else default, low), high)

    def link(self, path: str, **more: str) -> str:
        """The address of another page, or of a download, with the same study and selection."""
        query = {key: self.params[key] for key in KEPT_ACROSS_PAGES if key in self.params} | more
        return f"/{path}?{urlencode(query)}".rstrip("?")

    @cached_property
    def k(self) -> int:
        wanted = self.number("k", self.study.opening_k, 0, 10_000)
        return min(self.study.ks, key=lambda k: abs(k - wanted))

    @cached_property
    def family(self) -> str:
        """Whose answers the model was fitted to: both sides', or one side's alone."""
        offered = self.page in ("", "topics", "names", "quality")
        return self.one_of("family", self.study.families) if offered else COMBINED

    @cached_property
    def topics(self) -> pd.DataFrame:
        return self.study.topics(self.k, self.family)

    @cached_property
    def codings(self) -> dict[str, Coding]:
        """The topics at K, their themes, and the codebook's codes, as far as the study has them."""
        return codings(self.study, self.k)

    @cached_property
    def coding(self) -> Coding:
        """The one that the user switched to; at first, the one that the study speaks of."""
        return self.codings[self.one_of("coding", self.codings)]

    @cached_property
    def category(self) -> Category:
        """The selected topic, theme or code of the present coding."""
        if self.coding.kind == "topics":
            return self.coding.categories[self.coding.place(self.topic["topic"])]
        by_id = {category.id: category for category in self.coding.categories}
        return by_id[self.one_of("category", by_id)]

    def topic_in(self, name: str, rank: int) -> pd.Series:
        """The address's topic, followed to the present K.

        Without one, it is the `rank`-th largest, with topics that change between fits last.
        """
        code = follow(self.study, self.params.get(name, ""), self.k, self.family)
        topics = self.topics
        order = np.lexsort((-topics["prevalence"], topics["steadiness"] < STEADY))
        return topic_row(self.study, code or topics["topic"].iat[order[rank]], self.family)

    @cached_property
    def topic(self) -> pd.Series:
        return self.topic_in("topic", 0)

    @cached_property
    def other_topic(self) -> pd.Series:
        """A second topic, for comparisons."""
        candidates = (self.topic_in(name, rank) for name, rank in (("other", 1), ("", 1), ("", 0)))
        return next(topic for topic in candidates if topic["topic"] != self.topic["topic"])

    @property
    def sides(self) -> dict[str, str]:
        """The two sides' names, or none in a study without a stance."""
        return self.study.settings.side_names if self.study.sided else {}

    @property
    def groups(self) -> dict[str, str]:
        """The names of the two sides and of those on neither."""
        return side_names(self.study) if self.study.sided else {NEITHER: "Answers"}

    @property
    def families(self) -> dict[str, str]:
        names = {side: f"{name} alone" for side, name in self.sides.items()} | {
            COMBINED: "Both sides"
        }
        return {family: names[family] for family in self.study.families}

    def card(self, chart: Chart, *below: Any) -> Component:
        """The chart with its title and downloads, or its table if the address asks for that."""
        self.charts[chart.id] = chart
        return card(chart, self.params.get("table") == chart.id, *below, names=self.groups)

    def choose(
        self, label: str, name: str, options: Mapping[str, str], **also: Any
    ) -> tuple[str, Content]:
        """A choice kept in the address: its value, and its buttons if there is more than one."""
        value = self.one_of(name, options)
        return value, choice(label, name, options, value, **also) if len(options) > 1 else Markup()

    def topic_select(self, label: str, name: str, chosen: pd.Series, **also: Any) -> Content:
        """A menu of the topics at K, for the address's parameter `name`."""
        codes, names = self.topics["topic"].tolist(), self.topics["name"].tolist()
        options = {code: f"{code}  {text}" for code, text in zip(codes, names, strict=True)}
        # K in its id makes it a new menu at each K, which Mantine draws sooner than a changed one.
        id = address_id(name, **also, k=self.k)
        return select(label, options, chosen["topic"], id=id, wide=True)

    def category_select(self, **also: Any) -> Content:
        """A menu for `category`."""
        if self.coding.kind == "topics":
            return self.topic_select("Topic", "topic", self.topic, **also)
        options = {category.id: category.name for category in self.coding.categories}
        label, id = self.coding.noun.capitalize(), address_id("category", **also)
        return select(label, options, self.category.id, id=id, wide=True)

    def answers_of(self, category: Category) -> dict[str, Any]:
        """The changes to the address that list a category of the present coding on Responses."""
        which = {"topic": category.topic} if category.topic else {"category": category.id}
        return {"page": "responses", "coding": self.coding.kind, "main": "yes", **which}

    def quotes(self, answers: list[Quote], with_sides: bool = False) -> Content:
        names = self.groups if with_sides and self.study.sided else None
        return quote_list(answers, names, self.study.notes if self.editable else None)
