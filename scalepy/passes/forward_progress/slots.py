"""Moves the values that cross between blocks into stack slots, and lets them share.

The scheduler can resume at any place, so whatever is kept across one place seems to be needed at all of them.
Without sharing, a long kernel would hold thousands of values at once.
"""

from scalepy.ir import Block, Function, Instruction, Module, Opcode, Type, Value


def demote(module: Module, kernel: Function, places: list[Instruction]) -> None:
    """`places` are where a lane may give way."""
    variables = set(kernel.instructions(Opcode.ALLOCA))
    module.run_on(kernel, "reg2mem")
    slots = [slot for slot in kernel.instructions(Opcode.ALLOCA) if slot not in variables]
    pausing = {place.block for place in places}
    shared: dict[Type, list[tuple[Instruction, set[Block]]]] = {}
    for slot, blocks in _lifetimes(kernel, slots).items():
        if blocks.isdisjoint(pausing):
            continue
        candidates = shared.setdefault(slot.allocated_type, [])
        for other, taken in candidates:
            if taken.isdisjoint(blocks):
                taken |= blocks
                slot.replace(other)
                break
        else:
            candidates.append((slot, blocks))


def _lifetimes(kernel: Function, slots: list[Instruction]) -> dict[Instruction, set[Block]]:
    """For each slot, the blocks in which it is used or holds a value that is still to be read."""
    predecessors: dict[Block, list[Block]] = {block: [] for block in kernel.blocks}
    # Whether each block that uses a slot reads it before it writes it.
    reads_first: dict[Value, dict[Block, bool]] = {slot: {} for slot in slots}
    for block in predecessors:
        for successor in block.successors:
            predecessors[successor].append(block)
        for access in block.instructions:
            if access.opcode in (Opcode.LOAD, Opcode.STORE) and (slot := access.operands[-1]) in reads_first:
                reads_first[slot].setdefault(block, access.opcode is Opcode.LOAD)
    lifetimes = {}
    for slot in slots:
        pending = [block for block, reads in reads_first[slot].items() if reads]
        blocks = set(reads_first[slot])
        while pending:
            earlier = set(predecessors[pending.pop()]) - blocks
            blocks |= earlier
            pending += earlier
        lifetimes[slot] = blocks
    return lifetimes
