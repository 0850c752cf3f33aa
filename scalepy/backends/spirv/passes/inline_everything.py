"""Makes each kernel one function, since OpenCL has neither recursion nor pointers to functions.

Only a few of the library's routines stay apart. A driver would take long to compile a copy for each call.
"""

from scalepy.backends.spirv import primitives
from scalepy.ir import Builder, Function, Machine, Module, Opcode, Type, Value, ValueKind, ir_pass
from scalepy.ir.spaces import GLOBAL, PRIVATE
from scalepy.passes.progress import calls, flatten_calls


@ir_pass
def run(module: Module, machine: Machine) -> None:
    functions = [each for each in module.definitions if not each.is_kernel]
    for function in functions:
        _copy_arguments(module, function)
    calls.name_targets(module, functions)
    for call in calls.indirect(module):
        # The pointer is to no function of this type. As on NVIDIA, that is an illegal address.
        builder = Builder(call)
        builder.store(Value.integer(32, 0), Value.null(Type.pointer(GLOBAL))).is_volatile = True
        if call.users:
            call.replace_uses(Value.null(call.type))
        call.erase()
    inlined = {each for each in functions if not each.has_attribute(primitives.STAYS_A_FUNCTION)}
    flatten_calls.run(module, machine, inlined, _bounds, primitives.refuse)
    growing = (each for each in module.instructions(Opcode.ALLOCA) if not flatten_calls.has_fixed_size(each))
    primitives.refuse(growing, "stack is allocated at run time")
    statements = (
        each for each in module.instructions(Opcode.CALL) if each.callee.kind is ValueKind.INLINE_ASM
    )
    primitives.refuse(statements, "assembly is not PTX")


def _copy_arguments(module: Module, function: Function) -> None:
    """The frame of a recursive function would hold only a pointer to an argument that is passed by value."""
    for position, parameter in enumerate(function.parameters, 1):
        if passed := function.type_attribute("byval", position):
            alignment = function.integer_attribute("align", position) or module.layout.alignment(passed)
            builder = Builder(function.entry.first)
            copy = builder.alloca(passed, alignment)
            parameter.replace_uses(copy)
            builder.copy(copy, parameter, module.layout.size(passed), alignment)


def _bounds(module: Module, builder: Builder, _alignment: int) -> tuple[Value, Value]:
    start = builder.call(module.declare(primitives.STACK, Type.pointer(PRIVATE)))
    size = builder.call(module.declare(primitives.STACK_BYTES, Type.integer(64)))
    return start, builder.element_pointer(Type.integer(8), start, [size])
