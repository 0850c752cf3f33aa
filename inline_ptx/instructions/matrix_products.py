"""The arithmetic of `mma` and `wmma.mma`, from shuffles and ordinary instructions.

Each kind of product is a function, which is long, and whose calls a back end with matrix units can replace.
Floating-point sums are in f32, or f64, along the depth. The ISA leaves their order and rounding open, and
NVIDIA's own GPUs differ in the last bits.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from ..ir.builder import Builder, Value
from ..ir.types import structure_of
from ..syntax.scalars import SCALARS
from .common import ROUNDING_MODES, widen_bfloat
from .fragments import Lanes, Shape, accumulator_size, tiles
from .matrix_factors import WIDER, Factor, widened

PRODUCT_PREFIX = "ptx.product."
_Word = TypeVar("_Word")


def in_runs(words: Sequence[_Word], length: int) -> list[list[_Word]]:
    return [list(words[start : start + length]) for start in range(0, len(words), length)]


class Product(NamedTuple):
    """D = A * B + C, with the type of each.

    Its function takes the strips of A, those of B and the tiles of C, and returns D's. All are integers.
    """

    rows: int
    columns: int
    steps: int  # the strips along the depth
    d: str
    a: str
    b: str
    c: str
    # satfinite, a rounding mode, or what combines bits. For four products at once, the layouts: `row_col`.
    option: str = ""

    @staticmethod
    def named(name: str) -> "Product":
        """Linking may have added to the name."""
        rows, columns, steps, *words = name.removeprefix(PRODUCT_PREFIX).split(".")[: len(Product._fields)]
        return Product(int(rows), int(columns), int(steps), *words)

    @property
    def is_four_at_once(self) -> bool:
        return self.option.startswith(("row", "col"))

    def operands(self, words: Sequence[_Word]) -> tuple[list[list[_Word]], list[list[_Word]], list[_Word]]:
        """A, B and C, among the arguments of its function."""
        b, c = self.rows // 8 * self.steps, (self.rows + self.columns) // 8 * self.steps
        return in_runs(words[:b], self.steps), in_runs(words[b:c], self.steps), list(words[c:])

    def widened(self, a: Factor, b: Factor) -> tuple["Product", Factor, Factor]:
        wider = self._replace(steps=2 * self.steps, a=WIDER[self.a], b=WIDER[self.b])
        return wider, widened(a, self.a), widened(b, self.b)

    def __call__(self, a: Factor, b: Factor, c: list[Value]) -> list[Value]:
        arguments = [word for words in (*a, *b, c) for word in words]
        unit, word, name = c[0].ir.unit, c[0].type, PRODUCT_PREFIX + ".".join(map(str, self))
        count = accumulator_size(Shape(self.rows, self.columns, 0), self.d) * (
            4 if self.is_four_at_once else 1
        )
        returns = structure_of([word] * count)
        if name not in unit.declarations:
            ir = Builder(unit)
            parameters = [ir.parameter(each.type) for each in arguments]
            ir.finish(ir.structure(_multiply(self, Lanes(ir), *self.operands(parameters))))
            ir.define("internal", returns, name, "noinline")
        result = c[0].ir.call(name, returns, *arguments)
        return [result.field(index, word) for index in range(count)]


def _elements(word: Value, type: str) -> list[Value]:
    """What a register holds, ready for arithmetic."""
    if type == "f16":
        return [half.cast("fpext", "float") for half in word.bitcast("<2 x half>").lanes()]
    if type == "bf16":
        return [widen_bfloat(half) for half in word.split(2)]
    if type == "tf32":
        return [(word & -(1 << 13)).bitcast("float")]
    if SCALARS[type].kind == "float":
        return [word.bitcast(SCALARS[type].ir)]
    if type in ("b1", "s32"):
        return [word]
    bits, word = SCALARS[type].bits, word.as_signed(SCALARS[type].signed)
    return [word << (32 - bits - shift) >> (32 - bits) for shift in range(0, 32, bits)]


def _multiply_add(product: Product, a: Value, b: Value, total: Value) -> Value:
    if product.a == "b1":
        return total + a.binary(product.option, b).intrinsic("ctpop")
    if not total.is_float:
        return total + a * b
    if product.option in ("rz", "rm", "rp"):
        return a.ir.routine("fma_f64", "double", a, b, total, ROUNDING_MODES[product.option])
    return a.intrinsic("fma", b, total)


def _sum(product: Product, pairs: list[tuple[Value, Value]], start: Value) -> Value:
    """Of the products of words."""
    saturates = product.option == "satfinite"
    total = start.like(0) if saturates else start
    for a, b in pairs:
        if product.a == product.b and (dot := a.ir.unit.target.dot(product.a, a, b, total)):
            total = dot
            continue
        for x, y in zip(_elements(a, product.a), _elements(b, product.b), strict=True):
            total = _multiply_add(product, x, y, total)
    return total.intrinsic("sadd.sat", start) if saturates else total


def _registers(ir: Builder, sums: list[Value], type: str) -> list[Value]:
    if type == "f16":
        halves = [each.cast("fptrunc", "half") for each in sums]
        sums = [ir.vector(halves[index : index + 2]) for index in range(0, len(halves), 2)]
    return [each.as_integer() for each in sums]


def _multiply(product: Product, lanes: Lanes, a: Factor, b: Factor, c: list[Value]) -> list[Value]:
    if product.a in ("e4m3", "e5m2"):
        product, a, b = product.widened(a, b)
    addends = [element for word in c for element in _elements(word, product.c)]
    if product.is_four_at_once:
        return _registers(lanes.ir, _multiply_four(product, lanes, a[0], b[0], addends), product.d)

    def line(strips: list[Value], group: Value) -> list[Value]:
        return [lanes.read(strip, group * 4 + member) for strip in strips for member in range(4)]

    rows = [line(strips, lanes.group) for strips in a]
    columns = [[line(strips, lanes.member * 2 + index) for index in range(2)] for strips in b]
    sums: list[Value] = []
    for first_row, first_column in tiles(Shape(product.rows, product.columns, 0)):
        for column in columns[first_column // 8]:
            pairs = list(zip(rows[first_row // 8], column, strict=True))
            sums.append(_sum(product, pairs, addends[len(sums)]))
    return _registers(lanes.ir, sums, product.d)


def _multiply_four(
    product: Product, lanes: Lanes, a: list[Value], b: list[Value], c: list[Value]
) -> list[Value]:
    """m8n8k4 in f16: lanes 4q to 4q+3, with the four 16 further on, compute product q of four."""
    ir, high = lanes.ir, lanes.own >> 2 & 4

    def pick(registers: list[Value], lane: Value, half: Value, index: Value) -> Value:
        source = lanes.own & 12 | lane | half << 2
        elements = [each for word in registers for each in _elements(lanes.read(word, source), "f16")]
        return ir.vector(elements).lane(index)

    def factor(registers: list[Value], lane_is_outer: bool) -> Callable[[Value, Value], Value]:
        if lane_is_outer:
            return lambda outer, depth: pick(registers, outer & 3, outer & 4, depth)
        return lambda outer, depth: pick(registers, depth, outer & 4, outer & 3)

    of_a, of_b = factor(a, product.option.startswith("row")), factor(b, product.option.endswith("col"))
    packed_c = _registers(ir, c, "f16") if product.c != product.d else []
    sums = []
    for index in range(8):
        if product.d == "f16":
            row, column = lanes.member + high, high.like(index)
        else:
            row, column = (lanes.own & 1) + (index & 2) + high, (lanes.own & 2) + (index & 5)
        total = pick(packed_c, row & 3, high, column) if packed_c else c[index]
        for depth in map(row.like, range(4)):
            total = of_a(row, depth).intrinsic("fma", of_b(column, depth), total)
        sums.append(total)
    return sums
