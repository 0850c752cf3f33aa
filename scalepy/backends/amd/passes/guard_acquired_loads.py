"""Keeps the loads that follow an acquire out of AMD's scalar cache, which no acquire invalidates.

LLVM makes a uniform load scalar if nothing earlier in the kernel may write there, and for that it counts
neither fences nor atomics on other memory. It does count an empty asm statement that clobbers memory.
This runs as late as IR can be changed, so that the statement hinders nothing else.
"""

from scalepy.analysis.flow import Flow
from scalepy.ir import Builder, Function, Instruction, Module, Opcode, Type, Value, ir_pass
from scalepy.ir.spaces import SHARED
from scalepy.passes.progress.effects import writes

_ORDERED = (Opcode.FENCE, Opcode.LOAD, Opcode.STORE, Opcode.ATOMIC_RMW, Opcode.CMPXCHG)
# A wave's own writes come earlier in its code, where LLVM sees them.
_WITHIN_A_WAVE = ("wavefront", "singlethread")


@ir_pass
def run(module: Module) -> None:
    type = Type.function(Type.void())
    for kernel in module.kernels:
        acquires = [
            each
            for each in kernel.instructions(*_ORDERED)
            if each.ordering.acquires and not any(map(each.has_scope, _WITHIN_A_WAVE))
        ]
        if not acquires or (all(each.has_scope("workgroup") for each in acquires) and not _publishes(kernel)):
            continue
        for acquire in acquires:
            Builder(acquire.following).call_value(type, Value.inline_asm(type, "", "~{memory}", True), [])
        for position in range(1, len(kernel.parameters) + 1):
            kernel.remove_attribute("noalias", position)  # or the statement could not reach that memory
        for load in kernel.instructions(Opcode.LOAD):
            load.remove_metadata("amdgpu.noclobber")  # an earlier finding, made in the same way


def _publishes(kernel: Function) -> bool:
    """Whether a thread may release a write to global memory. If none does, its block has none to acquire."""
    flow = Flow(kernel)
    writers = {}
    for block in flow.successors:
        has_written = False
        for instruction in block.instructions:
            has_written = has_written or _writes_global(instruction)
            if has_written and _releases(instruction):
                return True
        writers[block] = has_written
    releasing = [block for block in flow.successors if any(map(_releases, block.instructions))]
    earlier = flow.leading_to(each for block in releasing for each in flow.predecessors[block])
    return any(writers[block] for block in earlier)


def _writes_global(instruction: Instruction) -> bool:
    if not writes(instruction):
        return False
    destination = instruction.operand(1 if instruction.opcode is Opcode.STORE else 0)
    return _calls(instruction) or destination.type != Type.pointer(SHARED)


def _calls(instruction: Instruction) -> bool:
    if instruction.opcode is not Opcode.CALL:
        return False
    callee = instruction.callee
    return not isinstance(callee, Function) or not callee.is_intrinsic


def _releases(instruction: Instruction) -> bool:
    if instruction.opcode in _ORDERED:
        return instruction.ordering.releases
    return _calls(instruction)
