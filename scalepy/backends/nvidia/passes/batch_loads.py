"""Starts a variant's loads together, where branches would have each wait for the one before.

ptxas moves no load above a branch, and an exact division or root has one inside. Only loads from memory that
the kernel cannot change are moved, and only to a place from which every path leads to them.
"""

from scalepy.analysis import addresses
from scalepy.analysis.flow import Flow
from scalepy.backends.nvidia.behaviour import Behaviour
from scalepy.ir import Block, Function, Instruction, Module, Opcode, Value, ir_pass

_MOST_BYTES = 32
# Of the arithmetic that moves with a load, and of the blocks that it passes.
_MOST_STEPS, _MOST_BLOCKS = 24, 100
_CHEAP = (
    *(Opcode.GET_ELEMENT_PTR, Opcode.ADDRESS_SPACE_CAST, Opcode.ZEXT, Opcode.SEXT, Opcode.TRUNC),
    *(Opcode.ADD, Opcode.SUB, Opcode.MUL, Opcode.SHL, Opcode.LSHR, Opcode.ASHR),
    *(Opcode.AND, Opcode.OR, Opcode.XOR),
)


@ir_pass
def run(module: Module, variant: Function, behaviour: Behaviour) -> None:
    fixed = addresses.unchanging_parameters(variant)
    if not fixed or not behaviour.is_transparent(variant):
        return
    batch = _Batch(Flow(variant))
    for block in batch.flow.reverse_postorder:
        for instruction in block.instructions:
            if instruction.opcode is Opcode.LOAD:
                is_plain = not instruction.is_volatile and not instruction.is_atomic
                if is_plain and addresses.bases(instruction.operand(0)) <= fixed:
                    batch.add(instruction, module.layout.size(instruction.type))
            elif behaviour.is_meeting(instruction):
                batch.last = None
            elif behaviour.branches_inside(instruction):
                batch.is_interrupted = True
            batch.passed.add(instruction)


class _Batch:
    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.last: Instruction | None = None
        self.is_interrupted = False
        # The instructions that came after the last load.
        self.passed: set[Value] = set()
        self._bytes = 0

    def add(self, load: Instruction, size: int) -> None:
        last, self._bytes = self.last, self._bytes + size
        if last and self._bytes <= _MOST_BYTES and self._always_follows(last.block, load.block):
            if last.block == load.block and not self.is_interrupted:
                self.last = load
                self.passed.clear()
                return
            if moved := self._with_operands(load):
                for each in moved:
                    each.move_before(last.following)
                    last = each
                self.last = last
                self.passed.difference_update(moved)
                return
        self.last, self._bytes, self.is_interrupted = load, size, False
        self.passed.clear()

    def _with_operands(self, load: Instruction) -> list[Instruction]:
        """In an order in which they can run. Empty if one of them must stay."""
        found: dict[Instruction, None] = {}

        def add(instruction: Instruction, depth: int) -> bool:
            later = (each for each in instruction.operands if each in self.passed and each not in found)
            can_move = all(
                isinstance(each, Instruction) and each.opcode in _CHEAP and depth > 0 and add(each, depth - 1)
                for each in later
            )
            found[instruction] = None
            return can_move and len(found) <= _MOST_STEPS

        return list(found) if add(load, _MOST_STEPS) else []

    def _always_follows(self, first: Block, second: Block) -> bool:
        """Whether each run of the first is followed by one of the second, which has no other way in."""
        flow = self.flow
        between, pending = {first}, [first] * (first != second)
        while pending and len(between) <= _MOST_BLOCKS:
            successors = flow.successors[pending.pop()]
            if not successors or first in successors:
                return False
            pending += (each for each in successors if each not in between and each != second)
            between.update(each for each in successors if each != second)
        entered = (between | {second}) - {first}
        return not pending and all(between.issuperset(flow.predecessors[each]) for each in entered)
