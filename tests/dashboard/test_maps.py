"""A lasso's count is what is drawn, or the page says what else it holds."""

import re

import numpy as np
import pytest

from dashboard.pages import maps
from dashboard.pages.answer_list import listed_positions
from tests.pages import draw, text_of


def drawn_points(study, address):
    traces = draw(study, address)[0].charts["map"].figure["data"]
    return np.concatenate([np.c_[trace["x"], trace["y"]] for trace in traces])


def left_of(x):
    return f"lasso=-99_-99_{x}_-99_{x}_99_-99_99"


def in_the_lasso(text):
    return int(re.search(r"([\d,]+) answers? in the lasso", text)[1].replace(",", ""))


@pytest.mark.parametrize("side", ["all", "oppose"])
def test_a_lasso_holds_the_points_that_are_drawn_in_it(demo_study, side):
    address = f"/map?k=7&side={side}"
    inside = int((drawn_points(demo_study, address)[:, 0] < 0.00005).sum())
    address += f"&{left_of(0.00005)}"
    assert in_the_lasso(text_of(demo_study, address)) == inside > 0
    positions = listed_positions(draw(demo_study, address)[0])
    assert len(positions) == inside < len(drawn_points(demo_study, address))
    assert len(set(demo_study.stances[positions])) == (3 if side == "all" else 1)


def test_a_lasso_around_empty_space_holds_nothing(demo_study):
    assert in_the_lasso(text_of(demo_study, f"/map?{left_of(-90)}")) == 0


def test_a_map_of_a_sample_says_how_many_more_the_lasso_holds(demo_study, monkeypatch):
    monkeypatch.setattr(maps, "MOST_POINTS", 100)
    view = draw(demo_study, address := f"/map?{left_of(99)}")[0]
    text, everyone = text_of(demo_study, address), len(view.charts["map"].table)
    assert in_the_lasso(text) == 100
    assert f"{everyone - 100:,} more lie there" in text
    assert len(listed_positions(view)) == everyone
