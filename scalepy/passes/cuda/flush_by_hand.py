"""Flushes the denormal operands and results of float operations, where the hardware keeps them."""

from collections.abc import Callable

from scalepy.ir import Builder, Function, Instruction, Module, Opcode, TypeKind, Value, ir_pass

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
_SUBNORMAL_CLASSES = 0x90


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
    results = set(calls)
    needless = {call for call in calls if call.arguments[0] in results or hardware_flushes(call.function)}
    changed = dict.fromkeys(call.function for call in calls)
    for call in calls:
        call.replace(call.arguments[0] if call in needless else _flushed(module, call))
    for function in changed:
        module.run_on(function, "instcombine<no-verify-fixpoint>,early-cse")


def _computes(instruction: Instruction) -> bool:
    return instruction.opcode is not Opcode.CALL or instruction.callee.name.startswith(_MATH)


def _flushed(module: Module, position: Instruction) -> Value:
    builder, value = Builder(position), position.arguments[0]
    classify, copy_sign = (
        module.intrinsic(f"llvm.{name}", [value.type]) for name in ("is.fpclass", "copysign")
    )
    is_tiny = builder.call(classify, [value, Value.integer(32, _SUBNORMAL_CLASSES)])
    return builder.select(is_tiny, builder.call(copy_sign, [Value.null(value.type), value]), value)
