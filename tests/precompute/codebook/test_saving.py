from concurrent.futures import ThreadPoolExecutor

import pytest

from precompute import Study, UserError, codebook
from precompute.codebook.workspace import workspace
from tests.codebooks import decisions, saved, state


def test_a_write_cut_short_anywhere_loses_only_its_own_step(checked):
    """A killed process leaves some first part of the line that it was adding."""
    path, before, earlier = workspace(checked).journal.path, saved(checked), state(checked)
    codebook.add_code(checked, "Café", positions=[1, 2])
    line, later = saved(checked)[len(before) :], state(checked)
    for length in range(len(line)):
        path.write_bytes(before + line[:length])
        assert state(checked) == earlier
    codebook.add_code(Study(checked.folder), "Café", positions=[1, 2])
    assert state(checked) == later


def test_a_damaged_file_is_named_and_left_alone(checked):
    path = workspace(checked).journal.path
    path.write_bytes(damaged := b"{oops}\n" + saved(checked))
    with pytest.raises(UserError, match=r"codebook\.jsonl.* is damaged"):
        codebook.code_answer(checked, 0, [])
    assert path.read_bytes() == damaged


def test_two_editors_at_once_lose_nothing(study):
    codebook.add_code(study, "Any")
    editors = Study(study.folder), Study(study.folder)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda row: codebook.code_answer(editors[row % 2], row, ["Any"]), range(24)))
    assert len(decisions(study)) == 24


def test_another_process_reuses_the_coders_results_only_while_they_hold(checked):
    learnt = workspace(checked).coded().probabilities
    later = workspace(Study(checked.folder))
    assert (later.coded().probabilities == learnt).all() and later._describer is None
    codebook.code_answer(checked, 100, ["air", "cost"])
    assert (workspace(Study(checked.folder)).coded().probabilities != learnt).any()


def test_a_request_sent_again_is_saved_once(checked):
    earlier = state(checked)
    for _ in range(2):
        codebook.code_answer(Study(checked.folder), 100, ["air"], token="a")
    for _ in range(2):
        codebook.undo(Study(checked.folder), token="b")
    assert state(checked) == earlier
