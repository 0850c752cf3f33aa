"""Rebuilds a kernel as one loop, in each round of which every lane runs until it must give way.

A lane gives way at the end of a round of a waiting loop, at each meeting, and when it has finished. All lanes
then come together at one block, where `next_turn` (libs/device/ptx/scheduling.cpp) says which may go on.
Meetings take place in blocks of their own, so that lanes which came from different calls take part in one.
"""

from scalepy.inline_ptx.builder import ROUTINE_PREFIX
from scalepy.ir import Block, Builder, Function, Instruction, Module, Opcode, Type, TypeKind, Value
from scalepy.ir.flow import Loop

from . import meetings, slots

ROUTINE = ROUTINE_PREFIX + "next_turn"

# What a lane is waiting for, and the routine's answers.
_NOTHING, _FINISHED, _FIRST_MEETING, _WHOLE_BLOCK = 0, 1, 2, 1 << 8
_WAIT, _LEAVE = 0, 2


def _word(number: int) -> Value:
    return Value.integer(32, number)


def rebuild(module: Module, kernel: Function, loops: list[Loop]) -> None:
    calls = [call for call in meetings.calls(module) if call.function == kernel]
    pauses = [_pause_on_edge(latch, loop.header) for loop in loops for latch in loop.latches]
    for call in calls:
        _split_before(call)
    _split_before(next(each for each in kernel.entry.instructions if each.opcode is not Opcode.ALLOCA))
    # The new edges pass by definitions, so no value may cross from block to block in a register.
    slots.demote(module, kernel, [*pauses, *calls])

    scheduler = _Scheduler(module, kernel)
    for pause in pauses:
        scheduler.give_way_at(pause)
    for call in calls:
        scheduler.meet_at(call)
    scheduler.finish()


def _split_before(instruction: Instruction) -> None:
    block = instruction.block
    Builder(block.split(instruction)).jump(block)


def _pause_on_edge(latch: Block, header: Block) -> Instruction:
    """A jump that is taken exactly when that edge is."""
    between = latch.function.append_block()
    jump = Builder(between).jump(header)
    latch.redirect(header, between)
    for phi in header.instructions:
        if phi.opcode is Opcode.PHI:
            copy = Builder(phi).phi(phi.type)
            copy.add_incoming(next(value for value, block in phi.incoming if block == latch), between)
            for value, block in phi.incoming:
                if block != latch:
                    copy.add_incoming(value, block)
            phi.replace(copy)
    return jump


class _Scheduler:
    def __init__(self, module: Module, kernel: Function) -> None:
        self._module = module
        self._kernel = kernel
        self._ends = kernel.instructions(Opcode.RET, Opcode.UNREACHABLE)
        self._place, self._awaited, self._mask = (self._slot(Type.integer(32)) for _ in range(3))
        self._round_end, self._resume = kernel.append_block(), kernel.append_block()
        self._places: list[Block] = []
        self._meetings: dict[Value, tuple[int, Block, list[Value], Value | None]] = {}
        self.give_way_at(kernel.entry.terminator)

    def _slot(self, type: Type) -> Value:
        builder = Builder(self._kernel.entry.first)
        slot = builder.alloca(type)
        builder.store(Value.null(type), slot)
        return slot

    def give_way_at(self, jump: Instruction, awaited: int = _NOTHING) -> None:
        (destination,) = jump.block.successors
        builder = Builder(jump)
        builder.store(_word(len(self._places)), self._place)
        builder.store(_word(awaited), self._awaited)
        self._places.append(destination)
        jump.block.redirect(destination, self._round_end)

    def meet_at(self, call: Instruction) -> None:
        if call.callee not in self._meetings:
            self._add_meeting(call)
        awaited, _, argument_slots, result_slot = self._meetings[call.callee]
        builder = Builder(call)
        for argument, slot in zip(call.arguments, argument_slots, strict=True):
            builder.store(argument, slot)
        block = call.block
        jump = Builder(block.split(call)).jump(block)
        if result_slot:
            call.replace(Builder(call).load(call.type, result_slot))
        else:
            call.erase()
        self.give_way_at(jump, awaited)

    def _add_meeting(self, call: Instruction) -> None:
        arguments_at = [self._mask, *(self._slot(argument.type) for argument in call.arguments[1:])]
        result_slot = None if call.type.kind is TypeKind.VOID else self._slot(call.type)
        block = self._kernel.append_block()
        builder = Builder(block)
        arguments = [
            builder.load(argument.type, slot)
            for argument, slot in zip(call.arguments, arguments_at, strict=True)
        ]
        result = builder.call_value(call.callee_type, call.callee, arguments)
        if result_slot:
            builder.store(result, result_slot)
        builder.jump(self._resume)
        awaited = _FIRST_MEETING + len(self._meetings) + _WHOLE_BLOCK * meetings.is_for_block(call.callee)
        self._meetings[call.callee] = awaited, block, arguments_at, result_slot

    def finish(self) -> None:
        word = Type.integer(32)
        # Code that only leads out of the loop would run after the last lane had left it, unlocks included.
        for end in self._ends:
            builder = Builder(end)
            builder.store(_word(_FINISHED), self._awaited)
            builder.jump(self._round_end)
            end.erase()
        go, leave = self._kernel.append_block(), self._kernel.append_block()
        turn = self._kernel.append_block()
        self._kernel.entry.redirect(self._round_end, turn)
        builder = Builder(turn)
        awaited = builder.load(word, self._awaited)
        answer = builder.call(
            self._module.declare(ROUTINE, word, [word, word]), [awaited, builder.load(word, self._mask)]
        )
        builder.switch(answer, {_WAIT: self._round_end, _LEAVE: leave}, go)
        # The only back edge. Its convergent call keeps it so, and lanes wait here for the rest of the round.
        builder = Builder(self._round_end)
        builder.call(self._module.intrinsic("llvm.amdgcn.wave.barrier"))
        builder.jump(turn)
        Builder(leave).ret()
        Builder(go).switch(
            awaited, {number: block for number, block, _, _ in self._meetings.values()}, self._resume
        )
        builder = Builder(self._resume)
        builder.switch(builder.load(word, self._place), dict(enumerate(self._places[1:], 1)), self._places[0])
