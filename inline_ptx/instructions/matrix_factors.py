"""Turns sparse factors, and those of a type that the GPU cannot multiply, into ordinary ones.

A factor is a list of strips for each 8 rows of A or columns of B, in order of depth.
"""

from ..ir.builder import Value
from ..syntax.scalars import SCALARS
from .fragments import Lanes

Factor = list[list[Value]]

# Each of these holds twice as many bits.
WIDER = {"s4": "s8", "u4": "s8", "e4m3": "f16", "e5m2": "f16"}


def expanded(sparse: Factor, type: str, metadata: Value, selector: int) -> Factor:
    """A with its zeros. `selector` says which lanes of each group hold the metadata."""
    lanes, unit = Lanes(metadata.ir), 8 if SCALARS[type].bits <= 8 else 16

    def strip(block: int, step: int, half: int) -> Value:
        member = (lanes.member >> 1) + 2 * half
        if unit == 16:
            holder, place = selector * len(sparse[block]) + step, member * 4 + 16 * block
        else:
            holder, place = 2 * (selector + step) + block, member * 8
        indices = lanes.read(metadata, lanes.group * 4 + holder) >> place
        full = lanes.ir.constant("i64", 0)
        for number, part in enumerate(
            lanes.read(sparse[block][step], lanes.group * 4 + member).split(32 // unit)
        ):
            position = (indices >> 2 * number & 3) + number // 2 * 4
            full |= part.resize(64) << (position * unit).resize(64)
        return (full >> ((lanes.member & 1) * 32).resize(64)).resize(32)

    return [
        [strip(block, step, half) for step in range(len(strips)) for half in range(2)]
        for block, strips in enumerate(sparse)
    ]


def widened(factor: Factor, type: str) -> Factor:
    """The same numbers as `WIDER[type]`: the even elements, then the odd. The other factor follows suit."""
    bits = SCALARS[type].bits
    return [[_widen(word >> shift, type) for shift in (0, bits) for word in strips] for strips in factor]


def _widen(word: Value, type: str) -> Value:
    """Of its even elements."""
    if type == "u4":
        return word & 0x0F0F0F0F
    if type == "s4":
        return word & 0x07070707 | (word & 0x08080808) * 0x1F
    if type == "e5m2":
        return word << 8 & 0xFF00FF00
    size = word & 0x007F007F
    is_nan = size + 0x00010001 & 0x00800080
    # Read as a half, whose exponent has a bit more, the number is 256 times too small.
    halves = (word << 8 & 0x80008000 | (size | is_nan) << 7).bitcast("<2 x half>")
    return (halves * 256).as_integer()
