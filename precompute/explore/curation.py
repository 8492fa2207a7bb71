"""The user's edits to a study: names, themes, and pinned and hidden quotes."""

from collections.abc import Iterable

import pandas as pd

from precompute.analysis.sample import COMBINED
from precompute.errors import UserError
from precompute.explore.lineage import topic_row
from precompute.study.notes import Notes, TopicNote, edit_notes, signatures
from precompute.study.reader import Study


def blank_note(study: Study, code: str, family: str = COMBINED) -> TopicNote:
    """A note that will find this topic again after a refit."""
    if code not in set(study.topics(family=family)["topic"]):
        raise UserError(f"The study has no topic {code!r}. Codes look like 7f.")
    topic = topic_row(study, code, family)
    words = signatures(study.table("topic_words"), family, topic["k"])[topic["index"]]
    return TopicNote(family=family, k=topic["k"], words=words)


def label_topic(
    study: Study,
    code: str,
    name: str | None = None,
    theme: str | None = None,
    family: str = COMBINED,
) -> None:
    """Set a topic's name or theme. A blank removes it; None leaves it as it is."""
    fresh, place = blank_note(study, code, family), topic_row(study, code, family).name
    given = {field: text for field, text in (("name", name), ("theme", theme)) if text is not None}

    def change(notes: Notes) -> dict[str, object]:
        matched = list(zip(notes.topics, study.matches(notes.topics), strict=True))
        old = next((note for note, found in matched if found == place), fresh)
        new = TopicNote.model_validate(dict(old) | given | {"words": fresh.words})
        others = [note for note, found in matched if found != place]
        return {"topics": [*others, new] if new.name or new.theme else others}

    edit_notes(study.folder, change)


def mark_quote(study: Study, key: str, mark: str, on: bool = True) -> None:
    """Pin or hide (`mark` is "pinned" or "hidden") every answer with this quote's text."""
    edit_notes(study.folder, lambda notes: {mark: toggled(getattr(notes, mark), key, on)})


def toggled(values: Iterable[str], value: str, on: bool) -> list[str]:
    """With the value last, or without it."""
    others = [other for other in values if other != value]
    return [*others, value] if on else others


def unmatched(study: Study) -> list[TopicNote]:
    """Notes whose topics the present fit lacks. They stay, and return if their topics do."""
    notes = study.notes.topics
    return [note for note, place in zip(notes, study.matches(notes), strict=True) if place is None]


def themes(study: Study, k: int) -> pd.DataFrame:
    """Each theme at K, with its topics' summed prevalence and the opponents' part of it."""
    topics = study.topics(k)
    topics = topics[topics["theme"] != ""].assign(
        opposed=lambda t: t["prevalence"] * t["oppose_share"]
    )
    grouped = topics.groupby("theme")
    table = grouped.agg(prevalence=("prevalence", "sum"), topics=("name", "; ".join))
    table["oppose_share"] = grouped["opposed"].sum(min_count=1) / table["prevalence"]
    return table.reset_index().assign(k=k).sort_values("prevalence", ascending=False)
