"""Puts into a variant what is known of its launches: their shape, numbers, alignment and null pointers."""

import math
import struct
from collections.abc import Iterator

from scalepy.analysis import addresses
from scalepy.analysis.kernel_parameters import Parameter, parameters
from scalepy.backends.nvidia.behaviour import REGISTER_PREFIX
from scalepy.backends.nvidia.shapes import POSITIONS, Shape
from scalepy.formats.launches import ARGUMENTS, Facts
from scalepy.ir import Builder, Function, Instruction, Module, Opcode, Predicate, TypeKind, Value, ir_pass

# No access is wider.
_ALIGNMENT_BITS = 4
_FLOAT_FORMATS = {TypeKind.FLOAT: struct.Struct("<f"), TypeKind.DOUBLE: struct.Struct("<d")}
_EQUALITIES = (Predicate.EQ, Predicate.NE)
_NUMBERS = (TypeKind.INTEGER, *_FLOAT_FORMATS)


@ir_pass
def fix_arguments(module: Module, variant: Function, facts: Facts) -> Facts:
    """Returns the facts that it relies on."""
    used = Facts()
    for position, parameter in enumerate(parameters(module, variant), 1):
        start = ARGUMENTS + parameter.offset
        if not parameter.value.users:
            continue
        if parameter.is_aggregate:
            for load, offset in list(_fields(module, parameter)):
                used |= _fix(module, variant, load, start + offset, facts)
                if _is_aligned(load, start + offset, facts):
                    load.set_metadata("align", [Value.integer(64, 1 << _ALIGNMENT_BITS)])
                    used |= Facts.that(start + offset, _ALIGNMENT_BITS, 0)
            continue
        used |= _fix(module, variant, parameter.value, start, facts)
        if _is_aligned(parameter.value, start, facts) and not variant.has_attribute("align", position):
            variant.add_attribute("align", 1 << _ALIGNMENT_BITS, position)
            used |= Facts.that(start, _ALIGNMENT_BITS, 0)
    return used


@ir_pass
def fix_shape(module: Module, variant: Function, shape: Shape) -> None:
    for call in variant.instructions(Opcode.CALL):
        register = call.callee.name.removeprefix(REGISTER_PREFIX)
        position = register.removeprefix("n")
        if position not in POSITIONS or not shape[position]:
            continue
        if register == position:
            call.set_metadata("range", [Value.integer(32, 0), Value.integer(32, shape[position])])
        else:
            call.replace(Value.integer(32, shape[position]))


def _fields(module: Module, parameter: Parameter) -> Iterator[tuple[Instruction, int]]:
    """The loads from fixed places of a structure that the kernel only reads."""
    if not addresses.is_only_read(parameter.value):
        return
    pending = [(parameter.value, 0)]
    while pending:
        pointer, offset = pending.pop()
        for user in pointer.using_instructions():
            if user.opcode is Opcode.LOAD:
                if 0 <= offset <= parameter.size - module.layout.size(user.type):
                    yield user, offset
            elif user.opcode is Opcode.GET_ELEMENT_PTR and user.indexed_type.width == 8:
                step = user.operand(1).constant_integer
                pending += [] if step is None else [(user, offset + step)]


def _is_aligned(value: Value, offset: int, facts: Facts) -> bool:
    return value.type.kind is TypeKind.POINTER and facts.value(offset, _ALIGNMENT_BITS) == 0


def _fix_tests_for_null(pointer: Value, offset: int, facts: Facts) -> Facts:
    """Its accesses stay, since one through null must still fault."""
    null = Value.null(pointer.type)
    tests = [
        each
        for each in pointer.using_instructions()
        if each.opcode is Opcode.ICMP and each.predicate in _EQUALITIES and each.operands == [pointer, null]
    ]
    zero = Facts.that(offset, 64, 0)
    is_null, ones = facts.implies(zero), facts.bits & zero.mask
    if not tests or not (is_null or ones):
        return Facts()
    for test in tests:
        test.replace(Value.integer(1, is_null == (test.predicate is Predicate.EQ)))
    # Of an address's bits, this is the likeliest to be set in the next run too.
    highest = 1 << ones.bit_length() >> 1
    return zero if is_null else Facts(highest, highest)


def _fix(module: Module, variant: Function, value: Value, offset: int, facts: Facts) -> Facts:
    type = value.type
    if type.kind is TypeKind.POINTER:
        return _fix_tests_for_null(value, offset, facts)
    width = type.width or 8 * module.layout.size(type)
    number = facts.value(offset, width)
    if number is None or type.kind not in _NUMBERS or width > 64:
        return Facts()
    if type.kind in _FLOAT_FORMATS and not _is_ordinary(number, _FLOAT_FORMATS[type.kind]):
        return Facts()
    bits = Value.integer(width, number)
    value.replace_uses(Builder(variant.entry.first).cast(Opcode.BITCAST, bits, type))
    return Facts.that(offset, width, number)


def _is_ordinary(bits: int, form: struct.Struct) -> bool:
    """With the others LLVM would drop operations or make NaNs, and either can change a NaN's bits."""
    (number,) = form.unpack(bits.to_bytes(form.size, "little"))
    return math.isfinite(number) and abs(number) not in (0, 1)
