"""The passes of scalepy/backends/nvidia/passes."""

import struct

import pytest

from scalepy.backends.nvidia import cache_hints, ties
from scalepy.backends.nvidia.behaviour import Behaviour
from scalepy.backends.nvidia.cache_hints import Hint
from scalepy.backends.nvidia.passes import (
    batch_loads,
    bound_registers,
    combine_conditions,
    count_set_bits,
    deal_threads,
    drop_division_guards,
    fix_launch_values,
    fuse_products,
    hide_counters,
    hide_remainders,
    interleave_threads,
    keep_indices_narrow,
    mark_read_only,
    place_fragments,
    protect_wide_divisions,
    separate_pointers,
    share_addresses,
    shield_floats,
    skip_unused_divisions,
    unroll_loops,
    unroll_strides,
    widen_copies,
)
from scalepy.backends.nvidia.shapes import Shape
from scalepy.backends.nvidia.ties import Tie
from scalepy.backends.settings import Settings
from scalepy.formats.launches import ARGUMENTS, BLOCK, Facts
from scalepy.inline_ptx.checking.checker import Dialect
from scalepy.ir import Machine, Opcode, Value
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


def test_long_fills_and_copies_are_wide_too():
    text = """
        define void @f(ptr %to, ptr %from) {
          call void @llvm.memset.p0.i64(ptr align 16 %to, i8 -2, i64 1031, i1 false)
          call void @llvm.memmove.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 1024, i1 false)
          ret void
        }"""
    loop = "phi i64", "store <4 x i32> splat (i32 -16843010)", "icmp ne i64", "1024"
    rest = "i64 1024", "store i32 -16843010", "i64 1028", "store i16 -258", "i64 1030", "store i8 -2"
    assert holds(after(widen_copies.run, text), *loop, *rest, "call void @llvm.memmove")


@pytest.mark.parametrize(
    ("flags", "extension", "is_shared"),
    [
        ("nsw", "sext", True),
        ("nuw", "zext", True),
        ("nsw", "zext nneg", True),
        ("nuw", "zext nneg", True),
        ("", "sext", False),
        ("nuw", "sext", False),
        ("nsw", "zext", False),
    ],
)
def test_share_addresses(flags, extension, is_shared):
    rows = (
        f"""
          %row{n} = add {flags} i32 %i, {n}
          %start{n} = mul {flags} i32 %row{n}, 64
          %index{n} = add {flags} i32 %start{n}, %j
          %wide{n} = {extension} i32 %index{n} to i64
          %place{n} = getelementptr float, ptr %to, i64 %wide{n}
          store float 1.0, ptr %place{n}"""
        for n in (1, 3)
    )
    module, *_ = kernel("".join(rows), "ptr %to, i32 %i, i32 %j")
    share_addresses.run(module)
    assert ("getelementptr i8, ptr %place1, i64 512" in printed(module)) == is_shared
    assert ("%index3" in printed(module)) != is_shared


def test_hide_remainders():
    text = "define i32 @f(i32 %i) {\n%r = urem i32 %i, 3\nret i32 %r }"
    assert holds(after(hide_remainders.run, text), "%1 = freeze i32 %r", "ret i32 %1")


@pytest.mark.parametrize(
    ("between", "parameter", "index", "is_moved"),
    [
        ("", "noalias", "%i", True),
        ("br i1 %if, label %side, label %on\nside: br label %on\non:", "noalias", "%i", True),
        ("", "", "%i", False),
        ("store float %root, ptr %from", "noalias", "%i", False),
        (BARRIER, "noalias", "%i", False),
        ("fence seq_cst", "noalias", "%i", False),
        ("br i1 %if, label %out, label %on\nout: ret void\non:", "noalias", "%i", False),
        ("%found = fptoui float %root to i64", "noalias", "%found", False),
    ],
)
def test_batch_loads(between, parameter, index, is_moved):
    body = f"""
        %first = load float, ptr %from
        %root = call float @llvm.sqrt.f32(float %first)
        store float %root, ptr %to
        {between}
        %place = getelementptr float, ptr %from, i64 {index}
        %second = load float, ptr %place
        store float %second, ptr %to"""
    module, variant, behaviour = kernel(body, f"ptr %to, ptr {parameter} %from, i64 %i, i1 %if")
    batch_loads.run(module, variant, behaviour)
    assert holds(printed(module), *("%root =", "%second =")[:: -1 if is_moved else 1])


@pytest.mark.parametrize("leaves", ["%loop", "%after"])
def test_a_load_stays_in_its_own_loop(leaves):
    inside = "%second = load float, ptr %place" if leaves == "%loop" else ""
    outside = "" if inside else "%second = load float, ptr %place"
    first = "%first = load float, ptr %from"
    body = f"""
        %place = getelementptr float, ptr %from, i64 1
        {first if inside else ""}
        br label %loop
        loop:
        {inside or first}
        br i1 %if, label %loop, label %after
        after:
        {outside}"""
    module, variant, behaviour = kernel(body, "ptr noalias %from, i1 %if")
    before = printed(module)
    batch_loads.run(module, variant, behaviour)
    assert printed(module) == before


@pytest.mark.parametrize(("other_use", "is_skipped"), [("", True), ("store float %root, ptr %to", False)])
def test_skip_unused_divisions(other_use, is_skipped):
    body = f"""
        %root = call float @llvm.sqrt.f32(float %x)
        %more = fadd float %root, 1.0
        %chosen = select i1 %if, float %more, float %x
        store float %chosen, ptr %to
        {other_use}"""
    module, _, behaviour = kernel(body, "ptr %to, float %x, i1 %if")
    skip_unused_divisions.run(module, behaviour)
    branched = "br i1", "call float @llvm.sqrt", "fadd", "br label", "phi float", "[ %x"
    assert holds(printed(module), *(branched if is_skipped else ["%root =", "select"]))


@pytest.mark.parametrize(
    ("access", "restriction", "mark", "loads"),
    [
        ("", "", "", 5),
        ("store i32 %x, ptr addrspace(3) @tile", "", "", 5),
        ("store i32 %x, ptr %to", "noalias", "", 5),
        ("store i32 %x, ptr %to", "", "", 1),
        ("store volatile i32 %x, ptr %to", "noalias", "", 1),
        (BARRIER, "", "", 1),
        ("%root = call float @llvm.sqrt.f32(float 2.0)", "", "", 1),
        ("%wide = load <4 x i32>, ptr %place", "", "", 1),
        ("call void @llvm.experimental.noalias.scope.decl(metadata !1)", "", "", 1),
        ("", "", ", !llvm.loop !0", 1),
    ],
)
def test_unroll_strides(access, restriction, mark, loads):
    body = f"""
        start: br label %loop
        loop:
          %i = phi i32 [0, %start], [%next, %loop]
          %place = getelementptr i32, ptr %from, i32 %i
          %x = load i32, ptr %place
          {access}
          %next = add i32 %i, %step
          %is_last = icmp sge i32 %next, %n
          br i1 %is_last, label %done, label %loop{mark}
        done: store i32 %x, ptr %to"""
    outside = """
        @tile = addrspace(3) global i32 poison
        !0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
        !1 = !{!2}
        !2 = distinct !{!2, !3}
        !3 = distinct !{!3}"""
    parameters = f"ptr %to, ptr {restriction} %from, i32 %n, i32 %step"
    module, function, behaviour = kernel(body, parameters, outside)
    unroll_strides.run(module, function, behaviour)
    assert printed(module).count("= load i32") == loads


def test_unroll_loops():
    body = """
        start: br label %outer
        outer:
          %i = phi i32 [0, %start], [%next_i, %end]
          store volatile i32 %i, ptr %from
          br label %inner
        inner:
          %j = phi i32 [0, %outer], [%next_j, %inner]
          store volatile i32 %j, ptr %to
          %next_j = add i32 %j, 1
          %is_last_j = icmp eq i32 %next_j, %n
          br i1 %is_last_j, label %end, label %inner
        end:
          %next_i = add i32 %i, 1
          %is_last_i = icmp eq i32 %next_i, %n
          br i1 %is_last_i, label %done, label %outer
        done:"""
    module, function, _ = kernel(body, "ptr %to, ptr %from, i32 %n")
    machine = Machine("NVPTX", "nvptx64-nvidia-cuda", "sm_90")
    unroll_loops.unroll_innermost(module, function, machine, unroll_loops.ALL)
    assert printed(module).count("ptr %from, align") == 1
    assert printed(module).count("ptr %to, align") > 4
    unroll_loops.set_marks_aside(function)
    assert "!llvm.loop" not in printed(module)
    unroll_loops.restore_marks(function)
    assert printed(module).count("!llvm.loop") == 1  # for the last few rounds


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
    relied_on = Facts.that(ARGUMENTS, 4, 0) | Facts.that(ARGUMENTS + 8, 32, 7)
    one = int.from_bytes(struct.pack("<f", 1), "little")
    others = (
        Facts.that(ARGUMENTS + 12, 32, one)
        | Facts.that(ARGUMENTS + 16, 31, 0)
        | Facts.that(ARGUMENTS + 20, 32, 0)
    )
    assert fix_launch_values.fix_arguments(module, variant, relied_on | others) == relied_on
    fix_launch_values.fix_shape(module, variant, Shape.of(Facts.that(BLOCK, 32, 96)))
    stores = ("store i32 96", "store i32 7", "store float %one", "store i32 %changing")
    assert holds(printed(module), "ptr align 16 %to", *stores)


@pytest.mark.parametrize(
    ("known", "relied_on", "result"),
    [
        (Facts.that(ARGUMENTS, 64, 0), Facts.that(ARGUMENTS, 64, 0), "true"),
        (
            Facts.that(ARGUMENTS + 5, 8, 0x7F),
            Facts(1 << 8 * ARGUMENTS + 46, 1 << 8 * ARGUMENTS + 46),
            "false",
        ),
        (Facts.that(ARGUMENTS + 1, 56, 0), Facts(), "%is_null"),
    ],
)
@pytest.mark.parametrize("is_field", [False, True])
def test_a_variant_knows_whether_a_pointer_is_null(known, relied_on, result, is_field):
    body = (
        "%p = load ptr, ptr %fields\n" * is_field
        + "%is_null = icmp eq ptr %p, null\nstore i1 %is_null, ptr %p"
    )
    module, variant, _ = kernel(body, "ptr byval([8 x i8]) align 8 %fields" if is_field else "ptr %p")
    assert fix_launch_values.fix_arguments(module, variant, known) == relied_on
    assert f"store i1 {result}, ptr %p" in printed(module)
    assert (" !align " in printed(module)) == (is_field and result == "true")


@pytest.mark.parametrize(
    ("text", "may_wait"),
    [
        ("griddepcontrol.wait;", False),
        ("cp.async.wait_all;", False),
        ("griddepcontrol.wait; membar.gl;", True),
    ],
)
def test_what_hears_no_other_block_may_gain_registers_but_keeps_its_order(text, may_wait):
    _, variant, behaviour = kernel(f'call void asm sideeffect "{text}", ""()')
    assert (behaviour.may_wait(variant), behaviour.is_transparent(variant)) == (may_wait, False)


COPY = "%v = load i32, ptr %from\nstore i32 %v, ptr %to\n"
EITHER = "%c = icmp eq i32 %v, 0\n%p = select i1 %c, ptr %to, ptr {}\nstore i32 0, ptr %p"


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
        (COPY + EITHER.format("%from"), "ptr noalias %to, ptr noalias %from"),
        (COPY + EITHER.format("@variable"), None),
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


SHARED = "@shared = addrspace(3) global i32 undef"
THREAD = "%thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n"
SHUFFLE = "%got = call i32 @llvm.nvvm.shfl.sync.down.i32(i32 -1, i32 %thread, i32 1, i32 31)"


def dealt(body, sizes, way, *arguments):
    """The new shape, and the text."""
    module, variant, behaviour = kernel(body, outside=SHARED)
    shape = getattr(deal_threads.Dealer(module, variant, behaviour, Shape(sizes)), way)(*arguments)
    return shape and shape.sizes, printed(module)


def guarded(condition, body):
    return f"{THREAD}{condition}\nbr i1 %c, label %then, label %end\nthen:\n{body}\nbr label %end\nend:"


def test_interleave_threads():
    """What the threads have in common is loaded once, and all load before any stores."""
    body = f"""{THREAD}%common = load i32, ptr %from
        %p = getelementptr i32, ptr %to, i32 %thread
        %own = load i32, ptr %p
        %sum = add i32 %own, %common
        store i32 %sum, ptr %p
        {BARRIER}
        %old = atomicrmw add ptr %from, i32 1 monotonic"""
    shape, text = dealt(body, (9, 1, 1, 128, 1, 1), "join_warps", 4)
    assert shape == (9, 1, 1, 32, 1, 1)
    assert holds(text, "load i32, ptr %from", *["load"] * 4, *["store"] * 4, "barrier", *["atomicrmw"] * 4)
    assert (text.count("load"), text.count(BARRIER)) == (5, 1)
    assert not interleave_threads.has_no_private_memory(*kernel("%own = alloca i32")[:2])


def test_threads_that_disagree_on_a_guard_take_turns():
    body = guarded("%c = icmp ult i32 %thread, 70", "store i32 %thread, ptr %to")
    _, text = dealt(body, (8, 1, 1, 128, 1, 1), "join_neighbours", "x", 4)
    assert (text.count("store"), text.count("llvm.loop !")) == (4 + 1, 1)


@pytest.mark.parametrize(
    ("condition", "meeting", "is_possible"),
    [
        ("%c = icmp eq ptr %to, %from", BARRIER, True),
        ("%c = icmp ult i32 %thread, 64", BARRIER, False),
        ("%c = icmp ult i32 %thread, 64", SHUFFLE, True),
        ("%c = icmp ult i32 %thread, 63", SHUFFLE, False),
        ("%c = icmp ugt i32 %thread, 64", SHUFFLE, False),
        ("%warp = lshr i32 %thread, 5\n%c = icmp eq i32 %warp, 2", SHUFFLE, True),
        ("%half = lshr i32 %thread, 4\n%c = icmp eq i32 %half, 2", SHUFFLE, False),
        ("%next = add i32 %thread, 1\n%c = icmp ult i32 %next, 64", SHUFFLE, False),
    ],
)
def test_threads_that_meet_are_not_parted(condition, meeting, is_possible):
    shape, _ = dealt(guarded(condition, meeting), (1, 1, 1, 128, 1, 1), "join_warps", 2)
    assert bool(shape) == is_possible


def test_restricted_memory_may_change_at_a_barrier():
    module, variant, behaviour = kernel(f"{COPY}{BARRIER}", "ptr noalias %to, ptr noalias %from")
    assert deal_threads.Dealer(module, variant, behaviour, Shape((1, 1, 1, 64, 1, 1))).join_warps(2)
    assert "@k(ptr %to, ptr noalias %from)" in printed(module)


@pytest.mark.parametrize(
    ("sizes", "registers", "attributes"),
    [
        ((999, 1, 1, 256, 1, 1), bound_registers.PTXAS_CHOOSES, [None, None]),
        ((999, 1, 1, 32, 16, 1), bound_registers.PTXAS_CHOOSES, ["512", None]),
        ((999, 1, 1, 100, 1, 1), 64, ["100", "8"]),
        ((300, 1, 1, 256, 1, 1), bound_registers.AS_MANY_AS_FIT, ["256", "3"]),
        ((9999, 1, 1, 256, 1, 1), bound_registers.AS_MANY_AS_FIT, ["256", "1"]),
    ],
)
def test_bound_registers(sizes, registers, attributes):
    module, variant, _ = kernel("")
    bound_registers.run(module, variant, Shape(sizes), registers)
    assert [variant.text_attribute(name) for name in ("nvvm.maxntid", "nvvm.minctasm")] == attributes


@pytest.mark.parametrize(("registers", "blocks"), [(bound_registers.AS_MANY_AS_FIT, "1"), (64, "4")])
def test_only_a_rival_has_fewer_registers_than_the_source_allows(registers, blocks):
    module, variant, _ = kernel("")
    variant.add_attribute("nvvm.minctasm", 1)
    bound_registers.run(module, variant, Shape((300, 1, 1, 256, 1, 1)), registers)
    assert variant.text_attribute("nvvm.minctasm") == blocks


@pytest.mark.parametrize(("operation", "is_kept"), [("add", True), ("mul", False)])
def test_keep_indices_narrow(operation, is_kept):
    body = f"""%sum = {operation} nsw i32 %i, 3
        %index = add nsw i32 %sum, %j
        %wide = sext i32 %index to i64
        %p = getelementptr i32, ptr %to, i64 %wide"""
    module, variant, _ = kernel(body, "ptr %to, i32 %i, i32 %j")
    keep_indices_narrow.run(module, variant)
    assert ("freeze i32 %index" in printed(module)) == is_kept


def test_combine_conditions():
    body = """
        %either = select i1 %a, i1 true, i1 %b
        %both = select i1 %either, i1 %c, i1 false
        %neither = select i1 %a, i1 false, i1 %both
        %alone = or i1 %a, %c
        %r = select i1 %both, i32 1, i32 2"""
    module, _, _ = kernel(body, "i1 %a, i1 %b, i1 %c")
    combine_conditions.run(module)
    pieces = ('"or.pred', "(i1 %a, i1 %b)", '"and.pred', "i1 %c)", "%neither = select", "%alone = or")
    assert holds(printed(module), *pieces)


@pytest.mark.parametrize(("terms", "is_hidden"), [(4, False), (5, True)])
def test_hide_counters(terms, is_hidden):
    sums = (f"%sum{each + 1} = add i32 %sum{each}, %sum0" for each in range(terms - 1))
    body = f"""br label %loop
        loop:
        %i = phi i32 [0, %0], [%next, %loop]
        %sum0 = load i32, ptr %from
        {" ".join(sums)}
        %next = add i32 %i, 1
        %mixed = add i32 %sum{terms - 1}, %next
        br label %loop
        end:"""
    module, variant, _ = kernel(body)
    hide_counters.run(module, variant)
    assert printed(module).count("freeze") == printed(module).count("freeze i32 %next") == is_hidden


@pytest.mark.parametrize(
    ("pointer", "space"),
    [
        ("getelementptr i8, ptr %to, i64 64", 1),
        ("addrspacecast ptr addrspace(3) @shared to ptr", 3),
        ("select i1 %c, ptr %to, ptr addrspacecast (ptr addrspace(3) @shared to ptr)", 0),
        ("load ptr, ptr %to", 0),
        ("getelementptr i8, ptr %fields, i64 64", 0),
    ],
)
def test_place_fragments(pointer, space):
    load = "@llvm.nvvm.wmma.m8n8k32.load.a.row.stride.s4"
    body = f"%p = {pointer}\n%fragment = call i32 {load}.p0(ptr %p, i32 32)"
    module, variant, behaviour = kernel(body, "ptr %to, i1 %c, ptr byval([256 x i8]) %fields", SHARED)
    place_fragments.run(module)
    assert f"call i32 {load}.p{space}(" in printed(module)
    assert not behaviour.is_transparent(variant) and not behaviour.may_wait(variant)


def test_only_a_variants_plain_loads_get_its_hint():
    loads = ["ld.global.b32", "ld.global.nc.v4.b32", "ld.volatile.global.b32", "ld.global.cg.b32"]
    body = "".join(f"\t{each} %r1, [%rd1];\n" for each in loads)
    heads = (".visible .entry k(", ".visible .entry k$1(", ".func f(", ".entry k$2(")
    ptx = "".join(f"{head}\n{body}" for head in heads).encode()
    hinted = cache_hints.add(ptx, {"k$1": Hint.STREAM, "k$2": Hint.PREFETCH}).decode()
    assert [word for word in hinted.split() if word.startswith("ld.")] == [
        *loads,
        *("ld.global.cs.b32", "ld.global.cs.nc.v4.b32", *loads[2:]),
        *loads,
        *("ld.global.L2::256B.b32", "ld.global.nc.L2::256B.v4.b32", *loads[2:]),
    ]


@pytest.mark.parametrize(
    ("block", "thread", "places"),
    [(0, 0, [0, 0, 0, 0]), (2, 31, [3, 0, 1, 0]), (4, 21, [4, 4, 2, 1]), (4, 22, [])],
)
def test_deal_threads(block, thread, places):
    """5 blocks of 5 by 3 by 2 become 5 of 32."""
    registers = ("ctaid.x", "tid.x", "tid.y", "tid.z")
    reads = (
        f"%{name} = call i32 @llvm.nvvm.read.ptx.sreg.{name}()\nstore i32 %{name}, ptr %to"
        for name in registers
    )
    module, variant, behaviour = kernel("\n".join(reads))
    shape = deal_threads.Dealer(module, variant, behaviour, Shape((5, 1, 1, 5, 3, 2))).regroup(32)
    assert shape.sizes == (5, 1, 1, 32, 1, 1)
    for call, number in zip(variant.instructions(Opcode.CALL), (block, thread), strict=True):
        call.replace(Value.integer(32, number))
    module.run("function(sccp,simplifycfg)")
    assert [store.operand(0).constant_integer for store in variant.instructions(Opcode.STORE)] == places


@pytest.mark.parametrize(
    ("body", "threads", "is_possible"),
    [
        ("", 30, True),
        ("%lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()", 64, True),
        ("%lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()", 48, False),
        ("call void @llvm.nvvm.bar.warp.sync(i32 -1)", 48, False),
        (BARRIER, 64, False),
        ('call void asm sideeffect "bar.sync 1;", ""()', 64, False),
        ("store i32 0, ptr addrspace(3) @shared", 64, False),
        ('%old = atomicrmw add ptr %to, i32 1 syncscope("device") monotonic', 64, True),
        ('%old = atomicrmw add ptr %to, i32 1 syncscope("block") monotonic', 64, False),
        ("%seen = load volatile i32, ptr %from\nstore i32 %seen, ptr %to", 64, False),
    ],
)
def test_threads_that_are_tied_to_their_block_or_warp_stay_there(body, threads, is_possible):
    assert bool(dealt(body, (5, 1, 1, threads, 1, 1), "regroup", 32)[0]) == is_possible


POLL = """br label %again
    again:
    %flag = load volatile i32, ptr addrspace(3) @shared
    %c = icmp eq i32 %flag, 0
    br i1 %c, label %again, label %end
    end:"""


@pytest.mark.parametrize(
    ("body", "tie"),
    [
        ("store i32 0, ptr %to", Tie.NONE),
        (THREAD + SHUFFLE, Tie.WARP),
        (BARRIER, Tie.BLOCK),
        ("store i32 0, ptr addrspace(3) @shared", Tie.BLOCK),
        ("call void @llvm.nvvm.barrier.cta.sync.aligned.count(i32 1, i32 64)", Tie.LAUNCH),
        ("%all = call i1 @llvm.nvvm.barrier.cta.red.and.aligned.all(i32 0, i1 true)", Tie.LAUNCH),
        (POLL, Tie.LAUNCH),
        ("fence seq_cst", Tie.LAUNCH),
    ],
)
def test_ties(body, tie):
    assert ties.of(*kernel(body, outside=SHARED)) is tie
