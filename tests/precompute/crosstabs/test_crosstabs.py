import io
from itertools import combinations

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

import precompute
from precompute import UserError, codebook
from precompute.crosstabs import regrouping
from precompute.crosstabs.letters import letters
from precompute.crosstabs.sheet import column_label, crosstab_workbook
from precompute.crosstabs.table import cell_answers, crosstab
from precompute.explore.codings import coding_of
from precompute.study.notes import Banner, edit_notes
from tests import decks
from tests.decks import K, survey
from tests.pages import text_of

NESTED = Banner(groups=("(stance)", "area"), nested=("age",), within="(stance)")

study = decks.study


def answers(study):
    """Each answer's exported shares beside its row of the survey."""
    exported = dict(precompute.tables(study, K))
    shares = pd.concat([exported[f"shares_k{K}"], exported[f"neither_shares_k{K}"]])
    return with_groups(shares.merge(survey(), on="id"))


def with_groups(table):
    names = {"for": "Supporters", "against": "Opponents", "unsure": "Neither side"}
    table = table.replace({"side": names})
    table["band"] = np.where(table["age"] < 45, "Under 45", "45 and over")
    return table


def by_hand(table, column, rows, miss=None):
    """Percentages and letters for one heading, by loops and textbook formulas.

    `miss` gives, for each answer, the variance of one more coding error in a checked codebook.
    """
    cells = {}
    for level, own in table.groupby(column):
        w = own["weight"].to_numpy()
        for name, values in rows(own).items():
            mean = np.average(values, weights=w)
            variance = np.sum((w * (values - mean) / (w.sum() - w)) ** 2)  # the jackknife's
            if miss:
                variance += np.sum((w / w.sum()) ** 3 * miss(own)[name])
            cells[level, name] = (
                np.clip(mean, 0, 1),
                variance,
                w.sum() ** 2 / (w**2).sum(),
                len(own),
            )
    tests = []
    for (one, name), (other, same) in combinations(cells, 2):
        (a, va, n, _), (b, vb, m, _) = cells[one, name], cells[other, same]
        if name == same and min(n, m) >= 30:
            pooled = (n * n * va + m * m * vb) / (n + m) * (1 / n + 1 / m)
            p = 2 * stats.t.sf(abs(a - b) / max(va + vb, pooled) ** 0.5, n + m - 2)
            tests.append((p, name, *((one, other) if a > b else (other, one))))
    higher = set()
    for rank, (p, *pair) in enumerate(sorted(tests)):
        if p > 0.05 / (len(tests) - rank):
            break
        higher.add(tuple(pair))
    return cells, higher


def agree(long, table, rows, miss=None):
    """Checks each cell of a crosstab against `by_hand`, and returns how many letters there are."""
    lettered = 0
    for (covariate, side), block in long.groupby(["covariate", "within_level"]):
        column = {"": "all", "(stance)": "side", "area": "area", "age": "band"}[covariate]
        among = table[table["side"] == side] if side else table
        cells, higher = by_hand(among.assign(all="Total"), column, rows, miss)
        level_of = dict(zip(block["letter"], block["level"], strict=True))
        assert len(block) == len(cells)
        for cell in block.itertuples():
            share, _, effective, base = cells[cell.level, cell.name]
            assert (cell.base, cell.effective_base) == (base, pytest.approx(effective))
            assert cell.small_base == (effective < 30)
            shown = share if base >= 10 else np.nan
            assert cell.share == pytest.approx(shown, abs=1e-5, nan_ok=True)
        marked = {
            (cell.name, cell.level, level_of[mark])
            for cell in block.itertuples()
            for mark in cell.higher_than.split()
        }
        assert marked == higher
        lettered += len(marked)
    return lettered


@pytest.mark.parametrize("main", [False, True])
def test_percentages_bases_and_letters_agree_with_a_computation_by_hand(study, main):
    regrouping.band(study, "age", "45")
    topics = study.topics(K)

    def rows(own):
        shares = own[list(topics["topic"])].to_numpy()
        shares = np.eye(K)[shares.argmax(axis=1)] if main else shares
        named = dict(zip(topics["name"], shares.T, strict=True))
        return named | {"Money": shares[:, 0] + shares[:, 1], "Air": shares[:, 2]}

    long = crosstab(study, coding_of(study, K), NESTED.model_copy(update={"main": main})).long()
    assert agree(long[long["kind"] != "no answer"], answers(study), rows) >= 5
    assert long["share"][long["level"] == "Islands"].isna().all()


def test_nets_stand_over_their_topics_and_no_answer_is_of_all_respondents(study):
    table = crosstab(study, coding_of(study, K), NESTED)
    assert {row.label for row in table.rows if row.kind == "net"} == {"Money (net)", "Air (net)"}
    for place, row in enumerate(table.rows):
        if row.kind == "net":
            own = [p for p, r in enumerate(table.rows) if r.category.theme == row.category.name]
            assert own == list(range(place + 1, place + 1 + len(own)))
            assert table.value[0, place] == pytest.approx(table.value[0, own].sum(), abs=1e-6)
    people = survey()
    silent = ~people["id"].isin(answers(study)["id"])
    assert table.value[0, -1] == pytest.approx(np.average(silent, weights=people["weight"]))
    assert table.columns[0].respondents == len(people) > table.columns[0].base


def test_groups_that_do_not_differ_seldom_get_a_letter_even_for_rare_reasons():
    rng, sizes = np.random.default_rng(0), np.array([35, 60, 300, 1500])
    false = 0
    for _ in range(300):
        share = rng.binomial(sizes[:, None], [0.4, 0.2, 0.1, 0.03, 0.02]) / sizes[:, None]
        se = np.sqrt(share * (1 - share) / (sizes[:, None] - 1))
        false += (letters(share, se, sizes.astype(float)) != "").any()
    assert false <= 15


def check_codebook(study, verdict):
    """Draws 150 answers, and codes each as `verdict` says from the machine's codes for it."""
    sheet = study.folder.parent / "check.csv"
    machine = codebook.coded_table(study).set_index("row")["codes"]
    codebook.write_check(study, sheet, 150)
    drawn = pd.read_csv(sheet)
    drawn.assign(codes=[verdict(machine[row]) or "none" for row in drawn["row"]]).to_csv(sheet)
    codebook.read_check(study, sheet)


def test_a_checked_codebook_agrees_with_a_computation_by_hand_and_with_its_export(study):
    regrouping.band(study, "age", "45")
    codebook.draft_from_topics(study, K)
    rng = np.random.default_rng(0)
    check_codebook(study, lambda codes: codes if rng.random() < 0.85 else "")
    table = crosstab(study, coding_of(study, K), NESTED)
    assert [row.label for row in table.rows][-2:] == ["Other", "No usable answer"]
    assert [row.label for row in table.rows if row.kind == "net"] and table.coding.check

    def by_row(part):
        return lambda own: {
            row.category.name: getattr(row.coding.check, part)[
                np.searchsorted(row.coding.rows, own.index), row.coding.place(row.category.id)
            ]
            for row in table.rows[:-1]
        }

    people, long = with_groups(survey()).iloc[table.coding.rows[table.coding.counted]], table.long()
    assert agree(long[long["kind"] != "no answer"], people, by_row("outcomes"), by_row("miss")) >= 2
    mentions = dict(precompute.tables(study, K))["mentions"].query("covariate == 'area'")
    both = long.query("kind == 'reason' and covariate == 'area'").merge(
        mentions, on=["name", "level"]
    )
    assert len(both) > K and np.allclose(both["share"], both["mentions"], equal_nan=True)
    checks = dict(both[["level", "checked"]].to_numpy())
    areas = [column for column in table.columns if column.covariate == "area"]
    assert all(("‡" in column_label(one)) == (checks[one.level] < 30) for one in areas)
    assert {one.few_checked for one in areas} == {True, False}


def test_letters_go_when_the_check_shows_that_the_machine_made_them_up(study):
    codebook.draft_from_topics(study, K)
    before = crosstab(study, coding_of(study, K), NESTED)
    rng, names = np.random.default_rng(0), [one.name for one in before.coding.categories]
    check_codebook(study, lambda _: rng.choice(names))
    after = crosstab(study, coding_of(study, K), NESTED)
    assert (before.letters != "").sum() >= 5 and not (after.letters != "").any()


def test_the_sheet_holds_the_exported_numbers_and_text_stays_text(study):
    regrouping.rename_level(study, "area", "Moors", "=1+1")
    edit_notes(study.folder, lambda _: {"banner": NESTED, "title": "=HYPERLINK(1)"})
    exported = dict(precompute.tables(study, K))["crosstabs"]
    precompute.export(study, study.folder.parent / "all.xlsx", K)
    alone = io.BytesIO(crosstab_workbook(study, coding_of(study, K)))
    for source in alone, study.folder.parent / "all.xlsx":
        book = openpyxl.load_workbook(source, read_only=True)
        assert not [c for row in book["Crosstabs"].rows for c in row if c.data_type == "f"]
        rows = [list(row) for row in book["Crosstabs"].values]
        assert "=1+1 †" in rows[4]
        places = {row[0]: place for place, row in enumerate(rows)}
        for (kind, name), own in exported.groupby(["kind", "name"]):
            place = places[f"{name} (net)" if kind == "net" else name]
            assert rows[place][1:] == pytest.approx(list(own["share"].astype(object).fillna("–")))
            assert [mark or "" for mark in rows[place + 1][1:]] == list(own["higher_than"])
        assert rows[places["Base: answers (unweighted)"]][1:] == list(own["base"])
        assert rows[places["Effective base"]][1:] == list(own["effective_base"].round())
        book.close()


def test_a_cell_lists_its_own_answers_and_a_suppressed_one_none(study):
    regrouping.band(study, "age", "45")
    table, people = crosstab(study, coding_of(study, K), NESTED), answers(study)
    row = next(row for row in table.rows if row.kind == "reason")
    columns = {(column.within_level, column.level): column for column in table.columns}
    main = people[list(study.topics(K)["topic"])].idxmax(axis=1) == row.category.topic
    expected = people["row"][main & (people["side"] == "Opponents") & (people["age"] < 45)]
    listed = cell_answers(study, row, columns["Opponents", "Under 45"])
    assert sorted(listed + 1) == sorted(expected) and len(expected)
    assert not any(len(cell_answers(study, row, columns["", "Islands"])) for row in table.rows)


def test_groups_are_renamed_merged_ordered_hidden_and_banded_everywhere(study):
    first, *others = regrouping.level_table(study, "area").sort_values("people")["level"][::-1]
    regrouping.rename_covariate(study, "area", "where they live")
    regrouping.rename_level(study, "area", first, "In town")
    regrouping.rename_level(study, "area", "Moors", "in TOWN ")
    regrouping.rename_level(study, "area", "Islands", "")
    for _ in others:
        regrouping.move_group(study, "area", "In town", 1)
    regrouping.band(study, "age", "60; 30")
    exported = dict(precompute.tables(study, K))
    for name in "crosstabs", "support", "effects":
        levels = exported[name].groupby("covariate")["level"].unique()
        assert list(levels["age"]) == ["Under 30", "30 to 59", "60 and over"]
        assert levels["area"][-1] == "In town"
        assert not {first, "Moors", "Islands"} & set(levels["area"])
    merged = exported["crosstabs"].query("level == 'In town'")["respondents"].iloc[0]
    assert merged == survey()["area"].isin([first, "Moors"]).sum()
    for address in "/crosstabs", "/print", "/effects?by=area":
        page = text_of(study, address)
        assert "where they live" in page.lower() and "Islands" not in page
    regrouping.reset(study, "area")
    assert study.caption("area") == "area" and "Islands" in set(study.levels("area"))


@pytest.mark.parametrize("typed", ["30,45", "1,500", "thirty", "nan", "30-45"])
def test_bands_that_could_be_read_two_ways_are_refused(study, typed):
    with pytest.raises(UserError, match=typed):
        regrouping.band(study, "age", typed)
