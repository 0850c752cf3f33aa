"""Finds which of a kernel's parameters each address comes from."""

from collections.abc import Iterable

from scalepy.ir import Function, Instruction, Opcode, TypeKind, Value
from scalepy.ir.spaces import GLOBAL

_ADDRESS_OPERANDS = {Opcode.LOAD: 0, Opcode.STORE: 1, Opcode.ATOMIC_RMW: 0, Opcode.CMPXCHG: 0}
ACCESSES = tuple(_ADDRESS_OPERANDS)
_SOURCES = {Opcode.GET_ELEMENT_PTR: slice(1), Opcode.PHI: slice(None), Opcode.SELECT: slice(1, None)}
DERIVING = (*_SOURCES, Opcode.ADDRESS_SPACE_CAST, Opcode.FREEZE)
_LARGEST_ALIGNMENT = 4096


def accesses(function: Function) -> list[Instruction]:
    return function.instructions(*ACCESSES)


def signals(function: Function) -> list[Instruction]:
    """The accesses through which threads may tell each other something."""
    return [each for each in accesses(function) if each.is_atomic or each.is_volatile]


def address_position(access: Instruction) -> int:
    """Among its operands."""
    return _ADDRESS_OPERANDS[access.opcode]


def address(access: Instruction) -> Value:
    return access.operand(address_position(access))


def bases(pointer: Value) -> set[Value]:
    """The variables, parameters and other pointers that it may be an offset from."""
    found, visited, pending = set(), set(), [pointer]
    while pending:
        if (value := pending.pop().without_casts()) not in visited:
            visited.add(value)
            if (opcode := value.expression_opcode) in _SOURCES:
                pending += value.operands[_SOURCES[opcode]]
            else:
                found.add(value)
    return found


def derived(pointers: Iterable[Value]) -> set[Value]:
    """The values, and the pointers that may be offsets from them."""
    found, pending = set(), list(pointers)
    while pending:
        if (pointer := pending.pop()) not in found:
            found.add(pointer)
            pending += (user for user in pointer.using_instructions() if user.opcode in DERIVING)
    return found


def is_only_read(pointer: Value) -> bool:
    """Whether all that is done with it is to index it, load, and look at its address."""
    return all(
        user.opcode in (Opcode.LOAD, *DERIVING) or only_inspects(user)
        for each in derived([pointer])
        for user in each.using_instructions()
    )


def unchanging_parameters(kernel: Function) -> set[Value]:
    """The restricted pointers that it only reads, whose memory therefore stays as it is."""
    return {
        each
        for position, each in enumerate(kernel.parameters, 1)
        if kernel.has_attribute("noalias", position) and is_only_read(each)
    }


def only_inspects(user: Instruction) -> bool:
    """Whether it compares a pointer or tests its alignment, so that no other pointer can come of it."""
    if user.opcode is not Opcode.PTR_TO_INT:
        return user.opcode is Opcode.ICMP
    return all(
        each.opcode is Opcode.AND and each.operand(1).constant_integer in range(_LARGEST_ALIGNMENT)
        for each in user.using_instructions()
    )


def origins(kernel: Function) -> dict[Value, Value]:
    """The parameter of each pointer that is always that one parameter plus an offset."""
    found = {parameter: parameter for parameter in kernel.parameters if _is_global(parameter)}
    pending = list(found)
    while pending:
        pointer = pending.pop()
        for user in pointer.using_instructions():
            if user.opcode in _SOURCES and user not in found and _is_global(user):
                found[user] = found[pointer]
                pending.append(user)
    pending = list(found)
    while pending:
        pointer = pending.pop()
        if isinstance(pointer, Instruction) and pointer in found:
            sources = pointer.operands[_SOURCES[pointer.opcode]]
            if any(found.get(source) != found[pointer] for source in sources):
                del found[pointer]
                pending += pointer.users
    return found


def _is_global(value: Value) -> bool:
    return value.type.kind is TypeKind.POINTER and value.type.address_space == GLOBAL
