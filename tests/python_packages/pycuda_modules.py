"""PyCUDA runs `nvcc --cubin` on a source and on an expression of its own."""

import numpy as np
import pycuda.autoinit  # noqa: F401
from pycuda import compiler, driver, gpuarray

module = compiler.SourceModule("__global__ void twice(float *x) { x[threadIdx.x] *= 2; }")
values = np.arange(8, dtype="f4")
module.get_function("twice")(driver.InOut(values), block=(8, 1, 1))
on_device = gpuarray.to_gpu(values)
print(values.tolist(), gpuarray.sum(on_device * on_device + 1).get())
