"""Finds where lanes may wait for each other: loops that poll memory, and meetings that a branch splits."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from scalepy.ir import Block, Function, Instruction, Module, Opcode, Value
from scalepy.ir.flow import Flow, Loop

from ..inline_asm_state import callers_of
from . import meetings

_READS = (Opcode.LOAD, Opcode.ATOMIC_RMW, Opcode.CMPXCHG)


class Hazard(NamedTuple):
    place: Instruction
    loops: list[Loop]  # those that wait


def find(module: Module, wave_size: int) -> dict[Function, Hazard]:
    polling = callers_of(pollers(module), lambda _: True)
    by_function: dict[Function, list[Instruction]] = {}
    for call in meetings.calls(module):
        by_function.setdefault(call.function, []).append(call)
    found = {}
    for function in module.definitions:
        calls = by_function.get(function, [])
        if function not in polling and len(calls) < 2:
            continue
        flow = Flow(function)
        barriers = {call.block for call in calls if meetings.is_for_block(call.callee)}
        loops = [
            loop
            for loop in (flow.loops if function in polling else [])
            if not barriers & loop.blocks and _waits(loop, polling, wave_size)
        ]
        if place := loops[0].latches[0].terminator if loops else _split_meeting(flow, calls, wave_size):
            found[function] = Hazard(place, loops)
    return found


def pollers(module: Module) -> set[Function]:
    """The functions that read memory which another thread may be changing."""
    return {function for function in module.definitions if any(map(_polls, function.instructions(*_READS)))}


def _polls(read: Instruction) -> bool:
    if read.opcode is Opcode.LOAD:
        return read.is_volatile or read.is_atomic
    # Taking a number from a counter is progress in itself.
    counts = read.opcode is Opcode.ATOMIC_RMW and read.adds and read.operand(1).constant_integer != 0
    return bool(read.users) and not counts


def _sources(values: Iterable[Value], follow: Callable[[Instruction], Iterable[Value]]) -> Iterator[Value]:
    """The values, and all that they are computed from along the operands that `follow` gives."""
    pending = list(values)
    seen = set(pending)
    while pending:
        yield (value := pending.pop())
        if isinstance(value, Instruction):
            more = set(follow(value)) - seen
            seen |= more
            pending += more


def _condition(block: Block) -> list[Value]:
    return [block.terminator.operand(0)] if len(block.successors) > 1 else []


def _waits(loop: Loop, polling: set[Function], wave_size: int) -> bool:
    """Whether leaving the loop depends on reading the same place again and again."""

    def inside(value: Value) -> bool:
        return isinstance(value, Instruction) and value.block in loop.blocks

    def advances(value: Value) -> bool:
        sources = _sources([value], lambda each: each.operands if inside(each) else ())
        return any(
            isinstance(each, Instruction) and each.opcode is Opcode.PHI and each.block == loop.header
            for each in sources
        )

    def follow(instruction: Instruction) -> list[Value]:
        # After a vote a warp's lanes leave together, which is all of a wave of 32.
        is_vote = instruction.opcode is Opcode.CALL and instruction.callee.name.endswith(".ballot")
        if not inside(instruction) or (
            is_vote and wave_size == 32 and instruction.operand(0).constant_integer == -1
        ):
            return []
        chooses = (
            instruction.opcode is Opcode.PHI
            and any(each.is_constant for each in instruction.operands)
            and instruction.block != loop.header
        )
        return instruction.operands + (branches if chooses else [])

    branches = [condition for block in loop.blocks for condition in _condition(block)]
    exits = [
        each
        for block in loop.blocks
        if not loop.blocks.issuperset(block.successors)
        for each in _condition(block)
    ]
    for source in _sources(exits, follow):
        if not isinstance(source, Instruction) or not inside(source):
            continue
        if source.opcode is Opcode.CALL and source.callee in polling:
            return True
        if source.opcode in _READS and _polls(source):
            # A compare-and-swap that retries with what it last saw always lets some lane succeed.
            retries = source.opcode is Opcode.CMPXCHG and advances(source.operand(1))
            if not retries and not _moves_on(source.operand(0), loop):
                return True
    return False


def _moves_on(address: Value, loop: Loop) -> bool:
    """Whether an address follows a counter that every round of the loop changes."""

    def within_round(instruction: Instruction) -> list[Value]:
        is_plain = instruction.block in loop.blocks and instruction.opcode is not Opcode.PHI
        return instruction.operands if is_plain else []

    def always_changes(counter: Instruction) -> bool:
        def choices(step: Instruction) -> list[Value]:
            return step.operands if step.opcode in (Opcode.PHI, Opcode.SELECT) and step != counter else []

        return counter not in _sources(
            [value for value, block in counter.incoming if block in loop.blocks], choices
        )

    return any(
        isinstance(source, Instruction)
        and source.opcode is Opcode.PHI
        and source.block == loop.header
        and always_changes(source)
        for source in _sources([address], within_round)
    )


def _split_meeting(flow: Flow, calls: list[Instruction], wave_size: int) -> Instruction | None:
    """A branch that may send the lanes of one meeting to different calls."""
    marks: dict[Block, int] = {}
    groups: dict[tuple[Value, Value], int] = {}
    for number, call in enumerate(calls):
        marks[call.block] = marks.get(call.block, 0) | 1 << number
        key = call.callee, call.operand(0)
        groups[key] = groups.get(key, 0) | 1 << number
    reach = flow.reach(marks)
    for block, successors in flow.successors.items():
        sides = [reach[successor] for successor in dict.fromkeys(successors)]
        common = -1
        for side in sides:
            common &= side
        for (meeting, _), group in groups.items() if len(sides) > 1 else ():
            spans_warps = meetings.is_for_block(meeting) and wave_size > 32
            is_split = len({side & group & ~common for side in sides} - {0}) > 1
            if is_split and not meetings.is_gate(meeting) and _diverges(_condition(block), spans_warps):
                return block.terminator
    return None


def _diverges(values: list[Value], between_warps: bool) -> bool:
    """Whether a value is computed from the thread's place in its warp, or in its block."""

    def follow(instruction: Instruction) -> list[Value]:
        if instruction.opcode is Opcode.CALL and meetings.is_for_block(instruction.callee):
            return []  # __syncthreads_and and its kin give every thread the same answer
        return [] if not between_warps and _is_same_in_warp(instruction) else instruction.operands

    varying = ("llvm.amdgcn.workitem.id" + ("" if between_warps else ".x"), "llvm.amdgcn.mbcnt")
    return any(
        isinstance(source, Instruction)
        and (
            source.opcode in (Opcode.ATOMIC_RMW, Opcode.CMPXCHG)
            or (source.opcode is Opcode.CALL and source.callee.name.startswith(varying))
        )
        for source in _sources(values, follow)
    )


def _is_same_in_warp(instruction: Instruction) -> bool:
    """The usual ways to tell warps apart: `thread / 32`, `thread < 64`, a vote of the whole warp."""
    opcode = instruction.opcode
    if opcode is Opcode.CALL:
        return instruction.callee.name.endswith(".ballot") and instruction.operand(0).constant_integer == -1
    if opcode not in (Opcode.LSHR, Opcode.AND, Opcode.ICMP):
        return False
    thread, number = instruction.operand(0), instruction.operand(1).constant_integer
    is_thread = (
        isinstance(thread, Instruction)
        and thread.opcode is Opcode.CALL
        and thread.callee.name == "llvm.amdgcn.workitem.id.x"
    )
    if not is_thread or number is None:
        return False
    if opcode is Opcode.ICMP:
        return number % 32 == {"ult": 0, "ugt": 31}.get(instruction.predicate.name.lower())
    return number >= 5 if opcode is Opcode.LSHR else number % 32 == 0
