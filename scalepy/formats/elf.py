"""As much of 64-bit little-endian ELF as we need: sections, symbols and notes.

Every compile uses this, and importing pyelftools would cost each 40 ms. LLVM's own reader ends the process on
a damaged file. Neither can replace a section.
"""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from scalepy.toolchain.errors import ScalepyError

MAGIC = b"\x7fELF\x02\x01"

_SECTION = struct.Struct("<IIQQQQIIQQ")
_SYMBOL = struct.Struct("<IBBHQQ")
_SEGMENT = struct.Struct("<I4xQ16xQ16x")
# The types of section from program data to notes.
_IN_FILE = range(1, 8)
_OFFSET_AND_SIZE = 24
_EXTENDED_INDEX = 0xFFFF
_RELOCATABLE = 1


@dataclass(frozen=True)
class Section:
    name: str
    address: int
    offset: int
    size: int
    link: int
    # Where the section's own header lies in the file.
    header_offset: int


class Elf:
    def __init__(self, data: bytes) -> None:
        self.data = data
        try:
            self.sections = self._read_sections()
        except (struct.error, IndexError, ValueError, OverflowError):
            raise ScalepyError("the ELF file is truncated or corrupt") from None

    def _read_sections(self) -> list[Section]:
        (table,) = struct.unpack_from("<Q", self.data, 0x28)
        count, names_index = struct.unpack_from("<HH", self.data, 0x3C)
        if not table:
            return []
        # Numbers too large for the file header are kept in the first section's.
        first = _SECTION.unpack_from(self.data, table)
        positions = range(table, table + (count or first[5]) * _SECTION.size, _SECTION.size)
        headers = [_SECTION.unpack_from(self.data, position) for position in positions]
        names = headers[first[6] if names_index == _EXTENDED_INDEX else names_index][4]
        return [
            Section(self._string(names + name), address, offset, size, link, position)
            for (name, _, _, address, offset, size, link, *_), position in zip(
                headers, positions, strict=True
            )
        ]

    def _string(self, offset: int) -> str:
        return self.data[offset : self.data.index(0, offset)].decode(errors="replace")

    def section(self, name: str) -> Section | None:
        return next((section for section in self.sections if section.name == name), None)

    def contents(self, name: str) -> bytes:
        """Empty if there is no such section."""
        section = self.section(name)
        return self.data[section.offset : section.offset + section.size] if section else b""

    @property
    def is_relocatable(self) -> bool:
        return self.data[16] == _RELOCATABLE

    def symbols(self) -> list[tuple[str, bool]]:
        """The name of each, and whether the file defines it."""
        try:
            table = self.section(".symtab")
            names = self.sections[table.link].offset if table else 0
            records = _SYMBOL.iter_unpack(self.contents(".symtab"))
            return [(self._string(names + name), section != 0) for name, _, _, section, _, _ in records]
        except (struct.error, IndexError, ValueError, OverflowError):
            raise ScalepyError("the ELF file is truncated or corrupt") from None

    def symbol_contents(self, wanted: set[str]) -> dict[str, bytes]:
        """The bytes of symbols that the file defines."""
        symbols = zip(self.symbols(), _SYMBOL.iter_unpack(self.contents(".symtab")), strict=True)
        found = {}
        for (name, _), (_, _, _, index, value, size) in symbols:
            if name in wanted:
                start = self.sections[index].offset + value - self.sections[index].address
                found[name] = self.data[start : start + size]
        return found

    def functions(self) -> dict[str, bytes]:
        """The code of each in a linked file, which has it all in .text."""
        text, function = self.contents(".text"), 2
        (start,) = (section.address for section in self.sections if section.name == ".text")
        symbols = zip(self.symbols(), _SYMBOL.iter_unpack(self.contents(".symtab")), strict=True)
        return {
            name: text[value - start :][:size]
            for (name, _), (_, kind, _, _, value, size) in symbols
            if kind & 0xF == function
        }

    def notes(self, section: str) -> Iterator[tuple[int, bytes]]:
        """The type and content of each."""
        data, position = self.contents(section), 0
        while position < len(data):
            name_size, size, type = struct.unpack_from("<III", data, position)
            position += 12 + name_size + -name_size % 4
            yield type, data[position : position + size]
            position += size + -size % 4

    def with_contents(self, name: str, contents: bytes) -> bytes:
        """The file with new contents, of any size, for a section of a relocatable object."""
        section = self.section(name)
        if section is None:
            raise ScalepyError(f"internal error: the object has no section {name}")
        patched = bytearray(self.data + bytes(-len(self.data) % 16))
        struct.pack_into(
            "<QQ", patched, section.header_offset + _OFFSET_AND_SIZE, len(patched), len(contents)
        )
        return bytes(patched + contents)


def is_whole(data: bytes) -> bool:
    """Whether the tables that end a linked file are there, and lead only to places inside it."""
    try:
        headers = [_SECTION.unpack_from(data, section.header_offset) for section in Elf(data).sections]
        (table,), (count,) = struct.unpack_from("<Q", data, 0x20), struct.unpack_from("<H", data, 0x38)
        segments = [_SEGMENT.unpack_from(data, table + index * _SEGMENT.size) for index in range(count)]
    except (ScalepyError, struct.error, OverflowError):
        return False
    return (
        data.startswith(MAGIC)
        and len(headers) > 1
        and headers[-1][1] != 0
        and all(offset + size <= len(data) for _, type, _, _, offset, size, *_ in headers if type in _IN_FILE)
        and all(type != 0 and offset + size <= len(data) for type, offset, size in segments)
    )
