"""Gives the checker a probe at each barrier, meeting and fence, and at each read that may see a flag."""

import itertools

from scalepy.analysis import addresses, call_graph
from scalepy.inline_ptx.ir.builder import ROUTINE_PREFIX
from scalepy.ir import Builder, Function, Instruction, Module, Opcode, Type, ir_pass
from scalepy.ir.spaces import PRIVATE
from scalepy.passes.progress import meetings

from .probes import Prober

_SYNCTHREADS = "llvm.nvvm.barrier.cta.sync.aligned.all"
_AFTER_SYNCTHREADS = "scalepy.after_syncthreads"
_ACCESSES = (Opcode.LOAD, Opcode.STORE, Opcode.ATOMIC_RMW, Opcode.CMPXCHG)


@ir_pass
def mark(module: Module) -> None:
    """A warp's lanes must come to the same __syncthreads(), which after lowering looks like any barrier."""
    for call in module.calls(_SYNCTHREADS):
        Builder(call.following).call(module.declare(_AFTER_SYNCTHREADS, Type.void()))


@ir_pass
def run(module: Module) -> None:
    numbers = itertools.count(1)
    routines = _synchronising_routines(module)
    for function in (each for each in module.definitions if each.location):
        for each in function.instructions(Opcode.CALL, Opcode.FENCE, *_ACCESSES):
            if each.opcode is not Opcode.CALL:
                _probe_memory_order(module, each)
            elif (kind := meetings.kind(each)) in meetings.BLOCK_KINDS:
                after = each.following
                is_aligned = after.opcode is Opcode.CALL and after.callee.name == _AFTER_SYNCTHREADS
                Prober(module, each, after=True).add("barrier", detail=next(numbers) if is_aligned else 0)
            elif kind == meetings.COUNTED_BARRIER or each.callee in routines:
                _release(module, each, "block_scope")
                Prober(module, each, after=True).add("acquire")
            elif kind:
                names = "meeting implied_mask" if kind == meetings.GATE else "meeting"
                Prober(module, each, after=True).add(names, value=each.operand(0))
    for call in module.calls(_AFTER_SYNCTHREADS):
        call.erase()


def _synchronising_routines(module: Module) -> set[Function]:
    """Those of the device library, which has no probes, that order memory: mbarriers and the like."""
    holders = {
        function
        for function in module.definitions
        if not function.location
        for each in function.instructions(Opcode.FENCE, *_ACCESSES)
        if each.ordering.acquires or each.ordering.releases
    }
    return {each for each in call_graph.callers_of(holders) if each.name.startswith(ROUTINE_PREFIX)}


def _release(module: Module, instruction: Instruction, scope: str) -> None:
    prober = Prober(module, instruction)
    prober.add(f"fence {scope}")
    prober.add("signal")


def _probe_memory_order(module: Module, instruction: Instruction) -> None:
    is_fence = instruction.opcode is Opcode.FENCE
    if not is_fence and addresses.address(instruction).without_casts().type.address_space == PRIVATE:
        return
    if instruction.ordering.releases:
        is_narrow = instruction.has_scope("workgroup") or instruction.has_scope("wavefront")
        scope = "block_scope" if is_narrow else "system_scope" if instruction.has_scope("") else ""
        if is_fence:
            Prober(module, instruction).add(f"fence {scope}")
        else:
            _release(module, instruction, scope)
    if (
        not is_fence
        and (instruction.is_atomic or instruction.is_volatile)
        and (instruction.users or instruction.ordering.acquires)
    ):
        Prober(module, instruction, after=True).add("acquire")
