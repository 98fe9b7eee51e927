"""Runs Triton kernels, and compares each result with plain Python's."""

import itertools
import math
import random

import triton
import triton.language as tl
from answers import require_close
from hip_driver import Array, Driver, Hip

generator = random.Random(1)


def eighths(count):
    """Numbers that every float type holds exactly, as it does the sums of their products."""
    return [generator.randint(-16, 16) / 8 for _ in range(count)]


def rows(values, width):
    return [values[start : start + width] for start in range(0, len(values), width)]


@triton.jit
def add(a, b, out, count, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < count
    tl.store(out + at, tl.load(a + at, inside) + tl.load(b + at, inside), inside)


def check_sum(hip):
    count, beyond = 5000, [7.0] * 200
    a, b = eighths(count), eighths(count)
    for dtype in ("float32", "float16"):
        out = Array(hip, dtype, [0] * count + beyond)
        add[(5,)](Array(hip, dtype, a), Array(hip, dtype, b), out, count, 1024)
        wanted = [x + y for x, y in zip(a, b)] + beyond
        require_close(f"sum of {dtype}", out.read(), wanted)


@triton.jit
def softmax(values, out, width, BLOCK: tl.constexpr):
    column = tl.arange(0, BLOCK)
    at = tl.program_id(0) * width + column
    row = tl.load(values + at, column < width, other=-float("inf"))
    powers = tl.exp(row - tl.max(row))
    tl.store(out + at, powers / tl.sum(powers), column < width)


def check_softmax(hip):
    height, width = 9, 781
    values = [4 * value for value in eighths(height * width)]
    out = Array(hip, "float32", [0] * len(values))
    softmax[(height,)](Array(hip, "float32", values), out, width, 1024)
    wanted = []
    for row in rows(values, width):
        total = sum(map(math.exp, row))
        wanted += [math.exp(value) / total for value in row]
    require_close("softmax", out.read(), wanted, 1e-6)


@triton.jit
def tally(values, ordered, running, counts, COUNT: tl.constexpr):
    at = tl.arange(0, COUNT)
    block = tl.load(values + at)
    tl.store(ordered + at, tl.sort(block))
    tl.store(running + at, tl.cumsum(block))
    tl.atomic_add(counts + block, 1)


def check_tally(hip):
    values = [generator.randrange(50) for _ in range(256)]
    ordered, running, counts = (Array(hip, "int32", [0] * n) for n in (256, 256, 50))
    tally[(1,)](Array(hip, "int32", values), ordered, running, counts, len(values))
    require_close("sort", ordered.read(), sorted(values))
    require_close("running sum", running.read(), itertools.accumulate(values))
    require_close("atomic counts", counts.read(), map(values.count, range(50)))


@triton.jit
def product(a, b, out, depth, width, TILE: tl.constexpr):
    row = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    column = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), out.dtype.element_ty)
    for start in range(0, depth, 32):
        inner = start + tl.arange(0, 32)
        left = tl.load(a + row * depth + inner[None, :])
        right = tl.load(b + inner[:, None] * width + column)
        total = tl.dot(left, right, total, out_dtype=total.dtype)
    tl.store(out + row * width + column, total)


def check_products(hip):
    height, depth, width = 64, 96, 128
    a, b = ([int(8 * x) for x in eighths(depth * side)] for side in (height, width))
    wanted = [
        sum(x * y for x, y in zip(row, b[column::width]))
        for row in rows(a, depth)
        for column in range(width)
    ]
    # Triton picks the 32 by 32 instructions for the larger tile.
    for dtype, result, tile in [
        ("float16", "float32", 64),
        ("float16", "float32", 16),
        ("bfloat16", "float32", 64),
        ("float32", "float32", 32),
        ("float64", "float64", 32),
        ("int8", "int32", 64),
    ]:
        out = Array(hip, result, [0] * len(wanted))
        kernel = product[(height // tile, width // tile)](
            Array(hip, dtype, a), Array(hip, dtype, b), out, depth, width, tile
        )
        assert "v_mfma_" in kernel.asm["amdgcn"], f"no MFMA for {dtype}"
        require_close(f"product of {dtype} in tiles of {tile}", out.read(), wanted)


def main() -> None:
    hip = Hip()
    triton.runtime.driver.set_active(Driver(hip))
    for check in (check_sum, check_softmax, check_tally, check_products):
        check(hip)


if __name__ == "__main__":
    main()
