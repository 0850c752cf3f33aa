"""Reads each kernel's registers, shared memory and stack from a cubin."""

import struct
from collections.abc import Iterator
from dataclasses import replace

from scalepy.formats.elf import Elf
from scalepy.formats.fatbin import Image, Kind
from scalepy.toolchain.targets import Target

# Records of a cubin's .nv.info section.
_SIZED_RECORD = 4
_REGISTER_COUNT = 0x2F
_STACK_SIZE = 0x12
_UNBOUNDED = 0xFFFFFFFF
# From sm_90, a kernel's shared section starts with what the driver keeps for itself.
_RESERVED_SHARED_BYTES = 1024


def cubin_image(ptx: Image, target: Target, code: bytes) -> Image:
    """The image of a cubin that ptxas made from `ptx`."""
    cubin = Elf(code)
    records = dict(_cubin_records(cubin))
    sizes = {section.name: section.size for section in cubin.sections}
    reserved = _RESERVED_SHARED_BYTES if ".nv.shared.reserved.0" in sizes else 0
    kernels = tuple(
        replace(
            kernel,
            registers=records.get((kernel.name, _REGISTER_COUNT), 0),
            shared_bytes=max(sizes.get(f".nv.shared.{kernel.name}", 0) - reserved, 0),
            stack_bytes=records.get((kernel.name, _STACK_SIZE), 0) % _UNBOUNDED,
        )
        for kernel in ptx.kernels
    )
    return replace(ptx, kind=Kind.CUBIN, target=target.name, code=code, kernels=kernels, source=b"")


def registers_in(code: bytes) -> dict[str, int]:
    """By symbol."""
    return {name: count for (name, kind), count in _cubin_records(Elf(code)) if kind == _REGISTER_COUNT}


def _cubin_records(cubin: Elf) -> Iterator[tuple[tuple[str, int], int]]:
    names, data, position = cubin.symbols(), cubin.contents(".nv.info"), 0
    while position < len(data):
        form, attribute, size = struct.unpack_from("<BBH", data, position)
        position += 4
        if form == _SIZED_RECORD:
            if attribute in (_REGISTER_COUNT, _STACK_SIZE):
                symbol, value = struct.unpack_from("<II", data, position)
                yield (names[symbol][0], attribute), value
            position += size
