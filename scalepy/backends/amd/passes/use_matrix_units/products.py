"""Multiplies one or two pieces with the target's instruction."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product as combinations

from scalepy.backends.amd.matrix_units import MatrixInstruction
from scalepy.inline_ptx.instructions.matrix_products import Product, in_runs
from scalepy.ir import Builder, Module, Opcode, Type, Value

from . import layouts
from .fragments import Fragments
from .layouts import word
from .pieces import Piece, Words

_FLOAT8_NAMES = {"e4m3": "fp8", "e5m2": "bf8"}
_TF32_BITS = -(1 << 13)


def is_native(product: Product, types: Mapping[str, MatrixInstruction]) -> bool:
    return product.a in types and product.option in ("", "rn", "satfinite")


class Multiplier:
    """What a piece lacks of 16 rows, or the group of 16 columns, is done twice or with unset sums."""

    def __init__(
        self, module: Module, fragments: Fragments, instruction: MatrixInstruction, group: list[Piece]
    ) -> None:
        self._module, self._fragments, self._instruction, self._group = module, fragments, instruction, group
        self._kind, self._call, self._sums = group[0].kind, group[0].call, layouts.of_sums(instruction)
        self._builder = Builder(self._call)
        self._total = (
            Type.integer(32) if self._kind.d == "s32" else Type.real(64 if self._kind.d == "f64" else 32)
        )
        for piece in group:
            for words in _columns(piece.d):
                fragments.expect_sums(words, self._sums)

    def emit(self) -> None:
        # On wave64 there is a product for each warp. On wave32 the two words are of the same product.
        warps = 2 if "w" in self._sums.amd.words else 1
        addends = [each for piece in self._group for each in self._addends(piece)]
        addends += [[Value.poison(self._total)] * 2] * (4 - len(addends))
        totals = [[each for pair in addends[warp::warps] for each in pair] for warp in range(warps)]
        saturates = self._kind.option == "satfinite"
        sums = [[word(0)] * len(each) for each in totals] if saturates else list(totals)
        for a, b in self._factors():
            for warp, (rows, columns) in enumerate(
                zip(in_runs(a, len(a) // warps), in_runs(b, len(b) // warps), strict=True)
            ):
                words = self._instruction.words
                for a_part, b_part in zip(in_runs(rows, words), in_runs(columns, words), strict=True):
                    sums[warp] = self._accumulate(a_part, b_part, sums[warp])
        if saturates:
            add = self._module.intrinsic("llvm.sadd.sat", [self._total])
            sums = [
                [self._builder.call(add, pair) for pair in zip(*both, strict=True)]
                for both in zip(sums, totals, strict=True)
            ]
        pairs = [in_runs(sums[number % warps], 2)[number // warps] for number in range(4)]
        for piece, results in zip(self._group, in_runs(pairs, 2), strict=False):
            self._give(piece, results)

    def _addends(self, piece: Piece) -> list[list[Value]]:
        """For each of a lane's two words in AMD's layout, the two elements of a tile."""
        builder = self._builder
        words = zip(
            *(self._fragments.get(each, self._sums, self._call) for each in _columns(piece.c)), strict=True
        )
        if self._kind.c != "f16":
            return [[builder.cast(Opcode.BITCAST, each, self._total) for each in pair] for pair in words]
        return [
            [builder.cast(Opcode.FP_EXT, half, self._total) for half in builder.split(packed, Type.real(16))]
            for (packed,) in words
        ]

    def _give(self, piece: Piece, pairs: list[list[Value]]) -> None:
        builder = self._builder
        if self._kind.d == "f16":
            halves = ([builder.cast(Opcode.FP_TRUNC, each, Type.real(16)) for each in pair] for pair in pairs)
            pairs = [[builder.join(each, Type.integer(32))] for each in halves]
        for words, *values in zip(_columns(piece.d), *pairs, strict=True):
            integers = [builder.cast(Opcode.BITCAST, each, words[0].type) for each in values]
            self._fragments.give_sums(builder, words, self._sums, integers)

    def _factors(self) -> Iterator[tuple[list[Value], list[Value]]]:
        """The words of A and of B, for one or two steps at a time."""
        first, instruction = self._group[0], self._instruction
        fewest = max(1, (instruction.words << instruction.depth_bits) // 4)
        steps = max(fewest, 1 if self._kind.a == "f64" else min(len(first.b), 2))
        factors = {"a": first.a, "b": tuple(piece.b for piece in self._group)}
        for start in range(0, len(first.b), steps):
            a, b = (
                self._factor(matrix, [each[start : start + steps] for each in halves], steps)
                for matrix, halves in factors.items()
            )
            yield a, b

    def _factor(self, matrix: str, halves: list[Words], steps: int) -> list[Value]:
        change, builder = layouts.of_factor(self._instruction, matrix, steps), self._builder
        is_shallow = len(halves[0]) < steps
        strips = (halves[0], halves[-1])
        words = self._fragments.get(
            tuple(each for half in strips for each in half * (1 + is_shallow)), change, self._call
        )
        if is_shallow:
            words = [
                self._fragments.lanes.choose(
                    builder, change.amd, ["step"], partial(_zero_if_deep, value, place)
                )
                for value, place in zip(words, change.amd.places(), strict=True)
            ]
        if self._kind.a == "tf32":
            return [builder.binary(Opcode.AND, each, word(_TF32_BITS)) for each in words]
        return words

    def _accumulate(self, a: list[Value], b: list[Value], sums: list[Value]) -> list[Value]:
        binary = self._builder.binary
        for (a_part, a_shift), (b_part, b_shift) in combinations(
            self._parts(a, self._kind.a), self._parts(b, self._kind.b)
        ):
            if shift := a_shift + b_shift:
                terms = zip(sums, self._multiply(a_part, b_part, [word(0)] * len(sums)), strict=True)
                sums = [
                    binary(Opcode.ADD, total, binary(Opcode.SHL, term, word(shift))) for total, term in terms
                ]
            else:
                sums = self._multiply(a_part, b_part, sums)
        return sums

    def _parts(self, words: list[Value], type: str) -> list[tuple[list[Value], int]]:
        """Where bytes must be signed, the top bits of others are a factor of their own, worth 2 to the 7."""
        if type != "u8" or self._instruction.takes_signs:
            return [(words, 0)]
        binary = self._builder.binary
        low = [binary(Opcode.AND, each, word(0x7F7F7F7F)) for each in words]
        top = [binary(Opcode.AND, binary(Opcode.LSHR, each, word(7)), word(0x01010101)) for each in words]
        return [(low, 0), (top, 7)]

    def _multiply(self, a: list[Value], b: list[Value], sums: list[Value]) -> list[Value]:
        """The product is transposed, so B comes first."""
        builder, instruction, types = self._builder, self._instruction, (self._kind.b, self._kind.a)
        element = (Type.real if instruction.element.startswith("f") else Type.integer)(
            int(instruction.element[1:])
        )
        count = len(a) * a[0].type.bits // element.bits
        vector, total = (
            Type.vector(element, count) if count > 1 else element,
            Type.vector(self._total, len(sums)),
        )
        name = "llvm.amdgcn." + instruction.intrinsic.format(*map(_FLOAT8_NAMES.get, types))
        function = self._module.intrinsic(name, [total, vector] if ".wmma." in name else [])
        arguments: list[Value] = []
        for words, type in zip((b, a), types, strict=True):
            if instruction.takes_signs:
                arguments.append(Value.integer(1, type.startswith("s")))
            arguments.append(builder.join(words, vector))
        arguments.append(builder.join(sums, total))
        # The rest ask for clamping, or for broadcasts between lanes.
        arguments += map(Value.null, function.value_type.parameters[len(arguments) :])
        return builder.split(builder.call(function, arguments), self._total)


def _columns(tiles: tuple[Words, ...]) -> list[Words]:
    """Each word of the upper tile, with that of the lower."""
    return list(zip(tiles[0], tiles[-1], strict=True))


def _zero_if_deep(value: Value, of_word: dict[str, int], of_lane: dict[str, int]) -> Value:
    """A lone step was taken twice, and must count once."""
    return word(0) if (of_word | of_lane)["step"] else value
