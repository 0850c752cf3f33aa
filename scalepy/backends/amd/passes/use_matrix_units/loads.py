"""Loads strips straight into AMD's layout: each lane reads what it needs from the line that has it.

The address of that line is another lane's. Most of a kernel's addresses differ by constants, so few need a
shuffle, and those that a loop does not change get it before the loop.
"""

from collections.abc import Callable
from typing import NamedTuple

from scalepy.analysis.linear import Terms, linear_form
from scalepy.inline_ptx.instructions.matrix_loads import StripLoad
from scalepy.ir import Builder, Function, Instruction, Opcode, Type, TypeKind, Value
from scalepy.ir.spaces import GENERIC, GLOBAL, SHARED

from . import calls
from .layouts import GROUP, MEMBER, Change, Lanes, number_of, word
from .pieces import Words
from .regions import Region


class _Strip(NamedTuple):
    call: Instruction
    kind: StripLoad
    space: int
    position: int
    # Strips with the same stretch have no write between them, and nothing that could make one visible.
    stretch: int
    # Its pointer is this one, which an earlier strip of the block may have, plus the offset.
    base: Value
    offset: int


class Loads:
    def __init__(self, region: Region, lanes: Lanes) -> None:
        self._lanes, self._inside, self._before = lanes, set(region.blocks), Builder(region.entry.terminator)
        self._strips: dict[Value, _Strip] = {}
        stretch = 0
        for block in region.blocks:
            stretch += 1
            bases: dict[tuple[int, Terms], tuple[Value, int]] = {}
            for position, instruction in enumerate(block.instructions):
                if (kind := calls.load(instruction)) and (
                    kind.is_strided or instruction.operand(1).is_constant
                ):
                    pointer = instruction.operand(0)
                    space = _space_of(pointer)
                    terms, constant = linear_form(lanes.module.layout, pointer, 32 if space == SHARED else 64)
                    base, start = bases.setdefault((space, terms), (pointer, constant))
                    strip = _Strip(instruction, kind, space, position, stretch, base, constant - start)
                    self._strips[instruction] = strip
                elif _orders_loads(instruction):
                    stretch += 1

    def can_fold(self, words: Words) -> bool:
        strips = [self._strips[each] for each in words if each in self._strips]
        return (
            len(strips) == len(words) and len({(each.kind, each.space, each.stretch) for each in strips}) == 1
        )

    def fold(self, words: Words, change: Change) -> list[Value]:
        strips = [self._strips[each] for each in words]
        builder, kind = Builder(max(strips, key=lambda strip: strip.position).call), strips[0].kind
        unit, size, layout = Type.integer(kind.bits), kind.bits // 8, change.amd
        member = self._lanes.number(layout, MEMBER)
        group = self._lanes.number(layout, GROUP)

        def load(type: Type, place: dict[str, int], line: Value, within: Value, alignment: int) -> Value:
            start, offset = self._line(builder, strips, change, place, line)
            pointer = builder.offset(builder.element_pointer(unit, start, [within]), offset)
            return builder.load(type, pointer, alignment)

        found: list[Value] = []
        if kind.is_transposed:
            for place in layout.places():
                first = self._before.binary(Opcode.MUL, member, word(kind.parts))
                further = (number_of(MEMBER, place) * kind.parts + part for part in range(kind.parts))
                lines = [self._before.binary(Opcode.ADD, first, word(each)) for each in further]
                found.append(
                    builder.join([load(unit, place, each, group, size) for each in lines], words[0].type)
                )
            return found
        run = 1 << sum(name in layout.words for name in MEMBER)
        for place in layout.places()[::run]:
            found += builder.split(
                load(Type.vector(unit, run), place, group, member, min(size * run, 16)), unit
            )
        return found

    def _line(
        self, builder: Builder, strips: list[_Strip], change: Change, place: dict[str, int], line: Value
    ) -> tuple[Value, int]:
        """A line of the strip that the lane takes this word from: a pointer, and the bytes to add."""
        names, before = change.nvidia.words, self._before
        first = strips[number_of(names, place)]
        type = Type.integer(32 if first.space == SHARED else 64)

        def chosen(at: Builder, value_of: Callable[[_Strip], Value]) -> Value:
            values = list(map(value_of, strips))
            return self._lanes.choose(
                at, change.amd, names, lambda own: values[number_of(names, own | place)]
            )

        # The lanes of a warp agree on the operands of a strided load.
        holder = word(32 * place["w"]) if "w" in place else None
        if not first.kind.is_strided:
            lane = before.binary(Opcode.ADD, line, chosen(before, lambda strip: strip.call.operand(1)))
            holder = before.binary(Opcode.ADD, lane, holder or word(0))
        bases = {
            base: self._read(builder, base, first.space, holder)
            for base in dict.fromkeys(each.base for each in strips)
        }
        address = chosen(builder, lambda strip: bases[strip.base])
        offset = chosen(before, lambda strip: Value.integer(type.width, strip.offset - first.offset))
        if first.kind.is_strided:
            stride = chosen(
                builder, lambda strip: self._read(builder, strip.call.operand(1), first.space, holder)
            )
            lines = builder.binary(Opcode.MUL, builder.cast(Opcode.ZEXT, line, type), stride)
            offset = builder.binary(Opcode.ADD, offset, lines)
        pointer = builder.cast(Opcode.INT_TO_PTR, address, Type.pointer(first.space))
        return builder.element_pointer(Type.integer(8), pointer, [offset]), first.offset

    def _read(self, builder: Builder, value: Value, space: int, holder: Value | None) -> Value:
        """A pointer or a stride, as an integer of the width of the space's addresses."""
        if not isinstance(value, Instruction) or value.block not in self._inside:
            builder = self._before
        type = Type.integer(32 if space == SHARED else 64)
        if value.type.kind is TypeKind.POINTER:
            number = builder.cast(Opcode.PTR_TO_INT, builder.to_address_space(value, space), type)
        else:
            number = builder.cast(Opcode.TRUNC, value, type)
        return self._lanes.read(builder, number, holder) if holder else number


def _space_of(pointer: Value) -> int:
    """Where it leads, if it is a generic pointer that is made from those of one other space."""
    spaces, seen, pending = set(), set(), [pointer]
    while pending:
        if (value := pending.pop()) in seen:
            continue
        seen.add(value)
        opcode = value.expression_opcode if value.type.address_space == GENERIC else None
        if opcode in (Opcode.GET_ELEMENT_PTR, Opcode.ADDRESS_SPACE_CAST):
            pending.append(value.operand(0))
        elif opcode is Opcode.PHI:
            pending += value.operands
        else:
            spaces.add(value.type.address_space)
    return spaces.pop() if spaces in ({SHARED}, {GLOBAL}) else GENERIC


def _orders_loads(instruction: Instruction) -> bool:
    match instruction.opcode:
        case Opcode.CALL:
            callee = instruction.callee
            is_pure = isinstance(callee, Function) and callee.integer_attribute("memory") == 0
            return not is_pure and not calls.is_hidden(instruction)
        case Opcode.FENCE:
            return not instruction.has_scope("singlethread")
        case Opcode.LOAD:
            return instruction.is_atomic or instruction.is_volatile
    return instruction.opcode in (Opcode.STORE, Opcode.ATOMIC_RMW, Opcode.CMPXCHG)
