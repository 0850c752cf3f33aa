"""Writes and reads the fat binary, as docs/formats.md specifies it."""

import contextlib
import struct
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, IntFlag
from typing import Any, NamedTuple

from scalepy.toolchain.errors import ScalepyError

from . import archive, elf

MAGIC = b"SCALEPY\0"
VERSION = 2
SECTION = ".nv_fatbin"
# In code for the debugger, the path of its mirror on the host.
MIRROR_SYMBOL = "__scalepy_mirror"
# Zstandard's level for each of nvcc's modes of compression.
LEVELS = {"none": 0, "speed": 1, "default": 3, "balance": 9, "size": 19}

_HEADER = struct.Struct("<8sIIQII")
_IMAGE = struct.Struct("<II16s40s")
_STORAGE = struct.Struct("<QQQIIQ")
_INDEX = struct.Struct("<QQQIIQ")
_SOURCE = struct.Struct("<QQ")
_KERNEL = struct.Struct("<QQIIIIIIQI4x")
_KERNEL_1 = struct.Struct("<QQIIIIIIQ")
_PARAMETER = struct.Struct("<II")
_VARIANT = struct.Struct("<QQI4x")
_CONDITION = struct.Struct("<IIQ")
_VARIABLE = struct.Struct("<QQII")

_HAS_CHECKSUM = 1
_PLAIN, _ZSTANDARD = 0, 1
_ANY_CAPABILITY, _STACK_VARIANTS, _HAS_SOURCE = 1, 2, 4
# A body unpacks to at most this many times its size, so a small file cannot ask for much memory.
_MOST_GROWTH = 1024
_SKIPPABLE_FRAME = 0x184D2A50


class Kind(IntEnum):
    CUBIN = 1
    PTX = 2
    AMD = 3
    BITCODE = 4
    SPIRV = 5


class KernelFlag(IntFlag):
    REPORTS = 1
    HEAP = 2
    UNUSED = 4
    LONG_LAUNCH_INFO = 8
    IGNORES_DYNAMIC_SHARED = 16
    RUNTIME_API = 32
    LAUNCHES = 64


class VariableFlag(IntFlag):
    CONSTANT = 1
    MANAGED = 2


class ConditionKind(IntEnum):
    NEAR = 1
    STACK = 2
    SPILLED = 3
    BITS = 4
    DISTINCT = 5
    LEAN = 7
    SIZED = 9
    RIVAL = 10
    OWN = 11


class Condition(NamedTuple):
    kind: ConditionKind
    parameter: int
    value: int


class Variant(NamedTuple):
    """Other code for a kernel, which may run in its place when all the conditions hold."""

    symbol: str
    conditions: tuple[Condition, ...]

    @property
    def is_rival(self) -> bool:
        """Whether it may run in the place of the last variant before it that is none."""
        return any(each.kind is ConditionKind.RIVAL for each in self.conditions)


@dataclass(frozen=True)
class Kernel:
    name: str
    # The offset and size of each.
    parameters: tuple[tuple[int, int], ...]
    flags: int = 0
    max_threads: int = 0
    registers: int = 0
    shared_bytes: int = 0
    stack_bytes: int = 0
    # The best comes first.
    variants: tuple[Variant, ...] = ()


@dataclass(frozen=True)
class Variable:
    name: str
    size: int
    alignment: int
    flags: int = 0


@dataclass(frozen=True)
class Image:
    kind: Kind
    capability: int
    target: str
    code: bytes
    kernels: tuple[Kernel, ...] = ()
    variables: tuple[Variable, ...] = ()
    # What more variants can be made from, once the program has run. A cubin has only the id of its PTX's.
    source: bytes = b""
    source_id: int = 0

    @property
    def file_contents(self) -> bytes:
        """The code, as other tools take it from a file."""
        return self.code.removesuffix(b"\0") if self.kind is Kind.PTX else self.code


def as_loadable_file(binary: bytes) -> bytes:
    """The one image of a fat binary, bare if its own format describes its kernels, as only NVIDIA's do."""
    image = unpack(binary)[0]
    return image.file_contents if image.kind in (Kind.CUBIN, Kind.PTX) else binary


def pack(images: Sequence[Image], compression: str = "none") -> bytes:
    """`compression` is one of LEVELS."""
    data = bytearray(_HEADER.size + _IMAGE.size * len(images))
    for number, image in enumerate(images):
        body = _body(image)
        method, stored = _compressed(body, LEVELS[compression])
        place = _append(data, stored), len(stored), len(body)
        storage = _STORAGE.pack(*place, method, _flags(image), image.source_id)
        position = _HEADER.size + number * _IMAGE.size
        _IMAGE.pack_into(data, position, image.kind, image.capability, image.target.encode(), storage)
    checksum = zlib.crc32(memoryview(data)[_HEADER.size :])
    _HEADER.pack_into(data, 0, MAGIC, VERSION, len(images), len(data), checksum, _HAS_CHECKSUM)
    return bytes(data)


def _flags(image: Image) -> int:
    """What a program's start must know of an image, without unpacking it."""
    flags = _HAS_SOURCE if image.source else 0
    if any(variable.name == "__scalepy_any_capability" for variable in image.variables):
        flags |= _ANY_CAPABILITY
    variants = (variant for kernel in image.kernels for variant in kernel.variants)
    if any(each.kind == ConditionKind.STACK for variant in variants for each in variant.conditions):
        flags |= _STACK_VARIANTS
    return flags


def _append(data: bytearray, content: bytes) -> int:
    offset = len(data)
    data += content
    data += bytes(-len(content) % 8)
    return offset


def _body(image: Image) -> bytes:
    data = bytearray(_INDEX.size)
    if image.source:
        data += _SOURCE.pack(_INDEX.size + _SOURCE.size, len(image.source))
        _append(data, image.source)

    def name(text: str) -> int:
        return _append(data, text.encode() + b"\0")

    def table(record: struct.Struct, rows: Sequence[tuple[int, ...]]) -> tuple[int, int]:
        return _append(data, b"".join(record.pack(*row) for row in rows)), len(rows)

    def kernel_row(kernel: Kernel) -> tuple[int, ...]:
        variants = [(name(each.symbol), *table(_CONDITION, each.conditions)) for each in kernel.variants]
        usage = kernel.max_threads, kernel.registers, kernel.shared_bytes, kernel.stack_bytes
        parameters = table(_PARAMETER, kernel.parameters)
        return name(kernel.name), *parameters, kernel.flags, *usage, *table(_VARIANT, variants)

    kernels, kernel_count = table(_KERNEL, [kernel_row(kernel) for kernel in image.kernels])
    rows = [(name(each.name), each.size, each.alignment, each.flags) for each in image.variables]
    variables, variable_count = table(_VARIABLE, rows)
    code = _append(data, image.code)
    _INDEX.pack_into(data, 0, code, len(image.code), kernels, kernel_count, variable_count, variables)
    return bytes(data)


def _compressed(body: bytes, level: int) -> tuple[int, bytes]:
    if not level:
        return _PLAIN, body
    import zstandard

    frame = zstandard.compress(body, level)
    if len(frame) * _MOST_GROWTH < len(body):
        padding = len(body) // _MOST_GROWTH - len(frame)
        frame += struct.pack("<II", _SKIPPABLE_FRAME, padding) + bytes(padding)
    return _ZSTANDARD, frame


def _decompressed(stored: memoryview, method: int, size: int) -> bytes:
    if method == _PLAIN and size == len(stored):
        return bytes(stored)
    import zstandard

    try:
        is_bounded = size <= len(stored) * _MOST_GROWTH and zstandard.frame_content_size(stored) == size
        if method != _ZSTANDARD or not is_bounded:
            raise ValueError
        return zstandard.decompress(stored)
    except zstandard.ZstdError as error:
        raise ValueError from error


@contextlib.contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (struct.error, ValueError, OverflowError):
        raise ScalepyError("the fat binary is truncated or corrupt") from None


class _Reader:
    """No two records share bytes, so reading more than there are shows damage, and bounds the work."""

    def __init__(self, data: bytes, version: int) -> None:
        self.data = data
        self.version = version
        self._unread = len(data)

    def span(self, offset: int, size: int) -> memoryview:
        self._unread -= size
        if offset + size > len(self.data) or self._unread < 0:
            raise ValueError
        return memoryview(self.data)[offset : offset + size]

    def name(self, offset: int) -> str:
        return str(self.span(offset, self.data.index(0, offset) - offset), "utf-8")

    def table(self, record: struct.Struct, offset: int, count: int) -> list[tuple[Any, ...]]:
        return list(record.iter_unpack(self.span(offset, count * record.size)))

    def contents(self, index: bytes) -> tuple[bytes, tuple[Kernel, ...], tuple[Variable, ...]]:
        code, code_size, kernels, kernel_count, variable_count, variables = _INDEX.unpack_from(index)
        kernel_rows = self.table(_KERNEL_1 if self.version == 1 else _KERNEL, kernels, kernel_count)
        variable_rows = self.table(_VARIABLE, variables, variable_count)
        return (
            bytes(self.span(code, code_size)),
            tuple(self._kernel(*row) for row in kernel_rows),
            tuple(Variable(self.name(name), *rest) for name, *rest in variable_rows),
        )

    def source(self) -> bytes:
        return bytes(self.span(*_SOURCE.unpack_from(self.data, _INDEX.size)))

    def _kernel(self, name_offset: int, parameters: int, count: int, *rest: int) -> Kernel:
        name = self.name(name_offset)
        flags, threads, registers, shared, stack, *places = rest
        variants = _near_variant_1(name, *places) if self.version == 1 else self._variants(*places)
        parameter_rows = tuple(self.table(_PARAMETER, parameters, count))
        return Kernel(name, parameter_rows, flags, threads, registers, shared, stack, tuple(variants))

    def _variants(self, offset: int, count: int) -> Iterator[Variant]:
        known = set(ConditionKind)
        for symbol, *place in self.table(_VARIANT, offset, count):
            rows = self.table(_CONDITION, *place)
            if all(kind in known for kind, _, _ in rows):
                conditions = tuple(Condition(ConditionKind(kind), *rest) for kind, *rest in rows)
                yield Variant(self.name(symbol), conditions)


def _near_variant_1(kernel: str, mask: int) -> Iterator[Variant]:
    if mask:
        marked = (index for index in range(mask.bit_length()) if mask >> index & 1)
        yield Variant(
            f"{kernel}$near", tuple(Condition(ConditionKind.NEAR, each, 1 << 30) for each in marked)
        )


class FatBinary:
    """The one at `start`, checked against its CRC. Only `images` unpacks anything."""

    def __init__(self, data: bytes, start: int = 0) -> None:
        with _reporting_damage():
            magic, self.version, count, self.size, checksum, flags = _HEADER.unpack_from(data, start)
            if magic != MAGIC:
                raise ScalepyError("this is not a scalepy fat binary")
            if self.version > VERSION:
                raise ScalepyError(f"the fat binary has version {self.version}; upgrade scalepy to read it")
            self.data = data[start : start + self.size]
            records = _Reader(self.data, self.version).table(_IMAGE, _HEADER.size, count)
            if flags & _HAS_CHECKSUM and checksum != zlib.crc32(memoryview(self.data)[_HEADER.size :]):
                raise ValueError
            if not (self.version and records and len(self.data) == self.size):
                raise ValueError
            if not all(kind for kind, *_ in records):
                raise ValueError
            self._records = [
                (Kind(kind), capability, target.rstrip(b"\0").decode(), place)
                for kind, capability, target, place in records
                if kind in set(Kind)
            ]

    @property
    def targets(self) -> list[str]:
        return [target for _, _, target, _ in self._records]

    @property
    def has_bitcode(self) -> bool:
        return any(kind is Kind.BITCODE for kind, *_ in self._records)

    def images(self) -> list[Image]:
        whole, images = _Reader(self.data, self.version), []
        with _reporting_damage():
            for kind, capability, target, place in self._records:
                if self.version == 1:
                    images.append(Image(kind, capability, target, *whole.contents(place)))
                    continue
                offset, stored_size, size, method, flags, source_id = _STORAGE.unpack(place)
                body = _decompressed(whole.span(offset, stored_size), method, size)
                reader = _Reader(body, self.version)
                source = reader.source() if flags & _HAS_SOURCE else b""
                images.append(Image(kind, capability, target, *reader.contents(body), source, source_id))
            if not all(map(_is_whole, images)):
                raise ValueError
        return images


def unpack(data: bytes) -> list[Image]:
    """The images of the fat binary at the start of `data`."""
    return FatBinary(data).images()


def _is_whole(image: Image) -> bool:
    """This is all that protects a fat binary that has no checksum."""
    if image.kind is Kind.PTX:
        return image.code.find(0) == len(image.code) - 1 >= 0
    return bool(image.code) if image.kind in (Kind.BITCODE, Kind.SPIRV) else elf.is_whole(image.code)


def binaries_in(data: bytes, section: str = SECTION) -> Iterator[FatBinary]:
    """Each fat binary in an executable, library, object, archive or fat binary file."""
    if data.startswith(archive.MAGIC):
        for _, member in archive.members(data):
            yield from binaries_in(member, section)
        return
    if data.startswith(elf.MAGIC):
        data = elf.Elf(data).contents(section)
    elif not data.startswith(MAGIC):
        return
    position = 0
    while (position := data.find(MAGIC, position)) >= 0:
        binary = FatBinary(data, position)
        yield binary
        position += binary.size


def find_all(data: bytes, section: str = SECTION) -> Iterator[list[Image]]:
    """The images of each fat binary in a file."""
    return (binary.images() for binary in binaries_in(data, section))


def targets_in(data: bytes) -> set[str]:
    return {target for binary in binaries_in(data) for target in binary.targets}
