"""Lets a loop that only searches an array test several elements at once.

Each load of such a loop waits for the test before it. This puts a second loop in front, which skips whole
batches in which no iteration would leave. It reads ahead only within the page that the loop is about to
read, so it cannot fault.
"""

from dataclasses import dataclass

from scalepy.ir import Block, Builder, Function, Instruction, Module, Opcode, Predicate, Type, Value
from scalepy.ir.flow import Flow, Loop

_BATCH, _PAGE, _MOST_INSTRUCTIONS = 8, 4096, 24
_WIDENING = (Opcode.ZEXT, Opcode.SEXT)
_PURE = (
    *(Opcode.ADD, Opcode.SUB, Opcode.MUL, Opcode.AND, Opcode.OR, Opcode.XOR, Opcode.FADD, Opcode.FSUB),
    *(Opcode.ICMP, Opcode.FCMP, Opcode.SELECT, Opcode.TRUNC, Opcode.GET_ELEMENT_PTR, Opcode.LOAD, *_WIDENING),
)


@dataclass
class _Search:
    blocks: list[Block]  # each leads to the next, or out of the loop
    index: Instruction  # the only phi, which counts up by one
    load: Instruction  # of the element that the index selects


def run(module: Module) -> None:
    for kernel in module.kernels:
        for search in [*filter(None, map(_recognize, Flow(kernel).loops))]:
            _skip_ahead(module, kernel, search)


def _recognize(loop: Loop) -> _Search | None:
    blocks = list(dict.fromkeys([loop.header, *loop.latches]))
    if len(loop.blocks) != len(blocks) or len(loop.latches) != 1:
        return None
    if any(
        block.terminator.opcode is not Opcode.BR or len({*block.successors} - loop.blocks) != 1
        for block in blocks
    ):
        return None
    index, *body = [each for block in blocks for each in block.instructions[:-1]] or [blocks[0].terminator]
    loads = [each for each in body if each.opcode is Opcode.LOAD]
    if len(body) > _MOST_INSTRUCTIONS or len(loads) != 1 or any(each.opcode not in _PURE for each in body):
        return None
    if index.opcode is not Opcode.PHI or len(index.incoming) != 2 or index.type.width < 32:
        return None
    step = next(value for value, block in index.incoming if block in loop.blocks)
    counts = step.expression_opcode is Opcode.ADD and step.operands == [
        index,
        Value.integer(index.type.width, 1),
    ]
    return _Search(blocks, index, loads[0]) if counts and _reads_element(loads[0], index) else None


def _reads_element(load: Instruction, index: Instruction) -> bool:
    """Of an array that is a kernel's parameter, which puts it in paged memory, in every iteration."""
    address = load.operand(0)
    if (
        load.is_volatile
        or load.is_atomic
        or load.block != index.block
        or not isinstance(address, Instruction)
    ):
        return False
    if address.opcode is not Opcode.GET_ELEMENT_PTR or len(address.operands) != 2:
        return False
    base, position = address.operands
    if position.expression_opcode in _WIDENING:
        position = position.operand(0)
    pointers = [
        each
        for n, each in enumerate(load.function.parameters, 1)
        if not load.function.has_attribute("byval", n)
    ]
    return position == index and address.indexed_type == load.type and base in pointers


def _iteration(builder: Builder, search: _Search, index: Value) -> Value:
    """Copy one iteration, and give whether it leaves the loop."""
    copies: dict[Value, Value] = {search.index: index}
    leaves = Value.integer(1, 0)
    for block in search.blocks:
        for instruction in block.instructions[:-1]:
            if instruction != search.index:
                copy = copies[instruction] = builder.clone(instruction)
                for position, operand in enumerate(copy.operands):
                    copy.set_operand(position, copies.get(operand, operand))
        tested = block.terminator.operand(0)
        condition = builder.freeze(copies.get(tested, tested))
        if block.successors[0] in search.blocks:
            condition = builder.binary(Opcode.XOR, condition, Value.integer(1, 1))
        leaves = builder.binary(Opcode.OR, leaves, condition)
    return leaves


def _skip_ahead(module: Module, kernel: Function, search: _Search) -> None:
    header, latch, old = search.blocks[0], search.blocks[-1], search.index
    word, flag, size = Type.integer(64), Type.integer(1), module.layout.size(search.load.type)
    if _BATCH * size > _PAGE // 16:
        return
    choose, batch = kernel.append_block(), kernel.append_block()

    builder = Builder(choose)
    index, near_end = builder.phi(old.type), builder.phi(flag)
    base = builder.cast(Opcode.PTR_TO_INT, search.load.operand(0).operand(0), word)
    offset = builder.binary(Opcode.MUL, builder.cast(Opcode.ZEXT, index, word), Value.integer(64, size))
    in_page = builder.binary(
        Opcode.AND, builder.binary(Opcode.ADD, base, offset), Value.integer(64, _PAGE - 1)
    )
    crosses = builder.compare(Predicate.UGT, in_page, Value.integer(64, _PAGE - _BATCH * size))
    # Neither kind of index wraps round within a batch.
    wraps = builder.compare(Predicate.UGT, index, Value.integer(old.type.width, 2**31 - _BATCH - 1))
    builder.branch(
        builder.binary(Opcode.OR, near_end, builder.binary(Opcode.OR, crosses, wraps)), header, batch
    )

    builder = Builder(batch)
    found = Value.integer(1, 0)
    indices = [builder.binary(Opcode.ADD, index, Value.integer(old.type.width, n)) for n in range(_BATCH + 1)]
    for each in indices[:-1]:
        found = builder.binary(Opcode.OR, found, _iteration(builder, search, each))
    builder.branch(found, header, choose)

    builder = Builder(old)
    still_near = builder.phi(flag)
    still_near.add_incoming(near_end, choose)
    still_near.add_incoming(Value.integer(1, 1), batch)
    for value, block in old.incoming:
        block.redirect(header, choose)
        index.add_incoming(value, block)
        near_end.add_incoming(still_near if block == latch else Value.integer(1, 0), block)
    index.add_incoming(indices[-1], batch)
    near_end.add_incoming(Value.integer(1, 0), batch)
    old.replace(index)
