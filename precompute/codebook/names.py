"""What a code may be called, so that a sheet can always name it."""

from collections.abc import Iterable

from precompute.codebook.steps import Code
from precompute.errors import UserError, quoted
from precompute.survey.values import key

NONE, SEPARATOR = "none", ";"  # how a sheet says "no code", and parts two codes
LONGEST_NAME, LONGEST_DEFINITION = 200, 2000
MOST_CODES = 300


def checked_codes(codes: Iterable[Code]) -> list[Code]:
    """The codes with tidy text and one spelling of each theme, or the reason for refusing them."""
    tidy: dict[str, Code] = {}
    themes: dict[str, str] = {}
    for code in codes:
        name, theme = " ".join(code.name.split()), " ".join(code.theme.split())
        if not name:
            raise UserError("A code needs a name. Type one.")
        if max(len(name), len(theme)) > LONGEST_NAME or len(code.definition) > LONGEST_DEFINITION:
            raise UserError(
                f"The text of the code {quoted([name])} is too long. Use at most {LONGEST_NAME} "
                f"characters for a name or theme, and {LONGEST_DEFINITION:,} for a definition."
            )
        if SEPARATOR in name or key(name) == NONE:
            raise UserError(
                f"A code cannot be named {name!r}: in a sheet, {SEPARATOR!r} parts two codes and "
                f"{NONE!r} means no code. Reword it."
            )
        if key(name) in tidy:
            raise UserError(f"Two codes would be named {name!r}. Reword one, or merge them.")
        theme, definition = themes.setdefault(key(theme), theme), code.definition.strip()
        tidy[key(name)] = Code(id=code.id, name=name, definition=definition, theme=theme)
    if len(tidy) > MOST_CODES:
        raise UserError(f"That makes {len(tidy):,} codes, and a codebook holds {MOST_CODES}.")
    return list(tidy.values())


def free_names(wanted: Iterable[str], taken: Iterable[str]) -> list[str]:
    """Names that the machine proposes, reworded where they could not stand."""
    used, names = {NONE, "", *map(key, taken)}, []
    for text in wanted:
        stem = " ".join(text.replace(SEPARATOR, ",").split())[: LONGEST_NAME - 6]
        name, copies = stem, 1
        while key(name) in used:
            name = f"{stem} ({(copies := copies + 1)})"
        used.add(key(name))
        names.append(name)
    return names
