"""Runs `add` and `softmax` through cuda-python. Usage: python_user.py FILE.cu|FILE.ptx...

Kernels take three pointers, a count, and perhaps more pointers that may be null. A block has 128 threads.
"""

import sys
from pathlib import Path

import numpy
from cuda.bindings import driver, nvrtc


def ok(returned):
    assert returned[0] == 0, returned[0]
    return returned[-1]


def ptx_of(path):
    if path.suffix == ".ptx":
        return path.read_bytes() + b"\0"
    program = ok(nvrtc.nvrtcCreateProgram(path.read_bytes(), b"kernels.cu", 0, [], []))
    ok(nvrtc.nvrtcCompileProgram(program, 1, [b"--gpu-architecture=compute_86"]))
    ptx = b" " * ok(nvrtc.nvrtcGetPTXSize(program))
    ok(nvrtc.nvrtcGetPTX(program, ptx))
    return ptx


def launch(name, blocks, count):
    kernel = next(
        found for status, found in (driver.cuModuleGetFunction(each, name) for each in modules) if status == 0
    )
    buffers = [ok(driver.cuMemAlloc(x.nbytes)) for _ in range(3)]
    for buffer, values in zip(buffers, (x, y, x * 0), strict=True):
        ok(driver.cuMemcpyHtoD(buffer, values, x.nbytes))
    arguments = numpy.uint64([*map(int, buffers), count, 0, 0])
    addresses = numpy.uint64(arguments.ctypes.data + 8 * numpy.arange(len(arguments)))
    ok(driver.cuLaunchKernel(kernel, blocks, 1, 1, 128, 1, 1, 1024, 0, addresses.ctypes.data, 0))
    result = numpy.empty_like(x)
    ok(driver.cuMemcpyDtoH(result, buffers[2], x.nbytes))
    return result


ok(driver.cuInit(0))
ok(driver.cuCtxSetCurrent(ok(driver.cuDevicePrimaryCtxRetain(0))))
modules = [ok(driver.cuModuleLoadData(ptx_of(Path(name)))) for name in sys.argv[1:]]
x, y = numpy.random.default_rng(1).normal(size=(2, 7, 100)).astype("f4")
numpy.testing.assert_array_equal(launch(b"add", 6, x.size), x + y)
numpy.testing.assert_allclose(
    launch(b"softmax", 7, 100), numpy.exp(x) / numpy.exp(x).sum(1, keepdims=True), rtol=1e-5
)
print("done")
