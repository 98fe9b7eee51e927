"""Compares what a client computed on the GPU with the CPU's answer."""

from collections.abc import Iterable

from harness import Failure


def require_close(
    what: str,
    found: Iterable[complex],
    wanted: Iterable[complex],
    tolerance: float = 0,
) -> None:
    """The tolerance is relative to the largest wanted value. A NaN is never close."""
    found, wanted = list(found), list(wanted)
    if len(found) != len(wanted) or not wanted:
        raise Failure(f"{what}: {len(found)} values, for {len(wanted)} wanted")
    bound = tolerance * max(map(abs, wanted))
    wrong = [
        index
        for index, (a, b) in enumerate(zip(found, wanted, strict=True))
        if not abs(a - b) <= bound
    ]
    if wrong:
        first = wrong[0]
        raise Failure(
            f"{what}: {len(wrong)} of {len(wanted)} values are wrong; "
            f"number {first} is {found[first]}, not {wanted[first]}"
        )
