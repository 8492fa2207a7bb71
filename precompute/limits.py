"""Stated limits, set well above real surveys. docs/inputs.md lists them."""

from precompute.errors import UserError

FILE_BYTES = 1_000_000_000  # also once unpacked
ROWS = 1_000_000
COLUMNS = 20_000
CELLS = 100_000_000
CELL_CHARACTERS = 10_000_000  # in a CSV or TSV file
TOPICS = 200
LEVELS = 300  # of one covariate
DESIGN_COLUMNS = 1_000
ACCOUNTS = 3_000  # or outlets, in the network models
FEWEST_ANSWERS = 10
THIN = 30  # a group with fewer (effective) answers is described, but nothing is concluded

FEWER_COLUMNS = "Keep only the columns you need."


def check(what: str, count: float, limit: int, remedy: str) -> None:
    if count > limit:
        raise UserError(f"There are more than {limit:,} {what}, which is the limit. {remedy}")


def check_bytes(size: int) -> None:
    check("bytes in the file, once unpacked", size, FILE_BYTES, FEWER_COLUMNS)


def check_shape(rows: int, columns: int) -> None:
    check("rows", rows, ROWS, "Use a random sample of them.")
    check("columns", columns, COLUMNS, FEWER_COLUMNS)
    check("cells", rows * columns, CELLS, FEWER_COLUMNS)
