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
    blocks: set[Block] = set()
    pending = list(filter(_differs, kernel.instructions()))
    values = set(pending)
    while pending:
        value = pending.pop()
        reached = [each for each in value.using_instructions() if meetings.kind(each) != "block_count"]
        if value.opcode is Opcode.BR and value.block not in blocks:
            join = flow.post_dominator.get(value.block)
            region = flow.between(value.block, join) - blocks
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
