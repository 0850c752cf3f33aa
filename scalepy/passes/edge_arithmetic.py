"""Gives AMD code NVIDIA's answers where C++ gives none: oversized shifts, and floats that fit no integer.

It runs before inline PTX is lowered, since that code has guards of its own.
"""

from scalepy.ir import Builder, Instruction, Module, Opcode, Predicate, Type, TypeKind, Value

_SHIFTS = (Opcode.SHL, Opcode.LSHR, Opcode.ASHR)
_SATURATING = {Opcode.FP_TO_SI: "llvm.fptosi.sat", Opcode.FP_TO_UI: "llvm.fptoui.sat"}


def run(module: Module) -> None:
    for instruction in module.instructions(*_SHIFTS, *_SATURATING):
        if instruction.type.width in (32, 64):
            if instruction.opcode in _SHIFTS:
                _clamp_shift(instruction)
            else:
                _saturate(module, instruction)


def _clamp_shift(shift: Instruction) -> None:
    """NVIDIA shifts everything out; AMD takes the amount modulo the width."""
    value, amount = shift.operands
    width = shift.type.width
    if amount.constant_integer in range(width):
        return
    builder = Builder(shift)
    amount = builder.cast(Opcode.TRUNC, amount, Type.integer(32))
    fits = builder.compare(Predicate.ULT, amount, Value.integer(32, width))
    if shift.opcode is Opcode.ASHR:
        amount = builder.select(fits, amount, Value.integer(32, width - 1))
    result = builder.binary(shift.opcode, value, builder.cast(Opcode.ZEXT, amount, shift.type))
    if shift.opcode is not Opcode.ASHR:
        result = builder.select(fits, result, Value.null(shift.type))
    shift.replace(result)


def _saturate(module: Module, conversion: Instruction) -> None:
    source, width = conversion.operand(0), conversion.type.width
    builder = Builder(conversion)
    saturating = module.intrinsic(_SATURATING[conversion.opcode], [conversion.type, source.type])
    result: Value = builder.call(saturating, [source])
    # NaN gives zero only when neither side has 64 bits. Otherwise it gives the top bit.
    if width == 64 or source.type.kind is TypeKind.DOUBLE:
        is_nan = builder.compare(Predicate.UNORDERED, source, source)
        result = builder.select(is_nan, Value.integer(width, 1 << (width - 1)), result)
    conversion.replace(result)
