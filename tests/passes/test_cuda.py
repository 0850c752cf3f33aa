"""The passes of scalepy/passes/cuda."""

import pytest

from scalepy.ir import Machine, TypeKind
from scalepy.passes.cuda import (
    add_missing_returns,
    align_arrays,
    answer_reflection,
    apply_annotations,
    call_libdevice,
    define_builtin_variables,
    define_edge_arithmetic,
    define_float_conversions,
    define_implied_functions,
    drop_external_uses,
    drop_reference_promises,
    expose_statics,
    flush_by_hand,
    fuse_products,
    hide_unset_values,
    internalize,
    join_static_names,
    keep_boolean_bytes,
    keep_variables,
    limit_registers,
    lower_texture_references,
    merge_dynamic_shared,
    optimize,
    redirect_managed_variables,
    restrict_pointers,
    scope_atomics,
    set_float_modes,
    share_math_calls,
    wrap_signed_overflow,
)
from tests.passes.small_ir import LINES, after, folded, holds, parse, printed


def test_add_missing_returns():
    text = """
        define i32 @f(i1 %c) {
        entry: br i1 %c, label %set, label %end
        set: br label %end
        end: %r = phi i32 [7, %set], [undef, %entry]
          ret i32 %r
        }"""
    assert "[ 7, %set ], [ 7, %entry ]" in after(add_missing_returns.run, text)


def test_align_arrays():
    text = """
        @four = addrspace(3) global [4 x float] undef, align 4
        @six = addrspace(3) global [6 x float] undef, align 4
        @three = addrspace(3) global [3 x float] undef, align 4
        define void @f() {
          %five = alloca [5 x float], align 4
          ret void
        }"""
    shared = "@four", "align 16", "@six", "align 8", "@three", "align 4"
    assert holds(after(align_arrays.run, text), *shared, "%five", "align 16")


def test_answer_reflection():
    text = r"""
        @question = constant [4 x i8] c"FTZ\00"
        declare i32 @__nvvm_reflect(ptr)
        define i32 @f() { %r = call i32 @__nvvm_reflect(ptr @question)
          ret i32 %r }"""
    assert "ret i32 5" in after(answer_reflection.run, text, {"FTZ": 5})
    assert "ret i32 0" in after(answer_reflection.run, text, {})


def test_apply_annotations():
    text = r"""
        @text = constant [16 x i8] c"scalepy.maxnreg\00"
        @count = constant {i32} {i32 40}
        @llvm.global.annotations = appending global [1 x {ptr, ptr, ptr, i32, ptr}]
          [{ptr, ptr, ptr, i32, ptr} {ptr @k, ptr @text, ptr @text, i32 1, ptr @count}]
        define ptx_kernel void @k() { ret void }"""
    result = after(apply_annotations.run, text)
    assert '"nvvm.maxnreg"="40"' in result
    assert "llvm.global.annotations" not in result


def test_define_builtin_variables():
    text = """
        @blockIdx = external addrspace(1) global [3 x i32]
        define i32 @f() { %x = load i32, ptr addrspacecast (ptr addrspace(1) @blockIdx to ptr)
          ret i32 %x }"""
    module = parse(text)
    define_builtin_variables.run(module)
    module.run("function(sroa)")
    assert module.function("f").entry.terminator.operand(0).callee.name == "llvm.nvvm.read.ptx.sreg.ctaid.x"


@pytest.mark.parametrize(
    ("operation", "result"),
    [
        ("shl i32 1, 32", 0),
        ("ashr i32 -8, 99", -1),
        ("shl i32 1, 4", 16),
        ("udiv i32 5, 0", -1),
        ("srem i32 5, 0", -1),
    ],
)
def test_define_edge_arithmetic(operation, result):
    assert folded(define_edge_arithmetic.run, f"%r = {operation}") == result


def test_define_edge_arithmetic_on_host():
    assert folded(define_edge_arithmetic.run_on_host, "%r = shl i32 1, 33") == 2


@pytest.mark.parametrize(
    ("conversion", "result"),
    [
        ("fptosi double 1.0e30", 2**31 - 1),
        ("fptoui float -1.0", 0),
        ("fptosi float 0x7FF8000000000000", 0),
        ("fptosi double 0x7FF8000000000000", -(2**31)),
    ],
)
def test_define_float_conversions(conversion, result):
    assert folded(define_float_conversions.run, f"%r = {conversion} to i32", "i32", False) == result


def test_call_libdevice():
    text = "declare float @logbf(float)\ndefine double @sin(double %x) { ret double %x }"
    assert holds(after(call_libdevice.run, text), "declare float @__nv_logbf(", "define double @sin(")


def test_define_implied_functions():
    text = "declare void @__cxa_pure_virtual()"
    assert holds(after(define_implied_functions.run, text), "define internal void @__cxa_pure", "@llvm.trap")


def test_drop_external_uses():
    text = "declare void @k()\n@__clang_gpu_used_external = internal global [1 x ptr] [ptr @k]"
    assert "[1 x ptr] zeroinitializer" in after(drop_external_uses.run, text)


def test_drop_reference_promises():
    text = "define void @f(ptr align 4 dereferenceable(4) %reference, ptr align 8 %plain) { ret void }"
    assert "@f(ptr %reference, ptr align 8 %plain)" in after(drop_reference_promises.run, text)


def test_expose_statics():
    text = """
        @_ZL5scale = internal addrspace(4) constant i32 0
        @_ZL5table = internal addrspace(4) constant i32 3
        @_ZN12_GLOBAL__N_15countE = internal addrspace(1) global i32 1
        @_ZZ1fvE5local = internal addrspace(1) global i32 1"""
    assert holds(
        after(expose_statics.run, text, False),
        "@scale = dso_local addrspace(4) externally_initialized",
        "@_ZL5table = internal",
        "5countE = dso_local addrspace(1) externally_initialized",
        "5local = internal addrspace(1) global",
    )
    assert "@scale = internal addrspace(4) externally_initialized" in after(expose_statics.run, text, True)


@pytest.mark.parametrize(
    ("type", "body", "flushes"),
    [
        ("float", "%r = fadd float %x, %y", 3),
        ("float", "%r = fmul float %x, 3.0", 2),
        # Near 2^-102 floats are as far apart as the smallest normal one is from 0. Near 2^-103 they are not.
        ("float", "%r = fadd float %x, 0x3990000000000000", 1),
        ("float", "%r = fadd float %x, 0x3980000000000000", 2),
        ("float", "%r = call float @llvm.maxnum.f32(float %x, float %y)", 2),
        ("float", "%wide = fpext half %h to float\n%r = fmul float %wide, %wide", 1),
        ("float", "%wide = fpext bfloat %b to float\n%r = fmul float %wide, %wide", 2),
        ("half", "%r = fptrunc float %x to half", 0),
        ("bfloat", "%r = fptrunc float %x to bfloat", 1),
    ],
)
def test_flush_by_hand(type, body, flushes):
    module = parse(f"define {type} @f(float %x, float %y, half %h, bfloat %b) {{\n{body}\nret {type} %r }}")
    flush_by_hand.mark(module, module.function("f"))
    flush_by_hand.finish(module, lambda function: False)
    assert printed(module).count(" = select") == flushes


@pytest.mark.parametrize(("flag", "is_fused"), [("contract", True), ("", False)])
def test_fuse_products(flag, is_fused):
    module = parse(f"""
        define double @f(double %x) {{
          %product = fmul {flag} double %x, %x
          %r = fsub contract double 1.0, %product
          ret double %r
        }}""")
    fuse_products.run(module, module.function("f"), [TypeKind.DOUBLE])
    assert ("llvm.fma" in printed(module)) == is_fused


def test_hide_unset_values():
    module = parse("""
        define void @f(ptr %unset, ptr %cleared) {
          call void @llvm.memset.p0.i64(ptr %unset, i8 0, i64 64, i1 false), !annotation !0
          call void @llvm.memset.p0.i64(ptr %cleared, i8 0, i64 64, i1 false)
          ret void
        }
        !0 = !{!"auto-init"}""")
    hide_unset_values.hide(module)
    assert holds(printed(module), "(ptr %unset, i8 ptrtoint", "(ptr %cleared, i8 0")
    hide_unset_values.reveal(module)
    assert [call.operand(0).name for call in module.calls("llvm.memset.p0.i64")] == ["cleared"]


def test_internalize():
    text = """
        define void @unused() { ret void }
        define void @used() { ret void }
        define linkonce_odr ptx_kernel void @k() { call void @used()
          ret void }"""
    result = after(internalize.run, text)
    assert holds(result, "define internal void @used", "define ptx_kernel void @k")
    assert "@unused" not in result


def test_join_static_names():
    text = """
        @x = external global i32
        @x__static__1f = global i32 1
        define ptr @f() { ret ptr @x }"""
    assert "ret ptr @x__static__1f" in after(join_static_names.run, text)


def test_keep_boolean_bytes():
    text = """
        define i1 @f(ptr %p) {
          %byte = load i8, ptr %p, !range !0
          %truth = trunc i8 %byte to i1
          ret i1 %truth
        }
        !0 = !{i8 0, i8 2}"""
    result = after(keep_boolean_bytes.run, text)
    assert "icmp ne i8 %byte, 0" in result
    assert "!range" not in result


def test_limit_registers():
    module = parse("""
        define ptx_kernel void @plain() { ret void }
        define ptx_kernel void @bounded() "nvvm.maxntid"="64" { ret void }
        define ptx_kernel void @limited() "nvvm.maxnreg"="80" { ret void }""")
    limit_registers.run(module, 40)
    assert [kernel.text_attribute("nvvm.maxnreg") for kernel in module.kernels] == ["40", None, "80"]


def test_lower_texture_references():
    text = """
        @image = addrspace(1) global i64 undef
        define i64 @f() { %handle = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @image)
          ret i64 %handle }
        !nvvm.annotations = !{!0}
        !0 = !{ptr addrspace(1) @image, !"texture", i32 1}"""
    result = after(lower_texture_references.run, text)
    assert holds(result, "global i64 0, align 8", "load i64, ptr addrspace(1) @image", '!{null, !"texture"')


def test_merge_dynamic_shared():
    text = """
        @a = external addrspace(3) global [0 x i32], align 4
        @b = external addrspace(3) global [0 x i8], align 32
        define i1 @f() { %same = icmp eq ptr addrspace(3) @a, @b
          ret i1 %same }"""
    result = after(merge_dynamic_shared.run, text)
    assert holds(result, "align 32", "@__scalepy_dynamic_shared, @__scalepy_dynamic_shared")


def test_optimize():
    text = """
        define internal i32 @twice(i32 %x) { %r = add i32 %x, %x
          ret i32 %r }
        define i32 @f() { %r = call i32 @twice(i32 21)
          ret i32 %r }"""
    assert "ret i32 42" in after(optimize.run, text, Machine("NVPTX", "nvptx64-nvidia-cuda", "sm_80"))


def test_share_math_calls():
    def caller(name, first, second):
        text = f"""
            define internal double @{name}(double %x) alwaysinline convergent {{
              %is_low = fcmp olt double %x, 1.0
              br i1 %is_low, label %halve, label %done
            halve:
              %y = phi double [%x, %0], [%half, %halve]
              %half = fmul double %y, 0.5
              %again = fcmp ogt double %half, 0.125
              br i1 %again, label %halve, label %done
            done:
              %r = phi double [%x, %0], [%half, %halve]
              ret double %r
            }}
            define internal double @wrapper(double %x) {{
              %r = call double @{name}(double %x) convergent
              ret double %r
            }}
            define double @f(double %x) {{
            entry:
              br label %loop
            loop:
              %sum = phi double [0.0, %entry], [%next, %loop]
              %a = call double @wrapper(double {first})
              %b = call double @wrapper(double {second})
              %next = fadd double %a, %b
              %again = fcmp olt double %next, %sum
              br i1 %again, label %loop, label %done
            done:
              ret double %next
            }}"""
        module = parse(text)
        share_math_calls.run(module, Machine("NVPTX", "nvptx64-nvidia-cuda", "sm_80"))
        module.verify()
        return str(module.function("f"))

    assert caller("__nv_sin", "%sum", "%sum").count("@__nv_sin(") == 1
    assert holds(caller("__nv_sin", "%sum", "%x"), "@__nv_sin(double %x)", "loop:", "@__nv_sin(double %sum)")
    assert caller("__nv_sin", "%sum", "%a").count("@wrapper(") == 2
    assert caller("users_own", "%sum", "%sum").count("@wrapper(") == 2


def test_redirect_managed_variables():
    text = """
        @count = addrspace(1) global i32 3, section "scalepy.managed"
        define i32 @f() { %r = load i32, ptr addrspace(1) @count
          ret i32 %r }"""
    result = after(redirect_managed_variables.run, text)
    assert holds(result, '%1 = load ptr addrspace(1), ptr addrspace(1) @"count$managed"', "addrspace(1) %1")


def test_restrict_pointers():
    text = "define ptx_kernel void @k(ptr %p, i32 %n) { ret void }\ndefine void @f(ptr %p) { ret void }"
    assert holds(after(restrict_pointers.run, text), "@k(ptr noalias %p, i32 %n)", "@f(ptr %p)")


def test_scope_atomics():
    text = """
        define void @f(ptr %p) {
          %cuda = atomicrmw add ptr %p, i32 1 monotonic
          %standard = atomicrmw add ptr %p, i32 2 seq_cst
          ret void
        }"""
    assert holds(after(scope_atomics.run, text), 'i32 1 syncscope("device") monotonic', "i32 2 seq_cst")


def test_set_float_modes():
    text = """
        define void @f(float %x, double %y) {
          %narrow = fdiv float 1.0, %x
          %wide = fdiv double 1.0, %y
          ret void
        }"""
    assert "preserve-sign" in after(set_float_modes.set_denormals, text, True)
    assert holds(after(set_float_modes.relax_division, text), "%x, !fpmath", "%y\n")
    assert holds(
        after(set_float_modes.spell_out_division, text, "llvm.nvvm.div.full"), "div.full", "fdiv double"
    )


def test_wrap_signed_overflow():
    text = """
        define void @f(ptr %p, i32 %x) {
          %index = add nsw i32 %x, 1
          %hash = mul nsw i32 %x, 31
          %place = getelementptr i32, ptr %p, i32 %index
          store i32 %hash, ptr %place
          ret void
        }"""
    assert holds(after(wrap_signed_overflow.run, text), "%index = add nsw", "%hash = mul i32")


def test_keep_variables():
    text = """
        define i32 @f(ptr %p) !dbg !2 {
          %x = alloca i32
          store i32 1, ptr %x
          store i32 2, ptr %p
          %r = load i32, ptr %x
          ret i32 %r
        }"""
    assert holds(
        after(keep_variables.run, text + LINES), "store volatile i32 1", "store i32 2", "load volatile"
    )
