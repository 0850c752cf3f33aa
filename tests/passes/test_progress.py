"""The passes of scalepy/passes/progress."""

from scalepy.ir import Machine, Type
from scalepy.ir.spaces import PRIVATE
from scalepy.passes.progress import calls, flatten_calls, meetings
from tests.passes.small_ir import after, holds, parse, printed


def test_meetings():
    text = """
        declare void @__scalepy_converge(i32)
        declare i32 @__scalepy_ptx_ballot(i32)
        define i32 @f(i32 %vote) {
          call void @__scalepy_converge(i32 255)
          %votes = call i32 @__scalepy_ptx_ballot(i32 %vote)
          ret i32 %votes
        }"""
    assert "call i32 @scalepy.meet.ballot(i32 255, i32 %vote)" in after(meetings.hide, text)


def test_calls():
    module = parse("""
        @pointer = global ptr @f
        define void @f() { ret void }
        define ptx_kernel void @k(ptr %p) {
          call void %p()
          ret void
        }""")
    calls.name_targets(module, [module.function("f")])
    assert holds(printed(module), "icmp eq ptr %p, @f", "call void @f()")


def test_flatten_calls():
    module = parse("""
        define internal i32 @f(i32 %n) {
        entry: %is_last = icmp eq i32 %n, 0
          br i1 %is_last, label %last, label %deeper
        deeper: %less = sub i32 %n, 1
          %inner = call i32 @f(i32 %less)
          %result = mul i32 %inner, %n
          ret i32 %result
        last: ret i32 1
        }
        define ptx_kernel void @k(ptr %p, i32 %n) {
          %result = call i32 @f(i32 %n)
          store i32 %result, ptr %p
          ret void
        }""")

    def bounds(module, builder, alignment):
        return tuple(builder.call(module.declare(name, Type.pointer(PRIVATE))) for name in ("start", "end"))

    refused = []
    machine = Machine("NVPTX", "nvptx64-nvidia-cuda", "sm_75")
    flatten_calls.run(
        module, machine, {module.function("f")}, bounds, lambda places, _: refused.extend(places)
    )
    assert not refused
    assert [function.name for function in module.definitions] == ["k"]
    assert holds(printed(module), "@end()", "mul i32")
