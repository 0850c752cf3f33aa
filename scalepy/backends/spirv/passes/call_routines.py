"""Replaces what OpenCL lacks, or defines less exactly than CUDA, by calls into libs/device/spirv."""

from scalepy.ir import Builder, Instruction, Module, Opcode, Type, TypeKind, Value, ir_pass
from scalepy.ir.enums import Update
from scalepy.ir.spaces import GENERIC

_PREFIX = "__scalepy_spirv_"
# A routine has the intrinsic's name, with underscores. ROCm's math library calls AMD's own.
_MATH = """
    exp.f32 exp2.f32 log.f32 log2.f32 log10.f32
    amdgcn.rcp.f32 amdgcn.rsq.f32 amdgcn.sqrt.f32 amdgcn.exp2.f32 amdgcn.log.f32
    amdgcn.rcp.f64 amdgcn.rsq.f64 amdgcn.trig.preop.f64
"""
_UPDATES = (Update.FADD, Update.UINC_WRAP, Update.UDEC_WRAP)


@ir_pass
def for_traps(module: Module) -> None:
    for call in module.calls("llvm.trap"):
        call.replace(Builder(call).call(module.declare("__scalepy_trap", Type.void())))


@ir_pass
def for_math(module: Module) -> None:
    for name in _MATH.split():
        for call in module.calls(f"llvm.{name}"):
            _replace(module, call, name.replace(".", "_"), call.arguments)


@ir_pass
def for_memory(module: Module) -> None:
    """After LLVM has expanded the other atomic operations."""
    for function in module.functions:
        if function.name.startswith(("llvm.memset.", "llvm.memmove.")):
            for call in function.calls:
                target, source, size, _ = call.arguments
                size = Builder(call).cast(Opcode.ZEXT, size, Type.integer(64))
                _replace(module, call, function.name.split(".")[1], [target, source, size])
    for update in module.instructions(Opcode.ATOMIC_RMW):
        if update.update in _UPDATES:
            order = "relaxed" if update.is_relaxed else "ordered"
            name = f"{update.update.name.lower()}_{update.type}_{order}"
            _replace(module, update, name, update.operands)


def _replace(module: Module, old: Instruction, name: str, arguments: list[Value]) -> None:
    builder = Builder(old)
    arguments = [
        builder.to_address_space(each, GENERIC) if each.type.kind is TypeKind.POINTER else each
        for each in arguments
    ]
    routine = module.declare(_PREFIX + name, old.type, [each.type for each in arguments])
    old.replace(builder.call(routine, arguments))
