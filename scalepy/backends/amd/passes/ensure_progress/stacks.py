"""Where a lane keeps the frames of recursive functions: at the end of its stack."""

from scalepy.analysis.call_graph import callers_of
from scalepy.inline_ptx.ir.builder import ROUTINE_PREFIX
from scalepy.ir import Builder, Module, Opcode, Type, Value
from scalepy.ir.spaces import PRIVATE

_STACK_END = ROUTINE_PREFIX + "stack_end"


def bounds(module: Module, builder: Builder, alignment: int) -> tuple[Value, Value]:
    pointer = Type.pointer(PRIVATE)
    end = builder.binary(Opcode.AND, _stack_end(module, builder), Value.integer(32, -alignment))
    floor = builder.call(module.intrinsic("llvm.stacksave", [pointer]))
    return floor, builder.cast(Opcode.INT_TO_PTR, end, pointer)


def reserve(module: Module) -> None:
    """A launch gets more stack than its kernel declares only if that allocates some at run time."""
    users = callers_of({call.function for call in module.calls(_STACK_END)})
    for function in users:
        function.remove_attribute("amdgpu-no-dispatch-ptr")
        if function.is_kernel:
            builder = Builder(function.entry.terminator)
            one = builder.binary(Opcode.LSHR, _stack_end(module, builder), Value.integer(32, 31))
            length = builder.binary(Opcode.ADD, one, Value.integer(32, 1))
            builder.store(Value.integer(8, 0), builder.alloca(Type.integer(8), 0, length)).is_volatile = True


def _stack_end(module: Module, builder: Builder) -> Value:
    return builder.call(module.declare(_STACK_END, Type.integer(32)))
