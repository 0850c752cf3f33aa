"""Floats. Those of 16 bits, which a device need not have, are held as integers and computed as wider ones."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from dataclasses import dataclass

from scalepy.ir import Predicate, TypeKind
from scalepy.ir.enums import Outcome

from .code import Code
from .integers import Integer
from .numbers import Extended, Op, Storage

# The bits of each, and of its mantissa.
FORMATS = {
    TypeKind.HALF: (16, 10),
    TypeKind.BFLOAT: (16, 7),
    TypeKind.FLOAT: (32, 23),
    TypeKind.DOUBLE: (64, 52),
}

# The instruction that is also true for unordered operands has the next number.
_COMPARISONS = {
    Outcome.EQUAL: Op.F_ORD_EQUAL,
    Outcome.GREATER: Op.F_ORD_GREATER_THAN,
    Outcome.GREATER | Outcome.EQUAL: Op.F_ORD_GREATER_THAN_EQUAL,
    Outcome.LESS: Op.F_ORD_LESS_THAN,
    Outcome.LESS | Outcome.EQUAL: Op.F_ORD_LESS_THAN_EQUAL,
    Outcome.LESS | Outcome.GREATER: Op.F_ORD_NOT_EQUAL,
}
_TO_NEAREST = 0


@dataclass(frozen=True)
class Real:
    code: Code
    kind: TypeKind
    id: int

    @staticmethod
    def of_bits(kind: TypeKind, bits: Integer) -> Real:
        code = bits.code
        if bits.width == 16:
            return Real(code, kind, bits.id)
        type = code.float_type(bits.width)
        if bits.known is not None:
            return Real(code, kind, code.bits(type, bits.width, bits.known))
        return Real(code, kind, code.value(Op.BITCAST, type, bits.id))

    @staticmethod
    def of_integer(kind: TypeKind, integer: Integer, signed: bool) -> Real:
        code, wide = integer.code, TypeKind.DOUBLE if kind is TypeKind.DOUBLE else TypeKind.FLOAT
        source = integer.resize(32 if integer.width <= 32 else 64, signed)
        op = Op.CONVERT_S_TO_F if signed else Op.CONVERT_U_TO_F
        return Real(code, wide, code.value(op, code.float_type(FORMATS[wide][0]), source.id)).converted(kind)

    @property
    def width(self) -> int:
        return FORMATS[self.kind][0]

    @property
    def ids(self) -> tuple[int, ...]:
        return (self.id,)

    @property
    def type(self) -> int:
        return self.code.integer_type(16) if self.width == 16 else self.code.float_type(self.width)

    def with_ids(self, ids: Sequence[int]) -> Real:
        return Real(self.code, self.kind, *ids)

    def like(self, number: float) -> Real:
        """Not for those of 16 bits."""
        bits = int.from_bytes(struct.pack("<f" if self.width == 32 else "<d", number), "little")
        return Real.of_bits(self.kind, Integer.constant(self.code, self.width, bits))

    def bits(self) -> Integer:
        code, width = self.code, self.width
        return Integer(
            code,
            width,
            (self.id if width == 16 else code.value(Op.BITCAST, code.integer_type(width), self.id),),
        )

    def widened(self) -> Real:
        """As one that devices compute with."""
        if self.kind is TypeKind.BFLOAT:
            return Real.of_bits(TypeKind.FLOAT, self.bits().resize(32) << 16)
        if self.kind is not TypeKind.HALF:
            return self
        code = self.code
        variable, half = _half_variable(code)
        code.do(Op.STORE, variable, self.id)
        first = Integer.constant(code, 64, 0).id
        return Real(
            code, TypeKind.FLOAT, code.extended(Extended.VLOAD_HALF, code.float_type(32), first, half)
        )

    def converted(self, kind: TypeKind) -> Real:
        if kind is self.kind:
            return self
        code, source = self.code, self.widened()
        if kind is TypeKind.HALF:
            variable, half = _half_variable(code)
            first = Integer.constant(code, 64, 0).id
            code.extended(
                Extended.VSTORE_HALF_R, code.type(Op.TYPE_VOID), source.id, first, half, _TO_NEAREST
            )
            return Real(code, kind, code.value(Op.LOAD, code.integer_type(16), variable))
        if kind is TypeKind.BFLOAT:
            bits = source._float_rounded_to_odd()
            rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16
            return Real.of_bits(kind, source.is_nan().select(0x7FFF, rounded).resize(16))
        if kind is source.kind:
            return source
        return Real(code, kind, code.value(Op.F_CONVERT, code.float_type(FORMATS[kind][0]), source.id))

    def _float_rounded_to_odd(self) -> Integer:
        """Its bits, which can be rounded again."""
        nearest = self.converted(TypeKind.FLOAT)
        if self.kind is TypeKind.FLOAT:
            return nearest.bits()
        back, exact = (each.call(Extended.FABS) for each in (nearest.converted(self.kind), self))
        truncated = nearest.bits() - back.compare(Outcome.GREATER, exact).resize(32)
        return truncated | back.compare(Outcome.GREATER | Outcome.LESS, exact).resize(32)

    def truncated(self, width: int, signed: bool) -> Integer:
        """Any value at all, if it does not fit."""
        code, size = self.code, 32 if width <= 32 else 64
        op = Op.CONVERT_F_TO_S if signed else Op.CONVERT_F_TO_U
        return Integer(code, size, (code.value(op, code.integer_type(size), self.widened().id),)).resize(
            width
        )

    def compute(self, op: Op, *others: Real) -> Real:
        operands = [each.widened() for each in (self, *others)]
        result = self.code.value(op, operands[0].type, *(each.id for each in operands))
        return operands[0].with_ids([result]).converted(self.kind)

    def call(self, function: Extended, *others: Real | Integer) -> Real:
        first = self.widened()
        ids = [each.widened().id if isinstance(each, Real) else each.id for each in others]
        return first.with_ids([self.code.extended(function, first.type, first.id, *ids)]).converted(self.kind)

    def compare(self, outcomes: Outcome, other: Real) -> Integer:
        code, ordered = self.code, outcomes & ~Outcome.UNORDERED
        takes_nan = Outcome.UNORDERED in outcomes
        if ordered in _COMPARISONS:
            op = Op(_COMPARISONS[ordered] + takes_nan)
            return Integer(
                code, 1, (code.value(op, code.integer_type(1), self.widened().id, other.widened().id),)
            )
        either = self.is_nan() | other.is_nan()
        return either.select(either.like(takes_nan), either.like(bool(ordered)))

    def is_nan(self) -> Integer:
        return self.compare(Outcome.UNORDERED | Outcome.LESS | Outcome.GREATER, self)

    def is_in_classes(self, classes: int) -> Integer:
        """As llvm.is.fpclass numbers them."""
        bits, sign, normal = self.bits(), 1 << self.width - 1, 1 << FORMATS[self.kind][1]
        infinity = sign - normal
        magnitudes = [(0, 0), (1, normal - 1), (normal, infinity - 1), (infinity, infinity)]
        nans = [(infinity + 1, infinity + normal // 2 - 1), (infinity + normal // 2, sign - 1)]
        ranges = [(bits & sign - 1, each) for each in nans]
        ranges += [(bits ^ sign, each) for each in reversed(magnitudes)] + [
            (bits, each) for each in magnitudes
        ]
        found = Integer.constant(self.code, 1, 0)
        for number, (value, (lowest, highest)) in enumerate(ranges):
            if classes >> number & 1:
                found |= (value - lowest).compare(Predicate.ULE, highest - lowest)
        return found


def _half_variable(code: Code) -> tuple[int, int]:
    """OpenCL converts halves only on their way to or from memory. Gives pointers to an integer and a half."""
    variable = code.variable(code.integer_type(16), 2)
    return variable, code.value(
        Op.BITCAST, code.pointer_type(Storage.FUNCTION, code.float_type(16)), variable
    )
