"""A survey of several open questions, whose stance columns need not have the same values."""

from precompute.errors import UserError, nearest
from precompute.settings import Settings
from precompute.survey.respondents import SIDES, rows_with_stance
from precompute.survey.table import Table


def each_question(table: Table, settings: Settings) -> list[Settings]:
    """Each question's settings, with only those values of the two sides that its stance has.

    Values that are given as COL=VALUE are the sides of that stance column, and of no other.
    """
    questions = settings.per_question()
    if not settings.question:
        return questions
    stances = list(dict.fromkeys(table.column(one.stance) for one in questions if one.stance))
    sides = {stance: dict[str, list[str]]() for stance in stances}
    for side in SIDES if stances else ():
        shared, own = [], {stance: list[str]() for stance in stances}
        for entry in getattr(settings, side):
            column, value = _column_and_value(table, entry)
            if column in own:
                own[column].append(value)
            else:
                shared.append(entry)
        for stance in stances:
            has = [v for v in shared if rows_with_stance(table, stance, v, settings).any()]
            sides[stance][side] = own[stance] or has
            if not sides[stance][side]:
                raise UserError(
                    f"No value of {stance!r} is among those of --{side}. Add one, as "
                    f"--{side} '{stance}=VALUE', or give its question another stance."
                )
        _refuse_unused(table, shared, [sides[stance][side] for stance in stances], stances)
    return [
        one.model_copy(update={s: tuple(v) for s, v in sides[table.column(one.stance)].items()})
        if one.stance
        else one
        for one in questions
    ]


def _column_and_value(table: Table, entry: str) -> tuple[str | None, str]:
    """A stance value may hold an equals sign of its own, as in "1 = Strongly agree"."""
    try:
        return table.column_and_value(entry)
    except UserError:
        return None, entry


def _refuse_unused(
    table: Table, values: list[str], used: list[list[str]], stances: list[str]
) -> None:
    for value in values:
        if not any(value in own for own in used):
            known = [cell for stance in stances for cell in table[stance].unique()[:500] if cell]
            raise UserError(
                f"No question's stance has the value {value!r}. "
                f"The nearest are {nearest(value, known)}."
            )
