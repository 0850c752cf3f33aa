"""Leaves saturation to the instruction that converts a float to 32 bits, which also makes 0 of a NaN.

LLVM 22 would compare with both limits and test for a NaN first. The operand is hidden, since a plain
conversion lets it take the value for one that fits.
"""

from scalepy.backends.amd import opaque
from scalepy.ir import Builder, Module, Opcode, ir_pass


@ir_pass
def run(module: Module) -> None:
    for name, opcode in (("fptosi", Opcode.FP_TO_SI), ("fptoui", Opcode.FP_TO_UI)):
        for call in (each for real in ("f32", "f64") for each in module.calls(f"llvm.{name}.sat.i32.{real}")):
            builder = Builder(call)
            hidden = opaque.copy(builder, call.operand(0))
            call.replace(builder.freeze(builder.cast(opcode, hidden, call.type)))
