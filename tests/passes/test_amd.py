"""The passes of scalepy/backends/amd/passes."""

from dataclasses import replace

import pytest

from scalepy.analysis.flow import Flow
from scalepy.backends.amd.passes import (
    add_near_variants,
    add_own_variants,
    apply_denormal_modes,
    apply_register_limits,
    bound_scheduling,
    combine_atomics,
    convert_directly,
    define_builtins,
    ensure_progress,
    flush_atomic_sums,
    guard_acquired_loads,
    keep_wide_layout,
    order_stack_slots,
    outline_wide_divisions,
    prepare_children,
    probe_accesses,
    probe_heap,
    probe_lines,
    probe_ordering,
    probes,
    protect_carries,
    protect_else_values,
    retarget,
    separate_half_products,
    specialize_shuffles,
    spill_dynamic_shared,
    spread_failures,
    use_matrix_units,
)
from scalepy.backends.registry import find_target
from scalepy.formats.diagnostics import CompileError
from scalepy.ir import Machine
from scalepy.passes.cuda import set_float_modes
from tests.passes.small_ir import LINES, after, holds, parse, printed

GFX1100 = find_target("gfx1100")
MACHINE = Machine("AMDGPU", "amdgcn-amd-amdhsa", "gfx1100")
AMDGPU = f'target datalayout = "{MACHINE.layout_text}"\ntarget triple = "{MACHINE.triple}"\n'


@pytest.mark.parametrize(
    ("target", "positions"), [("gfx1030", [0]), ("gfx1100", [0, 1]), ("gfx90a", [0, 1, 2]), ("gfx942", [])]
)
def test_add_own_variants(target, positions):
    text = """
        define amdgpu_kernel void @f(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c,
                                     ptr addrspace(1) %d, i64 %distance) {
          %least = atomicrmw min ptr addrspace(1) %a, i32 3 syncscope("agent") monotonic
          %float = atomicrmw fadd ptr addrspace(1) %b, float 0.5 syncscope("agent") monotonic,
                   !amdgpu.ignore.denormal.mode !{}
          %may_flush = atomicrmw fadd ptr addrspace(1) %d, float 0.5 syncscope("agent") monotonic
          %double = atomicrmw fadd ptr addrspace(1) %c, double 0.5 syncscope("agent") monotonic
          %anywhere = atomicrmw add ptr addrspace(1) %d, i32 3 syncscope("agent") monotonic
          %for_peers = atomicrmw min ptr addrspace(1) %d, i32 3 monotonic
          %elsewhere = getelementptr i8, ptr addrspace(1) %d, i64 %distance
          %far = atomicrmw min ptr addrspace(1) %elsewhere, i32 3 syncscope("agent") monotonic
          ret void
        }"""
    module = parse(text, AMDGPU)
    records = add_own_variants.run(module, Machine("AMDGPU", MACHINE.triple, target))
    assert [each.parameter for variant in records.values() for each in variant.conditions] == positions
    assert printed(module).count("!amdgpu.no.fine.grained.memory") == len(positions)


def test_flush_atomic_sums():
    def loops(pointer, term):
        text = f"""
            define amdgpu_kernel void @f({pointer} %p, float %any) {{
              %old = atomicrmw fadd {pointer} %p, float {term} syncscope("agent") monotonic
              ret void
            }}"""
        return after(flush_atomic_sums.run, text, heading=AMDGPU).count("cmpxchg")

    least, below = "0x39A0000000000000", "0x399FFFFFE0000000"
    assert [loops("ptr addrspace(1)", term) for term in ("%any", below, least)] == [1, 1, 0]
    assert [loops(pointer, "%any") for pointer in ("ptr", "ptr addrspace(3)")] == [1, 0]


def test_add_near_variants():
    text = """
        define amdgpu_kernel void @narrow(ptr addrspace(1) %p, i32 %i) {
          %index = sext i32 %i to i64
          %place = getelementptr float, ptr addrspace(1) %p, i64 %index
          store float 0.0, ptr addrspace(1) %place
          ret void
        }
        define amdgpu_kernel void @wide(ptr addrspace(1) %p, i64 %index) {
          %place = getelementptr float, ptr addrspace(1) %p, i64 %index
          store float 0.0, ptr addrspace(1) %place
          ret void
        }"""
    result = after(add_near_variants.run, text, heading=AMDGPU)
    assert holds(result, "narrow$near", str(add_near_variants.BIAS), "zext i32", "getelementptr i8")
    assert "wide$near" not in result


def test_apply_denormal_modes():
    module = parse("""
        define float @flushing(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
          %r = fmul float %x, %x
          ret float %r
        }
        define ptx_kernel void @keeping(float %x, ptr %p) {
          %r = call float @flushing(float %x)
          store float %r, ptr %p
          ret void
        }""")
    modes = apply_denormal_modes.Modes(module)
    modes.choose([])
    modes.finish()
    assert not set_float_modes.flushes(module.function("keeping"))
    assert holds(printed(module), "is.fpclass", "fmul", "is.fpclass", "@keeping")


@pytest.mark.parametrize(
    ("target", "limits"), [("gfx1100", ["24", "64", "64"]), ("gfx942", ["12", "64", "64"])]
)
def test_apply_register_limits(target, limits):
    text = """
        define amdgpu_kernel void @leaf() "nvvm.maxnreg"="8" { ret void }
        define amdgpu_kernel void @caller() "nvvm.maxnreg"="40" { call void @callee()
          ret void }
        define void @callee() { ret void }
        define amdgpu_kernel void @free() { ret void }"""
    module = parse(text, AMDGPU)
    apply_register_limits.run(module, find_target(target))
    assert [each.text_attribute("amdgpu-num-vgpr") for each in module.definitions] == [*limits, None]


@pytest.mark.parametrize(("parts", "barriers"), [(1, 0), (3, 2)])
def test_bound_scheduling(parts, barriers):
    stores = "store volatile i32 0, ptr %place\n" * (parts * bound_scheduling.PART)
    result = after(bound_scheduling.run, f"define void @f(ptr %place) {{ {stores} ret void }}")
    assert result.count("call void @llvm.amdgcn.sched.barrier(i32 0)") == barriers


@pytest.mark.parametrize(("target", "sums_left"), [("gfx1100", 1), ("gfx942", 2)])
def test_combine_atomics(target, sums_left):
    text = """
        define amdgpu_kernel void @f(ptr addrspace(1) %p) {
          %count = atomicrmw add ptr addrspace(1) %p, i32 3 syncscope("agent") monotonic
          %same = atomicrmw fadd ptr addrspace(1) %p, float 0.5 syncscope("agent") monotonic
          %lane = call i32 @llvm.amdgcn.workitem.id.x()
          %own = getelementptr float, ptr addrspace(1) %p, i32 %lane
          %apart = atomicrmw fadd ptr addrspace(1) %own, float 0.5 syncscope("agent") monotonic
          ret void
        }"""
    module = parse(text, AMDGPU)
    combine_atomics.run(module, Machine("AMDGPU", MACHINE.triple, target))
    result = printed(module)
    assert holds(result, "ctpop", "mul i32 3")
    assert "fmul" not in result
    assert (result.count("atomicrmw fadd"), result.count("= cmpxchg")) == (sums_left, 2 - sums_left)


def test_define_builtins():
    text = """
        declare void @__builtin_amdgcn_s_sleep(i32)
        define void @f(i32 %n) {{ call void @__builtin_amdgcn_s_sleep(i32 {})
          ret void }}"""
    assert "@llvm.amdgcn.s.sleep(i32 3)" in after(
        define_builtins.run, text.format(3), GFX1100, heading=AMDGPU
    )
    with pytest.raises(CompileError, match="must be a constant"):
        after(define_builtins.run, text.format("%n"), GFX1100, heading=AMDGPU)


@pytest.mark.parametrize(
    ("release", "is_scheduled"), [("store atomic i32 0, ptr %lock release, align 4", True), ("", False)]
)
def test_ensure_progress(release, is_scheduled):
    """Lanes that spin on a lock keep its holder from going on, which matters if that would release it."""
    text = f"""
        define amdgpu_kernel void @k(ptr %lock) {{
        entry: br label %spin
        spin: %old = atomicrmw xchg ptr %lock, i32 1 acquire
          %is_taken = icmp ne i32 %old, 0
          br i1 %is_taken, label %spin, label %held
        held: {release}
          ret void
        }}"""
    module, linked = parse(text, AMDGPU), []
    ensure_progress.prepare(module)
    ensure_progress.run(module, MACHINE, 32, lambda: linked.append(True))
    module.verify()
    assert bool(linked) == is_scheduled


def test_guard_acquired_loads():
    text = """
        define amdgpu_kernel void @k(ptr addrspace(1) noalias %p) {{
          fence syncscope("{}") acquire
          %x = load i32, ptr addrspace(1) %p
          ret void
        }}"""
    guarded = after(guard_acquired_loads.run, text.format("agent"), heading=AMDGPU)
    assert holds(guarded, "(ptr addrspace(1) %p)", "fence", "~{memory}", "load")
    assert "~{memory}" not in after(guard_acquired_loads.run, text.format("wavefront"), heading=AMDGPU)


def test_keep_wide_layout():
    text = """
        define ptr @f(ptr %p) { %field = getelementptr {i8, i128}, ptr %p, i32 0, i32 1
          ret ptr %field }"""
    result = after(keep_wide_layout.run, text)
    assert holds(result, "getelementptr i8", " 16")
    assert "i128 }" not in result


def test_order_stack_slots():
    text = """
        declare void @work()
        define void @f() { call void @work()
          %late = alloca i32
          ret void }"""
    assert holds(after(order_stack_slots.run, text), "alloca i32", "call void @work")


def test_protect_carries():
    text = """
        define i1 @f(i32 %x, i32 %y, i32 %z) {
          %sum = add i32 %x, %y
          %pair = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %sum, i32 %z)
          %carry = extractvalue {i32, i1} %pair, 1
          ret i1 %carry
        }"""
    result = after(protect_carries.run, text, heading=AMDGPU)
    assert holds(result, "%1 = call i32 @llvm.amdgcn.softwqm.i32(i32 %sum)", "(i32 %1, i32 %z)")


def test_protect_else_values():
    module = parse("""
        define i32 @f(i1 %c, <2 x i32> %pair) {
        entry: br i1 %c, label %end, label %else
        else: %free = extractelement <2 x i32> %pair, i32 0
          br label %end
        end: %r = phi i32 [0, %entry], [%free, %else]
          ret i32 %r
        }""")
    protect_else_values.run(module)
    module.verify()
    value, block = module.function("f").blocks[-1].first.incoming[1]
    assert value.block.successors == [block]


def test_retarget():
    text = """
        @table = constant i32 1
        define ptx_kernel void @k(ptr %p) {
          %slot = alloca i32
          fence syncscope("block") release
          ret void
        }"""
    result = after(retarget.run, text, MACHINE, GFX1100)
    assert holds(result, "amdgcn-amd-amdhsa", "@table = protected addrspace(4)", "amdgpu_kernel")
    assert holds(result, "@k(ptr addrspace(1)", "byref", "alloca i32, align 4, addrspace(5)", '"workgroup"')


def test_convert_directly():
    text = """
        define i64 @f(float %x) {
          %narrow = call i32 @llvm.fptoui.sat.i32.f32(float %x)
          %wide = call i64 @llvm.fptosi.sat.i64.f32(float %x)
          ret i64 %wide
        }"""
    converted = '"=v,0"(float %x)', "fptoui float %1 to i32", "freeze", "call i64 @llvm.fptosi.sat"
    assert holds(after(convert_directly.run, text), *converted)


def test_separate_half_products():
    text = """
        define half @f(float %x) {
          %product = fmul float %x, %x
          %r = fptrunc float %product to half
          ret half %r
        }"""
    assert holds(after(separate_half_products.run, text), '"=v,0"(float %product)', "fptrunc float %1")


@pytest.mark.parametrize(
    ("target", "flipped", "instruction"),
    [("gfx1100", 1, "update.dpp"), ("gfx1100", 16, "permlanex16"), ("gfx942", 16, "ds.swizzle")],
)
def test_specialize_shuffles(target, flipped, instruction):
    text = f"""
        define i32 @f(i32 %value) {{
          %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
          %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
          %source = xor i32 %lane, {flipped}
          %address = shl i32 %source, 2
          %r = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %value)
          ret i32 %r
        }}"""
    result = after(specialize_shuffles.run, text, find_target(target), heading=AMDGPU)
    assert f"call i32 @llvm.amdgcn.{instruction}" in result


@pytest.mark.parametrize("failure", ["call void @llvm.amdgcn.endpgm()", ""])
def test_spread_failures(failure):
    text = f"""
        define amdgpu_kernel void @k(ptr %flag) {{
        entry: br label %wait
        wait: %is_clear = load volatile i1, ptr %flag
          br i1 %is_clear, label %wait, label %end
        end: {failure}
          ret void
        }}"""
    result = after(spread_failures.run, text, MACHINE, lambda: None, heading=AMDGPU)
    assert ("call void @__scalepy_stop_after_failure" in result) == bool(failure)


SPILLING = """
    @cells = external addrspace(3) global [0 x i8]
    @fixed = internal addrspace(3) global i32 undef
    @count = internal addrspace(1) global i32 0
    @handler = addrspace(1) externally_initialized global ptr @helper
    define internal void @helper() {
      store i32 1, ptr addrspace(1) @count
      ret void
    }
    define amdgpu_kernel void @user(i32 %window, ptr addrspace(4) %info) {
      %unknown = inttoptr i32 %window to ptr addrspace(3)
      store i32 2, ptr addrspace(3) %unknown
      store i32 3, ptr addrspace(3) @fixed
      store i32 4, ptr addrspacecast (ptr addrspace(3) @cells to ptr)
      %callee = load ptr, ptr addrspace(1) @handler
      call void %callee()
      ret void
    }
    define amdgpu_kernel void @bound(ptr addrspace(4) %info) {
      %old = call i32 @llvm.amdgcn.ds.append.p3(ptr addrspace(3) @cells, i1 false)
      ret void
    }
    define amdgpu_kernel void @other(ptr addrspace(4) %info) { ret void }"""


def test_spill_dynamic_shared():
    general = parse(SPILLING, AMDGPU)
    copy = spill_dynamic_shared.copy_users(general)
    spill_dynamic_shared.run(copy, general)
    assert [kernel.name for kernel in copy.kernels] == ["user$spilled"]
    result = printed(copy)
    assert holds(result, "@count = external hidden", "@handler = external", "byref([120 x i8])")
    assert holds(result, "to_generic", "store i32 2, ptr %", "store i32 3, ptr addrspace(3) @fixed")
    assert holds(
        result, "spilled_array", "to_generic", "store i32 4, ptr %", '@"translate$spilled"(ptr %callee)'
    )
    assert holds(result, "icmp eq ptr %0, @helper", 'ptr @"helper$spilled"')
    spill_dynamic_shared.share_symbols(copy, general)
    assert holds(printed(general), "@count = hidden", "define hidden void @helper")


@pytest.mark.parametrize(
    ("name", "capability", "spills"), [("gfx1100", 86, True), ("gfx1100", 75, False), ("gfx950", 86, False)]
)
def test_spilled_variants_are_made_only_where_they_can_run(name, capability, spills):
    assert spill_dynamic_shared.can_spill(replace(find_target(name), capability=capability)) == spills


def test_prepare_children():
    text = """
        declare i32 @__cudaCDP2LaunchDevice(ptr)
        define amdgpu_kernel void @child() { ret void }
        define amdgpu_kernel void @parent() {
          %error = call i32 @__cudaCDP2LaunchDevice(ptr @child)
          ret void
        }"""
    result = after(prepare_children.describe_kernels, text, heading=AMDGPU)
    assert holds(result, '@"child$child" = ', "@parent", 'addrspacecast (ptr addrspace(1) @"child$child"')
    assert "parent$child" not in result
    result = after(prepare_children.keep_last_errors, text, heading=AMDGPU)
    assert holds(result, "@parent", "alloca i32", "call void @__scalepy_keep_last_error", "%error")
    assert result.count("alloca") == 1
    assert "__scalepy_mover" not in after(prepare_children.add_mover, text, heading=AMDGPU)
    filling = text.replace("LaunchDevice", "MemsetAsync")
    assert "@__scalepy_mover(" in after(prepare_children.add_mover, filling, heading=AMDGPU)


def _loop_of_products(target, bound):
    """Two products of m16n8k8 share A, which is loaded in each round. Their sums are stored at the end."""
    sums, product = "{i32, i32, i32, i32}", '@"ptx.product.16.8.1.f32.f16.f16.f32."'
    carried = [[f"i32 %c{4 * half + index}" for index in range(4)] for half in range(2)]
    text = f"""
        define internal {sums} {product}({", ".join(["i32"] * 7)}) noinline {{ ret {sums} poison }}
        define internal i32 @ptx.strip.32.0.0.3(ptr addrspace(3), i32) {{ ret i32 poison }}
        define amdgpu_kernel void @k(ptr addrspace(3) %lines, ptr %out, i32 %count) {{
        entry: %thread = call i32 @llvm.amdgcn.workitem.id.x()
          %line = getelementptr [16 x i8], ptr addrspace(3) %lines, i32 %thread
          %other = mul i32 %thread, %count
          br label %loop
        loop: %round = phi i32 [0, %entry], [%next, %loop]
          {" ".join(f"%c{n} = phi i32 [0, %entry], [%d{n}, %loop]" for n in range(8))}
          %upper = call i32 @ptx.strip.32.0.0.3(ptr addrspace(3) %line, i32 0)
          %lower = call i32 @ptx.strip.32.0.0.3(ptr addrspace(3) %line, i32 8)
          %p0 = call {sums} {product}(i32 %upper, i32 %lower, i32 %thread, {", ".join(carried[0])})
          %p1 = call {sums} {product}(i32 %upper, i32 %lower, i32 %other, {", ".join(carried[1])})
          {" ".join(f"%d{n} = extractvalue {sums} %p{n // 4}, {n % 4}" for n in range(8))}
          %next = add i32 %round, 1
          %again = icmp ult i32 %next, {bound}
          br i1 %again, label %loop, label %end
        end: {" ".join(f"store volatile i32 %d{n}, ptr %out" for n in range(8))}
          ret void
        }}"""
    module = parse(text, AMDGPU)
    use_matrix_units.hide(module, find_target(target))
    use_matrix_units.run(module, Machine("AMDGPU", MACHINE.triple, target), find_target(target))
    module.verify()
    loops = Flow(module.function("k")).loops
    return ["\n".join(str(each) for block in loop.blocks for each in block.instructions) for loop in loops]


@pytest.mark.parametrize(
    ("target", "bound", "instruction", "count", "shuffles"),
    [
        ("gfx1100", "%count", "wmma", 1, False),
        ("gfx1201", "%thread", "wmma", 1, False),
        ("gfx942", "%count", "mfma", 2, False),
        # The two warps of a wave may leave this loop in different rounds.
        ("gfx942", "%thread", "mfma", 2, True),
    ],
)
def test_use_matrix_units(target, bound, instruction, count, shuffles):
    texts = _loop_of_products(target, bound)
    (native,) = [text for text in texts if instruction in text]
    assert native.count(f"@llvm.amdgcn.{instruction}") == count
    assert ("bpermute" in native) == shuffles
    assert any("ptx.product" in text for text in texts) == (instruction == "mfma")


def probe(names, size=0, detail=0):
    return f"(i32 {probes.number(names)}, i32 {size}, i32 {detail},"


def test_probe_accesses():
    """The store that is out of bounds is dropped with its array, and its probe stays."""
    text = """
        define void @f(ptr %p) !dbg !2 {
          %array = alloca [2 x i32], addrspace(5)
          %outside = getelementptr [2 x i32], ptr addrspace(5) %array, i32 0, i32 2
          store i32 1, ptr addrspace(5) %outside
          %value = load i32, ptr %p, align 16
          store volatile i32 %value, ptr %p
          ret void
        }"""
    module = parse(text + LINES, AMDGPU)
    probe_accesses.prepare(module)
    probe_accesses.run(module, MACHINE)
    result = printed(module)
    expected = (
        probe("bounds in_local writes", 4, 8),
        probe("read", 4, 4),
        probe("write relaxed has_value", 4, 4),
    )
    assert holds(result, *expected)
    assert "alloca" not in result


def test_probe_heap():
    text = """
        declare ptr @malloc(i64)
        declare void @free(ptr)
        define void @f() {
          %p = call ptr @malloc(i64 24)
          call void @free(ptr %p)
          ret void
        }"""
    result = after(probe_heap.run, text, heading=AMDGPU)
    assert holds(result, "%p = call", probe("allocate"), "i32 24)", probe("release"), "call void @free")


def test_probe_ordering():
    text = """
        define i32 @f(ptr %p) !dbg !2 {
          fence syncscope("workgroup") seq_cst
          %unused = atomicrmw add ptr %p, i32 1 monotonic
          %used = atomicrmw add ptr %p, i32 1 monotonic
          ret i32 %used
        }"""
    result = after(probe_ordering.run, text + LINES, heading=AMDGPU)
    assert holds(result, probe("fence block_scope"), "%unused", "%used", probe("acquire"))
    assert result.count(probe("acquire")) == 1


def test_probe_lines():
    text = """
        define void @f() !dbg !2 {
          %x = alloca i32
            #dbg_declare(ptr %x, !4, !DIExpression(), !5)
          store i32 1, ptr %x, !dbg !5
          store i32 2, ptr %x, !dbg !5
          ret void, !dbg !6
        }"""
    module = parse(text + LINES)
    (outline,) = probe_lines.run(module)
    assert [place.line for place in outline.lines] == [5, 6]
    assert [size for _, size in outline.locals] == [4]
    assert holds(
        printed(module),
        *map(probe, ("enter", "variable", "line")),
        "store",
        probe("line", 0, 1),
        probe("leave"),
    )


def test_outline_wide_divisions():
    def with_divisions(count):
        chain = "".join(f"%v{step + 1} = udiv i64 %v{step}, %y\n" for step in range(count))
        text = f"define i64 @f(i64 %v0, i64 %y) {{\n{chain}ret i64 %v{count}\n}}"
        return after(outline_wide_divisions.run, text, heading=AMDGPU)

    assert with_divisions(48).count("= udiv") == 48
    assert with_divisions(49).count("= udiv") == 1
