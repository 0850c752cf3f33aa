"""What one lane does that another may be waiting for. A set of events is an integer, with a bit for each."""

from collections import defaultdict
from collections.abc import Iterable

from scalepy.analysis.call_graph import callers_of
from scalepy.analysis.flow import Flow
from scalepy.ir import Block, Function, Instruction, Module, Opcode
from scalepy.passes.progress import effects, meetings

WRITE = 1  # to memory that other threads can read
STOP = 2  # a write on the way to a trap
BARRIER = 4
# These concern all lanes of a wave. Each further bit is a meeting of a warp: one kind, with one mask.
OF_WAVE = WRITE | STOP | BARRIER
EVERYTHING = -1
NEEDED_BY_A_LOOP = WRITE | STOP


class Events:
    def __init__(self, module: Module, wave_size: int, with_waiting_loops: Iterable[Function]) -> None:
        self._wave_size = wave_size
        # By kind and mask, which is None where it is not a constant.
        self._bits: dict[str, dict[int | None, int]] = defaultdict(dict)
        own_calls: dict[Function, list[Instruction]] = defaultdict(list)
        bit = BARRIER
        for call in meetings.calls(module):
            own_calls[call.function].append(call)
            masks, mask = self._bits[meetings.kind(call)], call.operand(0).constant_integer
            if mask not in masks:
                masks[mask] = bit = bit << 1
        # Of whole functions, with all that they call.
        self._offered: dict[object, int] = defaultdict(int)
        self._needed: dict[object, int] = defaultdict(int)
        for function, calls in own_calls.items():
            offered, needed = union(map(self._offered_by, calls)), union(map(self.needed_by, calls))
            for caller in callers_of([function]):
                self._offered[caller] |= offered
                self._needed[caller] |= needed
        for caller in callers_of(with_waiting_loops):
            self._needed[caller] |= NEEDED_BY_A_LOOP

    def needed_by(self, call: Instruction) -> int:
        """The events for which the lanes that make a call may have to wait."""
        kind = meetings.kind(call)
        if not kind:
            return self._needed.get(call.callee, 0)
        if kind in meetings.BLOCK_KINDS:
            # NVIDIA's barrier waits for a thread that never comes until that has ended, its writes done.
            return BARRIER | WRITE
        if kind == meetings.GATE:
            return 0
        masks, mask = self._bits[kind], call.operand(0).constant_integer
        return union(masks.values()) if mask is None else masks[mask] | masks.get(None, 0)

    def _offered_by(self, call: Instruction) -> int:
        kind = meetings.kind(call)
        if not kind:
            return self._offered.get(call.callee, 0)
        return BARRIER if kind in meetings.BLOCK_KINDS else self._bits[kind][call.operand(0).constant_integer]

    def _held_back_by(self, call: Instruction) -> int:
        """The later events that cannot help a lane which is held up elsewhere, as this call waits for it."""
        kind = meetings.kind(call)
        if kind in meetings.BLOCK_KINDS:
            return EVERYTHING
        if kind and call.operand(0).constant_integer == meetings.EVERY_LANE:
            return EVERYTHING if self._wave_size == 32 else ~OF_WAVE
        return 0

    def ahead(self, function: Function, flow: Flow, scheduled: set[Block]) -> dict[Block, int]:
        """For each block, what a lane that starts there can do while another lane is held up.

        A scheduled meeting holds nobody back, as that other lane may have been to it by another call.
        """
        doomed: set[Block] = set()
        steps = []
        for block in reversed(flow.order):
            end = block.terminator.opcode
            if end is not Opcode.RET and doomed.issuperset(flow.successors[block]):
                doomed.add(block)
            offered, passing = 0, EVERYTHING
            for instruction in block.instructions:
                if not offered & (WRITE | STOP) and effects.writes(instruction):
                    offered |= (STOP if block in doomed else WRITE) & passing
                if instruction.opcode is Opcode.CALL:
                    offered |= self._offered_by(instruction) & passing
                    passing &= EVERYTHING if block in scheduled else ~self._held_back_by(instruction)
            if end is Opcode.RET and not function.is_kernel:
                offered |= passing  # whatever its callers do next
            steps.append((block, offered, passing))
        found = dict.fromkeys(flow.order, 0)
        while True:
            before = dict(found)
            for block, offered, passing in steps:
                found[block] = offered | passing & union(found[each] for each in flow.successors[block])
            if found == before:
                return found


def union(sets: Iterable[int]) -> int:
    total = 0
    for each in sets:
        total |= each
    return total
