"""Describes an AMD kernel whose stack has no known bound again, once for each of several fixed sizes.

HIP gives such a kernel at most 16 KiB. Each new descriptor starts the same code, and the runtime launches the
one that suits the program's limit.
"""

import struct
from typing import Any

from scalepy.formats.elf import Elf
from scalepy.ir import Function, Machine, Module, Opcode

from .passes import add_near_variants, add_own_variants
from .resources import STACK_SIZES, STACK_VARIANT, read_metadata, with_metadata

# A descriptor's stack size, the distance to its code, and its properties, each after the bytes before it.
_DESCRIPTOR = struct.Struct("<4sI8sq32sH6s")
_DYNAMIC_STACK = 1 << 11


def largest_callee(module: Module) -> int:
    """The most bytes of local variables that one call can need, with the calls that it makes by name."""
    depths: dict[Function, int] = {}
    for root in module.definitions:
        pending = [] if root.is_kernel else [(root, False)]
        while pending:
            function, is_ready = pending.pop()
            if is_ready:
                deepest = max((depths[callee] for callee in _callees(function)), default=0)
                depths[function] = _local_bytes(module, function) + deepest
            elif function not in depths:
                depths[function] = 0  # The program's limit covers recursion.
                pending += [(function, True), *((callee, False) for callee in _callees(function))]
    return max(depths.values(), default=0)


def _callees(function: Function) -> list[Function]:
    return [call.callee for call in function.instructions(Opcode.CALL) if isinstance(call.callee, Function)]


def _local_bytes(module: Module, function: Function) -> int:
    return sum(
        module.layout.size(slot.allocated_type) * (slot.operand(0).constant_integer or 0)
        for slot in function.instructions(Opcode.ALLOCA)
    )


def with_fixed_stacks(code: bytes, callee_bytes: int, machine: Machine, version: int) -> list[bytes]:
    """The objects to link in place of `code`, which is a relocatable code object of that version."""
    elf, metadata = Elf(code), read_metadata(code)
    shortcuts = (add_near_variants.SUFFIX, add_own_variants.SUFFIX)
    general = [each for each in metadata["amdhsa.kernels"] if not each[".name"].endswith(shortcuts)]
    unbounded = [record for record in general if record.get(".uses_dynamic_stack")]
    if not unbounded:
        return [code]
    originals = elf.symbol_contents({record[".symbol"] for record in unbounded})
    lines, records = [], metadata["amdhsa.kernels"]
    for record in unbounded:
        least = min(
            record[".private_segment_fixed_size"] + callee_bytes + STACK_SIZES[0] // 2, STACK_SIZES[-1]
        )
        for size in (size for size in STACK_SIZES if size >= least):
            records.append(_record(record, size))
            lines += _descriptor(originals[record[".symbol"]], record[".name"], records[-1][".name"], size)
    return [
        with_metadata(code, metadata),
        machine.assemble("\n".join(lines), {"amdhsa_code_object_version": version}),
    ]


def _record(general: dict[str, Any], size: int) -> dict[str, Any]:
    name = STACK_VARIANT.format(general[".name"], size)
    changes = {".private_segment_fixed_size": size, ".uses_dynamic_stack": False}
    return general | changes | {".name": name, ".symbol": f"{name}.kd"}


def _descriptor(general: bytes, kernel: str, name: str, size: int) -> list[str]:
    shared, _, arguments, _, registers, properties, rest = _DESCRIPTOR.unpack(general)
    changed = _DESCRIPTOR.pack(shared, size, arguments, 0, registers, properties & ~_DYNAMIC_STACK, rest)
    symbol = f"{name}.kd"
    return [
        # HIP lists kernels by their function symbols. This code never runs.
        *(".text", *_label(name, "function", 4), "s_endpgm"),
        *(".rodata", ".p2align 6", *_label(symbol, "object", len(changed))),
        _bytes(changed[:16]),
        f'.quad "{kernel}"@rel64 - "{symbol}"',
        _bytes(changed[24:]),
    ]


def _label(name: str, kind: str, size: int) -> list[str]:
    attributes = [f'.type "{name}", @{kind}', f'.size "{name}", {size}']
    return [f'.globl "{name}"', f'.protected "{name}"', *attributes, f'"{name}":']


def _bytes(data: bytes) -> str:
    return ".byte " + ",".join(map(str, data))
