"""Gives a group of words in AMD's layout, with as few shuffles as can be.

A change of layout passes back through phis, and through arithmetic on each word alone. It vanishes where it
meets a constant, a load or the sums of another product. Elsewhere it is made, as soon as its words exist, so
outside every loop in which they do not change. The sums of each product are also changed back, for whatever
else reads them, and so are their phis. LLVM then deletes what nothing needs.
"""

from scalepy.ir import Block, Builder, Function, Instruction, Opcode, Type, Value

from . import calls
from .layouts import Change, Lanes
from .loads import Loads
from .pieces import Words
from .regions import Region

_ARITHMETIC = (
    *(Opcode.ADD, Opcode.SUB, Opcode.MUL, Opcode.AND, Opcode.OR, Opcode.XOR, Opcode.SHL, Opcode.LSHR),
    *(Opcode.FADD, Opcode.FSUB, Opcode.FMUL),
)
_FUSED = ("llvm.fma.", "llvm.fmuladd.")
# The most arithmetic that a change passes through. Each operand that it meets on the way costs another.
_LONGEST = 4


class Fragments:
    def __init__(self, region: Region, lanes: Lanes) -> None:
        self.lanes, self._entry, self._loads = lanes, region.entry, Loads(region, lanes)
        self._ranks = {block: number for number, block in enumerate([region.entry, *region.blocks])}
        self._known: dict[tuple[Words, Change], list[Value]] = {}
        self._sums: set[tuple[Words, Change]] = set()
        self._unfilled: list[tuple[list[Instruction], Change, list[Instruction]]] = []
        self._replacements: dict[Value, Value] = {}

    def expect_sums(self, words: Words, change: Change) -> None:
        """A product will give these. Those of all products must be known before anything is asked for."""
        self._sums.add((words, change))

    def give_sums(self, builder: Builder, words: Words, change: Change, values: list[Value]) -> None:
        self._known[words, change] = values
        restored = self.lanes.convert(builder, values, change.amd, change.nvidia)
        for old, new in zip(words, restored, strict=True):
            self._replacements.setdefault(old, new)

    def get(self, words: Words, change: Change, user: Instruction) -> list[Value]:
        """As integers. Within a block, users must ask in their order."""
        if (words, change) not in self._known:
            self._known[words, change] = self._make(words, change, user)
        return self._known[words, change]

    def finish(self) -> None:
        sums = {change for _, change in self._sums}
        followed: set[tuple[Words, Change]] = set()
        while pending := [key for key in self._known if key not in followed]:
            followed.update(pending)
            for words, change in pending:
                if change in sums:
                    self._follow_out_of_loop(words, change)
            while self._unfilled:
                old, change, new = self._unfilled.pop()
                self._fill(old, change, new)
                if change in sums:
                    block = old[0].block
                    self.give_sums(Builder(block.instructions[len(block.phis)]), tuple(old), change, [*new])
        for old_word, new_word in self._replacements.items():
            _replace(old_word, new_word)

    def _make(self, words: Words, change: Change, user: Instruction) -> list[Value]:
        if self._loads.can_fold(words):
            return self._loads.fold(words, change)
        instructions = self._alike(words)
        if instructions and not self._vanishes(words, change, _LONGEST, set()):
            instructions = []
        if instructions and instructions[0].opcode is Opcode.PHI:
            builder = Builder(instructions[0])
            phis = [builder.phi(_integer_for(words[0])) for _ in change.amd.places()]
            self._unfilled.append((instructions, change, phis))
            return [*phis]
        blocks = (each.block for each in words if isinstance(each, Instruction) and each.block in self._ranks)
        home = max(blocks, key=self._ranks.__getitem__, default=self._entry)
        position = user if home == user.block else home.terminator
        if instructions:
            operands = [self.get(each, change, position) for each in _operands(instructions)]
            return [_repeat(Builder(position), instructions[0], each) for each in zip(*operands, strict=True)]
        builder = Builder(position)
        integers = {each: builder.cast(Opcode.BITCAST, each, _integer_for(each)) for each in words}
        return self.lanes.convert(builder, [integers[each] for each in words], change.nvidia, change.amd)

    def _alike(self, words: Words) -> list[Instruction]:
        """The words, if a change can pass through them all at once."""
        found = [each for each in words if isinstance(each, Instruction) and each.block in self._ranks]
        if len(found) < len(words) or len({_operation(each) for each in found}) > 1:
            return []
        first = found[0]
        if first.opcode is Opcode.PHI:
            return found if all(block in self._ranks for _, block in first.incoming) else []
        is_fused = first.opcode is Opcode.CALL and first.callee.name.startswith(_FUSED)
        return found if is_fused or first.opcode in _ARITHMETIC else []

    def _vanishes(self, words: Words, change: Change, reach: int, seen: set[Words]) -> bool:
        """Whether some way back from the words leads to sums or to loads."""
        if (words, change) in self._sums or self._loads.can_fold(words):
            return True
        if words in seen or not (instructions := self._alike(words)):
            return False
        seen.add(words)
        reach -= instructions[0].opcode is not Opcode.PHI
        return reach >= 0 and any(
            self._vanishes(each, change, reach, seen) for each in _operands(instructions)
        )

    def _fill(self, old: list[Instruction], change: Change, new: list[Instruction]) -> None:
        for (_, block), words in zip(old[0].incoming, _operands(old), strict=True):
            for phi, value in zip(new, self.get(words, change, block.terminator), strict=True):
                phi.add_incoming(value, block)

    def _follow_out_of_loop(self, words: Words, change: Change) -> None:
        """What is read after a loop has a phi there, and that is the place to change it back."""
        if any(each.is_constant for each in words):
            return
        upper, lower = (_closing_phis(each) for each in words)
        for block, phi in upper.items():
            if block in lower and self._vanishes(phis := (phi, lower[block]), change, _LONGEST, set()):
                self.get(phis, change, phi)


def _closing_phis(word: Value) -> dict[Block, Instruction]:
    return {
        each.block: each
        for each in calls.users(word)
        if each.opcode is Opcode.PHI and len(each.operands) == 1
    }


def _operation(instruction: Instruction) -> tuple[object, ...]:
    match instruction.opcode:
        case Opcode.PHI:
            return (instruction.block,)
        case Opcode.CALL:
            return (instruction.callee,)
    return instruction.opcode, instruction.type


def _operands(instructions: list[Instruction]) -> list[Words]:
    """For each operand of the first, the words that they all have in its place."""
    first = instructions[0]
    if first.opcode is Opcode.PHI:
        by_block = [{block: value for value, block in phi.incoming} for phi in instructions]
        rows = [[values[block] for _, block in first.incoming] for values in by_block]
    else:
        rows = [each.arguments if each.opcode is Opcode.CALL else each.operands for each in instructions]
    return [tuple(map(calls.bare, column)) for column in zip(*rows, strict=True)]


def _repeat(builder: Builder, model: Instruction, words: Words) -> Value:
    operands = [builder.cast(Opcode.BITCAST, each, model.type) for each in words]
    if model.opcode is Opcode.CALL:
        assert isinstance(model.callee, Function)
        result: Value = builder.call(model.callee, operands)
    else:
        result = builder.binary(model.opcode, *operands)
    return builder.cast(Opcode.BITCAST, result, words[0].type)


def _integer_for(word: Value) -> Type:
    return Type.integer(word.type.bits)


def _replace(old: Value, new: Value) -> None:
    """The old word's casts may stand before the new one, so they are made again."""
    assert isinstance(new, Instruction)
    for user in old.using_instructions():
        if user.opcode is Opcode.BITCAST:
            _replace(user, new)
            user.erase()
    old.replace_uses(Builder(new.following).cast(Opcode.BITCAST, new, old.type))
