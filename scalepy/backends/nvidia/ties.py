"""What ties a kernel's threads to their warp and their block."""

from enum import IntEnum

from scalepy.analysis import addresses
from scalepy.analysis.flow import Flow
from scalepy.ir import Function, Instruction, Module, Opcode

from .behaviour import Behaviour, uses_shared

_BARRIER = "llvm.nvvm.barrier.cta.sync."


class Tie(IntEnum):
    NONE = 0  # a thread may run anywhere
    WARP = 1  # it must keep its lane and its warp's other threads
    BLOCK = 2  # and its block, whose warps wait for each other only at barriers for all
    LAUNCH = 3  # the launch must stay as it is


def of(module: Module, kernel: Function, behaviour: Behaviour) -> Tie:
    meetings = behaviour.meetings(kernel)
    barriers = [each for each in meetings if not behaviour.is_within_warp(each)]
    has_fixed_stack = all(each.operand(0).is_constant for each in kernel.instructions(Opcode.ALLOCA))
    if not behaviour.is_transparent(kernel) or kernel.has_attribute("nvvm.reqntid") or not has_fixed_stack:
        return Tie.LAUNCH
    if not all(map(_is_for_all, barriers)) or _may_poll(kernel):
        return Tie.LAUNCH
    atomics = (each for each in addresses.accesses(kernel) if each.is_atomic)
    are_far = all(each.has_scope("device") or each.has_scope("") for each in atomics)
    if barriers or not are_far or uses_shared(module, kernel):
        return Tie.BLOCK
    return Tie.WARP if meetings else Tie.NONE


def _is_for_all(barrier: Instruction) -> bool:
    name = barrier.callee.name
    return name.startswith(_BARRIER) and name.endswith(".all") and barrier.operand(0).is_constant


def _may_poll(kernel: Function) -> bool:
    heard = {each.block for each in addresses.signals(kernel) if each.users}
    return bool(heard) and any(heard & loop.blocks for loop in Flow(kernel).loops)
