"""Changes to control flow that keep phis right."""

from .builder import Builder
from .values import Block, Instruction


def split_before(instruction: Instruction) -> Block:
    """Returns the first part. The second is the old block."""
    block = instruction.block
    head = block.split(instruction)
    builder = Builder(head)
    builder.take_line(instruction)
    builder.jump(block)
    return head


def rename_predecessor(block: Block, old: Block, new: Block) -> None:
    """Mends the phis of a block whose branches from `old` have become one from `new`."""
    for phi in block.phis:
        copy = Builder(phi).phi(phi.type)
        copy.add_incoming(next(value for value, source in phi.incoming if source == old), new)
        for value, source in phi.incoming:
            if source != old:
                copy.add_incoming(value, source)
        phi.replace(copy)
