"""The passes of scalepy/backends/spirv/passes."""

import pytest

from scalepy.backends.spirv import primitives
from scalepy.backends.spirv.passes import (
    call_routines,
    find_local_memory,
    index_by_rows,
    inline_everything,
    pack_arguments,
    schedule_threads,
    spell_out_masks,
)
from scalepy.formats.diagnostics import CompileError
from scalepy.ir import Machine
from tests.passes.small_ir import after, holds, parse, printed

MACHINE = Machine("NVPTX", "nvptx64-nvidia-cuda", "sm_35")


def test_call_routines():
    text = """
        define float @f(ptr addrspace(1) %p, float %x) {
          %power = call float @llvm.exp.f32(float %x)
          %old = atomicrmw fadd ptr addrspace(1) %p, float %power monotonic
          ret float %old
        }"""
    assert "call float @__scalepy_spirv_exp_f32(float %x)" in after(call_routines.for_math, text)
    assert "call float @__scalepy_spirv_fadd_float_relaxed(ptr " in after(call_routines.for_memory, text)


def test_find_local_memory():
    text = """
        declare i1 @scalepy.spirv.is_local(ptr)
        define i1 @k(ptr %p) {
          %array = alloca [5 x i32]
          %answer = call i1 @scalepy.spirv.is_local(ptr %p)
          ret i1 %answer
        }"""
    assert holds(after(find_local_memory.run, text), "sub i64", "icmp ult i64", ", 20")


@pytest.mark.parametrize(("attribute", "calls"), [(f'"{primitives.RUNS_IN_ROUNDS}"', 1), ("", 0)])
def test_index_by_rows(attribute, calls):
    text = f"""
        declare i64 @scalepy.spirv.thread_index(i32)
        define ptx_kernel void @k(ptr %p) {attribute} {{
          %first = call i64 @scalepy.spirv.thread_index(i32 1)
          %again = call i64 @scalepy.spirv.thread_index(i32 1)
          %sum = add i64 %first, %again
          store i64 %sum, ptr %p
          ret void
        }}"""
    result = after(index_by_rows.run, text)
    assert result.count("call i64 @__scalepy_spirv_thread_index_by_rows(i32 1)") == calls
    assert result.count("call i64 @scalepy.spirv.thread_index") == 2 - 2 * calls


def test_inline_everything():
    text = """
        @pointer = global ptr @f
        define internal i32 @f(i32 %x) noinline {{
          %r = mul i32 %x, 77
          ret i32 %r
        }}
        define ptx_kernel void @k(ptr %function, ptr %p, i32 %x) {{
          %r = call i32 %function(i32 %x)
          %room = alloca i32, i32 {}
          store volatile ptr %room, ptr %p
          store i32 %r, ptr %p
          ret void
        }}"""
    module = parse(text.format("%x"))
    with pytest.raises(CompileError, match="stack is allocated at run time"):
        inline_everything.run(module, MACHINE)
    module = parse(text.replace("%room = alloca i32, i32 {}", "").replace("ptr %room", "ptr null").format())
    inline_everything.run(module, MACHINE)
    kernel = str(module.function("k"))
    assert "77" in kernel
    assert "call" not in kernel


@pytest.mark.parametrize(("length", "word"), [(8, 2), (2000, 0)])
def test_pack_arguments(length, word):
    text = f"""
        @out = addrspace(1) global i32 0
        define ptx_kernel void @k(i8 %a, ptr byval([{length} x i8]) align 8 %b, i32 %c) {{
          store i32 %c, ptr addrspace(1) @out
          ret void
        }}"""
    result = after(pack_arguments.run, text, MACHINE)
    assert f"call i64 @scalepy.spirv.word(i32 {primitives.NUMBERS['hidden_words'] + word})" in result
    assert "store i32 %c" not in result


@pytest.mark.parametrize(
    ("number", "runs_in_rounds"),
    [
        ("call i64 @scalepy.spirv.block_index(i32 0)", False),
        ("load i64, ptr %p", False),
        ("call i64 @scalepy.spirv.thread_index(i32 0)", True),
        ("atomicrmw add ptr %p, i64 1 monotonic", True),
    ],
)
@pytest.mark.parametrize("is_after_join", [False, True])
def test_schedule_threads(number, runs_in_rounds, is_after_join):
    barrier = "call void @scalepy.meet.block_barrier(i32 -1)"
    module = parse(f"""
        declare i64 @scalepy.spirv.block_index(i32)
        declare i64 @scalepy.spirv.thread_index(i32)
        declare void @scalepy.meet.block_barrier(i32)
        define ptx_kernel void @k(ptr %p) {{
        entry: %number = {number}
          %is_zero = icmp eq i64 %number, 0
          br i1 %is_zero, label %some, label %all
        some: {"" if is_after_join else barrier}
          store i64 %number, ptr %p
          br label %all
        all: {barrier}
          ret void
        }}""")
    schedule_threads.run(module, lambda: None)
    expected = runs_in_rounds and not is_after_join
    assert ("end_round" in printed(module)) == expected
    assert module.function("k").has_attribute(primitives.HAS_MAILBOXES) == expected


def test_spell_out_masks():
    text = "define ptr @f(ptr %p) {\n%r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -4)\nret ptr %r }"
    assert holds(after(spell_out_masks.run, text), "and i64", ", 3", "getelementptr i8, ptr %p")
