"""The codes and their themes as a tree, and where else they now appear."""

import numpy as np
import pandas as pd

from components.chart import Chart
from components.code_tree import code_tree
from components.markup import Content, tag
from components.tables import Column
from components.widgets import go, toolbar
from dashboard.callbacks import download
from dashboard.pages.codebook import code_panel
from dashboard.pages.shared import beside
from dashboard.view import View
from precompute import codebook
from precompute.codebook.coding import theme_coding
from precompute.codebook.tables import spss_bytes
from precompute.coding import Coding
from precompute.errors import UserError
from precompute.explore.sides import prevalence, sides
from precompute.prose.sentences import interval, percent
from precompute.spreadsheets import csv_bytes
from precompute.study.reader import Study
from precompute.survey.respondents import SIDES

FILES = {"codebook.csv": "Codebook", "coded.csv": "Coded answers", "coded.sav": "For SPSS"}


def content(view: View) -> list[Content]:
    files = (
        tag("a", label, href=view.link(f"download/{name}"), download=True, class_="link")
        for name, label in FILES.items()
    )
    onward = view.editable and toolbar(
        go("Read the findings", "button", page="overview", coding=None),
        go("Make slides", "button", page="story", coding=None),
        tag("span", "Download:", class_="small end"),
        files,
    )
    return [beside(view.card(_tree(view), onward), code_panel.read_only(view))]


def _tree(view: View) -> Chart:
    codes, themes = view.codings["codes"], theme_coding(view.study)
    ids = {one.name: one.id for one in themes.categories if not one.rest} if themes else {}
    leaves = _nodes(view.study, codes)
    leaves["parent"] = [ids.get(code.theme, "") for code in codes.categories]
    nodes = leaves.sort_values("share", ascending=False)
    if themes:
        roots = _nodes(view.study, themes).assign(parent="").sort_values("share", ascending=False)
        nodes = pd.concat([roots[roots["id"].isin(ids.values())], nodes], ignore_index=True)
    weights = _side_weights(view.study, codes)
    opposing = weights["oppose"] / weights.sum() if view.sides else np.nan
    reading = "A larger pie is mentioned by more people"
    reading += ", and its colours say whose they are." if view.sides else "."
    return Chart(
        "code-tree",
        "Which reasons do people give?",
        f"{reading} An answer can give several, so a theme may be less than the sum of its codes."
        if themes
        else f"{reading} An answer can give several.",
        "95% intervals.",
        code_tree(nodes, opposing, view.sides, code_panel.chosen(view), "category"),
        nodes.drop(columns="beneath"),
        columns={
            "name": "Code or theme",
            "share": Column("Mention it", percent),
            "low": Column("At least", percent),
            "high": Column("At most", percent),
            **({"oppose_share": Column("From the opposing side", percent)} if view.sides else {}),
            "basis": "Rests on",
        },
    )


def _side_weights(study: Study, coding: Coding) -> pd.Series:
    stances, weights = study.stances[coding.rows], coding.weights * coding.counted
    return pd.Series({side: weights[stances == side].sum() for side in SIDES})


def _nodes(study: Study, coding: Coding) -> pd.DataFrame:
    nodes = prevalence(study, coding)[["category", "name", "share", "low", "high"]]
    nodes = nodes.rename(columns={"category": "id"}).assign(oppose_share=np.nan)
    if study.sided:
        shares = sides(study, coding).pivot(index="category", columns="side", values="share")
        people = shares.reindex(nodes["id"], columns=list(SIDES)) * _side_weights(study, coding)
        nodes["oppose_share"] = (people["oppose"] / people.sum(axis=1)).to_numpy()
    nodes["basis"] = [one.basis for one in coding.categories]
    nodes["beneath"] = [
        f"{interval(low, high)}; {basis}"
        for low, high, basis in nodes[["low", "high", "basis"]].to_numpy()
    ]
    return nodes


def own_study(view: View) -> Study:
    """These files hold respondents' ids, which a shared page never shows."""
    if not view.editable:
        raise UserError("This dashboard is read-only.")
    return view.study


@download("codebook.csv")
def codebook_csv(view: View) -> bytes:
    return csv_bytes(codebook.codebook_table(view.study))


@download("coded.csv")
def coded_csv(view: View) -> bytes:
    return csv_bytes(codebook.coded_table(own_study(view)))


@download("coded.sav")
def coded_sav(view: View) -> bytes:
    return spss_bytes(own_study(view))
