"""One table, written as many locales and programs would: it reads the same, or a cell is named."""

import csv
import re
from datetime import date, timedelta
from random import Random

import pandas as pd
import pytest

from precompute import UserError, read_table
from precompute.survey.columns import read_column

ANSWERS = ["trop élevé, déjà", 'a "levy"; no more', "two\nlines", "None", "1,5 times the fare"]
SCALE = ["Strongly disagree", "Disagree", "Neither", "Agree", "Strongly agree"]
DATE_FORMS = "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%B %d, %Y", "%y-%m-%d"
# The decimal mark, and what groups thousands.
LOCALES = [(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\xa0")]


def clean_table(random):
    size, days = random.choice([6, 15, 60]), random.choice([10, 400])
    return pd.DataFrame(
        {
            "why": [f"{random.choice(ANSWERS)} {i}" for i in range(size)],
            "weight": [round(random.uniform(0.3, 3), 3) for _ in range(size)],
            "income": [random.randrange(8, 900) * random.choice([100, 137]) for _ in range(size)],
            "day": [date(2023, 1, 1) + timedelta(random.randrange(days)) for _ in range(size)],
            "view": random.sample(SCALE, 5) + random.choices(SCALE, k=size - 5),
        }
    )


def number(value, locale, form):
    return format(value, form).translate({ord("."): locale[0], ord(","): locale[1]})


def respelled(clean, random):
    locale, money = random.choice(LOCALES), random.choice(["{}", "${}", "{} €"])
    weight_form, income_form = random.choice(["g", ".3f"]), random.choice([",d", ",.2f"])
    date_form = random.choice(DATE_FORMS) + random.choice(["", " 00:00", " 12:00:00 AM GMT-5"])
    table = clean.assign(
        weight=[number(value, locale, weight_form) for value in clean["weight"]],
        income=[money.format(number(value, locale, income_form)) for value in clean["income"]],
        day=[format(day, date_form) for day in clean["day"]],
    )
    row, other = random.randrange(len(clean)), random.choice(LOCALES)
    match random.choice(["weight", "income", "day", None]):  # one cell typed by somebody else
        case "weight":
            table.loc[row, "weight"] = number(clean["weight"][row], other, "g")
        case "income":
            table.loc[row, "income"] = number(clean["income"][row], other, ",d")
        case "day":
            table.loc[row, "day"] = format(clean["day"][row], "%d %B %Y")
    return table


@pytest.mark.parametrize("seed", range(3))
def test_every_spelling_reads_the_same_or_is_refused_by_name(tmp_path, seed):
    random, path, outcomes = Random(seed), tmp_path / "survey.csv", []
    for _ in range(25):
        clean = clean_table(random)
        respelled(clean, random).to_csv(
            path,
            index=False,
            sep=random.choice(",;\t"),
            encoding=random.choice(["utf-8", "utf-8-sig", "utf-16"]),
            lineterminator=random.choice(["\n", "\r\n"]),
            quoting=random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        )
        table = read_table(path)
        assert list(table["why"]) == list(clean["why"])
        assert read_column(table, "view").levels == SCALE
        for name, expected in clean.assign(day=pd.to_datetime(clean["day"])).iloc[:, 1:4].items():
            try:
                outcomes.append(list(read_column(table, name).values))
            except UserError as error:
                named = re.match(rf"(.*) in row (\d+) of '{name}'", str(error))
                assert named[1] == repr(table[name][int(named[2]) - 1])
                outcomes.append(None)
            assert outcomes[-1] in (list(expected), None), list(table[name])
    assert outcomes.count(None) < len(outcomes) / 4
