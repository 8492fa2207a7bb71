import inspect
import re
from pathlib import Path

import pytest

import precompute
from precompute import UserError
from precompute.study import notes

MANUAL = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
FUNCTIONS = [name for name in precompute.__all__ if inspect.isfunction(getattr(precompute, name))]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_public_function_is_in_the_manual_and_explains_its_parameters(name):
    function = getattr(precompute, name)
    assert f"`{name}(" in MANUAL
    entries = re.findall(r"^(\w[\w, ]*?)(?: :.*)?$", inspect.getdoc(function), re.MULTILINE)
    explained = {parameter for entry in entries for parameter in entry.split(", ")}
    assert set(inspect.signature(function).parameters) <= explained


def test_a_topic_is_given_by_its_code_or_its_index(demo_study):
    index = demo_study.topics(3)["index"].iloc[0]
    by_code = precompute.responses(demo_study.folder, 3, "3a")
    assert len(by_code) == 5
    assert by_code == precompute.responses(demo_study, 3, index=index)
    for wrong in "7a", 3:
        with pytest.raises(UserError, match="from '3a' to '3c'"):
            precompute.responses(demo_study, 3, wrong)


def test_a_study_held_across_a_refit(fit):
    held = fit()
    fit(k=4)
    assert len(precompute.effects(held, 4, "(stance)")) == 12
    with pytest.raises(UserError, match="fitted again since it was opened"):
        held.topics(3)


def test_an_export_is_not_mistaken_for_an_unfinished_table(demo_study):
    with pytest.raises(UserError, match=r"It stores .*'flows'.*precompute\.tables") as error:
        demo_study.table("word_flows")
    assert "not finished" not in str(error.value)


def test_naming_in_a_folder_that_cannot_be_written(own_study, monkeypatch):
    def refuse(path, content):  # permissions would not stop a test that runs as root
        raise PermissionError(13, "Permission denied", str(path))

    monkeypatch.setattr(notes, "write_json", refuse)
    with pytest.raises(UserError, match=r"not saved.*Permission denied"):
        precompute.label_topic(own_study, "7a", "Air")
