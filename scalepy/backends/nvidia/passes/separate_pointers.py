"""Marks a variant's pointers `noalias`, on the condition that they lie in different allocations.

Indexing never leaves an allocation, so that condition keeps two parameters' accesses apart. The mark says
more, and each part of it is proved here:

- Nothing else in this thread reaches the memory. So every access must come from a parameter, or be to
  shared, local or constant memory, and no pointer may be stored or turned into a number.
- No other thread changes what this one has read. Only a meeting, a fence or an atomic or volatile read could
  order such a change. A kernel with meetings gets the mark only on the pointers through which it never
  writes, and one with any of the others gets none.
"""

from dataclasses import dataclass, field

from scalepy.analysis import addresses
from scalepy.analysis.kernel_parameters import parameters
from scalepy.backends.nvidia.behaviour import Behaviour, Effect
from scalepy.formats.fatbin import Condition, ConditionKind
from scalepy.formats.launches import ARGUMENTS
from scalepy.ir import Function, Instruction, Module, Opcode, TypeKind, Value, ValueKind, Variable, ir_pass
from scalepy.ir.spaces import CONSTANT, SHARED

# The check at each launch takes time for every pair.
_MOST_PAIRS = 64
_GROWING = (Opcode.ADD, Opcode.MUL, Opcode.SHL, Opcode.OR, Opcode.AND, Opcode.PHI, Opcode.FREEZE)
# Bits of a condition's value, above the other pointer's word.
_FIRST_GOES_BACK, _SECOND_GOES_BACK = 1 << 32, 1 << 33


class _UnknownError(Exception):
    pass


@dataclass
class _Use:
    """Of a kernel's pointer parameters."""

    read: set[Value] = field(default_factory=set)
    written: set[Value] = field(default_factory=set)
    # These may be indexed downwards, as the end of an array is.
    going_back: set[Value] = field(default_factory=set)
    has_meetings: bool = False


@ir_pass
def run(module: Module, variant: Function, behaviour: Behaviour) -> list[Condition]:
    """Returns the conditions, or none if it has marked nothing."""
    words = {
        each.value: (ARGUMENTS + each.offset) // 4
        for each in parameters(module, variant)
        if each.value.type.kind is TypeKind.POINTER and not each.is_aggregate
    }
    try:
        use = _use_in(variant, set(words), behaviour)
    except _UnknownError:
        return []
    accessed = [pointer for pointer in words if pointer in use.read or pointer in use.written]
    positions = {pointer: position for position, pointer in enumerate(variant.parameters, 1)}
    marked = {
        pointer
        for pointer in accessed
        if not variant.has_attribute("noalias", positions[pointer])
        and not (use.has_meetings and pointer in use.written)
    }
    pairs = [
        (first, second)
        for index, first in enumerate(accessed)
        for second in accessed[index + 1 :]
        if marked & {first, second} and use.written & {first, second}
    ]
    if not 0 < len(pairs) <= _MOST_PAIRS:
        return []
    for pointer in marked:
        variant.add_attribute("noalias", at=positions[pointer])
        if pointer not in use.written:
            variant.add_attribute("readonly", at=positions[pointer])
    return [
        Condition(
            ConditionKind.DISTINCT,
            words[first],
            words[second]
            | (_FIRST_GOES_BACK if first in use.going_back else 0)
            | (_SECOND_GOES_BACK if second in use.going_back else 0),
        )
        for first, second in pairs
    ]


def _use_in(variant: Function, pointers: set[Value], behaviour: Behaviour) -> _Use:
    if not behaviour.is_transparent(variant):
        raise _UnknownError
    use, origins, negative = _Use(), _origins(variant, pointers), _maybe_negative(variant)
    for instruction in variant.instructions():
        operands = instruction.operands
        if instruction in origins:
            if instruction.opcode is Opcode.GET_ELEMENT_PTR and any(
                _is_in(each, negative) for each in operands[1:]
            ):
                use.going_back |= origins[instruction]
            continue
        use.has_meetings |= _is_meeting(instruction, behaviour)
        writes = _accesses_of(instruction, behaviour)
        for position, operand in enumerate(operands):
            if position not in writes:
                if operand in origins and not addresses.only_inspects(instruction):
                    raise _UnknownError
            elif operand in origins:
                (use.written if writes[position] else use.read).update(origins[operand])
            elif not _is_apart(operand):
                raise _UnknownError
    return use


def _accesses_of(instruction: Instruction, behaviour: Behaviour) -> dict[int, bool]:
    """The positions of the operands that it reaches memory through, each with whether it writes."""
    if instruction.opcode in addresses.ACCESSES:
        return {addresses.address_position(instruction): instruction.opcode is not Opcode.LOAD}
    if instruction.opcode is Opcode.CALL and behaviour.effect(instruction) is Effect.TRANSFER:
        return {0: True, 1: False} if instruction.operand(1).type.kind is TypeKind.POINTER else {0: True}
    return {}


def _is_meeting(instruction: Instruction, behaviour: Behaviour) -> bool:
    """Volatile and atomic accesses to shared memory carry signals within a block too."""
    if instruction.opcode in addresses.ACCESSES:
        return instruction.is_volatile or instruction.is_atomic
    return behaviour.is_meeting(instruction)


def _origins(variant: Function, pointers: set[Value]) -> dict[Value, set[Value]]:
    """The parameters that each pointer may come from, if any."""
    found: dict[Value, set[Value]] = {}
    for pointer in pointers:
        for each in addresses.derived([pointer]):
            found.setdefault(each, set()).add(pointer)
    for choice in filter(found.__contains__, variant.instructions(Opcode.PHI, Opcode.SELECT)):
        sources = (each for each in choice.operands if each.type.kind is TypeKind.POINTER)
        if any(source not in found for source in sources):
            raise _UnknownError
    return found


def _is_apart(address: Value) -> bool:
    """Whether it is to memory that no allocation holds, or that no kernel may write."""
    return all(map(_is_own_memory, addresses.bases(address)))


def _is_own_memory(base: Value) -> bool:
    if isinstance(base, Variable):
        return base.type.address_space in (SHARED, CONSTANT) or base.is_read_only
    # A parameter that is no origin is a structure.
    return base.expression_opcode is Opcode.ALLOCA or base.kind is ValueKind.ARGUMENT


def _maybe_negative(variant: Function) -> set[Value]:
    """Of 64-bit numbers. Where LLVM can prove a narrower one positive, it extends that with zeros."""
    wide = [each for each in (*variant.parameters, *variant.instructions()) if each.type.width == 64]
    found = {each for each in wide if not _grows_from_positives(each)}
    pending = list(found)
    while pending:
        for user in pending.pop().using_instructions():
            if user.type.width == 64 and user not in found:
                found.add(user)
                pending.append(user)
    return found


def _grows_from_positives(value: Value) -> bool:
    if not isinstance(value, Instruction):
        return False
    if value.opcode is Opcode.ZEXT:
        return True
    constants = (each.constant_integer for each in value.operands if each.is_constant)
    return value.opcode in _GROWING and all(each is not None and 0 <= each < 2**40 for each in constants)


def _is_in(index: Value, negative: set[Value]) -> bool:
    if index.is_constant:
        return index.constant_integer is None or index.constant_integer < 0
    return index.type.width != 64 or index in negative
