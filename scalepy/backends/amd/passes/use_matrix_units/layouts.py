"""Where a group of words is kept, and the shuffles that take it from one layout to another.

Every word of the group has coordinates, each of which is one bit:

    t0 t1      which of the 4 lanes of a group holds it on NVIDIA
    g0 g1 g2   which of the 8 groups
    w          which warp of the wave
    half       whether it is of the first or the second strip or tile across 16 rows or columns
    step       whether it is of the first or the second strip along the depth

A layout gives each of those to a bit of the lane's number, or of the word's place in the lane. A product
comes out the same in any order of rows, columns and depth, so AMD's layouts are taken in the order nearest to
NVIDIA's: the transposed product is computed, and the two elements that a lane has of a tile stay together.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from scalepy.backends.amd.matrix_units import MatrixInstruction
from scalepy.ir import Builder, Module, Opcode, Predicate, Type, Value

from .regions import Region

GROUP = ("g0", "g1", "g2")
MEMBER = ("t0", "t1")


class Layout(NamedTuple):
    """From the lowest bit. Lanes that differ in a bit without a name hold the same."""

    lanes: tuple[str, ...]
    words: tuple[str, ...]

    def places(self) -> list[dict[str, int]]:
        """What each word of a lane has for coordinates."""
        numbers = range(1 << len(self.words))
        return [{name: number >> bit & 1 for bit, name in enumerate(self.words)} for number in numbers]


class Change(NamedTuple):
    nvidia: Layout
    amd: Layout


def _warps(instruction: MatrixInstruction) -> tuple[str, ...]:
    return ("w",) if len(instruction.row_bits) == 2 else ()


def of_sums(instruction: MatrixInstruction) -> Change:
    """For one word of an upper tile, and the same word of the tile below it."""
    warps = _warps(instruction)
    amd = Layout((*GROUP, "half", *MEMBER), warps) if warps else Layout((*GROUP, "half", "t1"), ("t0",))
    return Change(Layout((*MEMBER, *GROUP, *warps), ("half",)), amd)


def of_factor(instruction: MatrixInstruction, matrix: str, steps: int) -> Change:
    """For the strips of two halves, with one or two steps each. Lanes hold runs of the depth."""
    warps, deeper = _warps(instruction), ("step",) if steps == 2 else ()
    across = [*GROUP, "half"]
    if matrix == "b":
        # Group g of B is for member g / 2 of the sums, whose lanes and registers must come out as above.
        by_lane, by_register = (["g1", "g2"], ["g0", "half"]) if warps else (["g2"], ["g0", "g1", "half"])
        across = [(by_lane if bit in instruction.row_bits else by_register).pop(0) for bit in range(4)]
    depth = (*MEMBER, *deeper)
    kept = len(depth) - instruction.depth_bits
    amd = Layout((*across, *depth[kept:]), (*depth[:kept], *warps))
    return Change(Layout((*MEMBER, *GROUP, *warps), (*deeper, "half")), amd)


def number_of(names: Sequence[str], place: Mapping[str, int]) -> int:
    """The number with these coordinates for its bits. Those that the place lacks count as 0."""
    return sum(place.get(name, 0) << bit for bit, name in enumerate(names))


def word(number: int) -> Value:
    return Value.integer(32, number)


class Lanes:
    """Numbers that depend only on the lane, computed before the region, and access to other lanes."""

    def __init__(self, module: Module, region: Region, wave_size: int) -> None:
        self.module, self._builder = module, Builder(region.entry.terminator)
        self._numbers: dict[tuple[int, ...], Value] = {}
        self._lane, start = word(0), Builder(region.entry.function.entry.terminator)
        for half in ("lo", "hi")[: wave_size // 32]:
            self._lane = start.call(module.intrinsic(f"llvm.amdgcn.mbcnt.{half}"), [word(-1), self._lane])

    def number(self, layout: Layout, names: Sequence[str]) -> Value:
        """Like `number_of`, with the coordinates that the lane has."""
        bits = tuple(layout.lanes.index(name) if name in layout.lanes else -1 for name in names)
        if bits not in self._numbers:
            total, binary = word(0), self._builder.binary
            for position, bit in enumerate(bits):
                if bit >= 0:
                    value = binary(Opcode.AND, binary(Opcode.LSHR, self._lane, word(bit)), word(1))
                    total = binary(Opcode.OR, total, binary(Opcode.SHL, value, word(position)))
            self._numbers[bits] = total
        return self._numbers[bits]

    def choose(
        self,
        builder: Builder,
        layout: Layout,
        names: Sequence[str],
        value_at: Callable[[dict[str, int]], Value],
    ) -> Value:
        """The value for the coordinates that the lane has, of those that are named."""
        names = [name for name in names if name in layout.lanes]
        values = list(map(value_at, Layout((), tuple(names)).places()))
        for name in names:
            is_set = self._builder.compare(Predicate.NE, self.number(layout, [name]), word(0))
            pairs = zip(values[::2], values[1::2], strict=True)
            values = [low if low == high else builder.select(is_set, high, low) for low, high in pairs]
        return values[0]

    def read(self, builder: Builder, value: Value, lane: Value) -> Value:
        """Another lane's integer, of 32 or 64 bits."""
        if value.is_constant:
            return value
        permute = self.module.intrinsic("llvm.amdgcn.ds.bpermute")
        address, parts = builder.binary(Opcode.SHL, lane, word(2)), builder.split(value, Type.integer(32))
        return builder.join([builder.call(permute, [address, part]) for part in parts], value.type)

    def convert(
        self, builder: Builder, words: Sequence[Value], source: Layout, wanted: Layout
    ) -> list[Value]:
        """Lanes first trade words until each word that is wanted comes from one register."""
        words, lanes, names = list(words), list(source.lanes), list(source.words)
        for position, name in enumerate(source.words):
            pairs = [(low, low | 1 << position) for low in range(len(words)) if not low >> position & 1]
            if name in wanted.lanes and any(words[low] != words[high] for low, high in pairs):
                bit = next(bit for bit, each in enumerate(lanes) if each in wanted.words)
                for low, high in pairs:
                    words[low], words[high] = self._trade(builder, bit, words[low], words[high])
                lanes[bit], names[position] = name, lanes[bit]
        own = self.number(wanted, lanes)
        return [
            self.read(
                builder,
                words[number_of(names, place)],
                builder.binary(Opcode.OR, own, word(number_of(lanes, place))),
            )
            for place in wanted.places()
        ]

    def _trade(self, builder: Builder, bit: int, low: Value, high: Value) -> tuple[Value, Value]:
        """Exchanges a bit of the lane's number with the one that tells two words apart."""
        is_set = builder.compare(
            Predicate.NE, builder.binary(Opcode.AND, self._lane, word(1 << bit)), word(0)
        )
        partner = builder.binary(Opcode.XOR, self._lane, word(1 << bit))
        theirs = self.read(builder, builder.select(is_set, low, high), partner)
        return builder.select(is_set, theirs, low), builder.select(is_set, high, theirs)
