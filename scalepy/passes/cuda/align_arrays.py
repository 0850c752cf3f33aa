"""Aligns arrays for the widest access that they could hold whole.

Programs cast a `float[4]` to `float4`, and under nvcc that works although nothing promises it. The optimiser
can also merge more accesses.
"""

from scalepy.ir import Module, Opcode, Type, TypeKind, Value, ir_pass

_WIDEST_ACCESS = 16


@ir_pass
def run(module: Module) -> None:
    for alloca in module.instructions(Opcode.ALLOCA):
        if size := _array_bytes(module, alloca.allocated_type):
            _align(module, alloca, alloca.allocated_type, 1 << size.bit_length() - 1)
    for variable in module.variables:
        is_own = not variable.is_declaration and not variable.name.startswith("llvm.")
        if is_own and (size := _array_bytes(module, variable.value_type)):
            # Only to a divisor of the size, so that arrays which just fit in shared memory still do.
            _align(module, variable, variable.value_type, size & -size)


def _array_bytes(module: Module, type: Type) -> int:
    return module.layout.size(type) if type.kind in (TypeKind.ARRAY, TypeKind.STRUCT) else 0


def _align(module: Module, memory: Value, type: Type, wanted: int) -> None:
    memory.alignment = max(memory.alignment or module.layout.alignment(type), min(wanted, _WIDEST_ACCESS))
