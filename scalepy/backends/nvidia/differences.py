"""Finds what differs between threads whose positions differ in one value, and where their paths part."""

from collections.abc import Iterable
from dataclasses import dataclass

from scalepy.analysis import addresses
from scalepy.analysis.flow import Flow
from scalepy.ir import Block, Function, Instruction, Opcode, Value

from .behaviour import REGISTER_PREFIX

# These cannot fail, wherever they run.
_HARMLESS = (
    *(Opcode.ADD, Opcode.SUB, Opcode.MUL, Opcode.SHL, Opcode.LSHR, Opcode.ASHR, Opcode.AND, Opcode.OR),
    *(Opcode.XOR, Opcode.ICMP, Opcode.SELECT, Opcode.ZEXT, Opcode.SEXT, Opcode.TRUNC, Opcode.FREEZE),
)
_DIVISIONS = (Opcode.UDIV, Opcode.SDIV, Opcode.UREM, Opcode.SREM)
_HARMLESS_CALLS = (REGISTER_PREFIX, "llvm.smin.", "llvm.smax.", "llvm.umin.", "llvm.umax.")


@dataclass
class Region:
    """The blocks that lie between one block's branch and another block, with no other way in or out."""

    start: Block
    end: Block
    blocks: set[Block]


class Differences:
    """Of a function in canonical form, all of whose paths can reach its one return."""

    def __init__(self, function: Function, flow: Flow, position: Instruction, tests_ahead: bool) -> None:
        """With `tests_ahead`, the threads are taken to agree on the branches that follow from positions."""
        self._flow = flow
        self._enclosed: set[Block] = set()
        self._regions: dict[Block, Region] = {}
        self.foreseeable = _foreseeable(flow) if tests_ahead else {}
        self.values: set[Instruction] = set()
        self._agreed: list[Instruction] = []
        self._spread([position, *addresses.signals(function)])

    @property
    def regions(self) -> list[Region]:
        """Those in which each thread goes its own way. None holds another."""
        return [each for each in self._regions.values() if each.start not in self._enclosed]

    @property
    def has_overlap(self) -> bool:
        return sum(len(each.blocks) for each in self.regions) != len(self._enclosed)

    @property
    def agreed(self) -> list[Instruction]:
        """The branches outside the regions whose conditions differ, unless a test shows otherwise."""
        apart = self._enclosed | self._regions.keys()
        return [each for each in self._agreed if each.block not in apart]

    def _spread(self, pending: list[Instruction]) -> None:
        while pending:
            if (value := pending.pop()) in self.values:
                continue
            self.values.add(value)
            if value.opcode is not Opcode.BR:
                pending += value.using_instructions()
            elif value.block not in self._enclosed and value.block not in self._regions:
                if value.operand(0) in self.foreseeable:
                    self._agreed.append(value)
                    continue
                region = self._region_around(value.block)
                self._regions[region.start] = region
                pending += _instructions(self._flow.in_order(region.blocks - self._enclosed))
                pending += region.end.phis
                self._enclosed |= region.blocks

    def _region_around(self, branching: Block) -> Region:
        """The smallest. Starts only rise and ends only sink, so it is at worst the whole function."""
        flow = self._flow
        start, end = branching, flow.post_dominator[branching]
        while True:
            blocks = flow.between(start, end)
            inside = blocks | {start}
            if start not in blocks and all(inside.issuperset(flow.predecessors[each]) for each in blocks):
                return Region(start, end, blocks)
            start = flow.dominator[start]
            later, candidate = set(self._after(end)) | {end}, self._after(start)
            end = next(each for each in candidate if each in later)

    def _after(self, block: Block) -> Iterable[Block]:
        while block in self._flow.post_dominator:
            block = self._flow.post_dominator[block]
            yield block


def _instructions(blocks: Iterable[Block]) -> list[Instruction]:
    return [each for block in blocks for each in block.instructions]


def _foreseeable(flow: Flow) -> dict[Value, None]:
    """What can be worked out as the thread starts, in an order in which it can."""
    found: dict[Value, None] = {}
    for each in _instructions(flow.reverse_postorder):
        if _is_harmless(each) and all(
            operand in found for operand in each.operands if isinstance(operand, Instruction)
        ):
            found[each] = None
    return found


def _is_harmless(instruction: Instruction) -> bool:
    if instruction.opcode in _DIVISIONS:
        return (instruction.operand(1).constant_integer or 0) > 0
    if instruction.opcode is Opcode.CALL:
        return instruction.callee.name.startswith(_HARMLESS_CALLS)
    return instruction.opcode in _HARMLESS
