"""Writes an address as a sum of multiples of other values, to show when two differ by a constant."""

from collections import Counter
from collections.abc import Hashable
from enum import Enum, auto

from scalepy.ir import Instruction, Layout, Opcode, TypeKind, Value

Terms = frozenset[tuple[Hashable, int]]

_POINTER_CASTS = (Opcode.INT_TO_PTR, Opcode.PTR_TO_INT, Opcode.ADDRESS_SPACE_CAST)
_CASTS = (*_POINTER_CASTS, Opcode.TRUNC, Opcode.ZEXT, Opcode.SEXT)
# Beyond this many values, the rest are terms as they stand.
_MOST_STEPS = 100
_MOST_DEPTH = 4


class _Reading(Enum):
    """Of a value that has fewer bits than the sum."""

    SIGNED = auto()
    UNSIGNED = auto()
    POSITIVE = auto()  # so both give the same


_Parts = list[tuple[Value, int, _Reading]]


def linear_form(
    layout: Layout, address: Value, bits: int, keeps_spaces: bool = False, depth: int = _MOST_DEPTH
) -> tuple[Terms, int]:
    """The values with their factors, and the constant. The sum has the same low `bits` as the address.

    Casts of pointers are taken to keep those, or with `keeps_spaces` are terms as they stand.
    """
    terms: Counter[Hashable] = Counter()
    constant, pending = 0, [(address, 1, _Reading.SIGNED)]
    for step, (value, factor, reading) in enumerate(pending):
        opcode = value.expression_opcode
        is_open = step < _MOST_STEPS and not (keeps_spaces and opcode in _POINTER_CASTS)
        if (number := _constant(value, reading)) is not None:
            constant += factor * number
        elif is_open and (parts := _parts(layout, value, bits, reading)):
            pending += [(part, factor * multiple, its) for part, multiple, its in parts]
        elif depth and opcode is Opcode.XOR and value.type.width >= bits:
            # A swizzle changes low bits only, so what is added above them can be added afterwards.
            mask, swizzled = sorted(value.operands, key=_used_bits)
            inner, added = linear_form(layout, swizzled, bits, keeps_spaces, depth - 1)
            low = added % (1 << _used_bits(mask))
            terms[inner, low, mask] += factor
            constant += factor * (added - low)
        else:
            terms[value, reading is _Reading.UNSIGNED] += factor
    return frozenset(terms.items()), constant


def _constant(value: Value, reading: _Reading) -> int | None:
    number = value.constant_integer
    return number % (1 << value.type.width) if number and reading is _Reading.UNSIGNED else number


def _used_bits(number: Value, depth: int = _MOST_DEPTH) -> int:
    """All above this many are zero."""
    width, opcode = number.type.width, number.expression_opcode
    if (constant := number.constant_integer) is not None:
        return (constant % (1 << width)).bit_length()
    if not depth or opcode not in (Opcode.AND, Opcode.OR, Opcode.XOR, Opcode.ZEXT, Opcode.SHL):
        return width
    used = [_used_bits(each, depth - 1) for each in number.operands]
    if opcode is Opcode.SHL:
        amount = number.operand(1).constant_integer
        return width if amount is None else min(used[0] + amount % width, width)
    return min(used) if opcode is Opcode.AND else max(used)


def _parts(layout: Layout, value: Value, bits: int, reading: _Reading) -> _Parts:
    if (opcode := value.expression_opcode) is None:
        return []
    operands, size = value.operands, _size(layout, value)
    if opcode in _CASTS:
        if min(size, _size(layout, operands[0])) >= bits:
            return [(operands[0], 1, _Reading.SIGNED)]
        if opcode is Opcode.ZEXT:
            is_positive = isinstance(value, Instruction) and value.extends_positive
            return [(operands[0], 1, _Reading.POSITIVE if is_positive else _Reading.UNSIGNED)]
        keeps_sign = opcode is Opcode.SEXT and reading is not _Reading.UNSIGNED
        return [(operands[0], 1, reading)] if keeps_sign else []
    if opcode is Opcode.GET_ELEMENT_PTR:
        return _indices(layout, value) if size >= bits else []
    is_sum = opcode is Opcode.ADD or (isinstance(value, Instruction) and value.is_disjoint_or)
    if not is_sum and (opcode not in (Opcode.MUL, Opcode.SHL) or not operands[1].constant_integer):
        return []
    if not (inner := _Reading.SIGNED if size >= bits else _of_operands(value, reading)):
        return []
    if is_sum:
        return [(each, 1, inner) for each in operands]
    number = _constant(operands[1], inner)
    assert number
    return [(operands[0], number if opcode is Opcode.MUL else 1 << number % size, inner)]


def _of_operands(value: Value, reading: _Reading) -> _Reading | None:
    """How to read those of a narrow sum or product. None if it may wrap around."""
    if not isinstance(value, Instruction):
        return None
    if value.opcode is Opcode.OR or (value.never_carries and reading is _Reading.UNSIGNED):
        return reading
    if reading is _Reading.POSITIVE and value.never_carries:
        is_negative_factor = value.opcode is Opcode.MUL and (value.operand(1).constant_integer or 0) < 0
        return None if is_negative_factor else reading
    return _Reading.SIGNED if value.never_overflows and reading is not _Reading.UNSIGNED else None


def _size(layout: Layout, value: Value) -> int:
    return 8 * layout.size(value.type) if value.type.kind is TypeKind.POINTER else value.type.width


def _indices(layout: Layout, pointer: Value) -> _Parts:
    base, first, *others = pointer.operands
    type = Instruction(pointer.reference).indexed_type
    parts = [(base, 1), (first, layout.size(type))]
    for index in others:
        if type.kind is not TypeKind.ARRAY:
            return []
        type = type.element
        parts.append((index, layout.size(type)))
    return [(part, factor, _Reading.SIGNED) for part, factor in parts]
