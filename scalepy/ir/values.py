"""The graph of values: constants, instructions, blocks, functions and variables."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from scalepy.formats.diagnostics import Location

from .api import (
    Handle,
    array,
    chain,
    context,
    decode,
    llvm,
    read_bytes,
    read_text,
    references,
    sized,
    take_message,
)
from .attributes import CallAttributes, FunctionAttributes
from .enums import CallingConvention, Opcode, ValueKind
from .operations import Operation
from .symbols import Symbol
from .types import Type


def wrap(reference: int) -> Value:
    """The value, as the most exact class that we have for it."""
    return _CLASSES.get(llvm.GetValueKind(reference), Value)(reference)


class Value(Handle):
    __slots__ = ()

    @staticmethod
    def integer(width: int, value: int) -> Value:
        return Value(llvm.ConstInt(Type.integer(width).reference, value % (1 << min(width, 64)), value < 0))

    @staticmethod
    def real(type: Type, value: float) -> Value:
        return Value(llvm.ConstReal(type.reference, value))

    @staticmethod
    def null(type: Type) -> Value:
        return Value(llvm.ConstNull(type.reference))

    @staticmethod
    def poison(type: Type) -> Value:
        return Value(llvm.GetPoison(type.reference))

    @staticmethod
    def undefined(type: Type) -> Value:
        return Value(llvm.GetUndef(type.reference))

    @staticmethod
    def string(data: bytes) -> Value:
        return Value(llvm.ConstStringInContext2(context(), data, len(data), True))

    @staticmethod
    def struct(fields: Sequence[Value], packed: bool = False) -> Value:
        return Value(llvm.ConstStructInContext(context(), *references(fields), packed))

    @staticmethod
    def array(element: Type, elements: Sequence[Value]) -> Value:
        return Value(llvm.ConstArray2(element.reference, *references(elements)))

    @staticmethod
    def inline_asm(type: Type, text: str, constraints: str, side_effects: bool) -> Value:
        return Value(
            llvm.GetInlineAsm(type.reference, *sized(text), *sized(constraints), side_effects, 0, 0, 0)
        )

    def __str__(self) -> str:
        return take_message(llvm.PrintValueToString(self.reference)).strip()

    @property
    def kind(self) -> ValueKind:
        return ValueKind(llvm.GetValueKind(self.reference))

    @property
    def type(self) -> Type:
        return Type(llvm.TypeOf(self.reference))

    @property
    def name(self) -> str:
        return read_text(llvm.GetValueName2, self.reference)

    @name.setter
    def name(self, name: str) -> None:
        llvm.SetValueName2(self.reference, *sized(name))

    @property
    def is_constant(self) -> bool:
        return bool(llvm.IsAConstant(self.reference))

    @property
    def constant_integer(self) -> int | None:
        """The signed value of an integer constant of up to 64 bits."""
        if self.kind is ValueKind.INTEGER and 0 < self.type.width <= 64:
            return int(llvm.ConstIntGetSExtValue(self.reference))
        return None

    def constant_bits(self, width: int) -> int:
        """Those of an integer or float constant that has this many, of any width."""
        integer = Value(llvm.ConstBitCast(self.reference, Type.integer(width).reference))
        number = integer.constant_integer
        return (int(str(integer).split()[-1]) if number is None else number) % (1 << width)

    @property
    def constant_data(self) -> bytes:
        """Of a DATA_ARRAY or DATA_VECTOR."""
        return read_bytes(llvm.GetRawDataValues, self.reference)

    @property
    def constant_text(self) -> str | None:
        """The C string that this points to, if it is a constant."""
        variable = self.without_casts()
        data = variable.initializer if isinstance(variable, Variable) else None
        if data is None or data.kind is not ValueKind.DATA_ARRAY or data.type.element.width != 8:
            return None
        return decode(read_bytes(llvm.GetAsString, data.reference).partition(b"\0")[0])

    def element(self, index: int) -> Value:
        """Of a constant aggregate."""
        return wrap(llvm.GetAggregateElement(self.reference, index))

    @property
    def operands(self) -> list[Value]:
        return [self.operand(index) for index in range(llvm.GetNumOperands(self.reference))]

    def operand(self, index: int) -> Value:
        return wrap(llvm.GetOperand(self.reference, index))

    @property
    def users(self) -> list[Value]:
        uses = chain(llvm.GetFirstUse(self.reference), llvm.GetNextUse)
        return list(map(wrap, dict.fromkeys(map(llvm.GetUser, uses))))

    def count_uses(self, limit: int) -> int:
        uses = chain(llvm.GetFirstUse(self.reference), llvm.GetNextUse)
        return len(list(itertools.islice(uses, limit)))

    def using_instructions(self) -> list[Instruction]:
        """The instructions that use this, directly or inside a constant expression."""
        found: list[Instruction] = []
        for user in self.users:
            if isinstance(user, Instruction):
                found.append(user)
            elif not isinstance(user, GlobalValue):
                found += user.using_instructions()
        return list(dict.fromkeys(found))

    def replace_uses(self, replacement: Value) -> None:
        llvm.ReplaceAllUsesWith(self.reference, replacement.reference)

    @property
    def expression_opcode(self) -> Opcode | None:
        """Of an instruction or a constant expression."""
        if self.kind is ValueKind.CONSTANT_EXPRESSION:
            return Opcode(llvm.GetConstOpcode(self.reference))
        return self.opcode if isinstance(self, Instruction) else None

    def without_casts(self) -> Value:
        is_cast = self.expression_opcode is Opcode.ADDRESS_SPACE_CAST
        return self.operand(0).without_casts() if is_cast else self

    def in_address_space(self, address_space: int) -> Value:
        """Cast a constant pointer."""
        if self.type.address_space == address_space:
            return self
        return Value(llvm.ConstAddrSpaceCast(self.reference, Type.pointer(address_space).reference))

    @property
    def alignment(self) -> int:
        """Of a global, alloca, load or store."""
        return int(llvm.GetAlignment(self.reference))

    @alignment.setter
    def alignment(self, alignment: int) -> None:
        llvm.SetAlignment(self.reference, alignment)


class InlineAsm(Value):
    __slots__ = ()

    @property
    def text(self) -> str:
        return read_text(llvm.GetInlineAsmAsmString, self.reference)

    @property
    def constraints(self) -> str:
        return read_text(llvm.GetInlineAsmConstraintString, self.reference)


class Instruction(Value, Operation, CallAttributes):
    __slots__ = ()

    @property
    def block(self) -> Block:
        return Block(llvm.GetInstructionParent(self.reference))

    @property
    def function(self) -> Function:
        return self.block.function

    @property
    def following(self) -> Instruction:
        """Every instruction but a terminator has one."""
        return Instruction(llvm.GetNextInstruction(self.reference))

    def set_operand(self, index: int, value: Value) -> None:
        llvm.SetOperand(self.reference, index, value.reference)

    def replace_operand(self, old: Value, new: Value) -> None:
        for index, operand in enumerate(self.operands):
            if operand == old:
                self.set_operand(index, new)

    def erase(self) -> None:
        llvm.InstructionEraseFromParent(self.reference)

    def move_before(self, other: Instruction) -> None:
        builder, name = llvm.CreateBuilderInContext(context()), self.name
        llvm.InstructionRemoveFromParent(self.reference)
        llvm.PositionBuilderBefore(builder, other.reference)
        llvm.SetCurrentDebugLocation2(builder, llvm.InstructionGetDebugLoc(self.reference))
        llvm.InsertIntoBuilder(builder, self.reference)
        llvm.DisposeBuilder(builder)
        self.name = name

    def replace(self, replacement: Value) -> None:
        """Give this instruction's uses to another value, and erase it."""
        if llvm.GetFirstUse(self.reference):
            self.replace_uses(replacement)
        self.erase()

    def metadata(self, kind: str) -> Value | None:
        node = llvm.GetMetadata(self.reference, llvm.GetMDKindIDInContext(context(), *sized(kind)))
        return Value(node) if node else None

    def set_metadata(self, kind: str, constants: Sequence[Value] = ()) -> None:
        operands = array([llvm.ValueAsMetadata(constant.reference) for constant in constants])
        node = llvm.MetadataAsValue(context(), llvm.MDNodeInContext2(context(), operands, len(constants)))
        self.put_metadata(kind, Value(node))

    def put_metadata(self, kind: str, node: Value | None) -> None:
        number = llvm.GetMDKindIDInContext(context(), *sized(kind))
        llvm.SetMetadata(self.reference, number, node and node.reference)

    def remove_metadata(self, kind: str) -> None:
        self.put_metadata(kind, None)

    @property
    def callee(self) -> Value:
        return wrap(llvm.GetCalledValue(self.reference))

    @property
    def arguments(self) -> list[Value]:
        return [self.operand(index) for index in range(self.argument_count)]

    @property
    def argument_count(self) -> int:
        return int(llvm.GetNumArgOperands(self.reference))

    @property
    def incoming(self) -> list[tuple[Value, Block]]:
        """Of a phi."""
        count = llvm.CountIncoming(self.reference)
        blocks = (Block(llvm.GetIncomingBlock(self.reference, index)) for index in range(count))
        return list(zip(self.operands, blocks, strict=True))

    def incoming_from(self, block: Block) -> Value:
        return next(value for value, source in self.incoming if source == block)

    def add_incoming(self, value: Value, block: Block) -> None:
        llvm.AddIncoming(self.reference, array([value.reference]), array([block.reference]), 1)


class Block(Handle):
    __slots__ = ()

    @property
    def function(self) -> Function:
        return Function(llvm.GetBasicBlockParent(self.reference))

    @property
    def instructions(self) -> list[Instruction]:
        first = llvm.GetFirstInstruction(self.reference)
        return list(map(Instruction, chain(first, llvm.GetNextInstruction)))

    @property
    def first(self) -> Instruction:
        return Instruction(llvm.GetFirstInstruction(self.reference))

    @property
    def terminator(self) -> Instruction:
        return Instruction(llvm.GetBasicBlockTerminator(self.reference))

    @property
    def successors(self) -> list[Block]:
        last = self.terminator.reference
        return [Block(llvm.GetSuccessor(last, index)) for index in range(llvm.GetNumSuccessors(last))]

    def redirect(self, old: Block, new: Block) -> None:
        """Make every branch from here to `old` go to `new`. Phis are the caller's to mend."""
        for index, successor in enumerate(self.successors):
            if successor == old:
                llvm.SetSuccessor(self.terminator.reference, index, new.reference)

    @property
    def phis(self) -> list[Instruction]:
        instructions = map(Instruction, chain(self.first.reference, llvm.GetNextInstruction))
        return list(itertools.takewhile(lambda each: each.opcode is Opcode.PHI, instructions))

    def move_before(self, other: Block) -> None:
        llvm.MoveBasicBlockBefore(self.reference, other.reference)

    def split(self, first_kept_after: Instruction) -> Block:
        """Move the instructions before the given one to a new block, which is returned unterminated.

        The new block takes over this one's predecessors, so the phis of the successors stay right.
        """
        head = self.function.append_block()
        head.move_before(self)
        for user in Value(llvm.BasicBlockAsValue(self.reference)).using_instructions():
            user.block.redirect(self, head)
        builder = llvm.CreateBuilderInContext(context())
        llvm.PositionBuilderAtEnd(builder, head.reference)
        while (instruction := self.first) != first_kept_after:
            llvm.InstructionRemoveFromParent(instruction.reference)
            llvm.InsertIntoBuilder(builder, instruction.reference)
        llvm.DisposeBuilder(builder)
        return head


class GlobalValue(Value, Symbol):
    __slots__ = ()

    @property
    def value_type(self) -> Type:
        return Type(llvm.GlobalGetValueType(self.reference))


class Variable(GlobalValue):
    __slots__ = ()

    @property
    def initializer(self) -> Value | None:
        found = llvm.GetInitializer(self.reference)
        return wrap(found) if found else None

    @initializer.setter
    def initializer(self, value: Value | None) -> None:
        llvm.SetInitializer(self.reference, value.reference if value else None)

    @property
    def is_read_only(self) -> bool:
        return bool(llvm.IsGlobalConstant(self.reference))

    @is_read_only.setter
    def is_read_only(self, read_only: bool) -> None:
        llvm.SetGlobalConstant(self.reference, read_only)

    @property
    def is_externally_initialized(self) -> bool:
        return bool(llvm.IsExternallyInitialized(self.reference))

    @is_externally_initialized.setter
    def is_externally_initialized(self, external: bool) -> None:
        llvm.SetExternallyInitialized(self.reference, external)

    def erase(self) -> None:
        llvm.DeleteGlobal(self.reference)


class Function(GlobalValue, FunctionAttributes):
    __slots__ = ()

    @staticmethod
    def of_parameter(parameter: Value) -> Function:
        return Function(llvm.GetParamParent(parameter.reference))

    @property
    def calling_convention(self) -> CallingConvention:
        return CallingConvention(llvm.GetFunctionCallConv(self.reference))

    @calling_convention.setter
    def calling_convention(self, convention: CallingConvention) -> None:
        llvm.SetFunctionCallConv(self.reference, convention)

    @property
    def is_kernel(self) -> bool:
        return self.calling_convention in (CallingConvention.PTX_KERNEL, CallingConvention.AMDGPU_KERNEL)

    @property
    def location(self) -> Location | None:
        """Of its definition."""
        if not (scope := llvm.GetSubprogram(self.reference)):
            return None
        file = read_text(llvm.DIFileGetFilename, llvm.DIScopeGetFile(scope))
        return Location(file, llvm.DISubprogramGetLine(scope))

    @property
    def is_intrinsic(self) -> bool:
        return bool(llvm.GetIntrinsicID(self.reference))

    @property
    def parameters(self) -> list[Value]:
        count = llvm.CountParams(self.reference)
        return [Value(llvm.GetParam(self.reference, index)) for index in range(count)]

    @property
    def blocks(self) -> list[Block]:
        return list(map(Block, chain(llvm.GetFirstBasicBlock(self.reference), llvm.GetNextBasicBlock)))

    @property
    def entry(self) -> Block:
        return Block(llvm.GetFirstBasicBlock(self.reference))

    def append_block(self) -> Block:
        return Block(llvm.AppendBasicBlockInContext(context(), self.reference, b""))

    def instructions(self, *opcodes: Opcode) -> list[Instruction]:
        """Those with any of the opcodes, or all."""
        return list(map(Instruction, self._walk(frozenset(opcodes or Opcode))))

    def _walk(self, wanted: frozenset[int]) -> Iterator[int]:
        opcode, following = llvm.GetInstructionOpcode, llvm.GetNextInstruction
        for block in chain(llvm.GetFirstBasicBlock(self.reference), llvm.GetNextBasicBlock):
            instruction = llvm.GetFirstInstruction(block)
            while instruction:
                if opcode(instruction) in wanted:
                    yield instruction
                instruction = following(instruction)

    @property
    def calls(self) -> list[Instruction]:
        """The direct calls to this function."""
        users = (user for user in self.users if isinstance(user, Instruction))
        return [user for user in users if user.opcode is Opcode.CALL and user.callee == self]

    def force_inline(self) -> None:
        """Have the next `always-inline` pass inline every direct call."""
        for call in self.calls:
            call.remove_attribute("noinline")
        self.remove_attribute("noinline")
        self.remove_attribute("optnone")
        self.add_attribute("alwaysinline")

    def take_body(self, source: Function) -> None:
        """Move another function's blocks and line information here. Its parameters stay in use."""
        for block in source.blocks:
            llvm.RemoveBasicBlockFromParent(block.reference)
            llvm.AppendExistingBasicBlock(self.reference, block.reference)
        llvm.SetSubprogram(self.reference, llvm.GetSubprogram(source.reference))
        llvm.SetSubprogram(source.reference, None)

    def erase(self) -> None:
        llvm.DeleteFunction(self.reference)


_CLASSES: dict[int, type[Value]] = {
    ValueKind.FUNCTION: Function,
    ValueKind.VARIABLE: Variable,
    ValueKind.ALIAS: GlobalValue,
    ValueKind.INLINE_ASM: InlineAsm,
    ValueKind.INSTRUCTION: Instruction,
}
