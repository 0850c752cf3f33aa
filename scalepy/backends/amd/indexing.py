"""Finds the accesses that stay in the allocation which a kernel's parameter points into."""

from scalepy.analysis import addresses
from scalepy.ir import Function, Instruction, Opcode, TypeKind, Value

_ARITHMETIC = (
    Opcode.SEXT,
    Opcode.ZEXT,
    Opcode.ADD,
    Opcode.SUB,
    Opcode.OR,
    Opcode.MUL,
    Opcode.PHI,
    Opcode.SELECT,
)


def indexed_accesses(kernel: Function) -> dict[Instruction, Value]:
    """Each with its parameter."""
    origins, far = addresses.origins(kernel), _far_values(kernel)
    return {
        access: origins[pointer]
        for access in addresses.accesses(kernel)
        if (pointer := addresses.address(access)) in origins and pointer not in far
    }


def _far_values(kernel: Function) -> set[Value]:
    """Those that come from a 64-bit number, which may be the distance to another allocation."""
    pending = [value for value in kernel.parameters if value.type.width > 32]
    pending += [each for each in kernel.instructions() if each.type.width > 32 and not _is_arithmetic(each)]
    far = set(pending)
    while pending:
        for user in pending.pop().using_instructions():
            is_wide = user.type.width > 32 or user.type.kind is TypeKind.POINTER
            if is_wide and user not in far:
                far.add(user)
                pending.append(user)
    return far


def _is_arithmetic(instruction: Instruction) -> bool:
    if instruction.opcode is Opcode.SHL:
        return (instruction.operand(1).constant_integer or 32) < 32
    return instruction.opcode in _ARITHMETIC
