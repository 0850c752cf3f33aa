"""Has each thread of a variant do the work of several, an instruction of each in turn.

That is one of the orders in which a GPU may run them. What they have in common is worked out and loaded once,
and their other loads are under way together. Where their paths may part, each has a copy of the code up to
where they meet again, and the copies run one after another.

A test against an array's end would part them from the start. So threads that are tied to nothing first check
that they agree on all branches that follow from their positions. The few that do not take turns in a loop.
"""

from scalepy.analysis import addresses
from scalepy.analysis.flow import CANONICAL_FORM, Flow
from scalepy.analysis.kernel_parameters import parameters
from scalepy.backends.nvidia.behaviour import Behaviour
from scalepy.backends.nvidia.differences import Differences, Region
from scalepy.backends.nvidia.lanes import Lanes
from scalepy.ir import Block, Builder, Function, Instruction, Module, Opcode, Predicate, Value, ir_pass
from scalepy.ir.edits import copy_blocks, join_edges, rename_predecessor, replace_operands, split_before

from . import unroll_loops

# For each thread but the first, its own copies of the values that differ.
_Copies = list[dict[Value, Value]]


def has_no_private_memory(module: Module, kernel: Function) -> bool:
    structures = (each.value for each in parameters(module, kernel) if each.is_aggregate)
    return not kernel.instructions(Opcode.ALLOCA) and all(map(addresses.is_only_read, structures))


@ir_pass
def run(
    module: Module,
    variant: Function,
    behaviour: Behaviour,
    position: Instruction,
    offsets: range,
    is_tied: bool,
    has_whole_rows: bool,
) -> bool:
    """The threads have `position`, a freeze that ends the first block, plus each of the offsets.

    Returns false if threads that wait for each other would be parted. The variant is then of no use.
    """
    module.run_on(variant, f"mergereturn,{CANONICAL_FORM}")
    flow = Flow(variant)
    if len(flow.post_dominator) != len(flow.order) - 1:
        return False
    differences = Differences(variant, flow, position, tests_ahead=not is_tied)
    regions, agreed = differences.regions, differences.agreed
    if differences.has_overlap:
        return False
    if not all(_can_take_turns(each, flow, behaviour, differences, has_whole_rows) for each in regions):
        return False
    if is_tied:
        _forget_restrictions(variant)
    in_turns = _loop_over_threads(variant, flow, position, offsets) if agreed else None
    conditions = [branch.operand(0) for branch in agreed]
    _move_to_start(variant, conditions, differences)
    chains = [_set_apart(each, regions, flow) for each in regions]
    copies = _copy(variant, position, offsets, chains)
    if in_turns:
        _check_agreement(variant, conditions, copies, in_turns)
    position.replace(position.operand(0))
    return True


def _can_take_turns(
    region: Region, flow: Flow, behaviour: Behaviour, differences: Differences, has_whole_rows: bool
) -> bool:
    """Lanes that went on to the next copy would meet the others of their warp in the wrong place."""
    meetings = [each for block in region.blocks for each in block.instructions if behaviour.is_meeting(each)]
    if not meetings:
        return True
    before = flow.leading_to((each.block for each in meetings), region.start) | {region.start}
    deciding = (
        block.terminator.operand(0)
        for block in before
        if len(flow.successors[block]) > 1
        and (block == region.start or _decides_on(block, meetings, flow))
        and block.terminator.operand(0) in differences.values
    )
    lanes = Lanes()
    return (
        has_whole_rows and all(map(behaviour.is_within_warp, meetings)) and all(map(lanes.agree_on, deciding))
    )


def _decides_on(block: Block, meetings: list[Instruction], flow: Flow) -> bool:
    return not flow.between(block, flow.post_dominator[block]).isdisjoint(each.block for each in meetings)


def _forget_restrictions(variant: Function) -> None:
    """LLVM takes restricted memory to stay as it is at a barrier, and now sees several threads' accesses."""
    for index, parameter in enumerate(variant.parameters, 1):
        if variant.has_attribute("noalias", index) and not addresses.is_only_read(parameter):
            variant.remove_attribute("noalias", index)
    for each in variant.instructions(Opcode.CALL):
        each.remove_metadata("noalias")


def _loop_over_threads(variant: Function, flow: Flow, position: Instruction, offsets: range) -> Block:
    """Returns where it begins. Nothing leads there yet."""
    start, latch, end = (variant.append_block() for _ in range(3))
    body, copies = copy_blocks(flow.order[1:])
    builder = Builder(body[0].first)
    offset = builder.phi(position.type)
    own = builder.binary(Opcode.ADD, position.operand(0), offset)
    for copy in copies.values():
        copy.replace_operand(position, own)
        if copy.opcode is Opcode.RET:
            Builder(copy).jump(latch)
            copy.erase()
    Builder(start).jump(body[0])
    builder = Builder(latch)
    following = builder.binary(Opcode.ADD, offset, Value.integer(32, offsets.step))
    is_left = builder.compare(Predicate.ULT, following, Value.integer(32, offsets.stop))
    unroll_loops.forbid(builder.branch(is_left, body[0], end))
    offset.add_incoming(Value.integer(32, 0), start)
    offset.add_incoming(following, latch)
    Builder(end).ret()
    return start


def _move_to_start(variant: Function, conditions: list[Value], differences: Differences) -> None:
    needed, pending = set(), list(conditions)
    while pending:
        if (value := pending.pop()) in differences.foreseeable and value not in needed:
            needed.add(value)
            pending += value.operands
    for value in filter(needed.__contains__, differences.foreseeable):
        assert isinstance(value, Instruction)
        if value.block != variant.entry:
            value.move_before(variant.entry.terminator)


def _set_apart(region: Region, regions: list[Region], flow: Flow) -> list[Block]:
    """The region's blocks, between a new first that only branches and a new last that only joins."""
    head = split_before(region.start.terminator)
    for other in regions:
        if other.end == region.start:
            other.end = head
    blocks = [region.start, *flow.in_order(region.blocks)]
    return [*blocks, join_edges([each for each in blocks if region.end in each.successors], region.end)]


def _copy(variant: Function, position: Instruction, offsets: range, chains: list[list[Block]]) -> _Copies:
    apart = {block for chain in chains for block in chain}
    common = [block for block in Flow(variant).reverse_postorder if block not in apart]
    copies: _Copies = [{} for _ in offsets[1:]]
    for chain in chains:
        _repeat(chain, copies)
    differing = _differing(variant, position, apart)
    together = [each for block in common for each in block.instructions if each in differing]
    phis = [each for each in together if each.opcode is Opcode.PHI]
    for each in together:
        builder = Builder(each.following)
        for own, offset in zip(copies, offsets[1:], strict=True):
            if each == position:
                own[each] = builder.binary(Opcode.ADD, position, Value.integer(32, offset))
            else:
                own[each] = builder.phi(each.type) if each.opcode is Opcode.PHI else builder.clone(each)
    for own in copies:
        for phi in phis:
            for value, source in phi.incoming:
                Instruction(own[phi].reference).add_incoming(value, source)
        for copy in (Instruction(copy.reference) for each, copy in own.items() if each != position):
            replace_operands(copy, own)
    return copies


def _differing(variant: Function, position: Instruction, apart: set[Block]) -> set[Instruction]:
    """But for branches."""
    found: set[Instruction] = set()
    pending = [
        position,
        *addresses.signals(variant),
        *(each for block in apart for each in block.instructions),
    ]
    while pending:
        if (value := pending.pop()) not in found and value.opcode is not Opcode.BR:
            found.add(value)
            pending += value.using_instructions()
    return found


def _repeat(chain: list[Block], copies: _Copies) -> None:
    last, (end,) = chain[-1], chain[-1].successors
    for own, (blocks, values) in [(own, copy_blocks(chain)) for own in copies]:
        own.update(values)
        last.redirect(end, blocks[0])
        last = blocks[-1]
    rename_predecessor(end, chain[-1], last)


def _check_agreement(variant: Function, conditions: list[Value], copies: _Copies, otherwise: Block) -> None:
    """A condition that no thread comes to may be poison."""
    end = variant.entry.terminator
    builder, agree = Builder(end), Value.integer(1, 1)
    for condition in conditions:
        for own in copies:
            is_same = builder.compare(Predicate.EQ, condition, own.get(condition, condition))
            agree = builder.binary(Opcode.AND, agree, builder.freeze(is_same))
    builder.branch(agree, variant.entry.successors[0], otherwise)
    end.erase()
