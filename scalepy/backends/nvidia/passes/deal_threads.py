"""Runs a variant's threads in a launch of another shape. Each works out the position that it had.

Each way of dealing returns the new shape, or nothing if it does not suit the kernel or the launch. The
variant is then of no use. It must no longer read the sizes that change.
"""

from scalepy.analysis.kernel_parameters import max_threads
from scalepy.backends.nvidia import ties
from scalepy.backends.nvidia.behaviour import REGISTER_PREFIX, Behaviour
from scalepy.backends.nvidia.shapes import AXES, WARP, Shape
from scalepy.backends.nvidia.ties import Tie
from scalepy.ir import Builder, Function, Instruction, Module, Opcode, Predicate, Value, ir_pass
from scalepy.ir.edits import gather_variables

from . import interleave_threads


class Dealer:
    def __init__(self, module: Module, variant: Function, behaviour: Behaviour, shape: Shape) -> None:
        self.module = module
        self._variant = variant
        self._behaviour = behaviour
        self._old = self._new = shape
        self._tie = ties.of(module, variant, behaviour)
        self._calls = variant.instructions(Opcode.CALL)
        # The first block works out positions, and the second turns away threads that the launch had not.
        body, start, gate = variant.entry, variant.append_block(), variant.append_block()
        start.move_before(body)
        gate.move_before(body)
        self._builder, self._gate = Builder(Builder(start).jump(gate)), Builder(gate).jump(body)

    @ir_pass
    def regroup(self, size: int) -> Shape | None:
        """The threads of the blocks along x, in order, into blocks of whole warps."""
        old, row = self._old, self._old["ctaid.x"] * self._old.threads
        allowed = Tie.WARP if old.threads % WARP == 0 else Tie.NONE
        if self._tie > allowed or not 0 < row < 1 << 31 or size > (max_threads(self._variant) or size):
            return None
        self._new = old.resized({"ctaid.x": -(-row // size), "tid.x": size, "tid.y": 1, "tid.z": 1})
        rest = thread = self._sum(self._with(Opcode.MUL, self._read("ctaid.x"), size), self._read("tid.x"))
        for position in (f"tid.{axis}" for axis in AXES):
            self._place(position, self._with(Opcode.UREM, rest, old[position]))
            rest = self._with(Opcode.UDIV, rest, old[position])
        self._place("ctaid.x", rest)
        self._admit(thread, row)
        gather_variables(self._variant)
        return self._new

    @ir_pass
    def join_blocks(self, axis: str, factor: int) -> Shape | None:
        """A thread does the work of its like in blocks that follow each other."""
        block = f"ctaid.{axis}"
        if self._tie > Tie.WARP or self._old[block] < factor:
            return None
        self._new = self._old.resized({block: -(-self._old[block] // factor)})
        first = self._builder.freeze(self._with(Opcode.MUL, self._read(block), factor))
        self._place(block, first)
        if self._old[block] % factor:
            self._admit(first, self._old[block])
        return self._interleave(first, range(factor))

    @ir_pass
    def join_neighbours(self, axis: str, factor: int) -> Shape | None:
        """A thread does the work of several that follow each other in a block."""
        old, block, thread = self._old, f"ctaid.{axis}", f"tid.{axis}"
        if self._tie > Tie.NONE or old[block] < factor or old[thread] % factor:
            return None
        self._new = old.resized({block: -(-old[block] // factor)})
        spread = self._with(Opcode.MUL, self._read(thread), factor)
        first_block = self._with(Opcode.MUL, self._read(block), factor)
        own_block = self._sum(first_block, self._with(Opcode.UDIV, spread, old[thread]))
        first = self._builder.freeze(self._with(Opcode.UREM, spread, old[thread]))
        self._place(block, own_block)
        self._place(thread, first)
        if old[block] % factor:
            self._admit(own_block, old[block])
        return self._interleave(first, range(factor))

    @ir_pass
    def join_warps(self, factor: int) -> Shape | None:
        """A block has fewer warps, each of which does the work of several."""
        old = self._old
        thread = next((f"tid.{axis}" for axis in reversed(AXES) if old[f"tid.{axis}"] > 1), "tid.x")
        if self._tie > Tie.BLOCK or old[thread] % factor or old.threads % (factor * WARP):
            return None
        self._new = old.resized({thread: old[thread] // factor})
        first = self._builder.freeze(self._read(thread))
        self._place(thread, first)
        return self._interleave(first, range(0, old[thread], self._new[thread]))

    def _interleave(self, first: Value, offsets: range) -> Shape | None:
        assert isinstance(first, Instruction)
        module, variant, is_tied = self.module, self._variant, self._tie > Tie.NONE
        has_whole_rows = self._old["tid.x"] % WARP == 0
        is_done = interleave_threads.has_no_private_memory(module, variant) and interleave_threads.run(
            module, variant, self._behaviour, first, offsets, is_tied, has_whole_rows
        )
        return self._new if is_done else None

    def _read(self, position: str) -> Value:
        call = self._builder.call(self.module.intrinsic(REGISTER_PREFIX + position))
        call.set_metadata("range", [Value.integer(32, 0), Value.integer(32, self._new[position])])
        return call

    def _with(self, opcode: Opcode, value: Value, number: int) -> Value:
        return self._builder.binary(opcode, value, Value.integer(32, number))

    def _sum(self, first: Value, second: Value) -> Value:
        return self._builder.binary(Opcode.ADD, first, second)

    def _place(self, position: str, value: Value) -> None:
        reads = {call for call in self._calls if call.callee.name == REGISTER_PREFIX + position}
        self._calls = [call for call in self._calls if call not in reads]
        for call in reads:
            call.replace(value)

    def _admit(self, value: Value, limit: int) -> None:
        idle, builder = self._variant.append_block(), Builder(self._gate)
        Builder(idle).ret()
        is_inside = builder.compare(Predicate.ULT, value, Value.integer(32, limit))
        builder.branch(is_inside, self._gate.block.successors[0], idle)
        self._gate.erase()
