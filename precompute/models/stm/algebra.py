"""Dense algebra on one small matrix in each lane. Matrices are row-major, with `stride` columns.

Nearly all the work is in `_add_tile`, whose eight sums fit in any processor's registers. Tiles
overhang a matrix's edge and its diagonal, so the memory must reach to whole tiles.
"""

from precompute.models.stm.compiling import helper
from precompute.models.stm.lanes import (
    Lanes,
    Numbers,
    Rows,
    exceeds,
    fill,
    larger,
    magnitude,
    skip,
    sqrt,
)

TILE = 4  # columns; a tile has two rows
Four = tuple[Lanes, Lanes, Lanes, Lanes]


@helper
def clear(rows: Rows, size: int) -> None:
    for i in range(size):
        rows[i] = fill(0.0)


@helper
def dot(a: Rows, b: Rows, size: int) -> Lanes:
    result = fill(0.0)
    for i in range(size):
        result += a[i] * b[i]
    return result


@helper
def zero_four() -> Four:
    return fill(0.0), fill(0.0), fill(0.0), fill(0.0)


@helper
def spread_four(numbers: Numbers, at: int) -> Four:
    """Four plain numbers, each in all lanes."""
    return fill(numbers[at]), fill(numbers[at + 1]), fill(numbers[at + 2]), fill(numbers[at + 3])


@helper
def read_four(rows: Rows) -> Four:
    return rows[0], rows[1], rows[2], rows[3]


@helper
def write_four(rows: Rows, four: Four) -> None:
    rows[0], rows[1], rows[2], rows[3] = four


@helper
def add_multiple(four: Four, a: Lanes, b: Four) -> Four:
    return four[0] + a * b[0], four[1] + a * b[1], four[2] + a * b[2], four[3] + a * b[3]


@helper
def _multiple(a: Lanes, b: Four) -> Four:
    return a * b[0], a * b[1], a * b[2], a * b[3]


@helper
def dot_by_fours(a: Rows, b: Rows, size: int) -> Lanes:
    """Quicker than `dot`, since its four sums do not wait for one another."""
    s0, s1, s2, s3 = zero_four()
    for i in range(0, size, TILE):
        x, y = read_four(skip(a, i)), read_four(skip(b, i))
        s0, s1, s2, s3 = s0 + x[0] * y[0], s1 + x[1] * y[1], s2 + x[2] * y[2], s3 + x[3] * y[3]
    return (s0 + s1) + (s2 + s3)


@helper
def _add_tile(out: Rows, a: Rows, b: Rows, first: int, last: int, stride: int) -> None:
    """out[i, j] += a[v, i] * b[v, j], over rows v from first to last."""
    upper, lower = read_four(out), read_four(skip(out, stride))
    for v in range(first, last):
        left, right = skip(a, v * stride), read_four(skip(b, v * stride))
        upper, lower = add_multiple(upper, left[0], right), add_multiple(lower, left[1], right)
    write_four(out, upper)
    write_four(skip(out, stride), lower)


@helper
def add_products(
    out: Rows, vectors: Rows, count: int, size: int, stride: int, triangular: bool
) -> None:
    """Add each vector's outer product to the upper triangle of `out`.

    With `triangular`, vector v is known to be zero past its entry v.
    """
    for i in range(0, size, 2):
        for j in range(i & -TILE, size, TILE):
            corner, first = skip(out, i * stride + j), max(i, j) if triangular else 0
            _add_tile(corner, skip(vectors, i), skip(vectors, j), first, count, stride)


@helper
def factor(matrix: Rows, scaled: Rows, floor: Rows, size: int, stride: int) -> Lanes:
    """Factor the upper triangle as (I - S)' D (I - S), with S strictly upper triangular.

    S goes to `scaled`, with the inverse of D on its diagonal, and `matrix` is used up. Gives 1
    where a pivot fell under `floor`.
    """
    failed = fill(0.0)
    for i in range(size):
        row, result = skip(matrix, i * stride), skip(scaled, i * stride)
        if i % 2 == 0:  # the rows above are taken from this row and the next at once
            for j in range(i & -TILE, size, TILE):
                _add_tile(skip(row, j), skip(scaled, i), skip(matrix, j), 0, i, stride)
        else:
            above, multiple = skip(row, -stride), scaled[(i - 1) * stride + i]
            for j in range(i & -TILE, size, TILE):
                summed = add_multiple(read_four(skip(row, j)), multiple, read_four(skip(above, j)))
                write_four(skip(row, j), summed)
        failed = larger(failed, exceeds(floor[i], row[i]))
        inverse = 1.0 / larger(magnitude(row[i]), floor[i])
        for j in range(i & -TILE, size, TILE):
            write_four(skip(result, j), _multiple(0.0 - inverse, read_four(skip(row, j))))
        result[i] = inverse
    return failed


@helper
def solve(factored: Rows, x: Rows, size: int, stride: int) -> None:
    """Multiply x by the inverse of the matrix that `factor` was given."""
    for i in range(size):
        row, known = skip(factored, i * stride), x[i]
        for j in range(i + 1, size):
            x[j] += row[j] * known
    for i in range(size - 1, -1, -1):
        row = skip(factored, i * stride)
        result = row[i] * x[i]
        for j in range(size - 1, i, -1):
            result += row[j] * x[j]
        x[i] = result


@helper
def inverse_root(factored: Rows, out: Rows, scale: Lanes, size: int, stride: int) -> None:
    """A lower triangle whose rows' outer products sum to `scale` squared times the inverse."""
    for i in range(0, size, 2):
        upper, lower = skip(out, i * stride), skip(out, (i + 1) * stride)
        multiple = factored[i * stride + i + 1]
        for j in range(0, i + 1, TILE):
            write_four(skip(upper, j), zero_four())
            write_four(skip(lower, j), zero_four())
            _add_tile(skip(upper, j), skip(factored, i), skip(out, j), j, i, stride)
        upper[i] = lower[i + 1] = fill(1.0)
        for j in range(0, i + 1, TILE):
            summed = add_multiple(read_four(skip(lower, j)), multiple, read_four(skip(upper, j)))
            write_four(skip(lower, j), summed)
    for i in range(size):
        row, root = skip(out, i * stride), scale * sqrt(factored[i * stride + i])
        for j in range(0, i + 1, TILE):
            write_four(skip(row, j), _multiple(root, read_four(skip(row, j))))
