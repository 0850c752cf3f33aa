"""Runs one pass on a few lines of IR, in this process."""

from scalepy.ir import Module

NVPTX = """
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
"""
HOST = 'target triple = "x86_64-unknown-linux-gnu"\n'
# For a function `define ... !dbg !2` of the user's, with the variable !4, and lines !5 and !6.
LINES = """
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.cu", directory: ".")
!2 = distinct !DISubprogram(
  name: "f", file: !1, line: 4, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition,
  unit: !0)
!4 = !DILocalVariable(name: "x", scope: !2, type: !DIBasicType(name: "int", size: 32))
!5 = !DILocation(line: 5, scope: !2)
!6 = !DILocation(line: 6, scope: !2)
"""


def parse(text, heading=NVPTX):
    module = Module.parse(heading + text)
    module.verify()
    return module


def printed(module):
    """The text of a module, which must be valid."""
    module.verify()
    return str(module)


def after(entry, text, *arguments, heading=NVPTX):
    module = parse(text, heading)
    entry(module, *arguments)
    return printed(module)


def holds(text, *pieces):
    """Whether the text has the pieces, in this order."""
    position = 0
    for piece in pieces:
        position = text.find(piece, position)
        assert position >= 0, f"{piece!r} is missing, or out of order, in\n{text}"
        position += len(piece)
    return True


def folded(entry, body, type="i32", *arguments):
    """The constant that a function returns once the pass and LLVM's simplifier have run. It computes %r."""
    flag = '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"wchar_size", i32 4}'
    module = parse(f"define {type} @f() {{\n{body}\nret {type} %r\n}}\n{flag}")
    entry(module, *arguments)
    module.run("function(instsimplify)")
    return module.function("f").entry.terminator.operand(0).constant_integer
