"""Finds the PTX in NVIDIA's fat binary container, and the containers in a program."""

import struct
from pathlib import Path
from typing import NamedTuple

from scalepy.toolchain.errors import ScalepyError

from .elf import Elf

MAGIC = struct.pack("<I", 0xBA55ED50)
_SECTION = ".nv_fatbin"
_PTX_SECTION = ".nv_debug_ptx_txt"
_CORRUPT = "this NVIDIA fat binary is truncated or corrupt"
# Magic, version, size of this header, size of the entries.
_HEADER = struct.Struct("<4sHHQ")
# Kind, size of this header, of the padded contents and of the compressed ones; capability; flags; plain size.
_ENTRY = struct.Struct("<H2xIQI8xI8xQ8xQ")
_PTX, _MACHINE_CODE = 1, 2
_LZ4, _ZSTANDARD = 0x2000, 0x8000
_LARGEST_TEXT = 1 << 30


class NoPtx(ScalepyError):
    def __init__(self, owner: str = "") -> None:
        """`owner` is the path of the program or library, if that is known."""
        advice = "build it with -arch=compute_86 and without -rdc, or with scalepy"
        if Path(owner).name.startswith("libtorch"):
            advice = "PyTorch's wheels are so built; install conda-forge's pytorch-gpu, which holds PTX"
        super().__init__(
            f"{owner or 'this module'} holds only NVIDIA's machine code, and no PTX, "
            f"so it cannot run on an AMD GPU; {advice}"
        )


class _Entry(NamedTuple):
    kind: int
    capability: int
    # As it lies in the container, with its header.
    stored: memoryview
    contents: memoryview
    flags: int
    plain_size: int


def containers(executable: bytes) -> list[bytes]:
    """Those of an executable, a library or an object."""
    elf = Elf(executable)
    section = elf.section(_SECTION)
    data = executable[section.offset : section.offset + section.size] if section else b""
    found, start = [], 0
    while (start := data.find(MAGIC, start)) >= 0 and start + _HEADER.size <= len(data):
        _, _, header_size, size = _HEADER.unpack_from(data, start)
        found.append(data[start : start + header_size + size])
        start += max(header_size + size, _HEADER.size)
    return found


def _entries(container: bytes, wanted_kind: int) -> list[_Entry]:
    try:
        _, _, position, size = _HEADER.unpack_from(container)
        end, found = position + size, []
        while position < end:
            kind, header_size, size, packed_size, capability, flags, plain_size = _ENTRY.unpack_from(
                container, position
            )
            stored = memoryview(container)[position : position + header_size + size]
            if header_size < _ENTRY.size or len(stored) != header_size + size or plain_size > _LARGEST_TEXT:
                raise ScalepyError(_CORRUPT)
            if not flags & (_LZ4 | _ZSTANDARD):
                packed_size = plain_size = size
            found.append(
                _Entry(kind, capability, stored, stored[header_size:][:packed_size], flags, plain_size)
            )
            position += len(stored)
    except struct.error:
        raise ScalepyError(_CORRUPT) from None
    return [entry for entry in found if entry.kind == wanted_kind]


def _unpacked(entry: _Entry) -> bytes:
    import lz4.block
    import zstandard

    try:
        if entry.flags & _LZ4:
            return bytes(lz4.block.decompress(entry.contents, entry.plain_size))
        if entry.flags & _ZSTANDARD:
            return zstandard.ZstdDecompressor().stream_reader(entry.contents).read(entry.plain_size)
    except (lz4.block.LZ4BlockError, zstandard.ZstdError, ValueError):
        raise ScalepyError(_CORRUPT) from None
    return bytes(entry.contents)


def holds_code(container: bytes) -> bool:
    """False for the one that nvcc's link step adds to a program: machine code with no function in it."""
    machine_code = map(_unpacked, _entries(container, _MACHINE_CODE))
    return bool(_entries(container, _PTX)) or any(b".text." in code for code in machine_code)


def _best(container: bytes, capability: int) -> _Entry:
    """The newest PTX that is no newer than `capability`; failing that, the oldest."""
    if not (entries := _entries(container, _PTX)):
        raise NoPtx
    return min(entries, key=lambda entry: (entry.capability > capability, abs(entry.capability - capability)))


def best_ptx(container: bytes, capability: int) -> bytes:
    return _unpacked(_best(container, capability)).partition(b"\0")[0]


def with_best_ptx(container: bytes, capability: int) -> bytes:
    """A container that holds nothing else. This unpacks nothing."""
    stored = _best(container, capability).stored
    return _HEADER.pack(MAGIC, 1, _HEADER.size, len(stored)) + stored


def plain_size(source: bytes) -> int:
    """Of the PTX in a container, or of text."""
    return (
        sum(entry.plain_size for entry in _entries(source, _PTX)) if source.startswith(MAGIC) else len(source)
    )


def ptx_of_cubin(cubin: bytes) -> bytes:
    """Under -lineinfo, ptxas keeps its input in the cubin, with a zero after each line."""
    elf = Elf(cubin)
    if elf.is_relocatable or not (lines := elf.contents(_PTX_SECTION)):
        raise NoPtx
    return lines.replace(b"\0", b"\n")
