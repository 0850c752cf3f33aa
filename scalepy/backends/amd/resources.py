"""Reads each kernel's registers, shared memory and stack from a code object."""

import math
import struct
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from scalepy.formats.elf import Elf
from scalepy.formats.fatbin import Condition, ConditionKind, Kernel, Variant
from scalepy.toolchain.targets import Target

METADATA_NOTE = 32
SPILLED_SUFFIX = "$spilled"
# The dynamic array is aligned at least so, after the static variables.
_SHARED_ALIGNMENT = 16
# The symbol of a kernel's descriptor with a stack of a fixed size, and those sizes. The last is the most that
# the hardware has.
STACK_VARIANT = "{}$stack{}"
STACK_SIZES = (4 << 10, 8 << 10, 16 << 10, 32 << 10, 64 << 10, (128 << 10) - 16)
# From CDNA 2 and RDNA 2 on, a thread may have this many and the GPU still holds all its waves.
_FREE_REGISTERS = 64
_ANY_NEED = 2**64 - 1
_RDNA_2 = 10300
_SCALAR_FILE = 800


def read_metadata(code: bytes) -> dict[str, Any]:
    """The code generator's own note, which comes first."""
    import msgpack

    note = next(contents for kind, contents in Elf(code).notes(".note") if kind == METADATA_NOTE)
    return dict(msgpack.unpackb(note))


def with_metadata(code: bytes, metadata: dict[str, Any]) -> bytes:
    import msgpack

    note = msgpack.packb(metadata)
    header = struct.pack("<III", 7, len(note), METADATA_NOTE) + b"AMDGPU\0\0"
    return Elf(code).with_contents(".note", header + note + bytes(-len(note) % 4))


def with_one_note(objects: list[bytes]) -> list[bytes]:
    """HIP may read only the first object's note, so all kernels are listed there."""
    notes = [read_metadata(code) for code in objects]
    for note in notes[1:]:
        notes[0]["amdhsa.kernels"] += note["amdhsa.kernels"]
        note["amdhsa.kernels"] = []
    return list(map(with_metadata, objects, notes))


def kernel_records(code: bytes) -> dict[str, dict[str, int]]:
    return {record[".name"]: record for record in read_metadata(code)["amdhsa.kernels"]}


def measured(
    kernels: tuple[Kernel, ...], records: dict[str, dict[str, int]], library_shared_bytes: Mapping[str, int]
) -> tuple[Kernel, ...]:
    """The device library's own shared memory must not count against what a program may ask for."""
    return tuple(
        replace(
            kernel,
            registers=records[kernel.name][".vgpr_count"],
            shared_bytes=records[kernel.name][".group_segment_fixed_size"],
            stack_bytes=records[kernel.name][".private_segment_fixed_size"],
            variants=_spilled_variants(records, kernel, library_shared_bytes[kernel.name])
            + _variants(records, kernel),
        )
        for kernel in kernels
    )


def _variants(records: dict[str, dict[str, int]], kernel: Kernel) -> tuple[Variant, ...]:
    lean = tuple(each for each in kernel.variants if _is_lean(records[each.symbol], records[kernel.name]))
    return _stack_variants(records, kernel.name) or lean


def _stack_variants(records: dict[str, dict[str, int]], name: str, taken: int = 0) -> tuple[Variant, ...]:
    """A kernel whose stack has no known bound always runs with a fixed one: the largest if none is enough.

    `taken` bytes of each go to frames that the runtime does not know of.
    """
    return tuple(
        Variant(
            symbol,
            (Condition(ConditionKind.STACK, 0, _ANY_NEED if size == STACK_SIZES[-1] else size - taken),),
        )
        for size in STACK_SIZES
        if (symbol := STACK_VARIANT.format(name, size)) in records
    )


def _spilled_variants(records: dict[str, dict[str, int]], kernel: Kernel, spared: int) -> tuple[Variant, ...]:
    if (name := kernel.name + SPILLED_SUFFIX) not in records:
        return ()
    spilled = Condition(ConditionKind.SPILLED, 0, math.ceil(spared / _SHARED_ALIGNMENT) * _SHARED_ALIGNMENT)
    own, general = (records[each][".private_segment_fixed_size"] for each in (name, kernel.name))
    variants = (*_stack_variants(records, name, max(own - general, 0)), Variant(name, ()))
    return tuple(each._replace(conditions=(spilled, *each.conditions)) for each in variants)


def _is_lean(variant: dict[str, int], general: dict[str, int]) -> bool:
    """Fewer instructions do not make up for spills, or for fewer waves."""
    spills_more = variant[".private_segment_fixed_size"] > general[".private_segment_fixed_size"]
    return not spills_more and variant[".vgpr_count"] <= max(general[".vgpr_count"], _FREE_REGISTERS)


def report(name: str, record: dict[str, int], target: Target) -> list[str]:
    """What -Xptxas -v prints of a kernel, in ptxas's words where they apply."""
    registers, stack = record[".vgpr_count"], record[".private_segment_fixed_size"]
    calls = " and more for its calls" if record.get(".uses_dynamic_stack") else ""
    lines = [
        f"Compiling entry function '{name}' for '{target.name}'",
        f"Used {registers} registers, {record['.sgpr_count']} scalar registers, "
        f"{record['.group_segment_fixed_size']} bytes smem, {stack} bytes stack frame{calls}",
        *pressure(record, target),
    ]
    return [f"scalepy info  : {line}" for line in lines]


def pressure(record: dict[str, int], target: Target) -> list[str]:
    """What a kernel's need of registers costs it."""
    waves, most_waves = occupancy(target, record[".vgpr_count"], record[".sgpr_count"])
    return [
        f"{record['.vgpr_spill_count']} register spills, "
        f"{record['.sgpr_spill_count']} scalar register spills",
        f"Registers allow an occupancy of {waves} of {most_waves} waves per SIMD",
    ]


def occupancy(target: Target, registers: int, scalar_registers: int) -> tuple[int, int]:
    """How many waves a SIMD's registers can hold, and how many it can run at most."""
    if "unified_registers" in target.features:
        file, granule, most = 512, 8, 8
    elif "large_register_file" in target.features:
        file, granule, most = 1536, 24, 16
    elif target.wave_size == 64:
        file, granule, most = 256, 4, 10
    elif target.isa_version < _RDNA_2:
        file, granule, most = 1024, 8, 20
    else:
        file, granule, most = 1024, 16, 16
    waves = min(most, file // granule // math.ceil(max(registers, 1) / granule))
    if target.wave_size == 64:  # On RDNA every wave has all of its scalar registers.
        waves = min(waves, _SCALAR_FILE // max(scalar_registers, 1))
    return waves, most
