"""Converts floats to 8- and 16-bit integers as nvcc does: saturate at 32 bits, then keep the low ones."""

from scalepy.ir import Builder, Module, Opcode, Type


def run(module: Module) -> None:
    for conversion in module.instructions(Opcode.FP_TO_SI, Opcode.FP_TO_UI):
        if conversion.type.width in (8, 16):
            builder = Builder(conversion)
            wide = builder.cast(conversion.opcode, conversion.operand(0), Type.integer(32))
            conversion.replace(builder.cast(Opcode.TRUNC, wide, conversion.type))
