"""Gives a small kernel a variant in which one block does the work of several, side by side in z.

The runtime launches it for a large grid of tiny blocks that are one thread deep. That is right only for a
kernel whose threads have nothing to do with each other, and which cannot tell which warp it is in.
"""

from scalepy.ir import Builder, Function, Instruction, Module, Opcode, Value
from scalepy.ir.flow import Flow

from . import kernel_copies
from .kernel_parameters import max_threads
from .spaces import SHARED

SUFFIX = "$merged"

# A longer kernel, or one with a loop, is not held up by the rate at which blocks start.
_MOST_INSTRUCTIONS = 150
_REGISTER = "llvm.nvvm.read.ptx.sreg."
_POSITIONS = tuple(f"{_REGISTER}{name}." for name in ("tid", "ntid", "ctaid", "nctaid"))
_HARMLESS = (
    *_POSITIONS,
    *(f"llvm.nvvm.{name}" for name in ("fma", "add", "mul", "div", "sqrt", "rcp", "fabs")),
)


def run(module: Module) -> None:
    sharing = {
        user.function
        for variable in module.variables
        if variable.type.address_space == SHARED
        for user in variable.using_instructions()
    }
    chosen = [kernel for kernel in module.kernels if kernel not in sharing and _is_mergeable(kernel)]
    for variant in kernel_copies.make(module, chosen, SUFFIX):
        _remap(module, variant)


def _is_mergeable(kernel: Function) -> bool:
    instructions = kernel.instructions()
    if (
        len(instructions) > _MOST_INSTRUCTIONS
        or max_threads(kernel)
        or kernel.text_attribute("nvvm.cluster_dim")
    ):
        return False
    return (
        all(map(_is_independent, instructions)) and bool(_reads(kernel, "ctaid.x")) and not Flow(kernel).loops
    )


def _is_independent(instruction: Instruction) -> bool:
    if instruction.opcode is Opcode.CALL:
        callee = instruction.callee
        is_intrinsic = isinstance(callee, Function) and callee.is_intrinsic
        return is_intrinsic and (
            callee.name.startswith(_HARMLESS) or not callee.name.startswith("llvm.nvvm.")
        )
    if instruction.opcode in (Opcode.LOAD, Opcode.STORE):
        return not instruction.is_volatile and not instruction.is_atomic
    return instruction.opcode not in (Opcode.ATOMIC_RMW, Opcode.CMPXCHG, Opcode.FENCE)


def _reads(kernel: Function, register: str) -> list[Instruction]:
    return [call for call in kernel.instructions(Opcode.CALL) if call.callee.name == _REGISTER + register]


def _remap(module: Module, kernel: Function) -> None:
    reads = {name: _reads(kernel, name) for name in ("tid.z", "ntid.z", "ctaid.x", "nctaid.x")}
    builder = Builder(kernel.entry.first)
    layer, layers, block, blocks = (builder.call(module.intrinsic(_REGISTER + name)) for name in reads)
    values = (
        Value.integer(32, 0),
        Value.integer(32, 1),
        builder.binary(Opcode.ADD, builder.binary(Opcode.MUL, block, layers), layer),
        builder.binary(Opcode.MUL, blocks, layers),
    )
    for calls, value in zip(reads.values(), values, strict=True):
        for call in calls:
            call.replace(value)
