"""The passes of scalepy/passes/host."""

import random
import re

import mpmath
import numpy

from scalepy.ir import Machine
from scalepy.passes.host import (
    adapt_openmp_calls,
    count_coverage,
    fold_long_logarithms,
    mark_pure_math,
    register_early,
    set_linkage,
    unguard_fatbin,
)
from tests.passes.small_ir import HOST, after, holds, parse, printed


def test_adapt_openmp_calls():
    text = """
        @.gomp_critical_user_.var = common global [8 x i32] zeroinitializer
        declare void @__kmpc_critical(ptr, i32, ptr)
        define void @f() { call void @__kmpc_critical(ptr null, i32 0, ptr @.gomp_critical_user_.var)
          ret void }
        !llvm.module.flags = !{!0}
        !0 = !{i32 7, !"openmp", i32 51}"""
    result = after(adapt_openmp_calls.run, text, heading=HOST)
    assert "call void @GOMP_critical_start()" in result
    assert "call void @__kmpc_critical" not in result


def test_count_coverage():
    text = """
        define void @f() !dbg !2 { ret void, !dbg !3 }
        !llvm.dbg.cu = !{!0}
        !llvm.gcov = !{!4}
        !0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1)
        !1 = !DIFile(filename: "a.cu", directory: ".")
        !2 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{}),
          spFlags: DISPFlagDefinition, unit: !0)
        !3 = !DILocation(line: 2, scope: !2)
        !4 = !{!"a.gcno", !"a.gcda", !0}"""
    module = parse(text, HOST)
    notes = count_coverage.insert(module, False)
    assert len(notes.functions) == 1
    assert holds(printed(module), "define void @f", "load i64, ptr @__llvm_gcov_ctr", "add i64", "store i64")


def test_register_early():
    text = """
        @llvm.global_ctors = appending global [2 x {i32, ptr, ptr}] [
          {i32, ptr, ptr} {i32 65535, ptr @user, ptr null},
          {i32, ptr, ptr} {i32 65535, ptr @__cuda_module_ctor, ptr null}]
        declare void @user()
        declare void @__cuda_module_ctor()"""
    result = after(register_early.run, text, heading=HOST)
    assert holds(result, "i32 65535, ptr @user", "i32 101, ptr @__cuda_module_ctor")


def test_set_linkage():
    text = r"""
        @name = constant [6 x i8] c"_Z1kv\00"
        define void @stub() { ret void }
        declare void @__cudaRegisterFunction(ptr, ptr, ptr, ptr)
        define void @__cuda_register_globals() {
          call void @__cudaRegisterFunction(ptr null, ptr @stub, ptr @name, ptr @name)
          ret void
        }"""
    result = after(set_linkage.run, text, True, True, heading=HOST)
    assert holds(result, "@_Z1kv = weak protected alias void (), ptr @stub", "define protected void @stub")
    assert "protected" not in after(set_linkage.run, text, True, False, heading=HOST)


def test_unguard_fatbin():
    text = """
        @placeholder = constant i8 0, section ".nv_fatbin", align 8
        @other = constant i8 0, align 8
        define void @f() sanitize_address { ret void }"""
    result = after(unguard_fatbin.run, text, (".nv_fatbin",), heading=HOST)
    assert holds(result, "@placeholder", "align 64", "@other", "align 8")


def test_fold_long_logarithms():
    def spelled(number):
        return f"0xK{int.from_bytes(number.tobytes()[:10], 'little'):020X}"

    def folded(operand):
        text = f"""
            declare x86_fp80 @logl(x86_fp80)
            define x86_fp80 @f(x86_fp80 %x) {{
              %r = call x86_fp80 @logl(x86_fp80 {operand})
              ret x86_fp80 %r
            }}"""
        module = parse(text, HOST)
        fold_long_logarithms.run(module)
        module.run("default<O1>")
        return str(module.function("f"))

    chance = random.Random(1)
    for number in ["2", "4294967296", "2147483646", "1", *(repr(chance.uniform(0, 9)) for _ in range(4))]:
        with mpmath.workprec(200):
            exact = numpy.longdouble(mpmath.nstr(mpmath.log(mpmath.mpf(float(number))), 40))
        assert f"ret x86_fp80 {spelled(exact)}" in folded(spelled(numpy.longdouble(float(number))))
    assert all("@logl(" in folded(operand) for operand in ("%x", spelled(numpy.longdouble(-1))))


def test_mark_pure_math():
    def called(attributes):
        text = f"""
            declare double @sin(double)
            declare double @cos(double)
            declare double @tanh(double)
            declare double @acos(double)
            define double @f(double %x) {attributes} {{
              %unused = call double @tanh(double %x)
              %for_errno = call double @acos(double %x)
              %sine = call double @sin(double %x)
              %cosine = call double @cos(double %x)
              %sum = fadd double %sine, %cosine
              ret double %sum
            }}"""
        module, machine = parse(text, HOST), Machine.of_host()
        mark_pure_math.run(module)
        module.run("default<O2>", machine)
        return set(re.findall(r"call\w*\s+(\w+)", machine.assembly(module).decode()))

    assert called("") == {"acos", "sincos"}
    assert called('"no-builtins"') == {"tanh", "acos", "sin", "cos"}
