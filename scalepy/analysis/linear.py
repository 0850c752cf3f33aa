"""Writes an address as a sum of multiples of other values, to show when two differ by a constant."""

from collections import Counter
from collections.abc import Hashable

from scalepy.ir import Instruction, Layout, Opcode, TypeKind, Value

Terms = frozenset[tuple[Hashable, int]]

_CASTS = (
    Opcode.INT_TO_PTR,
    Opcode.PTR_TO_INT,
    Opcode.ADDRESS_SPACE_CAST,
    Opcode.TRUNC,
    Opcode.ZEXT,
    Opcode.SEXT,
)
# Beyond this many values, the rest are terms as they stand.
_MOST_STEPS = 100
_MOST_DEPTH = 4


def linear_form(layout: Layout, address: Value, bits: int, depth: int = _MOST_DEPTH) -> tuple[Terms, int]:
    """The values with their factors, and the constant. The sum has the same low `bits` as the address.

    Casts between address spaces are taken to keep those.
    """
    terms: Counter[Hashable] = Counter()
    constant, pending = 0, [(address, 1)]
    for step, (value, factor) in enumerate(pending):
        if (number := value.constant_integer) is not None:
            constant += factor * number
        elif step < _MOST_STEPS and (parts := _parts(layout, value, bits)):
            pending += [(part, factor * multiple) for part, multiple in parts]
        elif depth and value.expression_opcode is Opcode.XOR and value.type.width >= bits:
            # A swizzle changes low bits only, so what is added above them can be added afterwards.
            mask, swizzled = sorted(value.operands, key=_used_bits)
            inner, added = linear_form(layout, swizzled, bits, depth - 1)
            low = added % (1 << _used_bits(mask))
            terms[inner, low, mask] += factor
            constant += factor * (added - low)
        else:
            terms[value] += factor
    return frozenset(terms.items()), constant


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


def _parts(layout: Layout, value: Value, bits: int) -> list[tuple[Value, int]]:
    opcode = value.expression_opcode
    if opcode is None or _size(layout, value) < bits:
        return []
    operands = value.operands
    if opcode in _CASTS:
        return [(operands[0], 1)] if _size(layout, operands[0]) >= bits else []
    if opcode is Opcode.GET_ELEMENT_PTR:
        return _indices(layout, value)
    if opcode is Opcode.ADD or (isinstance(value, Instruction) and value.is_disjoint_or):
        return [(each, 1) for each in operands]
    if opcode in (Opcode.MUL, Opcode.SHL) and (number := operands[1].constant_integer) is not None:
        return [(operands[0], number if opcode is Opcode.MUL else 1 << number % _size(layout, value))]
    return []


def _size(layout: Layout, value: Value) -> int:
    return 8 * layout.size(value.type) if value.type.kind is TypeKind.POINTER else value.type.width


def _indices(layout: Layout, pointer: Value) -> list[tuple[Value, int]]:
    base, first, *others = pointer.operands
    type = Instruction(pointer.reference).indexed_type
    parts = [(base, 1), (first, layout.size(type))]
    for index in others:
        if type.kind is not TypeKind.ARRAY:
            return []
        type = type.element
        parts.append((index, layout.size(type)))
    return parts
