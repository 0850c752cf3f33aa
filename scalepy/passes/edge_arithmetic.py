"""Gives NVIDIA's answers where C++ gives none: oversized shifts, division by zero, floats out of range.

LLVM would take these for impossible, and AMD's instructions answer differently. It runs before inline PTX is
lowered and libraries are linked, since that code has guards of its own.
"""

from scalepy.ir import Builder, Instruction, Module, Opcode, Predicate, Type, TypeKind, Value

_SHIFTS = (Opcode.SHL, Opcode.LSHR, Opcode.ASHR)
_DIVISIONS = (Opcode.UDIV, Opcode.SDIV, Opcode.UREM, Opcode.SREM)
_CONVERSIONS = (Opcode.FP_TO_SI, Opcode.FP_TO_UI)
_NVVM_FLOATS = {TypeKind.FLOAT: "f", TypeKind.DOUBLE: "d"}
_NVVM_INTEGERS = {32: "i", 64: "ll"}


def run(module: Module, has_nvvm: bool) -> None:
    for shift in module.instructions(Opcode.SHL):
        _join_rotation(module, shift)
    for instruction in module.instructions(*_SHIFTS, *_DIVISIONS, *_CONVERSIONS):
        if instruction.type.width < 32:
            continue
        if instruction.opcode in _SHIFTS:
            _clamp_shift(instruction)
        elif instruction.opcode in _DIVISIONS:
            _guard_division(module, instruction)
        elif instruction.type.width in _NVVM_INTEGERS:
            is_native = has_nvvm and instruction.operand(0).type.kind in _NVVM_FLOATS
            (_convert_natively if is_native else _saturate)(module, instruction)


def run_on_host(module: Module) -> None:
    """As under g++, the result is the processor's or some other number, and the code around it stays."""
    for instruction in module.instructions(*_SHIFTS, *_CONVERSIONS):
        width = instruction.type.width
        if instruction.opcode in _CONVERSIONS:
            builder = Builder(instruction)
            instruction.replace(builder.freeze(builder.clone(instruction)))
        elif width in (32, 64) and instruction.operand(1).constant_integer not in range(width):
            amount = Builder(instruction).binary(
                Opcode.AND, instruction.operand(1), Value.integer(width, width - 1)
            )
            instruction.set_operand(1, amount)


def _join_rotation(module: Module, left: Instruction) -> None:
    """nvcc makes `x << n | x >> 32 - n` one instruction, which takes any `n` modulo the width."""
    for both in left.using_instructions():
        if both.opcode is not Opcode.OR or both.type.width not in (32, 64):
            continue
        right = both.operand(both.operand(0) == left)
        if right.expression_opcode is not Opcode.LSHR or right.operand(0) != left.operand(0):
            continue
        for name, shift, other in (("llvm.fshl", left, right), ("llvm.fshr", right, left)):
            if _is_rest_of_width(other.operand(1), shift.operand(1)):
                value, amount = shift.operands
                both.replace(Builder(both).call(module.intrinsic(name, [both.type]), [value, value, amount]))
                break


def _is_rest_of_width(rest: Value, amount: Value) -> bool:
    difference = _unconverted(rest)
    return (
        difference.expression_opcode is Opcode.SUB
        and difference.operand(0).constant_integer == rest.type.width
        and _unconverted(difference.operand(1)) == _unconverted(amount)
    )


def _unconverted(amount: Value) -> Value:
    """Less the casts that keep the bits which a rotation looks at."""
    is_cast = amount.expression_opcode in (Opcode.ZEXT, Opcode.SEXT, Opcode.TRUNC)
    if is_cast and min(amount.type.width, amount.operand(0).type.width) >= 8:
        return _unconverted(amount.operand(0))
    return amount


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


def _guard_division(module: Module, division: Instruction) -> None:
    """By zero, both the quotient and the remainder have every bit set."""
    (dividend, divisor), width = division.operands, division.type.width
    if divisor.constant_integer:
        return
    builder = Builder(division)
    safe = builder.call(module.intrinsic("llvm.umax", [division.type]), [divisor, Value.integer(width, 1)])
    is_zero = builder.compare(Predicate.EQ, divisor, Value.null(division.type))
    result = builder.binary(division.opcode, dividend, safe)
    division.replace(builder.select(is_zero, Value.integer(width, -1), result))


def _convert_natively(module: Module, conversion: Instruction) -> None:
    source = conversion.operand(0)
    integer = "u" * (conversion.opcode is Opcode.FP_TO_UI) + _NVVM_INTEGERS[conversion.type.width]
    native = module.intrinsic(f"llvm.nvvm.{_NVVM_FLOATS[source.type.kind]}2{integer}.rz")
    conversion.replace(Builder(conversion).call(native, [source]))


def _saturate(module: Module, conversion: Instruction) -> None:
    source, width = conversion.operand(0), conversion.type.width
    builder = Builder(conversion)
    name = "llvm.fptosi.sat" if conversion.opcode is Opcode.FP_TO_SI else "llvm.fptoui.sat"
    result: Value = builder.call(module.intrinsic(name, [conversion.type, source.type]), [source])
    # NaN gives zero only when neither side has 64 bits. Otherwise it gives the top bit.
    if width == 64 or source.type.kind is TypeKind.DOUBLE:
        is_nan = builder.compare(Predicate.UNORDERED, source, source)
        result = builder.select(is_nan, Value.integer(width, 1 << (width - 1)), result)
    conversion.replace(result)
