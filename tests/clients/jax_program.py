"""Profiles a copy and two compiled functions with JAX's own profiler, into the folder `profile`.

The result must be NumPy's.
"""

import jax
import numpy
from answers import require_close

COUNT = 1 << 20


@jax.jit
def wave(values):
    return jax.numpy.sin(values)


@jax.jit
def shift(values):
    return values + 1


def main() -> None:
    assert jax.default_backend() == "gpu"
    wanted = numpy.linspace(-10, 10, COUNT, dtype=numpy.float32)
    with jax.profiler.trace("profile"):
        values = jax.device_put(wanted)
        for _ in range(20):
            values = wave(values)
        for _ in range(5):
            values = shift(values)
        values.block_until_ready()

    for _ in range(20):
        wanted = numpy.sin(wanted)
    require_close("the result", values.tolist(), (wanted + 5).tolist(), 1e-6)


if __name__ == "__main__":
    main()
