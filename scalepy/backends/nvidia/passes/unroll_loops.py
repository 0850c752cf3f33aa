"""Chooses the loops that are unrolled in part. LLVM's optimiser is left those that vanish whole."""

import functools

from scalepy.analysis.flow import Flow
from scalepy.ir import Function, Instruction, Machine, Module, Opcode, Value, ir_pass

# For `Machine.configure`. ptxas unrolls further where that pays, and short runs miss a longer body.
_USUAL_LENGTH = ("-unroll-partial-threshold=300", "-unroll-max-count=4")
_GREAT_LENGTH = ("-unroll-partial-threshold=1500", "-unroll-max-count=16")
OPTIONS = ("-unroll-runtime=false", "-unroll-allow-partial=false", *_USUAL_LENGTH)
# The kinds of loop. One in steps of the block's size has no fixed count, but may have a small bound.
ALL, COUNTED, BOUNDED = "partial;runtime", "partial;no-runtime;upperbound", "no-partial;no-runtime;upperbound"
_TIDY = "sroa,infer-alignment,instcombine<no-verify-fixpoint>,loop-mssa(licm),simplifycfg"
_LOOP, _OWN, _ASIDE = "llvm.loop", "scalepy.own_loop", "scalepy.loop"
_NOT_UNROLLED = """
define void @f() { ret void, !llvm.loop !0 }
!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
"""


@ir_pass
def unroll_innermost(module: Module, function: Function, machine: Machine, kinds: str) -> None:
    """Copies of a loop that holds another only make the kernel long."""
    flow = Flow(function)
    if not flow.loops:
        return
    outer = dict.fromkeys(loop for nest in flow.nests.values() for loop in nest[:-1])
    for branch in dict.fromkeys(latch.terminator for loop in outer for latch in loop.latches):
        branch.put_metadata(_OWN, branch.metadata(_LOOP))
        forbid(branch)
    module.run_on(function, f"loop-unroll<O3;{kinds}>", machine)
    # The unroller merges blocks, so the branches are found again by their mark.
    for branch in (block.terminator for block in function.blocks):
        if branch.metadata(_LOOP) == _forbidding_mark():
            branch.put_metadata(_LOOP, branch.metadata(_OWN))
            branch.remove_metadata(_OWN)
    module.run_on(function, _TIDY, machine)


def unroll_far(module: Module, function: Function, machine: Machine) -> None:
    Machine.configure(*_GREAT_LENGTH)
    unroll_innermost(module, function, machine, ALL)
    Machine.configure(*_USUAL_LENGTH)


def forbid(latch: Instruction) -> None:
    latch.put_metadata(_LOOP, _forbidding_mark())


def is_forbidden(latch: Instruction) -> bool:
    mark, model = latch.metadata(_LOOP), _forbidding_mark()
    return mark is not None and model is not None and model.operand(1) in mark.operands


@functools.cache
def _forbidding_mark() -> Value | None:
    (model,) = Module.parse(_NOT_UNROLLED).instructions(Opcode.RET)
    return model.metadata(_LOOP)


@ir_pass
def set_marks_aside(variant: Function) -> None:
    """The general kernel's loops are marked as done, but a variant may know their counts."""
    _move_marks(variant, _LOOP, _ASIDE)


@ir_pass
def restore_marks(variant: Function) -> None:
    """Or ptxas would unroll the loops that do only the last few rounds of others."""
    _move_marks(variant, _ASIDE, _LOOP)


def _move_marks(function: Function, old: str, new: str) -> None:
    for branch in (block.terminator for block in function.blocks):
        if mark := branch.metadata(old):
            branch.put_metadata(new, mark)
            branch.remove_metadata(old)
