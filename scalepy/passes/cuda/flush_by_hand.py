"""Flushes the denormal operands and results of float operations, where the hardware keeps them."""

from collections.abc import Callable

from scalepy.ir import Builder, Function, Instruction, Module, Opcode, TypeKind, Value, ValueKind, ir_pass

from . import fuse_products

# Stands for a flush until inlining has shown which kernel it is in.
_FLUSH = "scalepy.flush"
_ARITHMETIC = (Opcode.FADD, Opcode.FSUB, Opcode.FMUL, Opcode.FDIV, Opcode.FREM)
_OTHERS = (Opcode.FCMP, Opcode.FP_EXT, Opcode.FP_TRUNC, Opcode.CALL)
# libdevice, and the intrinsics that compute. Those that move bits, like fabs, do not flush by mode either.
_MATH = (
    "__nv_",
    *(
        f"llvm.{name}"
        for name in ("fma", "fmuladd", "sqrt", "min", "max", "ceil", "floor", "exp", "log", "ldexp")
    ),
)
# These give one of their operands, or a NaN.
_CHOOSING = ("llvm.min", "llvm.max", "llvm.fabs.")
_SUBNORMAL_CLASSES = 0x90
_FRACTION_BITS = 23
_MOST_DEPTH = 3


@ir_pass
def mark(module: Module, function: Function) -> None:
    def flush(position: Instruction, value: Value) -> Instruction:
        marker = module.declare(_FLUSH, value.type, [value.type])
        for name in ("memory", "nounwind", "willreturn", "nosync", "speculatable"):
            marker.add_attribute(name)
        return Builder(position).call(marker, [value])

    # A flush between a product and its sum would keep them apart.
    fuse_products.run(module, function, [TypeKind.FLOAT])
    for instruction in filter(_computes, function.instructions(*_ARITHMETIC, *_OTHERS)):
        for index, operand in enumerate(instruction.operands):
            if operand.type.kind is TypeKind.FLOAT:
                instruction.set_operand(index, flush(instruction, operand))
        if instruction.type.kind is TypeKind.FLOAT:
            result = flush(instruction.following, instruction)
            instruction.replace_uses(result)
            result.set_operand(0, instruction)


@ir_pass
def finish(module: Module, hardware_flushes: Callable[[Function], bool]) -> None:
    """After inlining."""
    calls = module.calls(_FLUSH)
    needless = {
        call
        for call in calls
        if hardware_flushes(call.function) or _is_flushed(call.arguments[0]) or _only_narrowed(call)
    }
    changed = dict.fromkeys(call.function for call in calls)
    for call in calls:
        call.replace(call.arguments[0] if call in needless else _flushed(module, call))
    for function in changed:
        module.run_on(function, "instcombine<no-verify-fixpoint>,early-cse")


def _is_flushed(value: Value, depth: int = _MOST_DEPTH) -> bool:
    """Whether it cannot be a denormal."""
    if not isinstance(value, Instruction):
        return _exponent(value) > 0 or value == Value.null(value.type)
    match value.opcode:
        case Opcode.SI_TO_FP | Opcode.UI_TO_FP:
            return True
        case Opcode.FP_EXT:
            return value.operand(0).type.kind is TypeKind.HALF
        case Opcode.FADD | Opcode.FSUB:
            return any(_exponent(_unmarked(each)) > _FRACTION_BITS + 1 for each in value.operands)
        case Opcode.CALL if value.callee.name == _FLUSH:
            return True
        case Opcode.CALL if value.callee.name.startswith(_CHOOSING):
            sources = value.arguments
        case Opcode.SELECT:
            sources = value.operands[1:]
        case Opcode.FNEG:
            sources = value.operands
        case _:
            return False
    return depth > 0 and all(_is_flushed(each, depth - 1) for each in sources)


def _unmarked(value: Value) -> Value:
    is_flush = isinstance(value, Instruction) and value.opcode is Opcode.CALL and value.callee.name == _FLUSH
    return value.operand(0) if is_flush else value


def _exponent(value: Value) -> int:
    """Of a constant, with its bias. Anything else has 0."""
    return value.constant_bits(32) >> _FRACTION_BITS & 0xFF if value.kind is ValueKind.FLOAT else 0


def _only_narrowed(flush: Instruction) -> bool:
    """A denormal float is too small for a half anyway."""
    users = flush.using_instructions()
    return all(each.opcode is Opcode.FP_TRUNC and each.type.kind is TypeKind.HALF for each in users)


def _computes(instruction: Instruction) -> bool:
    return instruction.opcode is not Opcode.CALL or instruction.callee.name.startswith(_MATH)


def _flushed(module: Module, position: Instruction) -> Value:
    builder, value = Builder(position), position.arguments[0]
    classify, copy_sign = (
        module.intrinsic(f"llvm.{name}", [value.type]) for name in ("is.fpclass", "copysign")
    )
    is_tiny = builder.call(classify, [value, Value.integer(32, _SUBNORMAL_CLASSES)])
    return builder.select(is_tiny, builder.call(copy_sign, [Value.null(value.type), value]), value)
