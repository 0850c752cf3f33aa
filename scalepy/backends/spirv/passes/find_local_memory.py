"""Answers PTX's questions about local memory, by comparing an address with each of the kernel's variables.

On a CPU, OpenCL cannot tell a private pointer from a global one, and such a pointer does not fit in 32 bits.
"""

from scalepy.backends.spirv import primitives
from scalepy.ir import Builder, Function, Instruction, Module, Opcode, Predicate, Type, Value, ir_pass
from scalepy.ir.edits import gather_variables
from scalepy.ir.spaces import PRIVATE


@ir_pass
def run(module: Module) -> None:
    casts = [each for each in module.instructions(Opcode.INT_TO_PTR) if each.type.address_space == PRIVATE]
    questions = module.calls(primitives.IS_LOCAL)
    for kernel in {each.function for each in casts + questions}:
        gather_variables(kernel)
    for call in questions:
        builder, found = Builder(call), Value.integer(1, 0)
        address = builder.cast(Opcode.PTR_TO_INT, call.arguments[0], Type.integer(64))
        for start, size in _ranges(module, builder, call.function):
            distance = builder.binary(Opcode.SUB, address, start)
            found = builder.binary(Opcode.OR, found, builder.compare(Predicate.ULT, distance, size))
        call.replace(found)
    for cast in casts:
        _complete_address(module, cast)


def _complete_address(module: Module, cast: Instruction) -> None:
    """A program may have kept only the low half. The variable that lies nearest supplies the rest."""
    builder, low_half = Builder(cast), Value.integer(64, 0xFFFFFFFF)
    address = builder.cast(Opcode.ZEXT, cast.operand(0), Type.integer(64))
    whole, nearest = address, Value.integer(64, -1)
    for start, _ in _ranges(module, builder, cast.function):
        distance = builder.binary(Opcode.AND, builder.binary(Opcode.SUB, address, start), low_half)
        is_nearer = builder.compare(Predicate.ULT, distance, nearest)
        whole = builder.select(is_nearer, builder.binary(Opcode.ADD, start, distance), whole)
        nearest = builder.select(is_nearer, distance, nearest)
    cast.set_operand(0, builder.select(builder.compare(Predicate.UGT, address, low_half), address, whole))


def _ranges(module: Module, builder: Builder, kernel: Function) -> list[tuple[Value, Value]]:
    found: list[tuple[Value, Value]] = []
    for variable in kernel.instructions(Opcode.ALLOCA):
        size = module.layout.size(variable.allocated_type) * (variable.operand(0).constant_integer or 1)
        found.append((variable, Value.integer(64, size)))
    for call in [each for each in module.calls(primitives.STACK) if each.function == kernel][:1]:
        size_function = module.declare(primitives.STACK_BYTES, Type.integer(64))
        found.append((builder.clone(call), builder.call(size_function)))
    return [(builder.cast(Opcode.PTR_TO_INT, start, Type.integer(64)), size) for start, size in found]
