import pandas as pd
import pytest

from precompute import codebook
from tests.codebooks import teach_and_check
from tests.made_up import MARKUP, small_survey
from tests.pages import controls, draw, text_of

SURVEY = small_survey()
STEPS = "edit", "edit&propose=yes", "edit&category=other&propose=yes", "teach", "check", "draft"


@pytest.mark.parametrize("options", [{}, {"stance": None, "support": (), "oppose": ()}])
def test_every_step_is_drawn_with_or_without_sides(fit, options):
    def pages():
        return {step: draw(study, f"/codebook?step={step}")[1] for step in [*STEPS, "use"]}

    study = fit(SURVEY, k=2, **options)
    assert "Draft 2 codes" in text_of(study, "/codebook")
    assert "Make a codebook" not in text_of(study, "/codebook", read_only=True)
    codebook.add_code(study, "qqq")  # the only code, and no answer has it
    assert "machine estimate, not checked" in pages()["use"]
    teach_and_check(study, SURVEY)
    codebook.set_theme(study, ["air", "cost"], MARKUP[:150])
    codebook.edit_code(study, "air", name=MARKUP, definition=MARKUP)
    drawn = pages()
    assert not any("<img" in page for page in drawn.values())
    assert "checked on 40 answers" in drawn["use"] and "more checks buy" in drawn["check"]
    shared = text_of(study, "/codebook?step=teach", read_only=True)
    assert "checked on 40 answers" in shared and "Undo" not in shared and "Recode" not in shared


def test_the_check_sends_the_page_no_guess_and_teaching_no_drawn_answer(fit):
    def cards(query):
        return controls(study, f"/codebook?{query}", "Queue")[0].reply["cards"]

    study = fit(SURVEY, k=2)
    codebook.draft_from_topics(study, 2)
    drawn = codebook.draw_sample(study, 100) + 1
    blind = pd.DataFrame(cards("step=check&way=page"))
    assert blind["row"].tolist() == drawn[: len(blind)].tolist() and not blind["codes"].any()
    taught = pd.DataFrame(cards(f"step=teach&row={drawn[0]}"))
    assert taught["codes"].any() and not taught["row"].isin(drawn).any()
