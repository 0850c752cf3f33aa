"""Line information for the functions that passes make."""

from .api import encode
from .builder import Builder
from .module import Module
from .values import Function, Instruction

_NAME = "scalepy.empty_body"
_TEXT = """
define void @{stub}() !dbg !2 {{
  ret void, !dbg !3
}}
!llvm.dbg.cu = !{{!0}}
!0 = distinct !DICompileUnit(
  language: DW_LANG_C_plus_plus, file: !1, isOptimized: true, emissionKind: DebugDirectivesOnly)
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
    text = _TEXT.format(
        stub=_NAME, file=_escape(location.file), name=_escape(function.name), line=location.line
    )
    module.link(Module.parse(text))
    stub = module.function(_NAME)
    assert stub
    function.take_body(stub)
    stub.erase()
    return function.entry.terminator


def _escape(text: str) -> str:
    return "".join(f"\\{byte:02X}" for byte in encode(text))
