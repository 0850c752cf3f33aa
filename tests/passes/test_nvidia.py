"""The passes of scalepy/backends/nvidia/passes."""

import struct

import pytest

from scalepy.backends.nvidia.behaviour import Behaviour
from scalepy.backends.nvidia.passes import (
    count_set_bits,
    drop_division_guards,
    fix_launch_values,
    fold_blocks,
    fuse_products,
    mark_read_only,
    protect_wide_divisions,
    separate_pointers,
    shield_floats,
    widen_copies,
)
from scalepy.backends.settings import Settings
from scalepy.formats.launches import ARGUMENTS, BLOCK, Facts
from scalepy.inline_ptx.checking.checker import Dialect
from scalepy.passes.ptx.calls import Reader
from tests.passes.small_ir import after, holds, parse, printed

BARRIER = "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)"


def kernel(body, parameters="ptr %to, ptr %from", outside=""):
    module = parse(f"{outside}\ndefine ptx_kernel void @k({parameters}) {{\n{body}\nret void\n}}")
    return module, module.function("k"), Behaviour(Reader(module, Dialect("sm_90", 90)), Settings())


def test_protect_wide_divisions():
    module = parse("""
        define float @f(float %x) {
          %wide = fpext float %x to double
          %quotient = fdiv double %wide, 3.0
          %r = fptrunc double %quotient to float
          ret float %r
        }""")
    protect_wide_divisions.protect(module)
    module.run("function(instcombine)")
    protect_wide_divisions.release(module)
    assert "fdiv double %wide" in printed(module)


def test_widen_copies():
    text = """
        define void @f(ptr %to, ptr %from) {
          call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 32, i1 false)
          call void @llvm.memcpy.p0.p0.i64(ptr align 2 %to, ptr align 16 %from, i64 32, i1 false)
          ret void
        }"""
    load, store = "load <4 x i32>", "store <4 x i32>"
    assert holds(after(widen_copies.run, text), load, load, store, store, "(ptr align 2 %to")


def test_count_set_bits():
    text = """
        define i32 @f(i32 %x) {
        entry: br label %loop
        loop:
          %left = phi i32 [%x, %entry], [%cleared, %loop]
          %count = phi i32 [0, %entry], [%more, %loop]
          %more = add i32 %count, 1
          %less = add i32 %left, -1
          %cleared = and i32 %less, %left
          %done = icmp eq i32 %cleared, 0
          br i1 %done, label %end, label %loop
        end: ret i32 %more
        }"""
    counted = after(count_set_bits.run, text)
    assert holds(counted, "llvm.ctpop", "llvm.umax") and " phi " not in counted
    assert "ctpop" not in after(count_set_bits.run, text.replace("%left, -1", "%left, -2"))


def test_drop_division_guards():
    text = """
        define i32 @f(i32 %x, i32 %y) {
          %safe = call i32 @llvm.umax.i32(i32 %y, i32 1)
          %quotient = udiv i32 %x, %safe
          %is_zero = icmp eq i32 %y, 0
          %r = select i1 %is_zero, i32 -1, i32 %quotient
          ret i32 %r
        }"""
    bare = after(drop_division_guards.run, text)
    assert holds(bare, '"div.u32 $0, $1, $2;", "=r,r,r"(i32 %x, i32 %y)')
    assert "select" not in bare and "udiv" not in bare
    assert "udiv i32 %x, %safe" in after(drop_division_guards.run, text.replace("i32 -1", "i32 0"))


def test_fuse_products():
    text = """
        define float @f(float %x, float %y, float %z) {
          %product = fmul contract float %x, %y
          %difference = fsub contract float %z, %product
          %r = fadd contract float %difference, %x
          ret float %r
        }"""
    fused = after(fuse_products.run, text)
    assert holds(fused, "fneg float %x", "@llvm.fma.f32(", "float %y, float %z)", "= fadd float")
    assert "fmul" not in fused


@pytest.mark.parametrize(("result", "is_fused"), [("%rest", True), ("%product", False)])
def test_without_leave_a_product_is_fused_only_if_it_vanishes(result, is_fused):
    """libdevice's powf subtracts a rounded product to find its error."""
    text = f"""
        define float @f(float %x, float %y) {{
          %product = fmul float %x, %y
          %rest = fsub float %x, %product
          %r = fdiv float %rest, {result}
          ret float %r
        }}"""
    assert ("llvm.fma" in after(fuse_products.run, text)) == is_fused


def test_mark_read_only():
    body = "%v = load i32, ptr %from\n%w = load i32, ptr @table\nstore i32 %v, ptr %to"
    module, *_ = kernel(body, "ptr noalias %to, ptr noalias %from", "@table = constant i32 1")
    mark_read_only.mark_tables(module)
    mark_read_only.mark_parameters(module)
    assert holds(
        printed(module), "ptr noalias %to, ptr noalias readonly %from", "@table, align 4, !invariant"
    )


def test_fix_launch_values():
    body = """
        %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
        store i32 %size, ptr %to
        store i32 %count, ptr %to
        store float %one, ptr %to
        store i32 %changing, ptr %to"""
    module, variant, _ = kernel(body, "ptr %to, i32 %count, float %one, i32 %changing, i32 %unused")
    relied_on = Facts.that(BLOCK, 32, 96) | Facts.that(ARGUMENTS, 4, 0) | Facts.that(ARGUMENTS + 8, 32, 7)
    one = int.from_bytes(struct.pack("<f", 1), "little")
    others = (
        Facts.that(ARGUMENTS + 12, 32, one)
        | Facts.that(ARGUMENTS + 16, 31, 0)
        | Facts.that(ARGUMENTS + 20, 32, 0)
    )
    used = fix_launch_values.fix_arguments(module, variant, relied_on | others)
    assert used | fix_launch_values.fix_shape(module, variant, relied_on | others) == relied_on
    stores = ("store i32 96", "store i32 7", "store float %one", "store i32 %changing")
    assert holds(printed(module), "ptr align 16 %to", *stores)


COPY = "%v = load i32, ptr %from\nstore i32 %v, ptr %to\n"


@pytest.mark.parametrize(
    ("body", "marked"),
    [
        (COPY, "ptr noalias %to, ptr noalias readonly %from"),
        (COPY + BARRIER, "ptr %to, ptr noalias readonly %from"),
        (COPY + "fence seq_cst", None),
        (COPY + "%w = load volatile i32, ptr %from\nstore i32 %w, ptr %to", None),
        (COPY + "%p = load ptr, ptr %from\nstore i32 0, ptr %p", None),
        (COPY + "store ptr %from, ptr %to", None),
        (COPY + "store i32 0, ptr @variable", None),
        (COPY + "call void @unknown()", None),
        (COPY + "%c = icmp eq i32 %v, 0\n%p = select i1 %c, ptr %to, ptr %from\nstore i32 0, ptr %p", None),
    ],
)
def test_separate_pointers(body, marked):
    module, variant, behaviour = kernel(body, outside="@variable = global i32 0\ndeclare void @unknown()")
    assert len(separate_pointers.run(module, variant, behaviour)) == bool(marked)
    assert f"@k({marked or 'ptr %to, ptr %from'})" in printed(module)


def test_shield_floats():
    body = """
        %exact = fdiv float %x, 3.0
        %rough = call float @llvm.nvvm.sin.approx.f(float %exact)
        store float %rough, ptr %to"""
    module, variant, behaviour = kernel(body, "ptr %to, float %x")
    shield_floats.protect(module, variant, behaviour)
    six = int.from_bytes(struct.pack("<f", 6), "little")
    fix_launch_values.fix_arguments(module, variant, Facts.that(ARGUMENTS + 8, 32, six))
    module.run("function(instcombine)")
    shield_floats.release(module, variant, behaviour)
    assert holds(printed(module), "load i32", "xor i32 1073741824", "sin.approx")


def test_approximations_that_ptxas_may_join():
    first = "%power = call float @llvm.nvvm.sin.approx.f(float %x)\n"
    second = "%inverse = call float @llvm.nvvm.rcp.approx.ftz.f(float %passed)\nstore float %inverse, ptr %to"
    _, joined, behaviour = kernel(f"{first}%passed = fneg float %power\n{second}", "ptr %to, float %x")
    assert not shield_floats.is_possible(joined, behaviour)

    through_memory = "store float %power, ptr %to\n%passed = load float, ptr %to\n"
    module, variant, behaviour = kernel(first + through_memory + second, "ptr %to, float %x")
    assert shield_floats.is_possible(variant, behaviour)
    shield_floats.protect(module, variant, behaviour)
    module.run("function(early-cse)")
    shield_floats.release(module, variant, behaviour)
    assert holds(printed(module), "sin.approx", "xor i32", "rcp.approx")


def test_fold_blocks():
    body = "%block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()\nstore i32 %block, ptr %to\n"
    module, variant, behaviour = kernel(body)
    assert fold_blocks.is_possible(module, variant, behaviour)
    fold_blocks.run(module, variant, 4, 10)
    folded = printed(module)
    assert holds(folded, "icmp ult i32", ", 2", "store i32 8", "store i32 9") and folded.count("store") == 6
    for obstacle in (BARRIER, "fence seq_cst", "store i32 0, ptr addrspace(3) @shared"):
        assert not fold_blocks.is_possible(
            *kernel(body + obstacle, outside="@shared = addrspace(3) global i32 undef")
        )
