"""What one instruction can do to other threads, and learn from them."""

from scalepy.ir import Function, Instruction, Opcode, TypeKind, Value
from scalepy.ir.spaces import CONSTANT, PRIVATE

from . import meetings

# An attribute of the function with which a thread gives way to others.
PAUSES = "scalepy-pauses"

_TRANSFERS = ("llvm.memcpy", "llvm.memmove", "llvm.memset")
# The bits of LLVM's `memory` attribute that allow a write to memory which the program can name.
_MAY_WRITE = 0xAAAAAAA2


def _is_open_to_others(pointer: Value) -> bool:
    is_pointer = pointer.type.kind is TypeKind.POINTER
    return is_pointer and pointer.without_casts().type.address_space not in (PRIVATE, CONSTANT)


def depends_on_time(instruction: Instruction) -> bool:
    """Whether its result may change with when it runs, or with which lanes run it together."""
    if instruction.opcode is Opcode.LOAD:
        return instruction.operand(0).type.address_space != CONSTANT
    if instruction.opcode is not Opcode.CALL:
        return instruction.opcode in (Opcode.ATOMIC_RMW, Opcode.CMPXCHG)
    callee = instruction.callee
    if not isinstance(callee, Function) or callee.has_attribute("convergent"):
        return True
    return callee.integer_attribute("memory") != 0


def writes(instruction: Instruction) -> bool:
    """Whether it may change memory that another thread can read."""
    if instruction.opcode is Opcode.STORE:
        return _is_open_to_others(instruction.operand(1))
    if instruction.opcode is not Opcode.CALL:
        return instruction.opcode in (Opcode.ATOMIC_RMW, Opcode.CMPXCHG)
    callee = instruction.callee
    if not isinstance(callee, Function):
        return True
    if kind := meetings.kind(instruction):
        return kind == meetings.COUNTED_BARRIER
    allowed = callee.integer_attribute("memory")
    if allowed is not None and not allowed & _MAY_WRITE:
        return False
    if not callee.is_intrinsic:
        return True
    return any(
        map(_is_open_to_others, instruction.arguments[: 1 if callee.name.startswith(_TRANSFERS) else None])
    )


def listens(instruction: Instruction) -> bool:
    """Whether it lets a thread see, by itself or in later plain loads, what another has just written.

    What a called function does is not counted.
    """
    match instruction.opcode:
        case Opcode.LOAD:
            is_coherent = instruction.is_volatile or instruction.is_atomic
            return is_coherent and _is_open_to_others(instruction.operand(0))
        case Opcode.ATOMIC_RMW | Opcode.CMPXCHG:
            return bool(instruction.users) or instruction.ordering.acquires
        case Opcode.CALL if kind := meetings.kind(instruction):
            return kind != meetings.GATE and not meetings.is_exchange(kind)
        case Opcode.CALL if instruction.callee.name.startswith(_TRANSFERS):
            return instruction.arguments[-1].constant_integer != 0  # is volatile
        case Opcode.CALL:
            return isinstance(callee := instruction.callee, Function) and callee.has_attribute(PAUSES)
    return instruction.opcode is Opcode.FENCE
