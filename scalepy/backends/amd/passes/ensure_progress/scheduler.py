"""Rebuilds a region so that each lane keeps its own place in it, as on NVIDIA.

The region is cut into segments: after each meeting, and round each loop in which lanes may wait. They are
laid out in a row, and each runs for the lanes whose place it is:

    do {
      if (place == 0) { ...; place = 1; }
      do {                                   // a loop of the region. One that waits gets only a few rounds
        if (place == 1) { ...; shuffle; place = 2, marked as waiting if partners were missing; }
        if (place == 2) { ...; place = 1 or 3; }
      } while (any lane's place == 1);
      ...
      hold the meetings for which all partners are now waiting, wherever each came from;
    } while (any lane is unfinished);

Lanes that are in step pass through once, and pay a few instructions for each segment. The tests that it
calls are in libs/device/amd/scheduling.cpp.
"""

from collections.abc import Mapping, Sequence

from scalepy.analysis.flow import Flow, Loop
from scalepy.inline_ptx.ir.builder import ROUTINE_PREFIX
from scalepy.ir import Block, Builder, Function, Instruction, Module, Opcode, Predicate, Type, TypeKind, Value
from scalepy.ir.edits import rename_predecessor, split_before
from scalepy.passes.progress import meetings

from .proof import Region
from .slots import Slots

# A lane's place is a multiple of this, for a segment or a way out, plus the number of partners that it lacks.
# Choosing between two constants instead would have LLVM keep all of them in registers.
_STRIDE = 64
_FIRST_EXIT = 1 << 30
# What a lane is waiting for, as in libs/device/amd/scheduling.cpp.
_NOTHING, _FINISHED, _FIRST_MEETING, _WHOLE_BLOCK = 0, 1, 2, 32


def _word(number: int) -> Value:
    return Value.integer(32, number)


def rebuild(module: Module, region: Region, patience: Mapping[Block, int]) -> None:
    """Each meeting must have a block to itself.

    `patience` gives, for the header of each waiting loop, the rounds it may run before others get a turn.
    """
    _Scheduler(module, region, patience).build()


class _Scheduler:
    def __init__(self, module: Module, region: Region, patience: Mapping[Block, int]) -> None:
        self._module, self._patience = module, patience
        self._function: Function = region.entry.function
        self._start, self._blocks = region.entry, region.blocks | {region.entry}
        self._before = split_before(region.entry.terminator)
        self._line = self._before.terminator
        self._place, self._live = self._variable(Type.integer(32)), self._variable(Type.integer(64))
        self._kind, self._result = self._variable(Type.integer(32)), self._variable(Type.integer(32))
        self._arguments: dict[tuple[int, Type], Value] = {}
        self._kinds: dict[Value, int] = {}
        # For each block that ends a meeting, the number of partners that were missing.
        self._missing: dict[Block, Value] = {}

    def build(self) -> None:
        for block in self._function.blocks:
            if block in self._blocks and meetings.kind(block.first):
                self._try_meeting(block.first)
        exits = self._separate_exits()
        flow = Flow(self._function)
        order = [block for block in flow.order if block in self._blocks]
        loops = [
            loop
            for loop in flow.loops
            if loop.header in self._blocks
            and not (loop.blocks.isdisjoint(self._missing) and loop.blocks.isdisjoint(self._patience))
        ]
        heads = self._find_heads(flow, order, loops)
        numbers = {head: number * _STRIDE for number, head in enumerate(dict.fromkeys(heads.values()))}
        ends = {head: self._function.append_block() for head in numbers}
        places = numbers | {block: _FIRST_EXIT + number * _STRIDE for number, block in enumerate(exits)}

        after = self._leave_by(exits, places)
        slots = Slots(flow, heads, after)
        slots.load()
        for block, head in heads.items():
            for target in flow.successors[block]:
                if target in places:
                    edge = self._function.append_block()
                    builder = self._builder(edge)
                    slots.store(builder, block, target)
                    place = builder.binary(
                        Opcode.ADD, self._missing.get(block, _word(0)), _word(places[target])
                    )
                    builder.store(place, self._place)
                    builder.jump(ends[head])
                    block.redirect(target, edge)
        slots.erase_phis()

        top = self._function.append_block()
        self._before.redirect(self._start, top)
        builder = Builder(self._before.terminator)
        builder.store(_word(0), self._place)
        builder.store(_word(_NOTHING), self._kind)
        builder.store(self._lanes_where(builder, Value.integer(1, 1)), self._live)
        self._end_round(self._lay_out(top, numbers, ends, loops), top, after)

    def _builder(self, block: Block) -> Builder:
        builder = Builder(block)
        builder.take_line(self._line)
        return builder

    def _variable(self, type: Type) -> Value:
        return Builder(self._function.entry.first).alloca(type)

    def _argument(self, position: int, type: Type) -> Value:
        if (position, type) not in self._arguments:
            self._arguments[position, type] = self._variable(type)
            Builder(self._before.terminator).store(Value.null(type), self._arguments[position, type])
        return self._arguments[position, type]

    def _routine(self, builder: Builder, name: str, width: int, arguments: Sequence[Value]) -> Value:
        types = [argument.type for argument in arguments]
        return builder.call(
            self._module.declare(ROUTINE_PREFIX + name, Type.integer(width), types), arguments
        )

    def _lanes_where(self, builder: Builder, condition: Value) -> Value:
        return self._routine(
            builder, "lanes_where", 64, [builder.cast(Opcode.ZEXT, condition, Type.integer(32))]
        )

    def _any(self, builder: Builder, condition: Value) -> Value:
        return _is_set(builder, self._lanes_where(builder, condition))

    def _is_at(self, builder: Builder, number: int) -> Value:
        return builder.compare(Predicate.EQ, builder.load(Type.integer(32), self._place), _word(number))

    def _separate_exits(self) -> list[Block]:
        """Gives each way out a block outside the region, and returns those."""
        exits = []
        for block in self._function.blocks:
            if block not in self._blocks:
                continue
            if not block.successors:
                # What comes before a return or a trap stays inside, as other lanes may be waiting for it.
                self._blocks.remove(block)
                self._blocks.add(split_before(block.terminator))
                exits.append(block)
            for target in dict.fromkeys(block.successors):
                if target not in self._blocks:
                    exits.append(between := self._function.append_block())
                    self._builder(between).jump(target)
                    block.redirect(target, between)
                    rename_predecessor(target, block, between)
        return exits

    def _try_meeting(self, call: Instruction) -> None:
        """Holds the meeting where it is if all partners are there. If not, its lanes will wait for them."""
        kind, builder = meetings.kind(call), Builder(call)
        is_for_block = kind in meetings.BLOCK_KINDS
        number = self._kinds.setdefault(
            call.callee, _FIRST_MEETING + len(self._kinds) + _WHOLE_BLOCK * is_for_block
        )
        for position, argument in enumerate(call.arguments):
            builder.store(argument, self._argument(position, argument.type))
        builder.store(_word(number), self._kind)
        live = builder.load(Type.integer(64), self._live)
        if is_for_block:
            missing = self._routine(builder, "missing_from_wave", 32, [live])
        else:
            missing = self._routine(builder, "missing_from_warp", 32, [live, call.operand(0)])

        if call.block.successors[0] not in self._blocks:
            self._blocks.add(split_before(call.block.terminator))  # a place inside at which to wait
        block, jump = call.block, call.block.terminator
        if call.users:
            call.replace_uses(Builder(block.successors[0].first).load(call.type, self._result))
            Builder(jump).store(call, self._result)
        # The others do no harm when they are tried in vain.
        if is_for_block or kind == meetings.COUNTED_BARRIER:
            test, attempt = split_before(call), split_before(jump)
            old = test.terminator
            builder = Builder(old)
            builder.branch(_is_set(builder, missing), block, attempt)
            old.erase()
            self._blocks |= {test, attempt}
        self._missing[block] = missing

    def _find_heads(self, flow: Flow, order: list[Block], loops: list[Loop]) -> dict[Block, Block]:
        """For each block, the first of its segment."""
        heads, chosen = {self._start: self._start}, set(loops)
        for block in order[1:]:
            earlier = flow.earlier(block)
            continues = len({heads[each] for each in earlier}) == 1 and all(
                each not in self._missing and chosen.isdisjoint({*flow.nests[each]} ^ {*flow.nests[block]})
                for each in earlier
            )
            heads[block] = heads[earlier[0]] if continues else block
        return heads

    def _leave_by(self, exits: list[Block], places: dict[Block, int]) -> Block:
        after = self._function.append_block()
        builder = self._builder(after)
        place = builder.load(Type.integer(32), self._place)
        if exits:
            builder.switch(place, {places[block]: block for block in exits[1:]}, exits[0])
        else:
            builder.unreachable()
        return after

    def _lay_out(
        self, current: Block, numbers: dict[Block, int], ends: dict[Block, Block], loops: list[Loop]
    ) -> Block:
        """Joins the segments in a row that starts at an empty block, and returns the empty one at its end."""
        repeating = {loop.header: loop for loop in loops if self._patience.get(loop.header) != 1}
        unclosed: list[tuple[Loop, Block, Value]] = []
        for head in [*numbers, None]:
            while unclosed and head not in unclosed[-1][0].blocks:
                loop, top, rounds = unclosed.pop()
                builder, current = self._builder(current), self._function.append_block()
                again = self._any(builder, self._is_at(builder, numbers[loop.header]))
                if most := self._patience.get(loop.header):
                    count = builder.binary(Opcode.ADD, builder.load(Type.integer(32), rounds), _word(1))
                    builder.store(count, rounds)
                    again = builder.binary(
                        Opcode.AND, again, builder.compare(Predicate.ULT, count, _word(most))
                    )
                builder.branch(again, top, current)
            if head is None:
                break
            if head in repeating:
                builder, current = self._builder(current), self._function.append_block()
                builder.store(_word(0), rounds := self._variable(Type.integer(32)))
                builder.jump(current)
                unclosed.append((repeating[head], current, rounds))
            builder, current = self._builder(current), ends[head]
            builder.branch(self._is_at(builder, numbers[head]), head, current)
        return current

    def _end_round(self, current: Block, top: Block, after: Block) -> None:
        """Finished lanes stay until all are, so that the loop's own branches are uniform."""
        builder = self._builder(current)
        place = builder.load(Type.integer(32), self._place)
        is_live = builder.compare(Predicate.ULT, place, _word(_FIRST_EXIT))
        live = self._lanes_where(builder, is_live)
        builder.store(live, self._live)
        if self._kinds:
            holding, latch = self._function.append_block(), self._function.append_block()
            waits = _is_set(builder, builder.binary(Opcode.AND, place, _word(_STRIDE - 1)))
            builder.branch(self._any(builder, waits), holding, latch)
            builder = self._builder(holding)
            otherwise = builder.select(is_live, _word(_NOTHING), _word(_FINISHED))
            awaited = builder.select(waits, builder.load(Type.integer(32), self._kind), otherwise)
            self._hold_meetings(builder, place, awaited).jump(latch)
            builder = self._builder(latch)
        builder.branch(_is_set(builder, live), top, after)

    def _hold_meetings(self, builder: Builder, place: Value, awaited: Value) -> Builder:
        mask = builder.load(Type.integer(32), self._argument(0, Type.integer(32)))
        ready = _is_set(builder, self._routine(builder, "may_meet", 32, [awaited, mask]))
        chosen = builder.select(ready, awaited, _word(_NOTHING))
        for meeting, number in self._kinds.items():
            assert isinstance(meeting, Function)
            held, onward = self._function.append_block(), self._function.append_block()
            builder.branch(builder.compare(Predicate.EQ, chosen, _word(number)), held, onward)
            builder = self._builder(held)
            types = enumerate(meeting.value_type.parameters)
            result = builder.call(meeting, [builder.load(type, self._argument(n, type)) for n, type in types])
            if result.type.kind is not TypeKind.VOID:
                builder.store(result, self._result)
            builder.store(builder.binary(Opcode.AND, place, _word(-_STRIDE)), self._place)
            builder.jump(onward)
            builder = self._builder(onward)
        return builder


def _is_set(builder: Builder, number: Value) -> Value:
    return builder.compare(Predicate.NE, number, Value.null(number.type))
