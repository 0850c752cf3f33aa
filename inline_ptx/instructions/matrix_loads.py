"""Loads one strip of a factor. `ldmatrix` and `wmma.load` are made of these.

Each kind is a function, so that a back end can find its calls and load into a layout of its own.
"""

from typing import NamedTuple

from ..ir.builder import Builder, Value
from .fragments import Lanes

LOAD_PREFIX = "ptx.strip."


class StripLoad(NamedTuple):
    """The strip lies in lines of memory. Its function takes a pointer and a number.

    If it is strided, those are the first line and the bytes from each line to the next. If not, each lane
    points to one line, and the number is the lane that has the first.
    """

    bits: int  # of what is read at once: an element if it is transposed, else a word
    is_transposed: bool  # a line goes across the groups, and not along the depth
    is_strided: bool

    @staticmethod
    def named(name: str) -> "StripLoad":
        bits, is_transposed, is_strided, *_ = map(int, name.removeprefix(LOAD_PREFIX).split("."))
        return StripLoad(bits, bool(is_transposed), bool(is_strided))

    @property
    def parts(self) -> int:
        """Of a word."""
        return max(32 // self.bits, 1)

    def __call__(self, pointer: Value, number: Value) -> Value:
        unit, word = pointer.ir.unit, f"i{self.bits * self.parts}"
        space = pointer.type.removeprefix("ptr").removeprefix(" addrspace(").removesuffix(")") or "0"
        name = f"{LOAD_PREFIX}{self.bits}.{self.is_transposed:d}.{self.is_strided:d}.{space}"
        if name not in unit.declarations:
            ir = Builder(unit)
            ir.finish(self._word(ir.parameter(pointer.type), ir.parameter(number.type)))
            ir.define("internal", word, name)
        return pointer.ir.call(name, word, pointer, number)

    def _word(self, pointer: Value, number: Value) -> Value:
        ir, lanes, size = pointer.ir, Lanes(pointer.ir), self.bits // 8

        def load(line: Value, place: Value) -> Value:
            if self.is_strided:
                start = pointer.offset(line.resize(64) * number)
            else:
                start = lanes.read_shared_pointer(pointer, number + line)
            return ir.load(f"i{self.bits}", start.offset(place * size), size)

        if not self.is_transposed:
            return load(lanes.group, lanes.member)
        lines = (lanes.member * self.parts + part for part in range(self.parts))
        return ir.vector([load(line, lanes.group) for line in lines]).as_integer()
