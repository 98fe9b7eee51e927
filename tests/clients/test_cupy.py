"""CuPy's kernels, and those of the ROCm libraries that it calls, agree with NumPy."""

from functools import partial

import traced
from harness import search_path

TOPICS = {
    "kernels": "its own kernels",
    "sorting": "rocThrust",
    "blas": "rocBLAS",
    "narrow_blas": "rocBLAS, in half precision and bytes",
    "solver": "rocSOLVER",
    "fft": "rocFFT",
    "sparse": "rocSPARSE",
    "random": "rocRAND",
}


def tests(client):
    for topic, subject in TOPICS.items():
        test = partial(numpy_agrees, client, topic)
        yield f"agrees with NumPy through {subject}, with a true trace", test


def numpy_agrees(client, topic, folder):
    variables = {
        "LD_LIBRARY_PATH": search_path(client.stage / "lib", client.libraries),
        "CPLUS_INCLUDE_PATH": client.folder / "root/usr/include",
        "CUPY_CACHE_DIR": client.scratch / "kernels",
        "ROCFFT_RTC_CACHE_PATH": client.scratch / "rocfft.db",
    }
    traced.run(client, folder, "7", ["cupy_program.py", topic], variables)
