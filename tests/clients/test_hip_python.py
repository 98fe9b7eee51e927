"""hip-python compiles a kernel with hiprtc, and gets its right answer."""

from functools import partial

import traced


def tests(client):
    yield "computes rightly, with a true trace", partial(the_kernel_is_right, client)


def the_kernel_is_right(client, folder):
    variables = {"LD_LIBRARY_PATH": client.libraries}
    traced.run(client, folder, "7", ["hip_python_program.py"], variables)
