"""Every value of LLVM's is a list of scalars: integers, floats and pointers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from scalepy.backends.spirv.placement import members
from scalepy.ir import Layout, Type, TypeKind
from scalepy.ir.spaces import GENERIC, PRIVATE, SHARED

from .code import Code, Unsupported
from .integers import Integer
from .numbers import Op, Storage
from .reals import FORMATS, Real

AGGREGATES = (TypeKind.STRUCT, TypeKind.ARRAY, TypeKind.VECTOR)


def storage_of(space: int) -> Storage:
    if space == SHARED:
        return Storage.WORKGROUP
    return Storage.GENERIC if space in (GENERIC, PRIVATE) else Storage.CROSS_WORKGROUP


@dataclass(frozen=True)
class Pointer:
    """To bytes. One to shared memory is an offset into the kernel's buffer, so that 32 bits can hold it."""

    code: Code
    storage: Storage
    id: int

    @staticmethod
    def at(storage: Storage, address: Integer) -> Pointer:
        code = address.code
        if storage is Storage.WORKGROUP:
            return Pointer(code, storage, address.resize(32).resize(64, signed=True).id)
        if address.known == 0:
            return Pointer(code, storage, code.declare(Op.CONSTANT_NULL, code.pointer_type(storage)))
        return Pointer(
            code, storage, code.value(Op.CONVERT_U_TO_PTR, code.pointer_type(storage), address.resize(64).id)
        )

    @property
    def ids(self) -> tuple[int, ...]:
        return (self.id,)

    @property
    def type(self) -> int:
        code = self.code
        return code.integer_type(64) if self.storage is Storage.WORKGROUP else code.pointer_type(self.storage)

    def with_ids(self, ids: Sequence[int]) -> Pointer:
        return Pointer(self.code, self.storage, *ids)

    def bits(self) -> Integer:
        code = self.code
        if self.storage is Storage.WORKGROUP:
            return Integer(code, 64, (self.id,))
        return Integer(code, 64, (code.value(Op.CONVERT_PTR_TO_U, code.integer_type(64), self.id),))

    def moved(self, distance: Integer | int) -> Pointer:
        if distance == 0:
            return self
        step = distance if isinstance(distance, Integer) else Integer.constant(self.code, 64, distance)
        op = Op.I_ADD if self.storage is Storage.WORKGROUP else Op.PTR_ACCESS_CHAIN
        return self.with_ids([self.code.value(op, self.type, self.id, step.id)])


Scalar = Integer | Real | Pointer
_Same = TypeVar("_Same", bound=Scalar)


def select(condition: Integer, chosen: _Same, other: _Same) -> Scalar:
    pairs = zip(chosen.ids, other.ids, strict=True)
    return chosen.with_ids([chosen.code.value(Op.SELECT, chosen.type, condition.id, *pair) for pair in pairs])


def leaves(layout: Layout, type: Type) -> list[tuple[int, Type]]:
    """The type of each scalar, and its offset in memory."""
    if type.kind not in AGGREGATES:
        return [(0, type)]
    return [
        (start + offset, leaf)
        for start, member in members(layout, type)
        for offset, leaf in leaves(layout, member)
    ]


def width_of(type: Type) -> int:
    if type.kind in FORMATS:
        return FORMATS[type.kind][0]
    if type.kind not in (TypeKind.INTEGER, TypeKind.POINTER):
        raise Unsupported(f"a value has the type {type}")
    return type.width or 64


def bits_of(scalar: Scalar) -> Integer:
    return scalar if isinstance(scalar, Integer) else scalar.bits()


def of_bits(type: Type, bits: Integer) -> Scalar:
    if type.kind is TypeKind.POINTER:
        return Pointer.at(storage_of(type.address_space), bits)
    return Real.of_bits(type.kind, bits) if type.kind in FORMATS else bits


def reinterpreted(scalars: Sequence[Scalar], types: Sequence[Type]) -> list[Scalar]:
    """The scalars have one type, and so have the results."""
    sources, width = list(map(bits_of, scalars)), width_of(types[0])
    if sources[0].width != width:
        size = math.gcd(sources[0].width, width, 64)
        pieces, count = [piece for each in sources for piece in each.pieces(size)], width // size
        sources = [Integer.joined(pieces[start : start + count]) for start in range(0, len(pieces), count)]
    return [of_bits(*pair) for pair in zip(types, sources, strict=True)]
