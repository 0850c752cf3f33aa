"""The debug information of variables, and its reuse in another module."""

import ctypes
from typing import NamedTuple

from .api import chain, context, llvm, sized
from .builder import Builder
from .lines import UNIT_OPERAND
from .module import Module
from .values import Block, Function, Instruction, Value, Variable, wrap

_DECLARE = 1
_UNITS = b"llvm.dbg.cu"


class Place(NamedTuple):
    line: int
    scope: int


class Declaration(NamedTuple):
    storage: Value
    variable: int
    location: int


def has_variables(function: Function) -> bool:
    """Whether it has more than line tables. LLVM's C API tells that only in the text of its unit."""
    description = llvm.MetadataAsValue(context(), llvm.GetSubprogram(function.reference))
    return "emissionKind: FullDebug" in str(Value(llvm.GetOperand(description, UNIT_OPERAND)))


def place_of(instruction: Instruction) -> Place | None:
    """In its own function, even if it has been inlined."""
    frames = list(chain(llvm.InstructionGetDebugLoc(instruction.reference), llvm.DILocationGetInlinedAt))
    line = llvm.DILocationGetLine(frames[-1]) if frames else 0
    return Place(line, llvm.DILocationGetScope(frames[-1])) if line else None


def start_of(function: Function) -> Place:
    scope = llvm.GetSubprogram(function.reference)
    return Place(llvm.DISubprogramGetLine(scope), scope)


def go_to(builder: Builder, place: Place) -> None:
    builder.set_location(llvm.DIBuilderCreateDebugLocation(context(), place.line, 0, place.scope, None))


def declarations(function: Function) -> list[Declaration]:
    return [
        Declaration(
            wrap(storage), llvm.DbgVariableRecordGetVariable(record), llvm.DbgRecordGetDebugLoc(record)
        )
        for instruction in function.instructions()
        for record in chain(llvm.GetFirstDbgRecord(instruction.reference), llvm.GetNextDbgRecord)
        if llvm.DbgRecordGetKind(record) == _DECLARE
        and not llvm.DILocationGetInlinedAt(llvm.DbgRecordGetDebugLoc(record))
        and (storage := llvm.DbgVariableRecordGetValue(record, 0))
    ]


def _plain_expression(module_reference: int) -> tuple[int, int]:
    """With the builder that made it."""
    builder = llvm.CreateDIBuilder(module_reference)
    return llvm.DIBuilderCreateExpression(builder, None, 0), builder


def declare(module: Module, block: Block, declaration: Declaration) -> None:
    expression, builder = _plain_expression(module.reference)
    storage, variable, location = declaration
    llvm.DIBuilderInsertDeclareRecordAtEnd(
        builder, storage.reference, variable, expression, location, block.reference
    )


def _description(variable: Variable) -> int | None:
    count, kind = ctypes.c_size_t(), llvm.GetMDKindIDInContext(context(), *sized("dbg"))
    entries = llvm.GlobalCopyAllMetadata(variable.reference, ctypes.byref(count))
    indices = (
        index for index in range(count.value) if llvm.ValueMetadataEntriesGetKind(entries, index) == kind
    )
    return next((llvm.ValueMetadataEntriesGetMetadata(entries, index) for index in indices), None)


def is_described(variable: Variable) -> bool:
    return _description(variable) is not None


def describe_alike(copy: Function | Variable, original: Function | Variable) -> None:
    """A variable's description loses its address space, for both."""
    if isinstance(original, Function):
        llvm.SetSubprogram(copy.reference, llvm.GetSubprogram(original.reference))
        return
    description = _description(original)
    expression, _ = _plain_expression(llvm.GetGlobalParent(copy.reference))
    llvm.ReplaceMDNodeOperandWith(node := llvm.MetadataAsValue(context(), description), 1, expression)
    llvm.GlobalSetMetadata(
        copy.reference, llvm.GetMDKindIDInContext(context(), *sized("dbg")), llvm.ValueAsMetadata(node)
    )


def share_units(source: Module, target: Module) -> None:
    for unit in source.named_metadata(_UNITS.decode()):
        llvm.AddNamedMetadataOperand(target.reference, _UNITS, unit)
