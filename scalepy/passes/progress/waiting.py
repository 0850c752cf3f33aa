"""Finds the loops that may go round until another thread acts.

A loop is cleared only if it cannot hear from other threads, or if nothing that decides its end is read from
memory or from other lanes, or if it repeats only after losing a compare-and-swap to a thread that got on.
"""

from scalepy.analysis.call_graph import callers_of
from scalepy.analysis.flow import Flow, Loop
from scalepy.ir import Block, Function, Instruction, Module, Opcode, Predicate, Value

from . import calls, effects

# An attribute of the device library's functions whose loops are known to end by themselves.
NEVER_WAITS = "scalepy-never-waits"

_LISTENING = (Opcode.LOAD, Opcode.ATOMIC_RMW, Opcode.CMPXCHG, Opcode.FENCE, Opcode.CALL)


class Listeners:
    """The functions in which a thread can hear from others, themselves or by their calls."""

    def __init__(self, module: Module) -> None:
        direct = [
            each for each in module.definitions if any(map(effects.listens, each.instructions(*_LISTENING)))
        ]
        self.functions = callers_of(direct)
        self._by_pointer = any(not each.is_kernel and calls.is_addressed(each) for each in self.functions)
        if self._by_pointer:
            self.functions |= callers_of({call.function for call in calls.indirect(module)})

    def _listens(self, instruction: Instruction) -> bool:
        if instruction.opcode is Opcode.CALL:
            callee = instruction.callee
            if callee in self.functions or (self._by_pointer and not isinstance(callee, Function)):
                return True
        return effects.listens(instruction)

    def _open_loops(self, function: Function, flow: Flow) -> list[Loop]:
        if function not in self.functions or function.has_attribute(NEVER_WAITS):
            return []
        looping = {block for loop in flow.loops for block in loop.blocks}
        listening = {block for block in looping if any(map(self._listens, block.instructions))}
        return [loop for loop in flow.loops if not listening.isdisjoint(loop.blocks)]

    def listens_in_a_loop(self, function: Function) -> bool:
        """For a function of any form."""
        return bool(self._open_loops(function, Flow(function)))

    def waiting_loops(self, function: Function, flow: Flow) -> list[Loop]:
        """The function must be in `flow.CANONICAL_FORM`."""
        return [
            loop
            for loop in self._open_loops(function, flow)
            if (not _exits(flow, loop) or _readings(flow, loop)) and not _retries(flow, loop)
        ]

    def doubtful_loops(self, function: Function) -> list[Loop]:
        """For a function of any form: its waiting loops and some more, and those with no way out."""
        flow = Flow(function)
        listening = self._open_loops(function, flow)
        return [
            loop
            for loop in flow.loops
            if not _exits(flow, loop)
            or (loop in listening and _decided_by(flow, loop, _branches(flow, loop)))
        ]


def endless_loops(flow: Flow) -> list[Loop]:
    return [loop for loop in flow.loops if not _exits(flow, loop)]


def _inside(value: Value, loop: Loop) -> bool:
    return isinstance(value, Instruction) and value.block in loop.blocks


def _exits(flow: Flow, loop: Loop) -> list[Block]:
    return [block for block in loop.blocks if not loop.blocks.issuperset(flow.successors[block])]


def _is_in_every_round(flow: Flow, loop: Loop, block: Block) -> bool:
    return flow.dominates(block, loop.latches[0])


def _readings(flow: Flow, loop: Loop) -> list[Instruction]:
    """The instructions of the loop whose results may change with time, and may decide when it ends."""
    exits = _exits(flow, loop)
    if all(_is_in_every_round(flow, loop, block) for block in exits):
        return _decided_by(flow, loop, [block.terminator for block in exits])
    return _decided_by(flow, loop, _branches(flow, loop))


def _branches(flow: Flow, loop: Loop) -> list[Instruction]:
    return [block.terminator for block in loop.blocks if len(flow.successors[block]) > 1]


def _decided_by(flow: Flow, loop: Loop, decisions: list[Instruction]) -> list[Instruction]:
    branches = _branches(flow, loop)
    pending = list(decisions)
    seen = set(pending)
    while pending:
        instruction = pending.pop()
        sources = {
            each for each in instruction.operands if isinstance(each, Instruction) and _inside(each, loop)
        }
        if instruction.opcode is Opcode.PHI and instruction.block != loop.header:
            sources.update(branches)
        pending += sources - seen
        seen |= sources
    return list(filter(effects.depends_on_time, seen))


def spins(flow: Flow, loop: Loop) -> bool:
    """Whether a waiting loop polls one place, so that going round again at once is likely to be in vain."""
    polls = [
        each for each in _readings(flow, loop) if each.opcode is not Opcode.CALL and effects.listens(each)
    ]
    return any(not _inside(poll.operand(0), loop) for poll in polls)


def _retries(flow: Flow, loop: Loop) -> bool:
    """Whether it goes round only when a compare-and-swap has failed, to try again with what that found."""
    for block in _exits(flow, loop):
        branch = block.terminator
        if branch.opcode is Opcode.BR and _is_in_every_round(flow, loop, block):
            for swap in _failed_swaps(branch.operand(0), block.successors[0] in loop.blocks):
                expected = _without_bitcasts(swap.operand(1))
                if (
                    not _inside(swap.operand(0), loop)
                    and isinstance(expected, Instruction)
                    and expected in loop.header.phis
                    and all(
                        _swap_behind(value, 0) == swap
                        for value, source in expected.incoming
                        if source in loop.blocks
                    )
                ):
                    return True
    return False


def _failed_swaps(condition: Value, holds: bool) -> list[Instruction]:
    """The compare-and-swaps that must have failed for the condition to come out so."""
    if swap := _swap_behind(condition, 1):
        return [] if holds else [swap]
    if not isinstance(condition, Instruction):
        return []
    operands = condition.operands
    match condition.opcode:
        case Opcode.XOR if operands[1].constant_integer == -1:
            return _failed_swaps(operands[0], not holds)
        case Opcode.ICMP if condition.predicate is (Predicate.NE if holds else Predicate.EQ):
            return [
                swap
                for found, expected in (operands, operands[::-1])
                if (swap := _swap_behind(found, 0))
                and _without_bitcasts(expected) == _without_bitcasts(swap.operand(1))
            ]
        case Opcode.AND if holds:
            parts = operands
        case Opcode.OR if not holds:
            parts = operands
        case Opcode.SELECT if holds and operands[2].constant_integer == 0:
            parts = operands[:2]
        case Opcode.SELECT if not holds and operands[1].constant_integer == -1:
            parts = operands[::2]
        case _:
            return []
    return [swap for part in parts for swap in _failed_swaps(part, holds)]


def _swap_behind(value: Value, field: int) -> Instruction | None:
    value = _without_bitcasts(value)
    if isinstance(value, Instruction) and value.opcode is Opcode.EXTRACT_VALUE and value.field == field:
        pair = value.operand(0)
        if isinstance(pair, Instruction) and pair.opcode is Opcode.CMPXCHG:
            return pair
    return None


def _without_bitcasts(value: Value) -> Value:
    return _without_bitcasts(value.operand(0)) if value.expression_opcode is Opcode.BITCAST else value
