"""A Numba kernel with shared memory and atomics."""

import numpy as np
from numba import cuda


@cuda.jit
def reversed_total(values, total):
    tile = cuda.shared.array(64, np.int32)
    tile[cuda.threadIdx.x] = values[cuda.grid(1)]
    cuda.syncthreads()
    cuda.atomic.add(total, 0, tile[63 - cuda.threadIdx.x] * cuda.threadIdx.x)


total = cuda.to_device(np.zeros(1, "i4"))
reversed_total[4, 64](cuda.to_device(np.arange(256, dtype="i4")), total)
print(total.copy_to_host()[0])
