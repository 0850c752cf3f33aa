"""Integers of any width, as SPIR-V's booleans and its integers of 8, 16, 32 and 64 bits."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from scalepy.ir import Opcode, Predicate

from .code import Code, Unsupported
from .numbers import Extended, Op

_OPERATIONS = {
    Opcode.ADD: Op.I_ADD,
    Opcode.SUB: Op.I_SUB,
    Opcode.MUL: Op.I_MUL,
    Opcode.UDIV: Op.U_DIV,
    Opcode.SDIV: Op.S_DIV,
    Opcode.UREM: Op.U_MOD,
    Opcode.SREM: Op.S_REM,
    Opcode.SHL: Op.SHIFT_LEFT_LOGICAL,
    Opcode.LSHR: Op.SHIFT_RIGHT_LOGICAL,
    Opcode.ASHR: Op.SHIFT_RIGHT_ARITHMETIC,
    Opcode.AND: Op.BITWISE_AND,
    Opcode.OR: Op.BITWISE_OR,
    Opcode.XOR: Op.BITWISE_XOR,
}
_LOGIC = {Opcode.AND: Op.LOGICAL_AND, Opcode.OR: Op.LOGICAL_OR, Opcode.XOR: Op.LOGICAL_NOT_EQUAL}
_SHIFTS = (Opcode.SHL, Opcode.LSHR, Opcode.ASHR)
_SIGNED = (Opcode.SDIV, Opcode.SREM, Opcode.ASHR)
_COMPARISONS = {
    Predicate.EQ: Op.I_EQUAL,
    Predicate.NE: Op.I_NOT_EQUAL,
    Predicate.UGT: Op.U_GREATER_THAN,
    Predicate.UGE: Op.U_GREATER_THAN_EQUAL,
    Predicate.ULT: Op.U_LESS_THAN,
    Predicate.ULE: Op.U_LESS_THAN_EQUAL,
    Predicate.SGT: Op.S_GREATER_THAN,
    Predicate.SGE: Op.S_GREATER_THAN_EQUAL,
    Predicate.SLT: Op.S_LESS_THAN,
    Predicate.SLE: Op.S_LESS_THAN_EQUAL,
}
BINARY_OPCODES = frozenset(_OPERATIONS)


def limb_width(width: int) -> int:
    return 1 if width == 1 else min(max(8, 1 << (width - 1).bit_length()), 64)


def limb_count(width: int) -> int:
    return -(-width // 64)


@dataclass(frozen=True)
class Integer:
    """The lowest limb comes first. The bits of a limb beyond the width are zero."""

    code: Code
    width: int
    ids: tuple[int, ...]
    # Its value, if it is a constant.
    known: int | None = None

    @staticmethod
    def constant(code: Code, width: int, number: int) -> Integer:
        number, size = number % (1 << width), limb_width(width)
        limbs = (number >> 64 * index & (1 << size) - 1 for index in range(limb_count(width)))
        return Integer(
            code, width, tuple(code.bits(code.integer_type(size), size, each) for each in limbs), number
        )

    @staticmethod
    def joined(pieces: Sequence[Integer]) -> Integer:
        """Of pieces of one width, which divides 64. The lowest comes first."""
        size = pieces[0].width
        width, limbs = size * len(pieces), []
        for start in range(0, len(pieces), 64 // size):
            limb, *others = (each.resize(limb_width(width)) for each in pieces[start : start + 64 // size])
            for index, other in enumerate(others, 1):
                limb |= other << index * size
            limbs.append(limb.id)
        return Integer(pieces[0].code, width, tuple(limbs))

    def pieces(self, size: int) -> list[Integer]:
        """The size divides both 64 and the width."""
        limbs = self._limbs
        return [(limbs[start // 64] >> start % 64).resize(size) for start in range(0, self.width, size)]

    @property
    def id(self) -> int:
        (only,) = self.ids
        return only

    @property
    def type(self) -> int:
        """Of each limb."""
        return self.code.integer_type(limb_width(self.width))

    @property
    def _limbs(self) -> list[Integer]:
        return [Integer(self.code, limb_width(self.width), (each,)) for each in self.ids]

    @property
    def _whole_width(self) -> int:
        return max(8, limb_width(self.width)) * len(self.ids)

    def with_ids(self, ids: Sequence[int]) -> Integer:
        return Integer(self.code, self.width, tuple(ids))

    def like(self, other: Integer | int) -> Integer:
        return other if isinstance(other, Integer) else Integer.constant(self.code, self.width, other)

    def _emit(self, op: Op, other: Integer) -> Integer:
        pairs = zip(self.ids, other.ids, strict=True)
        return self.with_ids([self.code.value(op, self.type, *pair) for pair in pairs])

    def select(self, chosen: Integer | int, other: Integer | int) -> Integer:
        """By this one bit. One of the two must be an `Integer`."""
        model = chosen if isinstance(chosen, Integer) else other
        assert isinstance(model, Integer)
        pairs = zip(model.like(chosen).ids, model.like(other).ids, strict=True)
        return model.with_ids([self.code.value(Op.SELECT, model.type, self.id, *pair) for pair in pairs])

    def resize(self, width: int, signed: bool = False) -> Integer:
        if width == self.width:
            return self
        if self.width == 1:
            return self.select(Integer.constant(self.code, width, -1 if signed else 1), 0)
        limbs, size = self._limbs[: limb_count(width)], limb_width(width)
        if width == 1:
            return (limbs[0] & 1).compare(Predicate.NE, 0)
        signed &= width > self.width
        if signed and (spare := self._whole_width - self.width):
            limbs[-1] = (limbs[-1] << spare).binary(Opcode.ASHR, spare)
        if size != limbs[0].width:
            op = Op.S_CONVERT if signed else Op.U_CONVERT
            limbs = [
                Integer(self.code, size, (self.code.value(op, self.code.integer_type(size), limbs[0].id),))
            ]
        if missing := limb_count(width) - len(limbs):
            limbs += [limbs[-1].binary(Opcode.ASHR, 63) if signed else limbs[-1].like(0)] * missing
        if width % size and (signed or width < self.width):
            limbs[-1] &= (1 << width % size) - 1
        return Integer(self.code, width, tuple(limb.id for limb in limbs))

    def binary(self, opcode: Opcode, operand: Integer | int) -> Integer:
        other = self.like(operand)
        if opcode in _LOGIC:
            return self._emit((_LOGIC if self.width == 1 else _OPERATIONS)[opcode], other)
        if opcode in _SHIFTS and other.known == 0:
            return self
        if (whole := self._whole_width) != self.width:
            left, right = (each.resize(whole, opcode in _SIGNED) for each in (self, other))
            return left.binary(opcode, right).resize(self.width)
        if len(self.ids) > 1:
            return Integer.joined(_wide(opcode, self._limbs, other._limbs))
        if other.known is None and opcode in _SHIFTS:
            other &= self.width - 1  # A result that is never used must still be a value.
        if other.known is None and opcode in (Opcode.SDIV, Opcode.SREM):
            # The lowest number by -1 stops a CPU, and wraps on a GPU.
            negates = other.compare(Predicate.EQ, -1)
            result = self._emit(_OPERATIONS[opcode], negates.select(1, other))
            return negates.select(-self, result) if opcode is Opcode.SDIV else result
        return self._emit(_OPERATIONS[opcode], other)

    def compare(self, predicate: Predicate, operand: Integer | int) -> Integer:
        other, code, signed = self.like(operand), self.code, predicate >= Predicate.SGT
        if self.width == 1 or (signed and self._whole_width != self.width):
            left, right = (each.resize(self._whole_width, signed) for each in (self, other))
            return left.compare(predicate, right)
        if len(self.ids) == 1:
            return Integer(
                code, 1, (code.value(_COMPARISONS[predicate], code.integer_type(1), self.id, other.id),)
            )
        unsigned = Predicate(predicate - Predicate.SGT + Predicate.UGT) if signed else predicate
        pairs = list(zip(self._limbs, other._limbs, strict=True))
        result = pairs[0][0].compare(unsigned, pairs[0][1])
        for index, (left, right) in enumerate(pairs[1:], 2):
            differing = left.compare(predicate if index == len(pairs) else unsigned, right)
            result = left.compare(Predicate.EQ, right).select(result, differing)
        return result

    def leading_zeros(self) -> Integer:
        count = None
        for index, limb in enumerate(self.resize(self._whole_width)._limbs):
            own = limb.with_ids([self.code.extended(Extended.CLZ, limb.type, limb.id)])
            own += self.width - limb.width * (index + 1)
            count = limb.compare(Predicate.EQ, 0).select(count, own) if count else own
        assert count
        return count.resize(self.width)

    def ones(self) -> Integer:
        limbs = self.resize(self._whole_width)._limbs
        first, *others = (
            each.with_ids([self.code.value(Op.BIT_COUNT, each.type, each.id)]) for each in limbs
        )
        return sum(others, first).resize(self.width)

    def __add__(self, other: Integer | int) -> Integer:
        return self.binary(Opcode.ADD, other)

    def __sub__(self, other: Integer | int) -> Integer:
        return self.binary(Opcode.SUB, other)

    def __mul__(self, other: Integer | int) -> Integer:
        return self.binary(Opcode.MUL, other)

    def __and__(self, other: Integer | int) -> Integer:
        return self.binary(Opcode.AND, other)

    def __or__(self, other: Integer | int) -> Integer:
        return self.binary(Opcode.OR, other)

    def __xor__(self, other: Integer | int) -> Integer:
        return self.binary(Opcode.XOR, other)

    def __lshift__(self, other: Integer | int) -> Integer:
        return self.binary(Opcode.SHL, other)

    def __rshift__(self, other: Integer | int) -> Integer:
        return self.binary(Opcode.LSHR, other)

    def __invert__(self) -> Integer:
        return self ^ -1

    def __neg__(self) -> Integer:
        return self.like(0) - self


def _wide(opcode: Opcode, left: list[Integer], right: list[Integer]) -> list[Integer]:
    if opcode in _SHIFTS:
        return _shifted(opcode, left, right[0])
    if opcode is Opcode.ADD:
        return _sum(left, right, 0)
    if opcode is Opcode.SUB:
        return _sum(left, [~limb for limb in right], 1)
    if opcode is not Opcode.MUL:
        raise Unsupported(f"integers of {64 * len(left)} bits are divided by a power of two")
    total = [left[0].like(0)] * len(left)
    for index, factor in enumerate(right):
        reaching = left[: len(left) - index]
        total[index:] = _sum(total[index:], [each * factor for each in reaching], 0)
        highs = [
            each.code.extended(Extended.U_MUL_HI, each.type, each.id, factor.id) for each in reaching[:-1]
        ]
        total[index + 1 :] = _sum(total[index + 1 :], [factor.with_ids([each]) for each in highs], 0)
    return total


def _sum(left: list[Integer], right: list[Integer], carry: Integer | int) -> list[Integer]:
    limbs: list[Integer] = []
    for one, other in zip(left, right, strict=True):
        partial = one + other
        limbs.append(partial + carry)
        carry = (partial.compare(Predicate.ULT, one) | limbs[-1].compare(Predicate.ULT, partial)).resize(64)
    return limbs


def _shifted(opcode: Opcode, limbs: list[Integer], amount: Integer) -> list[Integer]:
    is_left = opcode is Opcode.SHL
    fill = limbs[-1].binary(Opcode.ASHR, 63) if opcode is Opcode.ASHR else amount.like(0)
    # In this order, bits move towards the start of the list.
    limbs = limbs[::-1] if is_left else limbs
    for step in (1 << bit for bit in range((len(limbs) - 1).bit_length())):
        moves = (amount & 64 * step).compare(Predicate.NE, 0)
        limbs = [moves.select(*pair) for pair in zip(limbs[step:] + [fill] * step, limbs, strict=True)]
    pairs = list(itertools.pairwise([*limbs, fill]))
    if is_left:
        return [own << amount | next >> 1 >> ~amount for own, next in reversed(pairs)]
    return [own >> amount | next << 1 << ~amount for own, next in pairs]
