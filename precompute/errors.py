"""The error for anything that the user can put right."""

import errno
from collections.abc import Iterable
from difflib import get_close_matches


class UserError(ValueError):
    """Names the thing, the value and the remedy in a line or two. Shown without a traceback."""


def quoted(values: Iterable[str], most: int = 8) -> str:
    """'a', 'b' and 'c', on one line and of bounded length."""
    shown = [repr(value if len(value) <= 60 else value[:59] + "…") for value in values]
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1:,} more"]
    return listed(shown)


def listed(items: Iterable[str]) -> str:
    *rest, last = list(items) or ["none"]
    return f"{', '.join(rest)} and {last}" if rest else last


def nearest(wanted: str, existing: Iterable[str], count: int = 4) -> str:
    folded = {value[:200].casefold(): value for value in existing}
    return quoted(folded[v] for v in get_close_matches(wanted.casefold(), folded, count, cutoff=0))


def explain_system_error(error: OSError) -> str:
    where = f" {str(error.filename)!r}" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return (
            f"The disk is full{where and ' at' + where}. Free some space and try again; nothing "
            "is lost."
        )
    return (
        f"Cannot use{where or ' a file'}: {error.strerror or error}. Check its name and "
        "permissions."
    )
