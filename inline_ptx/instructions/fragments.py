"""Where a warp keeps the elements of a matrix, as NVIDIA's GPUs do from sm_80 on.

The lanes form 8 groups of 4. A register of A or B is a strip: each group holds one row of A or one column
of B, and its lanes hold four consecutive words along the depth. An accumulator is made of 8 by 8 tiles, in
which each group holds a row, and each lane two neighbouring elements of it.
"""

import re
from typing import NamedTuple

from ..ir.builder import Builder, Value
from ..syntax.scalars import SCALARS


class Shape(NamedTuple):
    rows: int
    columns: int
    depth: int

    @staticmethod
    def parse(word: str) -> "Shape":
        return Shape(*map(int, re.findall(r"\d+", word)))

    @property
    def is_transposed(self) -> bool:
        """Whether the groups of an accumulator hold its columns instead."""
        return self.columns > 2 * self.rows


class Strip(NamedTuple):
    start: int  # the row of A or column of B that group 0 holds
    step: int  # along the depth, in fours of words


def per_word(type: str) -> int:
    return max(32 // SCALARS[type].bits, 1)


def factor_strips(shape: Shape, matrix: str, type: str) -> list[Strip]:
    """The registers of a factor, in order. The hardware takes the wide side 16 at a time, the other 8."""
    length = shape.rows if matrix == "a" else shape.columns
    height = min(16, length) if (matrix == "a") != shape.is_transposed else 8
    return [
        Strip(block + start, step)
        for block in range(0, length, height)
        for step in range(shape.depth // (4 * per_word(type)))
        for start in range(0, height, 8)
    ]


def tiles(shape: Shape) -> list[tuple[int, int]]:
    """The first row and column of each tile of an accumulator, in order."""
    return [(row, column) for column in range(0, shape.columns, 8) for row in range(0, shape.rows, 8)]


def accumulator_size(shape: Shape, type: str) -> int:
    return len(tiles(shape)) * 2 // per_word(type)


def register_type(type: str) -> str:
    return type if type in ("f32", "f64") else "b32"


class Lanes:
    """The running lane's place in its warp, and access to the other lanes."""

    def __init__(self, ir: Builder) -> None:
        self.ir = ir
        in_wave = ir.routine("wave_lane", "i32")
        self._first = in_wave & 32
        self.own = in_wave & 31
        self.group = self.own >> 2
        self.member = self.own & 3

    def read(self, value: Value, lane: Value) -> Value:
        """Another lane's `value`, as an integer."""
        source = self._first | lane
        words = value.as_integer().split(value.bits // 32)
        return self.ir.vector(
            [self.ir.routine("read_wave_lane", "i32", word, source) for word in words]
        ).as_integer()

    def read_shared_pointer(self, pointer: Value, lane: Value) -> Value:
        return self.read(pointer.cast("ptrtoint", "i32"), lane).cast("inttoptr", pointer.type)


def meet(ir: Builder) -> None:
    """A matrix instruction waits for the whole warp, which must come to this very instruction."""
    ir.call("__scalepy_converge_aligned", "void")
