"""The kernels that Proton profiles. Each block works on 256 floats."""

import triton
import triton.language as tl


@triton.jit
def fill(array, value):
    tl.store(array + tl.program_id(0) * 256 + tl.arange(0, 256), value)


@triton.jit
def scale(array, factor):
    block = array + tl.program_id(0) * 256 + tl.arange(0, 256)
    tl.store(block, tl.load(block) * factor)


@triton.jit
def unprofiled(array):
    tl.store(array, 0.0)
