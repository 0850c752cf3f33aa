"""What the checks of cuDNN share. Tensors are PyTorch's, in managed memory, and references are in doubles."""

import ctypes

import numpy
import torch
from calls import function, shared

torch.set_num_threads(1)
TYPES = {torch.float32: 0, torch.float64: 1, torch.float16: 2, torch.bfloat16: 9}
TOLERANCES = {torch.float32: 2e-4, torch.float64: 1e-10, torch.float16: 4e-3, torch.bfloat16: 3e-2}
size_t, double = ctypes.c_size_t, ctypes.c_double


def type_of(case):
    return list(TYPES)[case.number % 4]


def wide(type):
    """That of a tensor's factors and statistics."""
    return type if type == torch.float64 else torch.float32


def on_gpu(values):
    """A copy with the same strides."""
    span = 1 + sum((size - 1) * stride for size, stride in zip(values.shape, values.stride(), strict=True))
    memory = torch.frombuffer(
        shared(numpy.zeros(span * values.element_size(), numpy.uint8)), dtype=values.dtype
    )
    return memory.as_strided(values.shape, values.stride()).copy_(values)


def space(size):
    return on_gpu(torch.zeros(max(size, 1), dtype=torch.uint8))


def values(case, shape, type, channels_last=False):
    tensor = torch.from_numpy(case.generator.uniform(-1, 1, shape)).to(type)
    return on_gpu(tensor.movedim(1, -1).contiguous().movedim(-1, 1) if channels_last else tensor)


def reference(tensor):
    return tensor.detach().to(torch.float64, copy=True).contiguous().requires_grad_()


def word(argument):
    if isinstance(argument, torch.Tensor):
        return ctypes.c_void_p(argument.data_ptr())
    if isinstance(argument, list | tuple):
        return (ctypes.c_int * len(argument))(*argument)
    return argument


def call(name, *arguments):
    """Tensors are passed by address, and lists as arrays of ints."""
    status = function("cudnn" + name)(*map(word, arguments))
    assert function("cudaDeviceSynchronize")() == 0, name
    assert status == 0, f"{name} gives status {status}"


def asked(name, *arguments):
    """The size that a function gives through its last parameter."""
    size = size_t()
    call(name, *arguments, ctypes.byref(size))
    return size


def create(name):
    made = ctypes.c_void_p()
    call(f"Create{name}", ctypes.byref(made))
    return made


def described(kind, *settings, setter=None):
    descriptor = create(f"{kind}Descriptor")
    call(f"Set{setter or kind + 'Descriptor'}", descriptor, *settings)
    return descriptor


def shape(tensor):
    settings = TYPES[tensor.dtype], tensor.dim(), tensor.shape, tensor.stride()
    return described("Tensor", *settings, setter="TensorNdDescriptor")


def both(*tensors):
    """Each tensor's descriptor, and then its address."""
    return [each for tensor in tensors for each in (shape(tensor), tensor)]


class Blend:
    """Random factors for a result, and what it held before."""

    def __init__(self, case, result):
        self.alpha, self.beta = (
            torch.tensor(each, dtype=wide(result.dtype))
            for each in case.choice([(1, 0), (0.5, 0), (-1, 0.5)])
        )
        self.result, self.kept = result, self.beta * reference(result)
        if self.beta == 0:
            result.fill_(torch.nan)

    def agree(self, wanted):
        agree(self.result, self.alpha * wanted + self.kept)


def agree(found, wanted, type=None):
    assert found.shape == wanted.shape, f"the shape is {found.shape}, not {wanted.shape}"
    error = (found.double() - wanted).abs().max() / wanted.abs().max().clamp(min=1)
    assert error <= TOLERANCES[type or found.dtype], (
        f"the error is {error:.3g} in {found.dtype} {list(found.shape)}"
    )
