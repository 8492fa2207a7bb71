"""A weighted study with everything that a story can show, and reading its files back."""

import io
import shutil
import zipfile
from functools import cache
from html import unescape

import numpy as np
import pytest
from pptx import Presentation

import precompute
from dashboard.actions import ACTIONS, perform
from dashboard.library import Library
from dashboard.pages import all_pages
from dashboard.report import deck_of
from dashboard.view import Site, View
from precompute.edits.topics import label_topic
from tests.made_up import QUICK, small_survey

K = 5


def survey():
    table = small_survey(900)
    table["id"] = [f"SECRET{number:04}" for number in range(len(table))]
    table["weight"] = np.random.default_rng(2).uniform(0.4, 2.5, len(table)).round(3)
    table["area"] = table["area"].astype(object)
    table.loc[:5, "area"], table.loc[6:25, "area"] = "Islands", "Moors"
    return table


@cache
def _fitted(folder):
    options = {"k": f"2,3,{K},6", "weight": "weight", "time": "Date", "covariate": ["area", "age"]}
    study = precompute.fit(survey(), folder / "story", **QUICK | options)
    for place, code in enumerate(study.topics(K)["topic"]):
        label_topic(study, code, f"Reason {code}", ["Money", "money", "Air", "", ""][place])
    return study.folder


@pytest.fixture
def study(tmp_path_factory, tmp_path):
    """A copy of its own, with the topics at `K` named and three of them in themes."""
    fitted = _fitted(tmp_path_factory.getbasetemp())
    return precompute.Study(shutil.copytree(fitted, tmp_path / "story"))


def view_of(study, address="/story"):
    return View(Site(Library(None, study.folder)), address)


def do(study, action, address="/story", **arguments):
    all_pages()
    outcome = perform(view_of(study, address), ACTIONS[action], **arguments)
    assert not outcome.get("refused"), outcome
    return outcome


def deck(study, template=None):
    return Presentation(io.BytesIO(deck_of(view_of(study), template)))


def texts(slide):
    return [shape.text_frame.text for shape in slide.shapes if shape.has_text_frame]


def charts(slide):
    return [shape.chart for shape in slide.shapes if getattr(shape, "has_chart", False)]


def everything_in(content):
    """All the text of an Office file, and of the files inside it."""
    if not content.startswith(b"PK"):
        return unescape(content.decode(errors="ignore"))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return "\n".join(everything_in(archive.read(name)) for name in archive.namelist())
