"""Loads, stores, atomic operations, and casts between address spaces."""

import math

from scalepy.backends.spirv.primitives import NUMBERS
from scalepy.ir import Instruction, Predicate, Type, TypeKind, Value
from scalepy.ir.enums import Ordering, Update

from .code import Code, Unsupported
from .integers import Integer
from .numbers import Capability, Op, Scope, Storage
from .reals import Real
from .scalars import Pointer, Scalar, bits_of, of_bits, select, width_of

_VOLATILE, _ALIGNED = 1, 2
_SEMANTICS = {
    Ordering.ACQUIRE: 0x2,
    Ordering.RELEASE: 0x4,
    Ordering.ACQUIRE_RELEASE: 0x8,
    Ordering.SEQUENTIAL: 0x10,
}
_SHARED_AND_GLOBAL = 0x300
_UPDATES = {
    Update.XCHG: Op.ATOMIC_EXCHANGE,
    Update.ADD: Op.ATOMIC_I_ADD,
    Update.SUB: Op.ATOMIC_I_SUB,
    Update.AND: Op.ATOMIC_AND,
    Update.OR: Op.ATOMIC_OR,
    Update.XOR: Op.ATOMIC_XOR,
    Update.MAX: Op.ATOMIC_S_MAX,
    Update.MIN: Op.ATOMIC_S_MIN,
    Update.UMAX: Op.ATOMIC_U_MAX,
    Update.UMIN: Op.ATOMIC_U_MIN,
}
# What a null pointer becomes in shared memory, where zero is an address.
_NULL_OFFSET = -1


class Memory:
    def __init__(self, code: Code) -> None:
        """Declares a function's first parameter, the shared memory. A driver aligns that for its type."""
        self._code = code
        self._variables: list[int] = []
        unit = code.type(Op.TYPE_VECTOR, code.integer_type(64), NUMBERS["room_unit"] // 8)
        self._buffer_type = code.pointer_type(Storage.WORKGROUP, unit)
        self._use(code.parameter(self._buffer_type))

    def skip_room(self, units: Integer) -> None:
        """That of the other blocks in the work-group."""
        self._use(self._code.value(Op.PTR_ACCESS_CHAIN, self._buffer_type, self.buffer, units.id))

    def _use(self, buffer: int) -> None:
        self.buffer = buffer
        self._shared = self._code.value(Op.BITCAST, self._code.pointer_type(Storage.WORKGROUP), buffer)

    def variable(self, type: int, alignment: int) -> Pointer:
        code = self._code
        first = code.value(Op.BITCAST, code.pointer_type(Storage.FUNCTION), code.variable(type, alignment))
        self._variables.append(first)
        self._touch(first)
        return self._generic(first)

    def _touch(self, variable: int) -> None:
        """PoCL lets a block's threads share a variable, unless it is named on both sides of a barrier."""
        self._code.value(Op.LOAD, self._code.integer_type(8), variable, _VOLATILE)

    def cast(self, pointer: Pointer, storage: Storage) -> Pointer:
        code = self._code
        if pointer.storage is storage:
            return pointer
        if pointer.storage is not Storage.GENERIC:
            generic: Scalar = self._generic(self._typed(pointer))
            if pointer.storage is Storage.WORKGROUP:
                null = Pointer.at(Storage.GENERIC, Integer.constant(code, 64, 0))
                generic = select(pointer.bits().compare(Predicate.EQ, _NULL_OFFSET), null, generic)
            assert isinstance(generic, Pointer)
            return self.cast(generic, storage)
        if storage is not Storage.WORKGROUP:
            return Pointer(
                code, storage, code.value(Op.GENERIC_CAST_TO_PTR, code.pointer_type(storage), pointer.id)
            )
        address = pointer.bits()
        offset = address - self._generic(self._shared).bits()
        return Pointer(code, storage, address.compare(Predicate.EQ, 0).select(_NULL_OFFSET, offset).id)

    def load(self, access: Instruction, pointer: Pointer, offset: int, type: Type) -> Scalar:
        """One scalar of what the instruction loads."""
        code, width = self._code, width_of(type)
        if _is_atomic(access, pointer, width):
            return of_bits(type, self._atomic(Op.ATOMIC_LOAD, access, pointer.moved(offset), width))
        if type.kind in (TypeKind.FLOAT, TypeKind.DOUBLE):
            return Real(code, type.kind, self._read(access, pointer, offset, code.float_type(width)))
        size, starts = _pieces(width)
        ids = [self._read(access, pointer, offset + start, code.integer_type(size)) for start in starts]
        if access.is_atomic and access.ordering.acquires:
            self.fence(access)
        return of_bits(type, Integer.joined([Integer(code, size, (each,)) for each in ids]).resize(width))

    def store(self, access: Instruction, pointer: Pointer, offset: int, value: Scalar) -> None:
        width = 64 if isinstance(value, Pointer) else value.width
        if _is_atomic(access, pointer, width):
            place = self._atomic_place(access, pointer.moved(offset), width)
            self._code.do(Op.ATOMIC_STORE, *place, bits_of(value).id)
        elif isinstance(value, Real) and width > 16:
            self._write(access, pointer, offset, value)
        else:
            if access.is_atomic and access.ordering.releases:
                self.fence(access)
            size, starts = _pieces(width)
            pieces = bits_of(value).resize(size * len(starts)).pieces(size)
            for start, piece in zip(starts, pieces, strict=True):
                self._write(access, pointer, offset + start, piece)

    def copy(self, call: Instruction, target: Pointer, source: Pointer, size: Integer) -> None:
        if size.known != 0:
            alignment = min(map(call.argument_alignment, (0, 1)))
            self._code.do(
                Op.COPY_MEMORY_SIZED, self._typed(target), self._typed(source), size.id, _ALIGNED, alignment
            )

    def update(self, access: Instruction, pointer: Pointer, value: Scalar) -> Scalar:
        bits = bits_of(value)
        if access.update not in _UPDATES:
            raise Unsupported(f"the atomic operation {access.update.name.lower()} has {bits.width} bits")
        return of_bits(
            access.type, self._atomic(_UPDATES[access.update], access, pointer, bits.width, bits.id)
        )

    def compare_and_swap(
        self, access: Instruction, pointer: Pointer, expected: Scalar, desired: Scalar
    ) -> list[Scalar]:
        old, new = bits_of(expected), bits_of(desired)
        on_failure = Ordering.ACQUIRE if access.ordering.acquires else Ordering.MONOTONIC
        operands = self._semantics(on_failure), new.id, old.id
        found = self._atomic(Op.ATOMIC_COMPARE_EXCHANGE, access, pointer, old.width, *operands)
        return [of_bits(access.operand(1).type, found), found.compare(Predicate.EQ, old)]

    def fence(self, access: Instruction) -> None:
        if not access.has_scope("singlethread"):
            self._code.do(Op.MEMORY_BARRIER, self._scope(access), self._semantics(access.ordering))

    def barrier(self) -> None:
        group = self._code.word(Scope.WORKGROUP)
        self._code.do(Op.CONTROL_BARRIER, group, group, self._semantics(Ordering.SEQUENTIAL))
        for variable in self._variables:
            self._touch(variable)

    def _generic(self, specific: int) -> Pointer:
        code = self._code
        return Pointer(
            code,
            Storage.GENERIC,
            code.value(Op.PTR_CAST_TO_GENERIC, code.pointer_type(Storage.GENERIC), specific),
        )

    def _typed(self, pointer: Pointer, target: int = 0) -> int:
        """A real pointer: to bytes, or to the given type."""
        code, result = self._code, pointer.id
        to_bytes, wanted = (code.pointer_type(pointer.storage, each) for each in (0, target))
        if pointer.storage is Storage.WORKGROUP:
            result = code.value(Op.PTR_ACCESS_CHAIN, to_bytes, self._shared, result)
        return result if wanted == to_bytes else code.value(Op.BITCAST, wanted, result)

    def _read(self, access: Instruction, pointer: Pointer, offset: int, type: int) -> int:
        return self._code.value(
            Op.LOAD, type, self._typed(pointer.moved(offset), type), *_manner(access, offset)
        )

    def _write(self, access: Instruction, pointer: Pointer, offset: int, value: Integer | Real) -> None:
        self._code.do(
            Op.STORE, self._typed(pointer.moved(offset), value.type), value.id, *_manner(access, offset)
        )

    def _atomic(self, op: Op, access: Instruction, pointer: Pointer, width: int, *operands: int) -> Integer:
        code, place = self._code, self._atomic_place(access, pointer, width)
        return Integer(code, width, (code.value(op, code.integer_type(width), *place, *operands),))

    def _atomic_place(self, access: Instruction, pointer: Pointer, width: int) -> tuple[int, int, int]:
        if width not in (32, 64):
            raise Unsupported(f"an atomic operation has {width} bits")
        if width == 64:
            self._code.capabilities.add(Capability.INT64_ATOMICS)
        typed = self._typed(pointer, self._code.integer_type(width))
        return typed, self._scope(access), self._semantics(access.ordering)

    def _scope(self, access: Instruction) -> int:
        if access.is_atomic and (access.has_scope("block") or access.has_scope("singlethread")):
            return self._code.word(Scope.WORKGROUP)
        return self._code.word(
            Scope.DEVICE if access.is_atomic and access.has_scope("device") else Scope.CROSS_DEVICE
        )

    def _semantics(self, ordering: Ordering) -> int:
        return self._code.word(_SEMANTICS.get(ordering, 0) | _SHARED_AND_GLOBAL)


def _is_atomic(access: Instruction, pointer: Pointer, width: int) -> bool:
    """In CUDA, a volatile access also goes past the caches that other blocks do not share."""
    is_coherent = (
        access.is_volatile and pointer.storage is Storage.CROSS_WORKGROUP and 8 * access.alignment >= width
    )
    return width in (32, 64) and (access.is_atomic or is_coherent)


def _pieces(width: int) -> tuple[int, range]:
    """The width of the integers that hold this many bits in memory, and the offset of each."""
    stored = -(-width // 8)
    size = math.gcd(stored, 8)
    return 8 * size, range(0, stored, size)


def _manner(access: Instruction, offset: int) -> tuple[int, int]:
    address = access.operands[-1]
    # A driver would drop an access at null, which must fault.
    is_kept = access.is_volatile or access.is_atomic or address == Value.null(address.type)
    return _ALIGNED | _VOLATILE if is_kept else _ALIGNED, math.gcd(access.alignment, offset)
