"""Finds the stretches of code that a whole wave runs together, and where its layouts can therefore be used.

In those layouts a lane holds elements of other lanes, and on wave64 of the other warp. The instructions also
read and write idle lanes, whose registers may hold anything. A region is a loop that carries sums, in which
no branch parts the lanes around a product; or else the part of one block that has the products.

All lanes of a warp must run a product, so on wave32 they are there. On wave64 each region begins with a test,
and a warp that comes alone runs a copy that keeps the calls.
"""

from collections.abc import Iterator
from typing import NamedTuple

from scalepy.analysis.flow import CANONICAL_FORM, Flow, Loop
from scalepy.backends.amd.passes.ensure_progress.absence import Absence
from scalepy.backends.amd.uniformity import divergent_branches
from scalepy.ir import Block, Builder, Function, Instruction, Machine, Module, Opcode, Predicate, Type, Value
from scalepy.ir.edits import copy_blocks, split_before

from . import calls


class Region(NamedTuple):
    entry: Block  # leads into it, and has no other way out
    blocks: list[Block]  # those that all lanes run together. Each comes after its dominators


def of(module: Module, machine: Machine, function: Function, wave_size: int) -> Iterator[Region]:
    """Each is made ready when it is asked for, so the one before may have been changed."""
    if not (products := [call for block in function.blocks for call in calls.products_in(block)]):
        return
    for call in products:
        calls.separate_results(call)
    module.run_on(function, f"{CANONICAL_FORM},lcssa")
    flow = Flow(function)
    holders = [block for block in flow.order if calls.products_in(block)]
    loops = dict(_whole_loops(module, machine, flow, holders, wave_size))
    for loop in dict.fromkeys(next(filter(loops.get, flow.nests[block]), block) for block in holders):
        if isinstance(loop, Loop):
            (entry,), after = flow.earlier(loop.header), _exits(flow, loop)[0][1]
            last = split_before(after.instructions[len(after.phis)])
            inside, whole = [block for block in flow.order if block in loop.blocks], loops[loop]
        else:
            span = list(filter(calls.is_hidden, loop.instructions))
            end = calls.results(span[-1])[-1] if calls.product(span[-1]) else span[-1]
            entry, last = split_before(span[0]), split_before(end.following)
            inside, whole = [], []
        if wave_size > 32:
            _guard(module, [entry, *inside, last])
        yield Region(entry, [*whole, last])


def _exits(flow: Flow, loop: Loop) -> list[tuple[Block, Block]]:
    return [
        (block, each) for block in loop.blocks for each in flow.successors[block] if each not in loop.blocks
    ]


def _whole_loops(
    module: Module, machine: Machine, flow: Flow, holders: list[Block], wave_size: int
) -> Iterator[tuple[Loop, list[Block]]]:
    """Those that can be regions, each with its blocks at which no lane that entered it is missing."""
    loops = [loop for loop in flow.loops if [block for block, _ in _exits(flow, loop)] == loop.latches]
    # A warp runs each round of these as one, even if LLVM cannot tell.
    certain = {
        loop.latches[0]
        for loop in loops
        if wave_size == 32
        and any(flow.dominates(block, loop.latches[0]) for block in loop.blocks & {*holders})
    }
    loops = [loop for loop in loops if (wave_size > 32 or loop.latches[0] in certain) and _carries_sums(loop)]
    if not loops:
        return
    divergent = divergent_branches(module, machine, flow.order[0].function, {}, []) - certain
    absence = Absence(flow, divergent, dict.fromkeys(flow.order, 1))
    for loop in loops:
        (entry,) = flow.earlier(loop.header)
        whole = [block for block in flow.order if block in loop.blocks and not absence.events(block, entry)]
        if loop.blocks.intersection(holders).issubset(whole):
            yield loop, whole


def _carries_sums(loop: Loop) -> bool:
    pending: list[Value] = [call.arguments[-1] for block in loop.blocks for call in calls.products_in(block)]
    seen: set[Value] = set()
    while pending:
        word = pending.pop()
        if word in seen or not isinstance(word, Instruction) or word.block not in loop.blocks:
            continue
        seen.add(word)
        if word.opcode is Opcode.PHI and word.block == loop.header:
            return True
        if word.opcode is not Opcode.LOAD and not calls.is_hidden(word):
            pending += word.operands
    return False


def _guard(module: Module, blocks: list[Block]) -> None:
    """The first of the blocks is their only way in, and the last their only way out."""
    test, (after,), originals = split_before(blocks[0].terminator), blocks[-1].successors, set(blocks)
    outside = {
        instruction: users
        for block in blocks
        for instruction in block.instructions
        if (users := [each for each in instruction.using_instructions() if each.block not in originals])
    }
    copies, values = copy_blocks(blocks)
    for instruction, users in outside.items():
        either = Builder(after.first).phi(instruction.type)
        either.add_incoming(instruction, blocks[-1])
        either.add_incoming(values[instruction], copies[-1])
        for user in users:
            user.replace_operand(instruction, either)
    builder, true = Builder(jump := test.terminator), Value.integer(1, 1)
    present = builder.call(module.intrinsic("llvm.amdgcn.ballot", [Type.integer(64)]), [true])
    is_whole = builder.compare(Predicate.EQ, present, Value.integer(64, -1))
    builder.branch(
        builder.call(module.intrinsic("llvm.expect", [true.type]), [is_whole, true]), blocks[0], copies[0]
    )
    jump.erase()
