"""A module: reading, writing, linking, and running LLVM's own passes."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Sequence

from scalepy.toolchain.errors import ScalepyError

from .api import (
    Handle,
    array,
    chain,
    context,
    decode,
    encode,
    llvm,
    read_text,
    references,
    sized,
    take_buffer,
    take_errors,
    take_message,
)
from .enums import Linkage, Opcode
from .types import Layout, Type
from .values import Function, GlobalValue, Instruction, Value, Variable, wrap

_BITCODE_MAGIC = b"BC\xc0\xde"


class Module(Handle):
    __slots__ = ()

    @staticmethod
    def parse(source: str | bytes, lazily: bool = False) -> Module:
        """Read IR text or bitcode. Bitcode read lazily is fit only to be linked into another module."""
        data = encode(source) if isinstance(source, str) else source
        buffer = llvm.CreateMemoryBufferWithMemoryRangeCopy(data, len(data), b"")
        module, message = ctypes.c_void_p(), ctypes.c_void_p()
        if lazily and data.startswith(_BITCODE_MAGIC):
            llvm.GetBitcodeModuleInContext2(context(), buffer, ctypes.byref(module))
        else:
            llvm.ParseIRInContext(context(), buffer, ctypes.byref(module), ctypes.byref(message))
        if not module.value:
            raise ScalepyError(f"cannot read LLVM IR: {take_message(message.value) or take_errors()}")
        return Module(module.value)

    def __str__(self) -> str:
        return take_message(llvm.PrintModuleToString(self.reference))

    def bitcode(self) -> bytes:
        return take_buffer(llvm.WriteBitcodeToMemoryBuffer(self.reference))

    def clone(self) -> Module:
        return Module(llvm.CloneModule(self.reference))

    def verify(self) -> None:
        message, return_status = ctypes.c_void_p(), 2
        broken = llvm.VerifyModule(self.reference, return_status, ctypes.byref(message))
        text = take_message(message.value)
        if broken:
            raise ScalepyError(f"internal error: invalid LLVM IR: {text.strip()}")

    @property
    def name(self) -> str:
        """It labels dumps, and reaches no output."""
        return read_text(llvm.GetModuleIdentifier, self.reference)

    @name.setter
    def name(self, name: str) -> None:
        llvm.SetModuleIdentifier(self.reference, *sized(name))

    @property
    def triple(self) -> str:
        return decode(llvm.GetTarget(self.reference))

    @property
    def layout_text(self) -> str:
        return decode(llvm.GetDataLayoutStr(self.reference))

    @property
    def layout(self) -> Layout:
        """Follows the module when it is given another layout."""
        return Layout(llvm.GetModuleDataLayout(self.reference))

    def set_target(self, triple: str, layout: str) -> None:
        llvm.SetTarget(self.reference, encode(triple))
        llvm.SetDataLayout(self.reference, encode(layout))

    def has_flag(self, name: str) -> bool:
        return bool(llvm.GetModuleFlag(self.reference, *sized(name)))

    def set_coverage_notes(self, path: str) -> None:
        """Choose the file that LLVM's gcov pass writes."""
        nodes = array([None] * llvm.GetNamedMetadataNumOperands(self.reference, b"llvm.gcov"))
        llvm.GetNamedMetadataOperands(self.reference, b"llvm.gcov", nodes)
        for node in nodes:
            llvm.ReplaceMDNodeOperandWith(node, 0, llvm.MDStringInContext2(context(), *sized(path)))

    def add_flag(self, name: str, value: int) -> None:
        """Add a module flag on which linked modules must agree, unless the module has it."""
        if not llvm.GetModuleFlag(self.reference, *sized(name)):
            metadata = llvm.ValueAsMetadata(Value.integer(32, value).reference)
            llvm.AddModuleFlag(self.reference, 0, *sized(name), metadata)

    def clear_flag(self, name: str) -> None:
        """Set a module flag to zero, if the module has it."""
        for node in self.named_metadata("llvm.module.flags"):
            if read_text(llvm.GetMDString, llvm.GetOperand(node, 1)) == name:
                llvm.ReplaceMDNodeOperandWith(node, 2, llvm.ValueAsMetadata(Value.integer(32, 0).reference))

    def named_metadata(self, name: str) -> list[int]:
        nodes = array([None] * llvm.GetNamedMetadataNumOperands(self.reference, encode(name)))
        llvm.GetNamedMetadataOperands(self.reference, encode(name), nodes)
        return list(nodes)

    def take_annotated_variables(self, name: str) -> list[Variable]:
        """The variables that head the entries of a named metadata list, which are struck from it."""
        found = []
        for node in self.named_metadata(name):
            if (head := llvm.GetOperand(node, 0)) and isinstance(variable := wrap(head), Variable):
                llvm.ReplaceMDNodeOperandWith(node, 0, None)
                found.append(variable)
        return found

    @property
    def functions(self) -> list[Function]:
        return list(map(Function, chain(llvm.GetFirstFunction(self.reference), llvm.GetNextFunction)))

    @property
    def definitions(self) -> list[Function]:
        return [function for function in self.functions if not function.is_declaration]

    @property
    def kernels(self) -> list[Function]:
        return [function for function in self.definitions if function.is_kernel]

    @property
    def variables(self) -> list[Variable]:
        return list(map(Variable, chain(llvm.GetFirstGlobal(self.reference), llvm.GetNextGlobal)))

    @property
    def aliases(self) -> list[GlobalValue]:
        first = llvm.GetFirstGlobalAlias(self.reference)
        return list(map(GlobalValue, chain(first, llvm.GetNextGlobalAlias)))

    def instructions(self, *opcodes: Opcode) -> list[Instruction]:
        return [found for function in self.functions for found in function.instructions(*opcodes)]

    def function(self, name: str) -> Function | None:
        found = llvm.GetNamedFunction(self.reference, encode(name))
        return Function(found) if found else None

    def variable(self, name: str) -> Variable | None:
        found = llvm.GetNamedGlobal(self.reference, encode(name))
        return Variable(found) if found else None

    def calls(self, name: str) -> list[Instruction]:
        """The direct calls to a function, if the module has it."""
        function = self.function(name)
        return function.calls if function else []

    def add_function(self, name: str, type: Type) -> Function:
        return Function(llvm.AddFunction(self.reference, encode(name), type.reference))

    def declare(self, name: str, result: Type, parameters: Sequence[Type] = ()) -> Function:
        return self.function(name) or self.add_function(name, Type.function(result, parameters))

    def intrinsic(self, name: str, overloads: Sequence[Type] = ()) -> Function:
        """Declare an intrinsic by its name without type suffixes."""
        number = llvm.LookupIntrinsicID(*sized(name))
        if not number:
            raise ScalepyError(f"internal error: LLVM has no intrinsic {name}")
        return Function(llvm.GetIntrinsicDeclaration(self.reference, number, *references(overloads)))

    def add_variable(self, name: str, type: Type, address_space: int = 0) -> Variable:
        return Variable(
            llvm.AddGlobalInAddressSpace(self.reference, type.reference, encode(name), address_space)
        )

    def add_alias(self, name: str, target: GlobalValue) -> GlobalValue:
        """A weak one."""
        type, space = target.value_type.reference, target.type.address_space
        alias = llvm.AddAlias2(self.reference, type, space, target.reference, encode(name))
        llvm.SetLinkage(alias, Linkage.WEAK)
        return GlobalValue(alias)

    def replace_variable(self, old: Variable, address_space: int, initializer: Value | None) -> Variable:
        """Put a variable in the place of `old`, in another address space or of the initializer's type."""
        name, old.name = old.name, ""
        new = self.add_variable(name, initializer.type if initializer else old.value_type, address_space)
        new.initializer = initializer
        new.linkage = old.linkage
        new.alignment = old.alignment or self.layout.alignment(old.value_type)
        new.is_read_only = old.is_read_only
        new.is_externally_initialized = old.is_externally_initialized
        old.replace_uses(new.in_address_space(old.type.address_space))
        old.erase()
        return new

    def link(self, other: Module) -> None:
        """Take in another module, which is used up. Of its linkonce definitions, only the needed ones."""
        other.set_target(self.triple, self.layout_text)
        failed = llvm.LinkModules2(self.reference, other.reference)
        errors = take_errors()
        if failed:
            raise ScalepyError("\n".join(errors))

    def define(self, name: str, text: str) -> Function:
        """Takes in a linkonce function from the text of a module, unless it is here already."""
        if not self.function(name):
            other = Module.parse(text)
            (definition,) = other.definitions
            self.add_function(name, definition.value_type)
            self.link(other)
        defined = self.function(name)
        assert defined
        return defined

    def forget_source_file(self) -> None:
        llvm.SetSourceFileName(self.reference, *sized(""))

    def strip_debug_info(self) -> None:
        llvm.StripModuleDebugInfo(self.reference)

    def run(self, pipeline: str, machine: Handle | None = None, unrolls: bool = True) -> None:
        """Run LLVM's passes, spelled as for `opt -passes=`. With a `Machine`, they may vectorise."""
        _run_passes(llvm.RunPasses, self, pipeline, machine, unrolls)

    def run_on(self, function: Function, pipeline: str, machine: Handle | None = None) -> None:
        _run_passes(llvm.RunPassesOnFunction, function, pipeline, machine)


def _run_passes(
    run: Callable[..., int], subject: Handle, pipeline: str, machine: Handle | None, unrolls: bool = True
) -> None:
    options = llvm.CreatePassBuilderOptions()
    llvm.PassBuilderOptionsSetSLPVectorization(options, machine is not None)
    llvm.PassBuilderOptionsSetLoopUnrolling(options, unrolls)
    error = run(subject.reference, encode(pipeline), machine and machine.reference, options)
    llvm.DisposePassBuilderOptions(options)
    if error:
        raise ScalepyError(f"internal error: {decode(ctypes.string_at(llvm.GetErrorMessage(error)))}")
