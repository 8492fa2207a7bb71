"""Dense algebra on 16 small matrices at once. Matrices are row-major, with `stride` columns."""

from precompute.models.stm.lanes import (
    Lanes,
    Rows,
    exceeds,
    fill,
    helper,
    larger,
    magnitude,
    skip,
    sqrt,
)

TILE = 4
Tile = tuple[Lanes, Lanes, Lanes, Lanes]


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
def _read(rows: Rows) -> Tile:
    return rows[0], rows[1], rows[2], rows[3]


@helper
def _write(rows: Rows, tile: Tile) -> None:
    rows[0], rows[1], rows[2], rows[3] = tile


@helper
def _add_multiple(tile: Tile, a: Lanes, b: Tile) -> Tile:
    return tile[0] + a * b[0], tile[1] + a * b[1], tile[2] + a * b[2], tile[3] + a * b[3]


@helper
def add_products(
    out: Rows, vectors: Rows, count: int, size: int, stride: int, triangular: bool
) -> None:
    """Add each vector's outer product to the lower triangle of `out`, a 4 by 4 tile at a time.

    With `triangular`, vector v is known to be zero past its entry v.
    """
    for i in range(0, size, TILE):
        for j in range(0, i + 1, TILE):
            corner = skip(out, i * stride + j)
            t0, t1 = _read(corner), _read(skip(corner, stride))
            t2, t3 = _read(skip(corner, 2 * stride)), _read(skip(corner, 3 * stride))
            for v in range(i if triangular else 0, count):
                a, b = skip(vectors, v * stride + i), _read(skip(vectors, v * stride + j))
                t0, t1 = _add_multiple(t0, a[0], b), _add_multiple(t1, a[1], b)
                t2, t3 = _add_multiple(t2, a[2], b), _add_multiple(t3, a[3], b)
            _write(corner, t0)
            _write(skip(corner, stride), t1)
            _write(skip(corner, 2 * stride), t2)
            _write(skip(corner, 3 * stride), t3)


@helper
def factor(matrix: Rows, floor: Rows, size: int, stride: int) -> Lanes:
    """Cholesky in place, with the diagonal inverted. Gives 1 where a pivot fell under `floor`."""
    failed = fill(0.0)
    for j in range(size):
        row = skip(matrix, j * stride)
        pivot = row[j] - dot(row, row, j)
        failed = larger(failed, exceeds(floor[j], pivot))
        inverse = 1.0 / sqrt(larger(magnitude(pivot), floor[j]))
        row[j] = inverse
        for i in range(j + 1, size):
            below = skip(matrix, i * stride)
            below[j] = (below[j] - dot(below, row, j)) * inverse
    return failed


@helper
def solve(factored: Rows, x: Rows, size: int, stride: int) -> None:
    for i in range(size):
        row = skip(factored, i * stride)
        x[i] = (x[i] - dot(row, x, i)) * row[i]
    for i in range(size - 1, -1, -1):
        row = skip(factored, i * stride)
        x[i] = known = x[i] * row[i]
        for j in range(i):
            x[j] -= row[j] * known


@helper
def invert(factored: Rows, out: Rows, scale: Lanes, size: int, stride: int) -> None:
    """`scale` times the inverse of the factor. `out` must be zero above its diagonal."""
    for i in range(size):
        row, result = skip(factored, i * stride), skip(out, i * stride)
        for j in range(0, i, TILE):
            tile = fill(0.0), fill(0.0), fill(0.0), fill(0.0)
            for m in range(j, i):
                tile = _add_multiple(tile, row[m], _read(skip(out, m * stride + j)))
            zero = fill(0.0), fill(0.0), fill(0.0), fill(0.0)
            _write(skip(result, j), _add_multiple(zero, 0.0 - row[i], tile))
        result[i] = row[i] * scale
