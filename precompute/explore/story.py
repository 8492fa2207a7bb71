"""Which slides a study's story has, and the user's changes to them."""

from collections.abc import Callable, Collection
from secrets import token_hex

from precompute.study.notes import LONGEST, Notes, Slide, TopicNote, edit_notes
from precompute.study.reader import Study


def built_in(study: Study) -> list[str]:
    trees = "tree-coarse", "tree-finer", "tree"
    if not study.sided:
        return ["question", *trees, "reasons", "trust"]
    return ["question", "who", *trees, "reasons-support", "reasons-oppose", "differ", "trust"]


def slides(study: Study, notes: Notes | None = None) -> list[Slide]:
    """A slide that the present fit has no data for is passed over, not forgotten."""
    stored, known = (notes or study.notes).slides, built_in(study)
    if stored is None:
        return [Slide(id=name) for name in known]
    return [slide for slide in stored if slide.view or slide.id in known]


def _edit(study: Study, change: Callable[[list[Slide]], list[Slide]]) -> None:
    def apply(notes: Notes) -> dict[str, object]:
        shown = slides(study, notes)
        passed_over = [slide for slide in notes.slides or () if slide not in shown]
        return {"slides": change(shown) + passed_over}

    edit_notes(study.folder, apply)


def add_slide(study: Study, view: str, topic: TopicNote | None) -> None:
    """It goes before the closing slide on method."""
    new = Slide(id=token_hex(4), view=view, topic=topic)
    _edit(
        study,
        lambda old: [*old[:-1], new, old[-1]] if old and old[-1].id == "trust" else [*old, new],
    )


def retitle_slide(study: Study, id: str, title: str) -> None:
    _edit(
        study,
        lambda old: [
            s.model_copy(update={"title": title.strip()[:LONGEST]}) if s.id == id else s
            for s in old
        ],
    )


def remove_slide(study: Study, id: str) -> None:
    _edit(study, lambda old: [slide for slide in old if slide.id != id])


def move_slide(study: Study, id: str, step: int, unseen: Collection[str] = ()) -> None:
    """Past its neighbour before (-1) or after (+1), and any `unseen` slides in between."""

    def move(old: list[Slide]) -> list[Slide]:
        seen = [slide for slide in old if slide.id not in unseen]
        for here, slide in enumerate(seen):
            if slide.id == id and 0 <= here + step < len(seen):
                place = old.index(seen[here + step])
                old.remove(slide)
                old.insert(place, slide)
        return old

    _edit(study, move)


def restore_slides(study: Study) -> None:
    """Bring back the built-in slides that were removed."""

    def restore(old: list[Slide]) -> list[Slide]:
        for place, name in enumerate(built_in(study)):
            if name not in {slide.id for slide in old}:
                old.insert(place, Slide(id=name))
        return old

    _edit(study, restore)


def telling_covariate(study: Study) -> str:
    """The covariate whose groups differ most in support, or a blank for the whole sample."""
    table = study.table("support")
    table = table[table["covariate"] != study.manifest.stance_covariate]
    gaps = table["base"] * (table["support"] - table["support"].iloc[0]) ** 2
    grouped = gaps.groupby(table["covariate"], sort=False)
    return str(grouped.sum()[grouped.size() <= 8].idxmax())
