"""Finds the blocks of a kernel that some threads of a block may run without the others.

LLVM's analysis is of warps, and takes a vote's result or a shuffle's to be the same for all.
"""

from scalepy.analysis.flow import Flow
from scalepy.backends.spirv import primitives
from scalepy.ir import Block, Function, Instruction, Opcode
from scalepy.passes.progress import meetings

# Any other call but to an intrinsic is taken to give each thread a value of its own.
_COMMON_VALUES = (
    *(primitives.WORD, primitives.CLOCK, primitives.BLOCK_INDEX),
    *(primitives.STACK_BYTES, meetings.PREFIX + "block_count"),
)


def divergent_blocks(kernel: Function, flow: Flow) -> set[Block]:
    """A plain load from one address gives all threads the same value, or else the program has a data race."""
    joins = _postdominators(flow)
    blocks: set[Block] = set()
    pending = list(filter(_differs, kernel.instructions()))
    values = set(pending)
    while pending:
        value = pending.pop()
        reached = [each for each in value.using_instructions() if meetings.kind(each) != "block_count"]
        if value.opcode is Opcode.BR and value.block not in blocks:
            join = joins.get(value.block)
            region = _before(flow, value.block, join) - blocks
            blocks |= region
            reached += [each for block in region for each in block.instructions]
            reached += join.phis if join else []
        pending += [each for each in reached if each not in values]
        values.update(reached)
    return blocks


def _differs(instruction: Instruction) -> bool:
    match instruction.opcode:
        case Opcode.LOAD:
            return instruction.is_volatile or instruction.is_atomic
        case Opcode.CALL:
            callee = instruction.callee
            is_intrinsic = isinstance(callee, Function) and callee.is_intrinsic
            return not is_intrinsic and callee.name not in _COMMON_VALUES
    return instruction.opcode in (Opcode.ALLOCA, Opcode.ATOMIC_RMW, Opcode.CMPXCHG)


def _before(flow: Flow, branch: Block, join: Block | None) -> set[Block]:
    found, pending = set(), list(flow.successors[branch])
    while pending:
        if (block := pending.pop()) != join and block not in found:
            found.add(block)
            pending += flow.successors[block]
    return found


def _postdominators(flow: Flow) -> dict[Block, Block]:
    """The nearest one of each block that has any. A set of blocks is a number with a bit for each."""
    order = flow.order
    ending = flow.leading_to(block for block in order if not flow.successors[block])
    after = dict.fromkeys(ending, -1)
    is_changed = True
    while is_changed:
        is_changed = False
        for block in filter(ending.__contains__, reversed(order)):
            common = -1 if flow.successors[block] else 0
            for successor in flow.successors[block]:
                common &= after.get(successor, 0)
            common |= 1 << flow.position[block]
            is_changed |= common != after[block]
            after[block] = common
    # The nearest has all the others as its own.
    owners = {members: block for block, members in after.items()}
    others = {block: members & ~(1 << flow.position[block]) for block, members in after.items()}
    return {block: owners[members] for block, members in others.items() if members in owners}
