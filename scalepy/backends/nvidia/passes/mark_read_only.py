"""Tells LLVM of memory that a kernel only reads, where it does not find that out."""

from scalepy.analysis import addresses
from scalepy.ir import Module, Opcode, ir_pass

_ACCESSES = ("readonly", "readnone", "writeonly")


@ir_pass
def mark_tables(module: Module) -> None:
    """LLVM moves arithmetic down to its use, but leaves such loads early, where they hold registers."""
    for variable in module.variables:
        if not variable.is_read_only or variable.is_externally_initialized:
            continue
        for pointer in (variable, *addresses.derived(variable.using_instructions())):
            for load in pointer.using_instructions():
                if load.opcode is Opcode.LOAD and addresses.bases(load.operand(0)) == {variable}:
                    load.set_metadata("invariant.load")


@ir_pass
def mark_parameters(module: Module) -> None:
    """A restricted pointer is read through the faster cache. A test of its alignment would prevent that."""
    for kernel in module.kernels:
        for position, parameter in enumerate(kernel.parameters, 1):
            is_unknown = not any(kernel.has_attribute(name, position) for name in _ACCESSES)
            if kernel.has_attribute("noalias", position) and is_unknown and addresses.is_only_read(parameter):
                kernel.add_attribute("readonly", at=position)
