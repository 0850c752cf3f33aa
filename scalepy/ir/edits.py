"""Changes to control flow that keep phis right."""

from collections.abc import Mapping

from .builder import Builder
from .enums import Opcode
from .values import Block, Function, Instruction, Value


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
        copy.add_incoming(phi.incoming_from(old), new)
        for value, source in phi.incoming:
            if source != old:
                copy.add_incoming(value, source)
        phi.replace(copy)


def join_edges(sources: list[Block], block: Block) -> Block:
    """Leads the branches from some of a block's predecessors through a new one, which is returned."""
    join, joined = block.function.append_block(), set(sources)
    join.move_before(block)
    builder = Builder(join)
    for phi in block.phis:
        inner, outer = builder.phi(phi.type), Builder(phi).phi(phi.type)
        for value, source in phi.incoming:
            (inner if source in joined else outer).add_incoming(value, source)
        outer.add_incoming(inner, join)
        phi.replace(outer)
    builder.jump(block)
    for source in sources:
        source.redirect(block, join)
    return join


def replace_operands(instruction: Instruction, replacements: Mapping[Value, Value]) -> None:
    for index, operand in enumerate(instruction.operands):
        if operand in replacements:
            instruction.set_operand(index, replacements[operand])


def copy_blocks(blocks: list[Block]) -> tuple[list[Block], dict[Value, Instruction]]:
    """The copies, and that of each instruction. No other block or phi knows of them yet."""
    copies = {block: block.function.append_block() for block in blocks}
    values: dict[Value, Instruction] = {}
    for block, copy in copies.items():
        builder = Builder(copy)
        for each in block.instructions:
            values[each] = builder.phi(each.type) if each.opcode is Opcode.PHI else builder.clone(each)
    for block, copy in copies.items():
        for phi in block.phis:
            for value, source in phi.incoming:
                values[phi].add_incoming(value, copies.get(source, source))
        for instruction in copy.instructions:
            replace_operands(instruction, values)
        for successor in copies.keys() & set(block.successors):
            copy.redirect(successor, copies[successor])
    return list(copies.values()), values


def gather_variables(function: Function) -> None:
    """Moves its allocas, which must have fixed sizes, before all else."""
    for variable in function.instructions(Opcode.ALLOCA):
        variable.replace(Builder(function.entry.first).clone(variable))
