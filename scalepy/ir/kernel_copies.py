"""Copies kernels, for the passes that make variants of them."""

from collections.abc import Iterable

from .builder import Builder
from .lines import empty_body
from .module import Module
from .values import Function


def make(module: Module, kernels: Iterable[Function], suffix: str) -> list[Function]:
    """LLVM's C API copies a function only by inlining it."""
    copies, by_value = [], []
    for kernel in kernels:
        copy = module.add_function(kernel.name + suffix, kernel.value_type)
        copy.calling_convention = kernel.calling_convention
        copy.copy_attributes(kernel)
        for position in range(1, len(kernel.parameters) + 1):
            copy.copy_attributes(kernel, position)
            if type := kernel.type_attribute("byval", position):
                by_value.append((kernel, type, position))
                kernel.remove_attribute("byval", position)  # or inlining would copy the argument again
        builder = Builder(empty_body(module, copy, kernel))
        builder.call(kernel, copy.parameters).add_attribute("alwaysinline")
        copies.append(copy)
    if copies:
        module.run("always-inline")
    for kernel, type, position in by_value:
        kernel.add_attribute("byval", type, position)
    return copies
