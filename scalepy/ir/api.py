"""LLVM's C API, bound on first use. Only this package calls it."""

import ctypes
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from scalepy.toolchain import tools
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.system import libraries

_C_TYPES = {
    "v": None,
    "p": ctypes.c_void_p,
    "s": ctypes.c_char_p,
    "i": ctypes.c_int,
    "u": ctypes.c_uint,
    "q": ctypes.c_uint64,
    "l": ctypes.c_int64,
    "d": ctypes.c_double,
}

# Each signature, as result:arguments in the letters above, with the functions that have it.
_FUNCTIONS = {
    "p:sspipp": "CreateDisasmCPU",
    "p:puupp": "DIBuilderCreateDebugLocation",
    "p:pppppp": "DIBuilderInsertDeclareRecordAtEnd",
    "q:ppqqpq": "DisasmInstruction",
    "p:": "ContextCreate CreatePassBuilderOptions",
    "p:p": """
        BasicBlockAsValue BuildRetVoid BuildUnreachable CloneModule ConstNull CopyStringRepOfTargetData
        CreateBuilderInContext CreateTargetDataLayout DILocationGetInlinedAt DILocationGetScope
        DIScopeGetFile GetAllocatedType GetBasicBlockParent GetBasicBlockTerminator GetBufferStart
        GetCalledFunctionType GetCalledValue GetDiagInfoDescription GetElementType GetErrorMessage
        GetFirstBasicBlock GetFirstFunction GetFirstGlobal GetFirstGlobalAlias GetFirstInstruction GetFirstUse
        GetGEPSourceElementType GetIndices GetInitializer GetInstructionParent GetModuleDataLayout
        GetNextBasicBlock GetNextFunction GetNextGlobal GetNextGlobalAlias GetNextInstruction GetNextUse
        GetParamParent GetPoison GetReturnType GetSubprogram GetTypeAttributeValue GetUndef GetUser
        GlobalGetValueType InstructionClone InstructionGetDebugLoc IsAConstant PrintModuleToString
        PrintTypeToString PrintValueToString TypeOf ValueAsMetadata VoidTypeInContext
        CreateDIBuilder DbgRecordGetDebugLoc DbgVariableRecordGetVariable GetFirstDbgRecord GetGlobalParent
        GetNextDbgRecord WriteBitcodeToMemoryBuffer HalfTypeInContext FloatTypeInContext
        DoubleTypeInContext""",
    "p:pp": """
        ConstBitCast GetRawDataValues
        BuildBr BuildRet ConstAddrSpaceCast DIFileGetFilename GetAsString GetInlineAsmAsmString
        GetInlineAsmConstraintString GetStringAttributeValue GetValueName2 MetadataAsValue GetMDString
        GetModuleIdentifier GlobalCopyAllMetadata""",
    "p:ps": "GetNamedFunction GetNamedGlobal",
    "p:pu": """
        GetAggregateElement GetIncomingBlock GetMetadata GetOperand GetParam GetSuccessor IntTypeInContext
        PointerTypeInContext StructGetTypeAtIndex VectorType DbgVariableRecordGetValue
        ValueMetadataEntriesGetMetadata""",
    "p:pq": "ArrayType2",
    "p:pd": "ConstReal",
    "p:pqi": "ConstInt",
    "p:ppq": "ConstArray2 DIBuilderCreateExpression MDNodeInContext2",
    "p:psq": "GetModuleFlag MDStringInContext2",
    "p:psqi": "ConstStringInContext2",
    "p:ppui": "ConstStructInContext FunctionType StructTypeInContext",
    "p:pps": "AppendBasicBlockInContext BuildFNeg BuildFreeze BuildPhi",
    "p:psp": "AddFunction",
    "p:ppp": "BuildStore",
    "p:pppp": "BuildCondBr",
    "p:pppu": "BuildSwitch",
    "p:ppps": "BuildArrayAlloca BuildExtractElement BuildLoad2",
    "p:pppps": "BuildInsertElement BuildSelect",
    "p:pipps": "BuildBinOp BuildCast BuildFCmp BuildICmp",
    "p:ppus": "BuildExtractValue",
    "p:pppus": "BuildInsertValue",
    "p:ppppus": "BuildCall2 BuildGEP2",
    "p:ppupup": "BuildMemCpy",
    "p:ppups": "AddAlias2",
    "p:ppsu": "AddGlobalInAddressSpace",
    "p:puq": "CreateEnumAttribute",
    "p:pup": "CreateTypeAttribute",
    "p:psusu": "CreateStringAttribute",
    "p:puu": "GetCallSiteEnumAttribute GetEnumAttributeAtIndex",
    "p:pusu": "GetStringAttributeAtIndex",
    "p:pupq": "GetIntrinsicDeclaration",
    "p:sqs": "CreateMemoryBufferWithMemoryRangeCopy",
    "p:psssiii": "CreateTargetMachine",
    "p:pspp": "RunPasses RunPassesOnFunction",
    "p:psqsqiiii": "GetInlineAsm",
    "s:p": "GetDataLayoutStr GetSection GetTarget",
    "i:p": """
        GetAtomicRMWBinOp GetFCmpPredicate GetNUW GetNNeg
        GetCmpXchgSuccessOrdering GetConstOpcode GetDiagInfoSeverity GetICmpPredicate
        GetInstructionOpcode GetIsDisjoint GetLinkage GetNumOperands
        GetOrdering GetTypeKind GetValueKind GetVolatile IsAtomic IsDeclaration IsExternallyInitialized
        IsGlobalConstant StripModuleDebugInfo GetNSW GetVisibility DbgRecordGetKind GetAtomicRMWBinOp""",
    "u:p": """
        GetNumIndices
        CountIncoming CountParamTypes CountParams CountStructElementTypes DILocationGetColumn
        DILocationGetLine GetAlignment GetAtomicSyncScopeID GetFunctionCallConv GetInstructionCallConv
        GetIntTypeWidth GetIntrinsicID GetNumArgOperands GetNumSuccessors GetPointerAddressSpace
        GetVectorSize DISubprogramGetLine GetFastMathFlags GetMDNodeNumOperands""",
    "q:p": "GetArrayLength2 GetBufferSize GetEnumAttributeValue",
    "l:p": "ConstIntGetSExtValue",
    "u:ps": "GetNamedMetadataNumOperands",
    "v:psp": "AddNamedMetadataOperand GetNamedMetadataOperands",
    "u:pp": "ABIAlignmentOfType",
    "q:pp": "ABISizeOfType StoreSizeOfType",
    "q:ppu": "OffsetOfElement",
    "u:pu": "GetAttributeCountAtIndex ValueMetadataEntriesGetKind",
    "u:sq": "GetEnumAttributeKindForName LookupIntrinsicID",
    "u:psu": "GetMDKindIDInContext",
    "u:psq": "GetSyncScopeID",
    "i:pu": "GetMaskValue",
    "i:pp": "LinkModules2",
    "i:pip": "VerifyModule",
    "i:ppp": "GetBitcodeModuleInContext2",
    "i:pppp": "ParseIRInContext",
    "i:spp": "GetTargetFromTriple",
    "i:ppipp": "TargetMachineEmitToMemoryBuffer",
    "v:p": """
        DeleteFunction DeleteGlobal DisposeBuilder DisposeMemoryBuffer DisposeMessage
        DisposePassBuilderOptions InstructionEraseFromParent InstructionRemoveFromParent
        RemoveBasicBlockFromParent""",
    "v:pp": """
        AppendExistingBasicBlock GetParamTypes InsertIntoBuilder MoveBasicBlockBefore PositionBuilderAtEnd
        PositionBuilderBefore ReplaceAllUsesWith SetComdat SetCurrentDebugLocation2 SetInitializer
        SetSubprogram""",
    "v:ps": "SetDataLayout SetSection SetTarget",
    "v:pi": """
        PassBuilderOptionsSetLoopUnrolling
        PassBuilderOptionsSetSLPVectorization SetExternallyInitialized SetGlobalConstant SetLinkage
        SetNSW SetVisibility SetVolatile""",
    "v:pu": "SetAlignment SetAtomicSyncScopeID SetFunctionCallConv SetInstructionCallConv",
    "v:ppp": "AddCase ContextSetDiagnosticHandler",
    "v:pppu": "AddIncoming",
    "v:psq": "SetModuleIdentifier SetModuleInlineAsm2 SetSourceFileName SetValueName2",
    "v:pup": """
        AddAttributeAtIndex AddCallSiteAttribute GetAttributesAtIndex ReplaceMDNodeOperandWith SetMetadata
        GlobalSetMetadata SetOperand SetSuccessor""",
    "v:puu": "RemoveCallSiteEnumAttribute RemoveEnumAttributeAtIndex",
    "v:pusu": "RemoveCallSiteStringAttribute RemoveStringAttributeAtIndex",
    "v:pisqp": "AddModuleFlag",
    "v:ips": "ParseCommandLineOptions",
}
_SIGNATURES = {name: signature for signature, names in _FUNCTIONS.items() for name in names.split()}


@functools.cache
def load() -> ctypes.CDLL:
    path = tools.llvm().library
    try:
        return libraries.load_for_short_calls(path)
    except OSError as error:
        raise ScalepyError(f"cannot load LLVM: {error}") from None


class _Api:
    """`llvm.Name` is the C function `LLVMName`. References are integers, and null is None."""

    def __getattr__(self, name: str) -> Any:
        result, arguments = ("v:" if name.startswith("Initialize") else _SIGNATURES[name]).split(":")
        function = load()[f"LLVM{name}"]
        function.restype = _C_TYPES[result]
        function.argtypes = [_C_TYPES[letter] for letter in arguments]  # type: ignore[misc]
        setattr(self, name, function)
        return function


llvm = _Api()

# What LLVM has reported since they were last taken: (is it an error, text).
_reports: list[tuple[bool, str]] = []


@ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)  # type: ignore[untyped-decorator]
def _record_report(information: int, _: int) -> None:
    error, warning = 0, 1
    severity = llvm.GetDiagInfoSeverity(information)
    if severity in (error, warning):
        _reports.append((severity == error, take_message(llvm.GetDiagInfoDescription(information))))


def take_errors() -> list[str]:
    errors = [text.strip() for is_error, text in _reports if is_error]
    _reports.clear()
    return errors


@functools.cache
def context() -> int:
    """The process's one context, so that any two modules can be linked."""
    created: int = llvm.ContextCreate()
    # Without a handler, LLVM ends the process at the first error.
    llvm.ContextSetDiagnosticHandler(created, _record_report, None)
    # That upgrade aborts on an invalid module. Without it, the module is left for us to verify.
    set_options("-disable-auto-upgrade-debug-info")
    return created


def set_options(*options: str) -> None:
    words = [ctypes.create_string_buffer(encode(word)) for word in ("scalepy", *options)]
    llvm.ParseCommandLineOptions(len(words), array(list(map(ctypes.addressof, words))), b"")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def sized(text: str) -> tuple[bytes, int]:
    data = encode(text)
    return data, len(data)


def read_bytes(getter: Callable[..., int | None], reference: int) -> bytes:
    """Call a function that returns a pointer and writes a length."""
    length = ctypes.c_size_t(0)
    start = getter(reference, ctypes.byref(length))
    return ctypes.string_at(start, length.value) if start else b""


def read_text(getter: Callable[..., int | None], reference: int) -> str:
    return decode(read_bytes(getter, reference))


def take_message(message: int | None) -> str:
    text = decode(ctypes.string_at(message)) if message else ""
    llvm.DisposeMessage(message)
    return text


def take_buffer(buffer: int | None) -> bytes:
    data = ctypes.string_at(llvm.GetBufferStart(buffer), llvm.GetBufferSize(buffer))
    llvm.DisposeMemoryBuffer(buffer)
    return data


def array(references: Sequence[int | None]) -> Any:
    return (ctypes.c_void_p * len(references))(*references)


def chain(first: int | None, following: Callable[[int], int | None]) -> Iterator[int]:
    while first:
        yield first
        first = following(first)


class Handle:
    """Wraps an LLVM object. Two wrappers of the same object are equal."""

    __slots__ = ("reference",)

    def __init__(self, reference: int) -> None:
        self.reference = reference

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and self.reference == other.reference

    def __hash__(self) -> int:
        return hash(self.reference)


def references(handles: Sequence[Handle]) -> tuple[Any, int]:
    """An array argument and its length."""
    return array([handle.reference for handle in handles]), len(handles)
