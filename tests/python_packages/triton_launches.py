"""Triton compiles and launches a vector add, a softmax and a matmul, on memory from cuda.bindings."""

import numpy as np
import triton
import triton.language as tl
from cuda.bindings import runtime


@triton.jit
def add(x, y, result, count):
    places = tl.program_id(0) * 128 + tl.arange(0, 128)
    inside = places < count
    tl.store(result + places, tl.load(x + places, inside) + tl.load(y + places, inside), inside)


@triton.jit
def softmax(x, result, count):
    columns = tl.arange(0, 128)
    places, inside = tl.program_id(0) * count + columns, columns < count
    row = tl.load(x + places, inside, -float("inf"))
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(result + places, powers / tl.sum(powers, 0), inside)


@triton.jit
def matmul(a, b, result, size, tile: tl.constexpr):
    rows = (tl.program_id(0) * tile + tl.arange(0, tile))[:, None]
    columns = (tl.program_id(1) * tile + tl.arange(0, tile))[None, :]
    total = tl.zeros((tile, tile), tl.float32)
    for start in range(0, size, tile):
        inner = start + tl.arange(0, tile)
        total += tl.dot(
            tl.load(a + rows * size + inner[None, :]), tl.load(b + inner[:, None] * size + columns)
        )
    tl.store(result + rows * size + columns, total)


class OnDevice:
    """What Triton needs of a tensor."""

    def __init__(self, array):
        self.host, self.dtype = array.copy(), array.dtype
        _, self.address = runtime.cudaMalloc(array.nbytes)
        runtime.cudaMemcpy(self.address, self.host, array.nbytes, runtime.cudaMemcpyKind.cudaMemcpyDefault)

    def data_ptr(self):
        return self.address

    def get(self):
        runtime.cudaMemcpy(
            self.host, self.address, self.host.nbytes, runtime.cudaMemcpyKind.cudaMemcpyDefault
        )
        return self.host


x, y = np.random.default_rng(1).normal(size=(2, 64, 64)).astype("f4")
result = OnDevice(x * 0)
add[(32,)](OnDevice(x), OnDevice(y), result, x.size)
print("add", np.array_equal(result.get(), x + y))
softmax[(64,)](OnDevice(x), result, 64)
print("softmax", np.allclose(result.get(), np.exp(x) / np.exp(x).sum(1, keepdims=True), rtol=1e-5))
a, b = x.astype("f2"), y.astype("f2")
matmul[(2, 2)](OnDevice(a), OnDevice(b), result, 64, 32)
print("matmul", np.allclose(result.get(), a.astype("f4") @ b.astype("f4"), atol=1e-4))
