import pytest

from precompute import UserError
from precompute.settings import Settings

SIDES = {"support": "yes", "oppose": "no"}


def test_each_question_gets_its_own_stance_or_else_the_common_one():
    settings = Settings.checked(
        question=["a", "a=b", "c"], question_stance=["a=b=view", "c="], stance="vote", **SIDES
    )
    each = settings.per_question()
    assert [(one.text, one.stance) for one in each] == [
        (("a",), "vote"),
        (("a=b",), "view"),
        (("c",), None),
    ]
    assert [Settings.checked(**one.model_dump()) for one in each] == each


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"question": "a", "text": "b"}, "not with both"),
        ({"question": "a", "question_stance": "b=view", **SIDES}, "'b=view' does not start"),
        ({"question": "a", "question_stance": "a=view"}, "which values of 'view'"),
        ({"text": "a", "read": "meaning", "engine": "r"}, "needs --read words"),
    ],
)
def test_settings_that_contradict_each_other_are_refused(options, message):
    with pytest.raises(UserError, match=message):
        Settings.checked(**options)
