"""torch.utils.cpp_extension builds a kernel with scalepy as its nvcc, and PyTorch calls it."""

import tempfile
from pathlib import Path

import torch
from torch.utils import cpp_extension

SOURCE = """
#include <ATen/core/Tensor.h>
#include <ATen/cuda/CUDAContext.h>
#include <torch/library.h>

__global__ void square_each(float *x) { x[threadIdx.x] *= x[threadIdx.x]; }

void square(at::Tensor x) {
  square_each<<<1, x.numel(), 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>());
}

TORCH_LIBRARY(example, library) { library.def("square", square); }
"""

with tempfile.TemporaryDirectory() as folder:
    (source := Path(folder, "square.cu")).write_text(SOURCE)
    cpp_extension.load("square", [str(source)], build_directory=folder, is_python_module=False)
values = torch.arange(5.0).cuda()
torch.ops.example.square(values)
print(values.tolist())
