"""Proves that a function's lanes never wait for each other in vain, or finds the regions where they might.

Lanes wait at meetings and in waiting loops. The hardware gives no turn to the other lanes of the wave then,
which is harmless if none of those can bring about an event that the waiting ones need.
"""

from collections.abc import Iterator
from typing import NamedTuple

from scalepy.analysis.flow import Flow, Loop
from scalepy.backends.amd import uniformity
from scalepy.ir import Block, Function, Instruction, Machine, Module, Opcode, Value
from scalepy.ir.spaces import GENERIC
from scalepy.passes.progress import effects, meetings

from . import events
from .absence import Absence, last_gatherings
from .events import Events, union


class Region(NamedTuple):
    """Lanes enter only by the branch that ends `entry`, and none outside can help those inside."""

    entry: Block
    blocks: set[Block]


class Proof:
    """The function must be in `flow.CANONICAL_FORM`."""

    def __init__(
        self,
        module: Module,
        machine: Machine,
        wave_size: int,
        function: Function,
        flow: Flow,
        waiting: list[Loop],
        known: Events,
    ) -> None:
        self._module, self._machine, self._wave_size = module, machine, wave_size
        self._function, self._flow = function, flow
        self._known = known
        self._parent = last_gatherings(flow)
        # Each place where lanes wait: its block, what they need, and the block that named its lanes, if any.
        self._waits: list[tuple[Block, int, Block | None]] = [
            (loop.latches[0], events.NEEDED_BY_A_LOOP, None) for loop in waiting
        ]
        for call in function.instructions(Opcode.CALL):
            if needed := known.needed_by(call):
                self._waits.append((call.block, needed, _source_of_mask(call)))
        self._needed = dict.fromkeys(flow.order, 0)
        for block, needed, _ in self._waits:
            self._needed[block] |= needed
        # Given the blocks that are scheduled so far.
        self._ahead: dict[Block, int] = {}
        self._absences: list[tuple[Absence, int]] = []

    def holds(self) -> bool:
        return not self._waits or not self._unproven(set())

    def regions(self) -> list[Region]:
        """What must be scheduled. A region is made of whole blocks, so short ones make it tighter."""
        regions: list[Region] = []
        scheduled: set[Block] = set()
        # Lanes run a region at different times, so values that were uniform may differ after it.
        while seeds := [region.blocks for region in regions] + [{each} for each in self._unproven(scheduled)]:
            regions = []
            for seed in seeds:
                if not any(seed <= region.blocks for region in regions):
                    regions = self._with_region(regions, seed)
            before, scheduled = scheduled, {block for region in regions for block in region.blocks}
            if scheduled == before:
                break
        return regions

    def _unproven(self, scheduled: set[Block]) -> list[Block]:
        self._ahead = self._known.ahead(self._function, self._flow, scheduled)
        self._absences = list(self._find_absences(scheduled))
        return [block for block, needed, since in self._waits if needed & self._elsewhere(block, since)]

    def _elsewhere(self, block: Block, since: Block | None = None) -> int:
        return union(absence.events(block, since) & concerns for absence, concerns in self._absences)

    def _find_absences(self, scheduled: set[Block]) -> Iterator[tuple[Absence, int]]:
        """Each with the events that it speaks for. A warp's meetings ignore a wave's other warp."""
        varying = [
            each
            for block in scheduled
            for each in block.instructions
            if effects.depends_on_time(each) and each.users
        ]
        views = [(True, events.EVERYTHING)]
        if self._wave_size > 32:
            views = [(True, ~events.OF_WAVE), (False, events.OF_WAVE)]
        for within_warp, concerns in views:
            if concerns & union(self._needed.values()):
                follows = dict(_known_uniform(self._function, within_warp))
                divergent = uniformity.divergent_branches(
                    self._module, self._machine, self._function, follows, varying
                )
                yield Absence(self._flow, divergent, self._ahead), concerns

    def _with_region(self, regions: list[Region], seed: set[Block]) -> list[Region]:
        while True:
            new = self._grow(seed)
            touching = [
                old for old in regions if not (old.blocks | {old.entry}).isdisjoint(new.blocks | {new.entry})
            ]
            if not touching:
                return [*regions, new]
            regions = [old for old in regions if old not in touching]
            seed = new.blocks.union(*(old.blocks for old in touching))

    def _grow(self, blocks: set[Block]) -> Region:
        flow = self._flow
        while True:
            entry = flow.common_ancestor({self._parent[block] for block in blocks} - blocks, self._parent)
            grown = flow.leading_to(blocks, entry)
            needed = union(self._needed[block] for block in grown)
            pending = [entry, *grown]
            while pending:
                helping = [each for each in flow.successors[pending.pop()] if self._ahead[each] & needed]
                pending += [each for each in helping if each not in grown]
                grown.update(helping)
            above = entry
            while self._elsewhere(above) & needed:
                grown.add(above)
                above = self._parent[above]
            if grown == blocks:
                return Region(entry, blocks)
            blocks = grown


def _source_of_mask(call: Instruction) -> Block | None:
    """A mask of the active lanes names none that were elsewhere when it was taken."""
    mask = call.operand(0) if meetings.kind(call) else None
    return mask.block if isinstance(mask, Instruction) and meetings.is_active_mask(mask) else None


def _known_uniform(function: Function, within_warp: bool) -> Iterator[tuple[Instruction, Value | None]]:
    """Results that LLVM cannot see into, as `uniformity.divergent_branches` takes them."""
    instructions = function.instructions(Opcode.ALLOCA, Opcode.LOAD, Opcode.CALL, Opcode.AND)
    # LLVM must allow that a generic pointer leads to the thread's own stack.
    has_stack = not function.is_kernel or any(each.opcode is Opcode.ALLOCA for each in instructions)
    for each in instructions:
        kind = meetings.kind(each)
        if kind == "block_count":
            yield each, None
        elif each.opcode is Opcode.LOAD and each.operand(0).type.address_space == GENERIC and not has_stack:
            yield each, each.operand(0)
        elif not within_warp:
            continue
        elif kind == "read_wave_lane":
            yield each, each.operand(2)
        elif kind in ("ballot", meetings.COUNTED_BARRIER) or meetings.is_active_mask(each) or _is_half(each):
            yield each, None
        elif kind.startswith("reduce_"):
            yield each, each.operand(0)


def _is_half(instruction: Instruction) -> bool:
    """Whether it tells which warp of a wave the lane is in."""
    if instruction.opcode is not Opcode.AND or instruction.operand(1).constant_integer != 32:
        return False
    number = instruction.operand(0)
    for name in ("llvm.amdgcn.mbcnt.hi", "llvm.amdgcn.mbcnt.lo"):
        if not isinstance(number, Instruction) or number.opcode is not Opcode.CALL:
            return False
        if number.callee.name != name or number.operand(0).constant_integer != meetings.EVERY_LANE:
            return False
        number = number.operand(1)
    return number.constant_integer == 0
