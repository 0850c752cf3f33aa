"""Keeps a float product apart from its conversion to half.

LLVM would make one multiply-add of the two, with +0 as the addend, which loses the sign of a zero.
"""

from scalepy.ir import Builder, Module, Opcode, TypeKind


def run(module: Module) -> None:
    for conversion in module.instructions(Opcode.FP_TRUNC):
        source, type = conversion.operand(0), conversion.type
        scalar = type.element if type.kind is TypeKind.VECTOR else type
        if scalar.kind is TypeKind.HALF and not source.is_constant:
            fence = module.intrinsic("llvm.arithmetic.fence", [source.type])
            conversion.set_operand(0, Builder(conversion).call(fence, [source]))
