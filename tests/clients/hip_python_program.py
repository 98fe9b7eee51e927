"""Compiles a kernel with hiprtc, runs it on a stream and from a graph, and checks its results."""

import ctypes
from array import array

from answers import require_close
from hip import hip, hiprtc

SOURCE = b"""
extern "C" __global__ void add_squares(const int *values, int count, double scale, double *total) {
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    double sum = at < count ? scale * values[at] * values[at] : 0;
    for (int distance = warpSize / 2; distance; distance /= 2)
        sum += __shfl_down(sum, distance);
    if (threadIdx.x % warpSize == 0)
        atomicAdd(total, sum);
}
"""
COUNT, BLOCK, SCALE = 10_000, 256, 0.25


def checked(result):
    """Every function returns a status, followed by its results."""
    status, *values = result
    if int(status):
        raise RuntimeError(repr(status))
    return values[0] if values else None


def compiled(architecture):
    program = checked(hiprtc.hiprtcCreateProgram(SOURCE, b"squares.hip", 0, [], []))
    options = [b"--offload-arch=" + architecture]
    (status,) = hiprtc.hiprtcCompileProgram(program, len(options), options)
    if int(status):
        log = bytearray(checked(hiprtc.hiprtcGetProgramLogSize(program)))
        checked(hiprtc.hiprtcGetProgramLog(program, log))
        raise RuntimeError(log.decode())
    code = bytearray(checked(hiprtc.hiprtcGetCodeSize(program)))
    checked(hiprtc.hiprtcGetCode(program, code))
    return code


def copy(to, source, size):
    checked(hip.hipMemcpy(to, source, size, hip.hipMemcpyKind.hipMemcpyDefault))


def main() -> None:
    properties = hip.hipDeviceProp_t()
    checked(hip.hipGetDeviceProperties(properties, 0))
    assert properties.gcnArchName == b"gfx90a:sramecc+:xnack-", properties.gcnArchName
    code = compiled(properties.gcnArchName)
    module = checked(hip.hipModuleLoadData(code))
    kernel = checked(hip.hipModuleGetFunction(module, b"add_squares"))

    values = array("i", range(-3000, COUNT - 3000))
    on_gpu, total = checked(hip.hipMalloc(4 * COUNT)), checked(hip.hipMalloc(8))
    copy(on_gpu, values, 4 * COUNT)
    checked(hip.hipMemset(total, 0, 8))
    stream = checked(hip.hipStreamCreate())

    def launch():
        shape = (COUNT // BLOCK + 1, 1, 1, BLOCK, 1, 1)
        arguments = (on_gpu, ctypes.c_int(COUNT), ctypes.c_double(SCALE), total)
        checked(hip.hipModuleLaunchKernel(kernel, *shape, 0, stream, None, arguments))

    def require_total(what, launches):
        checked(hip.hipStreamSynchronize(stream))
        found = array("d", [0])
        copy(found, total, 8)
        require_close(what, found, [launches * SCALE * sum(x * x for x in values)])

    launch()
    require_total("one launch", 1)

    mode = hip.hipStreamCaptureMode.hipStreamCaptureModeGlobal
    checked(hip.hipStreamBeginCapture(stream, mode))
    launch()
    launch()
    graph = checked(hip.hipStreamEndCapture(stream))
    executable = checked(hip.hipGraphInstantiateWithFlags(graph, 0))
    for _ in range(3):
        checked(hip.hipGraphLaunch(executable, stream))
    require_total("and three of a graph of two", 7)


if __name__ == "__main__":
    main()
