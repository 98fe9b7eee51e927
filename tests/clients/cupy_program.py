"""Computes the same expressions with CuPy and with NumPy. The arguments name the topics."""

import ctypes
import sys

import cupy
import numpy
from answers import require_close

generator = numpy.random.default_rng(1)
MARGIN = 4096
TOLERANCES = {"float16": 2e-3, "float32": 1e-5, "complex64": 1e-5}


def normal(dtype, *shape):
    values = generator.normal(size=shape)
    if numpy.dtype(dtype).kind == "c":
        values = values + 1j * generator.normal(size=shape)
    return values.astype(dtype)


def flat(array):
    return cupy.asnumpy(array).ravel().tolist()


def on_gpu(array):
    """Floats lie between NaNs, so that a kernel which reads beyond them gets a wrong result."""
    if array.dtype.kind not in "fc":
        return cupy.asarray(array)
    padded = numpy.pad(array.ravel(), MARGIN, constant_values=numpy.nan)
    return cupy.asarray(padded)[MARGIN:-MARGIN].reshape(array.shape)


def agree(what, function, *arrays):
    """`function` takes either module, and then arrays of that module."""
    wanted = function(numpy, *arrays)
    found = function(cupy, *map(on_gpu, arrays))
    exact = wanted.dtype.kind in "biu"
    tolerance = 0 if exact else TOLERANCES.get(wanted.dtype.name, 1e-12)
    require_close(f"{what} of {arrays[0].dtype}", flat(found), flat(wanted), tolerance)


def kernels():
    """CuPy's own, which it compiles with hiprtc."""
    for dtype in ("float16", "float64"):
        agree("tanh", lambda xp, a: xp.tanh(a), normal(dtype, 1000))
    matrix = normal("float32", 37, 129)
    agree("broadcast", lambda _, a: a.T * a[:, 0], matrix)
    agree("sums of rows", lambda _, a: a.sum(axis=1), matrix)
    agree("argmax", lambda _, a: a.argmax(axis=0), matrix)
    numbers = generator.integers(-(1 << 40), 1 << 40, 3000)
    agree("division", lambda _, a: a // 12345, numbers)
    agree("running sum", lambda _, a: a.cumsum(), numbers)


def sorting():
    """rocThrust and rocPRIM, built into CuPy."""
    for count in (300, 20_000):
        agree("sort", lambda xp, a: xp.sort(a), normal("float32", count))
    agree("argsort", lambda xp, a: xp.argsort(a), normal("float64", 3000))


def blas():
    for dtype in ("float32", "float64", "complex64", "complex128"):
        for height, depth, width in [(64, 64, 64), (31, 29, 28), (67, 45, 131)]:
            a, b = normal(dtype, height, depth), normal(dtype, depth, width)
            agree("product", lambda _, a, b: a @ b, a, b)
            agree("product with a transpose", lambda _, a: a.T @ a, a)
    agree("batched product", lambda _, a: a @ a, normal("float32", 5, 20, 20))


def narrow_blas():
    """CuPy widens these types before a product, so this calls rocBLAS itself."""
    rocblas, handle = ctypes.CDLL("librocblas.so.5"), ctypes.c_void_p()
    assert rocblas.rocblas_create_handle(ctypes.byref(handle)) == 0
    as_it_is = 111
    types = {"float16": 150, "float32": 151, "int8": 160, "int32": 162}

    def matrix(array):
        return ctypes.c_void_p(array.data.ptr), types[array.dtype.name], array.shape[1]

    for source, result, compute in [
        ("float16", "float16", "float16"),
        ("float16", "float16", "float32"),
        ("float16", "float32", "float32"),
        ("int8", "int32", "int32"),
    ]:
        factors = numpy.array([[2], [-1]], compute)
        alpha, beta = (ctypes.c_void_p(factor.ctypes.data) for factor in factors)
        for m, k, n in [(64, 64, 64), (67, 45, 131)]:
            a, b, c = (generator.integers(-3, 4, s) for s in [(m, k), (k, n), (m, n)])
            left, right = (on_gpu(x.astype(source)) for x in (a, b))
            out = cupy.asarray(c.astype(result))
            # rocBLAS stores columns, so it computes the transpose.
            status = rocblas.rocblas_gemm_ex(
                *(handle, as_it_is, as_it_is, n, m, k),
                *(alpha, *matrix(right), *matrix(left), beta, *matrix(out)),
                *(*matrix(out), types[compute], 0, 0, 0),
            )
            what = f"{m} by {n} product of {source} in {compute}, to {result}"
            assert status == 0, f"{what}: status {status}"
            require_close(what, flat(out), flat(2 * a @ b - c))


def solver():
    a = normal("float64", 40, 40) + 10 * numpy.eye(40)
    agree("solve", lambda xp, a, b: xp.linalg.solve(a, b), a, normal("float64", 40))
    agree("Cholesky factor", lambda xp, a: xp.linalg.cholesky(a), a @ a.T)
    agree("eigenvalues", lambda xp, a: xp.linalg.eigvalsh(a), a + a.T)


def fft():
    agree("FFT", lambda xp, a: xp.fft.fft(a), normal("complex64", 4, 256))
    agree("real FFT", lambda xp, a: xp.fft.rfft(a), normal("float64", 360))


def sparse():
    from cupyx.scipy.sparse import csr_matrix

    dense = normal("float64", 200, 150) * (generator.random((200, 150)) < 0.1)
    rows, columns = dense.nonzero()
    starts = numpy.searchsorted(rows, numpy.arange(len(dense) + 1))
    parts = dense[rows, columns], columns.astype("int32"), starts.astype("int32")
    matrix = csr_matrix(tuple(map(cupy.asarray, parts)), shape=dense.shape)
    for other in (normal("float64", 150), normal("float64", 150, 7)):
        found = matrix @ cupy.asarray(other)
        require_close("sparse product", flat(found), flat(dense @ other), 1e-12)


def random():
    """rocRAND's sequence is not NumPy's, so this compares the distributions."""
    count, shares = 20_000, numpy.linspace(0.1, 0.9, 9)
    state = cupy.random.RandomState(1)
    for name in ("uniform", "normal"):
        found = numpy.quantile(flat(getattr(state, name)(size=count)), shares)
        wanted = numpy.quantile(getattr(generator, name)(size=count), shares)
        require_close(f"{name} quantiles", found, wanted, 0.05)


if __name__ == "__main__":
    for topic in sys.argv[1:]:
        globals()[topic]()
