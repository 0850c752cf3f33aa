"""Writes new instructions."""

from __future__ import annotations

from collections.abc import Sequence

from .api import context, llvm, references
from .enums import Opcode, Predicate
from .types import Type
from .values import Block, Function, Instruction, Value, wrap


class Builder:
    """Inserts before an instruction, with that instruction's source line, or at the end of a block.

    A method that returns a `Value` folds constant operands.
    """

    def __init__(self, position: Instruction | Block) -> None:
        self._builder = llvm.CreateBuilderInContext(context())
        self.function = position.function
        if isinstance(position, Block):
            llvm.PositionBuilderAtEnd(self._builder, position.reference)
        else:
            llvm.PositionBuilderBefore(self._builder, position.reference)
            self.take_line(position)

    def __del__(self) -> None:
        llvm.DisposeBuilder(self._builder)

    def take_line(self, instruction: Instruction) -> None:
        """Give what follows the source line of an instruction."""
        self.set_location(llvm.InstructionGetDebugLoc(instruction.reference))

    def set_location(self, location: int | None) -> None:
        llvm.SetCurrentDebugLocation2(self._builder, location)

    def alloca(self, type: Type, alignment: int = 0, count: Value | None = None) -> Instruction:
        """In the address space that the module's layout gives the stack."""
        length = count.reference if count else None
        return _aligned(llvm.BuildArrayAlloca(self._builder, type.reference, length, b""), alignment)

    def load(self, type: Type, pointer: Value, alignment: int = 0) -> Instruction:
        return _aligned(llvm.BuildLoad2(self._builder, type.reference, pointer.reference, b""), alignment)

    def store(self, value: Value, pointer: Value, alignment: int = 0) -> Instruction:
        return _aligned(llvm.BuildStore(self._builder, value.reference, pointer.reference), alignment)

    def copy(self, destination: Value, source: Value, size: int, alignment: int) -> None:
        length = Value.integer(64, size).reference
        llvm.BuildMemCpy(self._builder, destination.reference, alignment, source.reference, alignment, length)

    def element_pointer(self, type: Type, pointer: Value, indices: Sequence[Value]) -> Value:
        return wrap(
            llvm.BuildGEP2(self._builder, type.reference, pointer.reference, *references(indices), b"")
        )

    def offset(self, pointer: Value, bytes: int) -> Value:
        return self.element_pointer(Type.integer(8), pointer, [Value.integer(64, bytes)])

    def call(self, function: Function, arguments: Sequence[Value] = ()) -> Instruction:
        return self.call_value(function.value_type, function, arguments)

    def call_value(self, type: Type, callee: Value, arguments: Sequence[Value]) -> Instruction:
        call = llvm.BuildCall2(self._builder, type.reference, callee.reference, *references(arguments), b"")
        return Instruction(call)

    def binary(self, opcode: Opcode, left: Value, right: Value) -> Value:
        return wrap(llvm.BuildBinOp(self._builder, opcode, left.reference, right.reference, b""))

    def negate(self, value: Value) -> Value:
        """Of a float."""
        return wrap(llvm.BuildFNeg(self._builder, value.reference, b""))

    def cast(self, opcode: Opcode, value: Value, type: Type) -> Value:
        """A cast to the type that the value has is the value."""
        return wrap(llvm.BuildCast(self._builder, opcode, value.reference, type.reference, b""))

    def to_address_space(self, pointer: Value, address_space: int) -> Value:
        return self.cast(Opcode.ADDRESS_SPACE_CAST, pointer, Type.pointer(address_space))

    def compare(self, predicate: Predicate, left: Value, right: Value) -> Value:
        build = llvm.BuildFCmp if predicate < Predicate.EQ else llvm.BuildICmp
        return wrap(build(self._builder, predicate, left.reference, right.reference, b""))

    def select(self, condition: Value, chosen: Value, otherwise: Value) -> Value:
        operands = (condition.reference, chosen.reference, otherwise.reference)
        return wrap(llvm.BuildSelect(self._builder, *operands, b""))

    def freeze(self, value: Value) -> Value:
        return wrap(llvm.BuildFreeze(self._builder, value.reference, b""))

    def extract(self, aggregate: Value, index: int) -> Value:
        return wrap(llvm.BuildExtractValue(self._builder, aggregate.reference, index, b""))

    def insert(self, aggregate: Value, value: Value, index: int) -> Value:
        return wrap(llvm.BuildInsertValue(self._builder, aggregate.reference, value.reference, index, b""))

    def split(self, value: Value, part: Type) -> list[Value]:
        """Its bits as values of a type that is no wider, the lowest first."""
        if (count := value.type.bits // part.bits) == 1:
            return [self.cast(Opcode.BITCAST, value, part)]
        vector = self.cast(Opcode.BITCAST, value, Type.vector(part, count)).reference
        indices = (Value.integer(32, index).reference for index in range(count))
        return [wrap(llvm.BuildExtractElement(self._builder, vector, index, b"")) for index in indices]

    def join(self, parts: Sequence[Value], type: Type) -> Value:
        """The reverse of `split`."""
        if len(parts) == 1:
            return self.cast(Opcode.BITCAST, parts[0], type)
        vector = Value.poison(Type.vector(parts[0].type, len(parts))).reference
        for index, part in enumerate(parts):
            place = Value.integer(32, index).reference
            vector = llvm.BuildInsertElement(self._builder, vector, part.reference, place, b"")
        return self.cast(Opcode.BITCAST, wrap(vector), type)

    def phi(self, type: Type) -> Instruction:
        return Instruction(llvm.BuildPhi(self._builder, type.reference, b""))

    def jump(self, block: Block) -> Instruction:
        return Instruction(llvm.BuildBr(self._builder, block.reference))

    def branch(self, condition: Value, taken: Block, otherwise: Block) -> Instruction:
        operands = (condition.reference, taken.reference, otherwise.reference)
        return Instruction(llvm.BuildCondBr(self._builder, *operands))

    def switch(self, value: Value, cases: dict[int, Block], default: Block) -> Instruction:
        switch = llvm.BuildSwitch(self._builder, value.reference, default.reference, len(cases))
        for number, block in cases.items():
            llvm.AddCase(switch, Value.integer(value.type.width, number).reference, block.reference)
        return Instruction(switch)

    def ret(self, value: Value | None = None) -> Instruction:
        if value is None:
            return Instruction(llvm.BuildRetVoid(self._builder))
        return Instruction(llvm.BuildRet(self._builder, value.reference))

    def unreachable(self) -> Instruction:
        return Instruction(llvm.BuildUnreachable(self._builder))

    def clone(self, instruction: Instruction) -> Instruction:
        copy = llvm.InstructionClone(instruction.reference)
        llvm.InsertIntoBuilder(self._builder, copy)
        return Instruction(copy)


def _aligned(reference: int, alignment: int) -> Instruction:
    instruction = Instruction(reference)
    if alignment:
        instruction.alignment = alignment
    return instruction
