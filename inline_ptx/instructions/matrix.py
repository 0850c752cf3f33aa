"""Matrix instructions. `fragments` says which lane holds what, and `matrix_products` does the arithmetic."""

from ..forms.form import Group
from ..forms.operation import Operation
from ..forms.use import Modifiers
from ..ir.builder import Value
from ..syntax.scalars import SCALARS, pointer_type
from .common import ROUNDINGS
from .fragments import Lanes, Shape, accumulator_size, factor_strips, meet, per_word, register_type, tiles
from .matrix_factors import WIDER, Factor, expanded
from .matrix_loads import StripLoad
from .matrix_products import Product

forms = Group("Matrices")
_LAYOUTS = "row col"
_SPARSE = "sp sp::ordered_metadata"


TILES = {"count": "x1 x2 x4", "space": "shared shared::cta"}


def shared_address(op: Operation, index: int) -> Value:
    return op.address(index).cast("addrspacecast", pointer_type("shared"))


@forms.add(
    "ldmatrix.sync.aligned.m8n8.count{.trans}{.space}.b16",
    "out b32[count], address",
    TILES,
    since=75,
    hints="space",
)
def load_tiles(op: Operation) -> None:
    meet(op.ir)
    load, line = StripLoad(16 if op.has("trans") else 32, op.has("trans"), False), shared_address(op, 1)
    op.write_vector([load(line, op.ir.constant("i32", 8 * tile)) for tile in range(op.roles[0].length or 1)])


@forms.add("movmatrix.sync.aligned.m8n8.trans.b16", "out b32, b32", since=75)
def transpose_tile(op: Operation) -> None:
    meet(op.ir)
    lanes, word = Lanes(op.ir), op.read(1)
    sources = (lanes.read(word, lanes.member * 8 + 4 * half + (lanes.group >> 1)) for half in range(2))
    op.write(op.ir.vector([(source >> (lanes.group & 1) * 16).resize(16) for source in sources]))


# Products


def _factor_types(modifiers: Modifiers) -> tuple[str, str]:
    return modifiers.get("a", "f16"), modifiers.get("b", "f16")


def _is_four_at_once(modifiers: Modifiers) -> bool:
    return modifiers["shape"] == "m8n8k4" and _factor_types(modifiers)[0] == "f16"


def _vector(type: str, count: int) -> str:
    return f"{register_type(type)}[{count}]"


def _factor_size(shape: Shape, matrix: str, type: str, is_wmma: bool) -> int:
    """A wmma fragment of halves has 8 registers whatever its shape, with repeats."""
    return 8 if is_wmma and type == "f16" else len(factor_strips(shape, matrix, type))


def _product_operands(modifiers: Modifiers, is_wmma: bool = False) -> str:
    shape, types = Shape.parse(modifiers["shape"]), _factor_types(modifiers)
    a, b = (_factor_size(shape, *factor, is_wmma) for factor in zip("ab", types, strict=True))
    d, c = (accumulator_size(shape, modifiers[matrix]) for matrix in "dc")
    if _is_four_at_once(modifiers):
        a, b, d, c = 2, 2, 4 * d, 4 * c
    rest = ""
    if "sparse" in modifiers:
        a //= 2
        selectors = (8 if SCALARS[types[0]].bits > 8 else 4) // a
        rest = f", b32, const=0..{selectors - 1}"
    vectors = map(_vector, (modifiers["d"], *types, modifiers["c"]), (d, a, b, c))
    return f"out {', '.join(vectors)}{rest}"


def _factor(words: list[Value], shape: Shape, matrix: str, type: str) -> Factor:
    by_start: dict[int, list[Value]] = {}
    for strip, word in zip(factor_strips(shape, matrix, type), words, strict=False):
        by_start.setdefault(strip.start, []).append(word)
    return list(by_start.values())


def multiply(product: Product, a: Factor, b: Factor, c: list[Value]) -> list[Value]:
    if product.a in WIDER and product.a not in c[0].ir.unit.target.narrow_factors:
        product, a, b = product.widened(a, b)
    return product(a, b, c)


def _multiply_in_warp(op: Operation) -> None:
    meet(op.ir)
    modifiers = {slot: op.modifier(slot) for slot in op.step.modifiers}
    shape, (a_type, b_type) = Shape.parse(modifiers["shape"]), _factor_types(modifiers)
    first, second, c = ([each.as_integer() for each in op.read_vector(index)] for index in (1, 2, 3))
    a, b = _factor(first, shape, "a", a_type), _factor(second, shape, "b", b_type)
    option = modifiers.get("satfinite") or modifiers.get("logic") or modifiers.get("rounding", "")
    if _is_four_at_once(modifiers):
        a, b, option = [first], [second], f"{modifiers['first']}_{modifiers['second']}"
    if "sparse" in modifiers:
        if (selector := op.constant(5)) is None:
            raise op.unsupported("a sparsity selector that is not a literal")
        a = expanded(a, a_type, op.read(4), selector)
    if shape.is_transposed:
        a, b, a_type, b_type = b, a, b_type, a_type
    product = Product(
        8 * len(a), 8 * len(b), len(a[0]), modifiers["d"], a_type, b_type, modifiers["c"], option
    )
    op.write_vector(multiply(product, a, b, c))


def _same_sums(modifiers: Modifiers) -> str | None:
    return "the types of C and D must be the same" if modifiers["c"] != modifiers["d"] else None


def _not_narrowing(modifiers: Modifiers) -> str | None:
    return "D cannot be narrower than C" if (modifiers["d"], modifiers["c"]) == ("f16", "f32") else None


def _add_mma(
    shapes: str, factors: str, sums: str, since: int, extra: str = "", sparse_shapes: str = ""
) -> None:
    choices = {"first": "row", "second": "col", "d": sums, "a": factors, "b": factors, "c": sums}
    choices |= {"rounding": ROUNDINGS, "logic": "xor and@80", "sparse": _SPARSE}
    for prefix, shape in (("", shapes), (".sparse", sparse_shapes)):
        if shape:
            syntax = f"mma{prefix}.sync.aligned.shape.first.second.d.a.b.c{extra}"
            first = max(since, 80) if prefix else since
            attach = forms.add(syntax, _product_operands, choices, shape=shape, since=first, rule=_same_sums)
            attach(_multiply_in_warp)


_add_mma("m16n8k8 m16n8k16@80", "f16", "f16 f32", 75, sparse_shapes="m16n8k16 m16n8k32")
_add_mma("m16n8k8 m16n8k16", "bf16", "f32", 80, sparse_shapes="m16n8k16 m16n8k32")
_add_mma("m16n8k4 m16n8k8", "tf32", "f32", 80, sparse_shapes="m16n8k8 m16n8k16")
_add_mma("m8n8k4 m16n8k4@90 m16n8k8@90 m16n8k16@90", "f64", "f64", 80, "{.rounding}")
_add_mma("m8n8k16 m16n8k16@80 m16n8k32@80", "s8 u8", "s32", 75, "{.satfinite}", "m16n8k32 m16n8k64")
_add_mma("m8n8k32 m16n8k32@80 m16n8k64@80", "s4 u4", "s32", 75, "{.satfinite}", "m16n8k64 m16n8k128")
_add_mma("m8n8k128 m16n8k128@80 m16n8k256@80", "b1", "s32", 75, ".logic.popc")
_add_mma("m16n8k16 m16n8k32", "e4m3 e5m2", "f16 f32", 89, sparse_shapes="m16n8k64")
forms.add(
    "mma.sync.aligned.shape.first.second.d.a.b.c",
    _product_operands,
    {
        "shape": "m8n8k4",
        "first": _LAYOUTS,
        "second": _LAYOUTS,
        "d": "f16 f32",
        "a": "f16",
        "b": "f16",
        "c": "f16 f32",
    },
    since=70,
    rule=_not_narrowing,
)(_multiply_in_warp)
forms.add_open("mma.kind", 100, kind="kind::f8f6f4 kind::mxf8f6f4 kind::mxf4 kind::mxf4nvf4")
forms.add_open("ldmatrix.shape", 100, shape="m16n16 m8n16")


# wmma


def _fragment_operand(modifiers: Modifiers) -> str:
    shape, matrix, type = Shape.parse(modifiers["shape"]), modifiers["matrix"], modifiers["type"]
    return _vector(
        type, _factor_size(shape, matrix, type, True) if matrix in "ab" else accumulator_size(shape, type)
    )


class _Memory:
    """The matrix that a fragment is loaded from or stored to."""

    def __init__(self, op: Operation, address: int) -> None:
        self.shape, self.matrix = Shape.parse(op.modifier("shape")), op.modifier("matrix")
        self.type = op.modifier("type")
        self.by_rows = op.modifier("layout") == "row"
        self.lanes = Lanes(op.ir)
        self.bits = SCALARS[self.type].bits
        self._base = op.address(address)
        rows, columns, depth = self.shape
        height, width = {"a": (rows, depth), "b": (depth, columns)}.get(self.matrix, (rows, columns))
        self._stride = (
            op.read(2) if len(op.operands) > 2 else op.ir.constant("i32", width if self.by_rows else height)
        )

    def at(self, row: Value, column: Value) -> Value:
        line, place = (row, column) if self.by_rows else (column, row)
        index = line.resize(64) * self._stride.resize(64) + place.resize(64)
        return self._base.offset(index * self.bits >> 3)

    def strip(self, start: int, step: int) -> Value:
        outer, depth = (self.lanes.own.like(each) for each in (start, 4 * step * per_word(self.type)))
        first = self.at(outer, depth) if self.matrix == "a" else self.at(depth, outer)
        is_transposed = self.by_rows != (self.matrix == "a")
        load = StripLoad(self.bits if is_transposed else max(self.bits, 32), is_transposed, True)
        return load(first, self._stride.resize(64) * self.bits >> 3)

    def accumulator_places(self) -> list[Value]:
        places = []
        for row, column in tiles(self.shape):
            for index in range(2):
                slow, fast = self.lanes.group, self.lanes.member * 2 + index
                down, across = (fast, slow) if self.shape.is_transposed else (slow, fast)
                places.append(self.at(down + row, across + column))
        return places


def _load_fragment(op: Operation) -> None:
    meet(op.ir)
    ir, memory = op.ir, _Memory(op, 1)
    count, element = per_word(memory.type), f"i{memory.bits}"
    if memory.matrix == "c":
        values = [ir.load(element, place) for place in memory.accumulator_places()]
        op.write_vector([ir.vector(values[index : index + count]) for index in range(0, len(values), count)])
        return
    words = [memory.strip(*strip) for strip in factor_strips(memory.shape, memory.matrix, memory.type)]
    op.write_vector(words * ((op.roles[0].length or 1) // len(words)))


def _store_fragment(op: Operation) -> None:
    meet(op.ir)
    memory = _Memory(op, 0)
    values = [part for word in op.read_vector(1) for part in word.as_integer().split(per_word(memory.type))]
    for value, place in zip(values, memory.accumulator_places(), strict=True):
        op.ir.store(value, place)


def _add_transfers(shapes: str, matrices: str, types: str, since: int, layouts: str = _LAYOUTS) -> None:
    choices = {"shape": shapes, "type": types, "layout": layouts, "space": "global shared shared::cta"}
    rest = ".matrix.sync.aligned.layout.shape{.space}.type"
    forms.add(
        f"wmma.load{rest}",
        lambda modifiers: f"out {_fragment_operand(modifiers)}, address, optional u32",
        choices,
        matrix=matrices,
        since=since,
    )(_load_fragment)
    if matrices == "c":
        forms.add(
            f"wmma.store{rest}",
            lambda modifiers: f"address, {_fragment_operand(modifiers)}, optional u32",
            choices,
            matrix="d",
            since=since,
        )(_store_fragment)


def _add_wmma(shapes: str, factors: str, sums: str, since: int, extra: str = "") -> None:
    is_packed = SCALARS[factors.split()[0]].bits < 8
    first, second = ("row", "col") if is_packed else (_LAYOUTS, _LAYOUTS)
    _add_transfers(shapes, "a", factors, since, first)
    _add_transfers(shapes, "b", factors, since, second)
    if factors != "bf16":
        _add_transfers(shapes, "c", sums, since)
    forms.add(
        f"wmma.mma.sync.aligned.first.second.shape{'.d.c' if factors == 'f16' else '.d.a.b.c'}{extra}",
        lambda modifiers: _product_operands(modifiers, is_wmma=True),
        {"shape": shapes, "first": first, "second": second, "d": sums, "a": factors, "b": factors, "c": sums},
        rounding=ROUNDINGS,
        logic="xor and@80",
        since=since,
        rule=lambda modifiers: (
            "the types of A and B must be the same" if modifiers.get("a") != modifiers.get("b") else None
        ),
    )(_multiply_in_warp)


_DEPTH_16 = "m16n16k16 m32n8k16 m8n32k16"
_add_wmma(_DEPTH_16, "f16", "f16 f32", 70)
_add_wmma(_DEPTH_16, "bf16", "f32", 80)
_add_wmma(_DEPTH_16, "s8 u8", "s32", 72, "{.satfinite}")
_add_wmma("m16n16k8", "tf32", "f32", 80)
_add_wmma("m8n8k4", "f64", "f64", 80, "{.rounding}")
_add_wmma("m8n8k32", "s4 u4", "s32", 75, "{.satfinite}")
_add_wmma("m8n8k128", "b1", "s32", 75, ".logic.popc")
