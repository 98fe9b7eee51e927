"""Compiles the same functions for JAX's GPU and CPU back ends, and compares their results."""

import jax
import jax.numpy as jnp
import numpy
from answers import require_close

generator = numpy.random.default_rng(1)


def normal(*shape):
    return generator.normal(size=shape).astype(numpy.float32)


def agree(what, tolerance, function, *arrays):
    found, wanted = (
        jax.jit(function)(*jax.device_put(arrays, jax.devices(kind)[0])).tolist()
        for kind in ("gpu", "cpu")
    )
    require_close(what, numpy.ravel(found), numpy.ravel(wanted), tolerance)


def loss(weights, inputs):
    return -jax.nn.log_softmax(jax.nn.gelu(inputs @ weights))[:, 0].mean()


def product_in(dtype):
    def product(a, b):
        a, b = a.astype(dtype), b.astype(dtype)
        return jnp.dot(a, b, preferred_element_type=jnp.float32)

    return product


def convolution(pictures, filters):
    return jax.lax.conv(pictures, filters, (1, 1), "SAME")


def random_bits(seed):
    return jax.random.bits(jax.random.key(seed), (1000,)).astype(jnp.int32) >> 1


def main() -> None:
    agree("random bits", 0, random_bits, 7)
    agree("sort", 0, jnp.argsort, normal(5, 200))
    agree("gradient", 1e-5, jax.grad(loss), normal(33, 10), normal(50, 33))
    for dtype in ("float16", "bfloat16"):
        a, b = normal(67, 45), normal(45, 131)
        agree(f"product of {dtype}", 1e-5, product_in(dtype), a, b)
    agree("convolution", 1e-5, convolution, normal(2, 8, 12, 12), normal(16, 8, 3, 3))


if __name__ == "__main__":
    main()
