"""Unrolls loops whose step is unknown, as a grid's size is, so that the loads of four rounds start together.

LLVM leaves them, since counting their rounds takes a division. Here a loop of four rounds goes before the
original, and runs while the counter is three steps short of its bound. A loop of one round pays only a test.
"""

from typing import NamedTuple

from scalepy.analysis import addresses
from scalepy.analysis.flow import Flow
from scalepy.backends.nvidia.behaviour import Behaviour, Effect, is_shared
from scalepy.ir import Block, Builder, Function, Instruction, Module, Opcode, Predicate, Value, edits, ir_pass

from . import unroll_loops

_ROUNDS = 4
# Of a round. With more, the copies take so many registers that fewer threads run at once.
_MOST_INSTRUCTIONS, _MOST_ACCESSES, _MOST_BYTES = 40, 2, 16
# Its promise is about one round, and would hold for the copies together.
_SCOPE = "llvm.experimental.noalias.scope.decl"
# The comparisons, by whether they are signed.
_LESS = {True: (Predicate.SLT, Predicate.SLE), False: (Predicate.ULT, Predicate.ULE)}
_GREATER = {True: (Predicate.SGT, Predicate.SGE), False: (Predicate.UGT, Predicate.UGE)}


class _Count(NamedTuple):
    """The loop goes on at least while `counter + step` is below `bound`."""

    counter: Instruction
    step: Value
    bound: Value
    is_signed: bool


@ir_pass
def run(module: Module, kernel: Function, behaviour: Behaviour) -> None:
    blocks = [each for each in kernel.blocks if _count_of(each) and _gains(module, each, behaviour)]
    # Blocks that wait for each other may count on as many running at once as without the copies' registers.
    if not blocks or behaviour.may_wait(kernel) or not behaviour.can_be_copied(kernel):
        return
    # Unrolling one loop only renames the ways into another, of which it has one by then.
    predecessors = Flow(kernel).predecessors
    entries = {
        block: edits.join_edges([each for each in predecessors[block] if each != block], block)
        for block in blocks
        if block in predecessors
    }
    for block, entry in entries.items():
        end = _close(block)
        if count := _count_of(block):
            _unroll(entry, block, end, count)


def _count_of(block: Block) -> _Count | None:
    successors = block.successors
    if block.terminator.opcode is not Opcode.BR or len(successors) != 2 or successors.count(block) != 1:
        return None
    test = block.terminator.operand(0)
    if not isinstance(test, Instruction) or test.opcode is not Opcode.ICMP:
        return None
    is_signed = test.predicate in (*_LESS[True], *_GREATER[True])
    if test.predicate not in (*_LESS[is_signed], *_GREATER[is_signed]):
        return None
    is_left = (test.predicate in _LESS[is_signed]) == (successors[0] == block)
    following, bound = test.operands if is_left else reversed(test.operands)
    if not _is_in(following, block) or following.expression_opcode is not Opcode.ADD or _is_in(bound, block):
        return None
    for counter in block.phis:
        if counter in following.operands and counter.incoming_from(block) == following:
            step = following.operand(following.operand(0) == counter)
            if not step.is_constant and not _is_in(step, block) and step.type.width in (32, 64):
                return _Count(counter, step, bound, is_signed)
    return None


def _gains(module: Module, block: Block, behaviour: Behaviour) -> bool:
    """Whether it is short, and has a slow load that may overtake the writes of the round before."""
    body = block.instructions
    calls = (each for each in body if each.opcode is Opcode.CALL)
    if len(body) > _MOST_INSTRUCTIONS or unroll_loops.is_forbidden(block.terminator):
        return False
    if any(behaviour.effect(each) is not Effect.NONE or each.callee.name == _SCOPE for each in calls):
        return False
    if any(map(behaviour.branches_inside, body)):  # ptxas moves no load above a branch
        return False
    far = [each for each in body if each.opcode in addresses.ACCESSES and not _is_near(each)]
    if any(each.is_volatile or each.is_atomic for each in far):
        return False
    loads = [each for each in far if each.opcode is Opcode.LOAD]
    if len(far) > _MOST_ACCESSES or sum(module.layout.size(each.type) for each in loads) > _MOST_BYTES:
        return False
    fixed = addresses.unchanging_parameters(block.function)
    return any(
        loads == far or each.metadata("invariant.load") or addresses.bases(each.operand(0)) <= fixed
        for each in loads
    )


def _is_near(access: Instruction) -> bool:
    bases = addresses.bases(addresses.address(access))
    return all(is_shared(each) or each.expression_opcode is Opcode.ALLOCA for each in bases)


def _is_in(value: Value, block: Block) -> bool:
    return isinstance(value, Instruction) and value.block == block


def _close(block: Block) -> Block:
    """Gives the loop a way out, through whose phis all its values leave."""
    (following,) = set(block.successors) - {block}
    end = edits.join_edges([block], following)
    for each in block.instructions:
        if outside := [user for user in each.using_instructions() if user.block not in (block, end)]:
            phi = Builder(end.first).phi(each.type)
            phi.add_incoming(each, block)
            for user in outside:
                user.replace_operand(each, phi)
    return end


def _unroll(entry: Block, block: Block, end: Block, count: _Count) -> None:
    phis, branch = block.phis, block.terminator
    rounds, after = block.function.append_block(), block.function.append_block()
    rounds.move_before(block)
    after.move_before(block)

    entry.terminator.erase()
    builder = _builder(entry, branch)
    reach = _reach(builder, count.step)
    builder.branch(_has_room(builder, count, count.counter.incoming_from(entry), reach), rounds, block)

    builder = _builder(rounds, branch)
    firsts = {phi: builder.phi(phi.type) for phi in phis}
    nexts = {phi: phi.incoming_from(block) for phi in phis}
    carried: dict[Value, Value] = dict(firsts.items())
    for _ in range(_ROUNDS):
        copies = dict(carried)
        for each in block.instructions[len(phis) : -1]:
            builder.take_line(each)
            copies[each] = copy = builder.clone(each)
            edits.replace_operands(copy, copies)
        carried = {phi: copies.get(value, value) for phi, value in nexts.items()}
    builder.branch(_has_room(builder, count, carried[count.counter], reach), rounds, after)

    _builder(after, branch).branch(
        copies[branch.operand(0)], *(block if each == block else end for each in block.successors)
    )
    for phi in phis:
        firsts[phi].add_incoming(phi.incoming_from(entry), entry)
        firsts[phi].add_incoming(carried[phi], rounds)
        phi.add_incoming(carried[phi], after)
    for phi in end.phis:
        result = phi.incoming_from(block)
        phi.add_incoming(copies.get(result, result), after)


def _builder(block: Block, model: Instruction) -> Builder:
    builder = Builder(block)
    builder.take_line(model)
    return builder


def _reach(builder: Builder, step: Value) -> Value:
    """From the first round's counter to the last's. If that might wrap, it is more than any distance."""
    width = step.type.width
    is_short = builder.compare(Predicate.ULT, step, Value.integer(width, (1 << width) // _ROUNDS))
    product = builder.binary(Opcode.MUL, step, Value.integer(width, _ROUNDS - 1))
    return builder.select(is_short, product, Value.integer(width, (1 << width) - 1))


def _has_room(builder: Builder, count: _Count, counter: Value, reach: Value) -> Value:
    is_below = builder.compare(_LESS[count.is_signed][0], counter, count.bound)
    is_far = builder.compare(Predicate.UGT, builder.binary(Opcode.SUB, count.bound, counter), reach)
    return builder.binary(Opcode.AND, is_below, is_far)
