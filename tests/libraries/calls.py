"""Calls the libraries with NumPy arrays. It runs in a process of its own, on the device under test."""

import ctypes
import sys

import numpy

library = ctypes.CDLL(sys.argv[1])
library.allocate.restype = ctypes.c_void_p
DATA_TYPES = {"float32": 0, "float64": 1, "float16": 2, "complex64": 4, "complex128": 5}
long = ctypes.c_int64


def shared(values):
    """A copy in managed memory, with its columns contiguous."""
    values = numpy.asarray(values)
    memory = (ctypes.c_char * values.nbytes).from_address(library.allocate(long(values.nbytes)))
    copy = numpy.ndarray(values.shape, values.dtype, memory, order="F")
    copy[...] = values
    return copy


def call(name, *arguments):
    """Arrays and NumPy's scalars are passed by address."""
    kept = [numpy.array(each) if isinstance(each, numpy.generic) else each for each in arguments]
    words = (ctypes.c_void_p(each.ctypes.data) if isinstance(each, numpy.ndarray) else each for each in kept)
    assert getattr(library, name)(*words) == 0, name
    assert library.synchronize() == 0


def create(name, *arguments):
    handle = ctypes.c_void_p()
    call(name, ctypes.byref(handle), *arguments)
    return handle
