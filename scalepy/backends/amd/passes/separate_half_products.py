"""Keeps a float product apart from its conversion to half.

LLVM would make one multiply-add of the two, with +0 as the addend, which loses the sign of a zero.
"""

from scalepy.backends.amd import opaque
from scalepy.ir import Builder, Instruction, Module, Opcode, TypeKind, ir_pass


@ir_pass
def run(module: Module) -> None:
    for conversion in module.instructions(Opcode.FP_TRUNC):
        source, type = conversion.operand(0), conversion.type
        scalar = type.element if type.kind is TypeKind.VECTOR else type
        if (
            scalar.kind is TypeKind.HALF
            and isinstance(source, Instruction)
            and source.opcode is not Opcode.LOAD
            and not _is_matrix_sum(source)
        ):
            conversion.set_operand(0, opaque.copy(Builder(conversion), source))


def _is_matrix_sum(value: Instruction) -> bool:
    vector = value.operand(0) if value.opcode is Opcode.EXTRACT_ELEMENT else None
    if not isinstance(vector, Instruction) or vector.opcode is not Opcode.CALL:
        return False
    return vector.callee.name.startswith(("llvm.amdgcn.wmma.", "llvm.amdgcn.mfma."))
