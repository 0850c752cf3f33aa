"""What can be lowered of sm_90's matrix instructions. For ptxas, the open forms of `newer` apply.

In `wgmma`, each of four warps has 16 of the 64 rows. It loads its factors and multiplies them as `mma` would,
so the sums are ready when the instruction returns.
"""

from functools import partial

from ..forms.form import Group
from ..forms.operation import Operation
from ..forms.use import Modifiers
from ..ir.builder import Value
from ..syntax.scalars import SCALARS, pointer_type
from .fragments import Lanes, Shape, meet, per_word, register_type
from .matrix import TILES, multiply, shared_address
from .matrix_factors import Factor
from .matrix_loads import StripLoad
from .matrix_products import Product, in_runs
from .synchronize import wait_for_warpgroup

forms = Group("Hopper", is_only_lowered=True)


@forms.add(
    "stmatrix.sync.aligned.m8n8.count{.trans}{.space}.b16",
    "address, b32[count]",
    TILES,
    since=90,
    hints="space",
)
def store_tiles(op: Operation) -> None:
    meet(op.ir)
    lanes, address, is_transposed = Lanes(op.ir), shared_address(op, 0), op.has("trans")
    for tile, word in enumerate(op.read_vector(1)):
        parts = word.split(2) if is_transposed else [word]
        for index, part in enumerate(parts):
            line, place = (
                (lanes.member * 2 + index, lanes.group) if is_transposed else (lanes.group, lanes.member)
            )
            start = lanes.read_shared_pointer(address, line + 8 * tile)
            op.ir.store(part, start.offset(place * (part.bits // 8)), part.bits // 8)


@forms.add("wgmma.fence.sync.aligned", since=90)
@forms.add("wgmma.commit_group.sync.aligned", since=90)
@forms.add("wgmma.wait_group.sync.aligned", "const", since=90)
def nothing(op: Operation) -> None:
    """A product has ended by the time that its instruction returns."""


def _operands(a: str, modifiers: Modifiers) -> str:
    sums = Shape.parse(modifiers["shape"]).columns // 2 // per_word(modifiers["d"])
    signs = "" if modifiers["d"] == "s32" else ", const, const"
    transposes = ", const=0..1" * (2 if a == "b64" else 1) if SCALARS[modifiers["a"]].bits == 16 else ""
    return f"out {register_type(modifiers['d'])}[{sums}], {a}, b64, pred{signs}{transposes}"


def _load(descriptor: Value, first: Value | int, count: int, is_transposed: bool) -> Factor:
    """The two strips for each of some runs of 8 rows of A, or columns of B."""
    ir, lanes = descriptor.ir, Lanes(descriptor.ir)
    load, strips = StripLoad(16 if is_transposed else 32, is_transposed, False), []
    for pair in range(0, count, 2):
        # As for ldmatrix, each lane points to a line of one of four strips.
        place = (lanes.own >> 4) + first + pair, lanes.own >> 3 & 1, lanes.own & 7
        line = ir.routine("matrix_line", "i32", descriptor, *place, is_transposed)
        pointer = line.cast("inttoptr", pointer_type("shared"))
        strips += [load(pointer, line.like(8 * strip)) for strip in range(2 * min(2, count - pair))]
    return in_runs(strips, 2)


def multiply_in_warpgroup(op: Operation) -> None:
    meet(op.ir)
    d, a_type, b_type, option = (op.modifier(slot) for slot in ("d", "a", "b", "satfinite"))
    constants = [op.constant(index) for index in range(4, len(op.operands))]
    if None in constants:
        raise op.unsupported("a sign or a transposition that is not a literal")
    signs, transposes = constants[:2], [each == 1 for each in constants[2:]] or [False]
    if op.roles[1].length:
        words = op.read_vector(1)
        a = [words[0::2], words[1::2]]
    else:
        a = _load(op.read(1), (op.ir.routine("warpid", "i32") & 3) * 2, 2, transposes[0])
    if len(set(signs)) == 2:
        bits = SCALARS[a_type].bits
        a = [[word ^ sum(1 << top for top in range(bits - 1, 32, bits)) for word in strips] for strips in a]
    b = _load(op.read(2), 0, Shape.parse(op.modifier("shape")).columns // 8, transposes[-1])
    # Programs take the end of a product in one warp to mean that all four have read their factors.
    wait_for_warpgroup(op)
    meet(op.ir)
    kept = op.read(3).as_signed().resize(32)
    addends = [each.as_integer() & kept for each in op.read_vector(0)]
    results = []
    for columns, c in zip(in_runs(b, 2), in_runs(addends, 8 // per_word(d)), strict=True):
        results += multiply(Product(16, 8 * len(columns), 2, d, a_type, b_type, d, option), a, columns, c)
    op.write_vector(results)


for _depth, _factors, _sums, _extra in (
    (16, "f16", "f16 f32", ""),
    (16, "bf16", "f32", ""),
    (8, "tf32", "f32", ""),
    (32, "e4m3 e5m2", "f16 f32", ""),
    (32, "s8 u8", "s32", "{.satfinite}"),
):
    for _first in ("b64", "b32[4]"):
        forms.add(
            f"wgmma.mma_async.sync.aligned.shape{_extra}.d.a.b",
            partial(_operands, _first),
            {"d": _sums, "a": _factors, "b": _factors},
            shape=" ".join(f"m64n{columns}k{_depth}" for columns in range(8, 257, 8)),
            since=90,
        )(multiply_in_warpgroup)
