"""The passes of scalepy/passes/ptx."""

from scalepy.backends.registry import backend_of, find_target
from scalepy.passes.ptx import lower_inline_asm
from scalepy.passes.ptx.calls import Reader
from tests.passes.small_ir import parse, printed


def statement(ptx):
    return parse(f'define i32 @f() {{ %r = call i32 asm "{ptx}", "=r,r,r"(i32 40, i32 2)\nret i32 %r }}')


def dialect(name):
    target = find_target(name)
    return backend_of(target).dialect(target)


def test_lower_inline_asm():
    module = statement("add.s32 $0, $1, $2;")
    lowering = lower_inline_asm.lower(module, dialect("gfx1100"))
    module.run("function(sroa,instsimplify)")
    assert "ret i32 42" in printed(module)
    assert lower_inline_asm.report(module, lowering) == []


def test_lower_inline_asm_reports_faults():
    module = statement("addd.s32 $0, $1, $2;")
    (lowered,) = lower_inline_asm.report(module, lower_inline_asm.lower(module, dialect("gfx1100")))
    (kept,) = lower_inline_asm.check(Reader(statement("addd.s32 $0, $1, $2;"), dialect("sm_90")))
    assert lowered.severity == kept.severity == "error"
    assert "addd" in lowered.message
