"""What a running program saw of its launches, as docs/formats.md specifies it."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from scalepy.toolchain.errors import ScalepyError

from .fatbin import Condition, ConditionKind, FatBinary

# A launch is described by 32-bit words: the grid's three sizes, the block's, and then the argument buffer.
GRID, BLOCK, ARGUMENTS = 0, 12, 24
_WORD = struct.Struct("<I")
_RECORD = struct.Struct("<III")
_WANTS_VARIANT, _WANTS_RIVALS = 1, 2


@dataclass(frozen=True)
class Facts:
    """The bits that some launches have in common. Bit 0 is the lowest of the first word."""

    mask: int = 0
    bits: int = 0

    @staticmethod
    def that(offset: int, width: int, value: int) -> Facts:
        """The `width` bits at a byte's offset hold the value."""
        return Facts((1 << width) - 1 << 8 * offset, value << 8 * offset)

    @staticmethod
    def tested_by(conditions: Iterable[Condition]) -> Facts:
        facts = Facts()
        for kind, word, value in conditions:
            if kind is ConditionKind.BITS:
                facts |= Facts(value >> 32 << 32 * word, value % 2**32 << 32 * word)
        return facts

    def __or__(self, other: Facts) -> Facts:
        return Facts(self.mask | other.mask, self.bits | other.bits)

    def __and__(self, other: Facts) -> Facts:
        mask = self.mask & other.mask & ~(self.bits ^ other.bits)
        return Facts(mask, self.bits & mask)

    def implies(self, other: Facts) -> bool:
        return self & other == other

    def value(self, offset: int, width: int) -> int | None:
        """Of the `width` bits at a byte's offset, if all of them are known."""
        field = (1 << width) - 1
        return self.bits >> 8 * offset & field if self.mask >> 8 * offset & field == field else None

    def conditions(self) -> Iterator[Condition]:
        for word in range(-(-self.mask.bit_length() // 32)):
            mask, bits = (each >> 32 * word & 0xFFFFFFFF for each in (self.mask, self.bits))
            if mask:
                yield Condition(ConditionKind.BITS, word, mask << 32 | bits)


# For each kernel's name, the facts of each group of its launches.
Seen = dict[str, list[Facts]]


@dataclass(frozen=True)
class Request:
    target: str
    binary: FatBinary
    # The launches that fit no variant, and those that came often enough to be timed.
    seen: Seen
    repeated: Seen

    @staticmethod
    def parse(data: bytes) -> Request:
        target, _, rest = data[1:].partition(b"\0")
        binary = FatBinary(rest)
        try:
            return Request(target.decode(), binary, *_seen_in(rest, binary.size))
        except (struct.error, UnicodeError):
            raise ScalepyError("the list of launches is damaged") from None


def _seen_in(data: bytes, position: int) -> tuple[Seen, Seen]:
    seen: Seen = {}
    repeated: Seen = {}
    while position < len(data):
        name_size, word_count, wants = _RECORD.unpack_from(data, position)
        record = struct.Struct(f"<{_RECORD.size}x{name_size}s" + f"{word_count * _WORD.size}s" * 2)
        name, *words = record.unpack_from(data, position)
        mask, bits = (int.from_bytes(each, "little") for each in words)
        for groups, flag in ((seen, _WANTS_VARIANT), (repeated, _WANTS_RIVALS)):
            if wants & flag:
                groups.setdefault(name.decode(), []).append(Facts(mask, bits & mask))
        position += record.size
    return seen, repeated
