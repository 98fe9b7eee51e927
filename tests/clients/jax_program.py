"""Profiles a copy and two compiled functions with JAX's own profiler, into the folder `profile`."""

import jax
import numpy

COUNT = 1 << 20


@jax.jit
def wave(values):
    return jax.numpy.sin(values)


@jax.jit
def shift(values):
    return values + 1


def main() -> None:
    assert jax.default_backend() == "gpu"
    with jax.profiler.trace("profile"):
        values = jax.device_put(numpy.zeros(COUNT, numpy.float32))
        for _ in range(20):
            values = wave(values)
        for _ in range(5):
            values = shift(values)
        values.block_until_ready()


if __name__ == "__main__":
    main()
