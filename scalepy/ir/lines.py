"""Line information: how much of it is written out, and that of the functions that passes make."""

from .api import context, encode, llvm
from .builder import Builder
from .module import Module
from .values import Function, Instruction

_NAME = "scalepy.empty_body"
# Among the operands of a function's description.
UNIT_OPERAND = 5
# "For profiling" keeps the name of a function into which nothing is inlined.
_TEXT = """
define void @{stub}() !dbg !2 {{
  ret void, !dbg !3
}}
!llvm.dbg.cu = !{{!0}}
!0 = distinct !DICompileUnit(
  language: DW_LANG_C_plus_plus, file: !1, isOptimized: true, emissionKind: {detail},
  debugInfoForProfiling: true)
!1 = !DIFile(filename: "{file}", directory: ".")
!2 = distinct !DISubprogram(
  name: "{name}", linkageName: "{name}", scope: !1, file: !1, line: {line}, scopeLine: {line},
  type: !DISubroutineType(types: !{{}}), spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!3 = !DILocation(line: {line}, scope: !2)
"""


def empty_body(module: Module, function: Function, model: Function) -> Instruction:
    """Gives a function of no result a body that only returns, at the model's line if that has one.

    Code that is inlined before the return, which is the result, keeps its own lines.
    """
    if not (location := model.location):
        return Builder(function.append_block()).ret()
    stub = _stub(module, location.file, location.line, function.name, "DebugDirectivesOnly")
    _share_unit(model, stub)
    function.take_body(stub)
    stub.erase()
    return function.entry.terminator


def describe_calls(module: Module, has_variables: bool) -> None:
    """The front end asks for bare lines. With this the code also tells what was inlined where."""
    functions = [function for function in module.definitions if function.location]
    if not functions or not (location := functions[0].location):
        return
    stub = _stub(module, location.file, 0, _NAME, "FullDebug" if has_variables else "LineTablesOnly")
    for function in functions:
        _share_unit(stub, function)
    stub.erase()


def _stub(module: Module, file: str, line: int, name: str, detail: str) -> Function:
    module.link(
        Module.parse(
            _TEXT.format(stub=_NAME, file=_escape(file), name=_escape(name), line=line, detail=detail)
        )
    )
    stub = module.function(_NAME)
    assert stub
    return stub


def _share_unit(source: Function, target: Function) -> None:
    theirs, ours = (
        llvm.MetadataAsValue(context(), llvm.GetSubprogram(each.reference)) for each in (source, target)
    )
    llvm.ReplaceMDNodeOperandWith(
        ours, UNIT_OPERAND, llvm.ValueAsMetadata(llvm.GetOperand(theirs, UNIT_OPERAND))
    )


def _escape(text: str) -> str:
    return "".join(f"\\{byte:02X}" for byte in encode(text))
