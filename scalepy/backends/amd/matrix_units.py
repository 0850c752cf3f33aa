"""The matrix instructions of each generation. All that we use multiply 16 rows by 16 columns.

The layouts are those that AMD's matrix instruction calculator gives. In each, the low four bits of a lane's
number choose a row of the first factor, a column of the second, and a column of the result.
"""

from typing import NamedTuple

from scalepy.toolchain.targets import Target


class MatrixInstruction(NamedTuple):
    intrinsic: str  # after `llvm.amdgcn.`. The braces take the two kinds of 8-bit float
    words: int  # of each factor, in one lane
    element: str  # of the vectors in which the intrinsic takes them
    # The bits of a row's number in the result that the lane's further bits give. Registers give the others.
    row_bits: tuple[int, ...]
    # Whether those further bits of the lane choose a part of the depth. If not, the factors are repeated.
    splits_depth: bool = True

    @property
    def depth_bits(self) -> int:
        return len(self.row_bits) if self.splits_depth else 0

    @property
    def takes_signs(self) -> bool:
        return ".iu" in self.intrinsic


def _rdna3(name: str, words: int, element: str) -> MatrixInstruction:
    return MatrixInstruction(f"wmma.{name}", words, element, (0,), splits_depth=False)


def _rdna4(name: str, words: int, element: str) -> MatrixInstruction:
    return MatrixInstruction(f"wmma.{name}", words, element, (3,))


def _cdna(name: str, words: int, element: str) -> MatrixInstruction:
    return MatrixInstruction(f"mfma.{name}", words, element, (2, 3))


# A feature, the factors' types, and the instruction. A later row takes the place of an earlier one.
_INSTRUCTIONS = (
    ("wmma", "f16", _rdna3("f32.16x16x16.f16", 8, "f16")),
    ("wmma", "bf16", _rdna3("f32.16x16x16.bf16", 8, "i16")),
    ("wmma", "s8 u8", _rdna3("i32.16x16x16.iu8", 4, "i32")),
    ("wmma", "s4 u4", _rdna3("i32.16x16x16.iu4", 2, "i32")),
    ("wmma2", "f16", _rdna4("f32.16x16x16.f16", 4, "f16")),
    ("wmma2", "bf16", _rdna4("f32.16x16x16.bf16", 4, "i16")),
    ("wmma2", "s8 u8", _rdna4("i32.16x16x16.iu8", 2, "i32")),
    ("wmma2", "s4 u4", _rdna4("i32.16x16x32.iu4", 2, "i32")),
    ("wmma2", "e4m3 e5m2", _rdna4("f32.16x16x16.{}.{}", 2, "i32")),
    ("mfma", "f16", _cdna("f32.16x16x16f16", 2, "f16")),
    ("mfma", "bf16", _cdna("f32.16x16x8bf16", 1, "i16")),
    ("mfma", "tf32", _cdna("f32.16x16x4f32", 1, "f32")),
    ("mfma", "s8 u8", _cdna("i32.16x16x16i8", 1, "i32")),
    ("mfma2", "bf16", _cdna("f32.16x16x16bf16.1k", 2, "i16")),
    ("mfma2", "f64", MatrixInstruction("mfma.f64.16x16x4f64", 1, "f64", (0, 1))),
    ("mfma3", "s8 u8", _cdna("i32.16x16x32.i8", 2, "i64")),
    ("xf32", "tf32", _cdna("f32.16x16x8.xf32", 2, "f32")),
    # The 8-bit floats of the generation before have other biases and other NaNs.
    ("mfma4", "e4m3 e5m2", _cdna("f32.16x16x32.{}.{}", 2, "i64")),
)


def factor_types(target: Target) -> dict[str, MatrixInstruction]:
    """Each type that the target's matrix units multiply, with the instruction."""
    return {
        type: instruction
        for feature, types, instruction in _INSTRUCTIONS
        if feature in target.features
        for type in types.split()
    }
