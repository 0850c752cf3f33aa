"""Gives each access of the source a probe for the checker, before the optimiser can move, widen or drop it.

First the source's own functions are inlined and their variables put in registers. That makes up no access,
and shows which variable most pointers point into.
"""

from collections.abc import Iterator
from typing import NamedTuple

from scalepy.analysis import addresses
from scalepy.ir import Builder, Function, Instruction, Machine, Module, Opcode, Type, TypeKind, Value, ir_pass
from scalepy.ir.spaces import CONSTANT, PRIVATE, SHARED

from .object_offsets import Offsets
from .probes import Prober

_SPLIT = "function(sroa<preserve-cfg>)"
_INLINING = f"{_SPLIT},cgscc(inline,{_SPLIT}),function(early-cse,adce),globaldce"
_WIDEST_ACCESS = 16
_LARGEST_VARIABLE = 2**31 - 1
# On the loads that the source makes, as against those that are pieces of a structure's copy.
_WRITTEN = "scalepy.written"


class _Access(NamedTuple):
    instruction: Instruction
    pointer: Value
    writes: bool
    size: Value
    alignment: int


@ir_pass
def prepare(module: Module) -> None:
    """On the front end's own IR, before any pass has split a structure or an array into registers."""
    for function in _own_functions(module):
        _prepare(module, function)


@ir_pass
def run(module: Module, machine: Machine) -> None:
    _inline_own_functions(module, machine)
    for function in _own_functions(module):
        offsets, updated = Offsets(module), set()
        for access in reversed(list(_accesses(module, function))):
            if access.instruction.opcode in (Opcode.ATOMIC_RMW, Opcode.CMPXCHG):
                updated.add(access.pointer.without_casts())
            root = offsets.root(access.pointer)
            _probe_bounds(module, access, offsets)
            if (root or access.pointer).type.address_space not in (PRIVATE, CONSTANT):
                _probe(module, access, access.pointer.without_casts() in updated)


def _own_functions(module: Module) -> list[Function]:
    """The device libraries have no lines."""
    return [function for function in module.definitions if function.location]


def _prepare(module: Module, function: Function) -> None:
    offsets = Offsets(module)
    for access in _accesses(module, function):
        instruction = access.instruction
        # Splitting an array into registers drops an access at a constant place outside it.
        if access.pointer.expression_opcode is Opcode.GET_ELEMENT_PTR:
            _probe_bounds(module, access, offsets, only_constant=True)
        if instruction.opcode in (Opcode.LOAD, Opcode.STORE):
            # The first member of an aligned structure is read by itself, and needs only its own alignment.
            size = access.size.constant_integer or 1
            instruction.alignment = min(instruction.alignment, size & -size)
            instruction.set_metadata(_WRITTEN)


def _inline_own_functions(module: Module, machine: Machine) -> None:
    library = {
        each.name: each.has_attribute("alwaysinline")
        for each in module.definitions
        if not each.location and not each.has_attribute("noinline")
    }
    for function in filter(None, map(module.function, library)):
        function.remove_attribute("alwaysinline")
        function.add_attribute("noinline")
    module.run(_INLINING, machine)
    for function in filter(None, map(module.function, library)):
        function.remove_attribute("noinline")
        if library[function.name]:
            function.add_attribute("alwaysinline")


def _accesses(module: Module, function: Function) -> Iterator[_Access]:
    for each in function.instructions(
        Opcode.LOAD, Opcode.STORE, Opcode.ATOMIC_RMW, Opcode.CMPXCHG, Opcode.CALL
    ):
        if each.opcode is not Opcode.CALL:
            data = (
                each if each.opcode is Opcode.LOAD else each.operand(0 if each.opcode is Opcode.STORE else 1)
            )
            size = Value.integer(64, module.layout.stored_size(data.type))
            yield _Access(each, addresses.address(each), each.opcode is not Opcode.LOAD, size, each.alignment)
        elif each.callee.name.startswith(("llvm.memcpy", "llvm.memmove", "llvm.memset")):
            target, source, size, _ = each.arguments
            yield _Access(each, target, True, size, each.argument_alignment(0))
            if source.type.kind is TypeKind.POINTER:
                yield _Access(each, source, False, size, each.argument_alignment(1))


def _size(prober: Prober, access: _Access) -> tuple[int, Value | None]:
    """A probe's size, and its value if that is to hold the size."""
    if 0 < (size := access.size.constant_integer or 0) <= _LARGEST_VARIABLE:
        return size, None
    return 0, prober.builder.cast(Opcode.TRUNC, access.size, Type.integer(32))


def _probe_bounds(module: Module, access: _Access, offsets: Offsets, only_constant: bool = False) -> None:
    root = offsets.root(access.pointer)
    if not root or not 0 < (room := offsets.size(root)) <= _LARGEST_VARIABLE:
        return
    offset = offsets.offset(access.pointer, access.instruction)
    start, length = offset.constant_integer, access.size.constant_integer
    if start is None or length is None:
        if only_constant:
            return
    elif 0 <= start <= room - length:
        return
    prober = Prober(module, access.instruction)
    size, value = _size(prober, access)
    space = (
        "in_local"
        if isinstance(root, Instruction)
        else "in_shared"
        if root.type.address_space == SHARED
        else ""
    )
    prober.add(f"bounds {space} {'writes' if access.writes else ''}", size, room, offset, value)


def _probe(module: Module, access: _Access, is_updated_later: bool) -> None:
    instruction, prober = access.instruction, Prober(module, access.instruction)
    is_load, is_call = instruction.opcode is Opcode.LOAD, instruction.opcode is Opcode.CALL
    names = ["write" if access.writes else "read"]
    # A plain read may make the first guess for a compare-and-swap, or spare an atomic minimum.
    if not is_call and (instruction.is_atomic or instruction.is_volatile or (is_load and is_updated_later)):
        names.append("relaxed")
    if instruction.opcode in (Opcode.ATOMIC_RMW, Opcode.CMPXCHG):
        if not instruction.is_exchange:
            names.append("updates")
        if instruction.has_scope("workgroup"):
            names.append("block_scope")
    if (
        is_load
        and not instruction.metadata(_WRITTEN)
        and all(user.opcode is Opcode.STORE for user in instruction.using_instructions())
    ):
        names.append("may_be_unset")
    size, value = _size(prober, access)
    if instruction.opcode is Opcode.STORE and (value := _hash(prober.builder, instruction.operand(0), size)):
        names.append("has_value")
    prober.add(" ".join(names), size, min(access.alignment, _WIDEST_ACCESS), access.pointer, value)


def _hash(builder: Builder, value: Value, size: int) -> Value | None:
    kind, word = value.type.kind, Type.integer(32)
    is_odd_vector = kind is TypeKind.VECTOR and (
        value.type.element.kind is TypeKind.POINTER or 0 < value.type.element.width < 8
    )
    if kind in (TypeKind.STRUCT, TypeKind.ARRAY) or is_odd_vector or size > _WIDEST_ACCESS:
        return None
    conversion = {TypeKind.POINTER: Opcode.PTR_TO_INT, TypeKind.INTEGER: Opcode.ZEXT}.get(
        kind, Opcode.BITCAST
    )
    bits = builder.cast(conversion, value, Type.integer(8 * size))
    total = builder.cast(Opcode.ZEXT if size <= 4 else Opcode.TRUNC, bits, word)
    for shift in range(32, 8 * size, 32):
        part = builder.cast(
            Opcode.TRUNC, builder.binary(Opcode.LSHR, bits, Value.integer(8 * size, shift)), word
        )
        total = builder.binary(
            Opcode.ADD, builder.binary(Opcode.MUL, total, Value.integer(32, 0x01000193)), part
        )
    return total
