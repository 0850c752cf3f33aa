"""Makes the variants of kernels that run when a launch asks for more shared memory than the GPU has.

A variant keeps its dynamic shared array in global memory (libs/device/amd/spilled_shared.cpp). The
variants are a module of their own, copied before optimisation, so the general kernels are compiled as if they
were not there. The two objects end in one code object, and share variables and the addresses of functions.

`copy_users` comes before the general module is optimised, `run` after that, and `share_symbols` after the
copy is.
"""

from scalepy.analysis import addresses, call_graph
from scalepy.analysis.interface import dynamic_shared_arrays, kernels_using
from scalepy.backends.amd.resources import SPILLED_SUFFIX
from scalepy.ir import (
    Builder,
    Function,
    GlobalValue,
    Instruction,
    Linkage,
    Module,
    Opcode,
    Predicate,
    Type,
    TypeKind,
    Value,
    Variable,
    Visibility,
    ir_pass,
)
from scalepy.ir.constants import replace_address
from scalepy.ir.spaces import GENERIC, SHARED
from scalepy.passes.progress.calls import indirect, is_addressed
from scalepy.toolchain import abi
from scalepy.toolchain.targets import Target

from . import kernels

_ROUTINE_PREFIX = "__scalepy_spilled_"
_ROUTINES = {
    "llvm.amdgcn.is.shared": "is_shared",
    "llvm.amdgcn.workgroup.id.y": "block_y",
    "llvm.amdgcn.workgroup.id.z": "block_z",
}
# What the device library's functions may have promised, and the routines would make untrue.
_PROMISES = ("memory", "amdgpu-no-implicitarg-ptr", *(f"amdgpu-no-workgroup-id-{axis}" for axis in "xyz"))


def can_spill(target: Target) -> bool:
    offered = next(
        (kib << 10 for number, kib, _ in abi.rows("capabilities") if number == target.capability), 0
    )
    return (target.static_shared_limit or 0) <= abi.constant("most_shared_bytes_that_spill") < offered


def copy_users(module: Module) -> Module | None:
    """A copy with the kernels that use dynamic shared memory, and what they need."""
    names = _variant_names(module)
    if not names:
        return None
    copy = module.clone()
    for variable in copy.variables:
        if variable.linkage is Linkage.APPENDING:
            variable.erase()
    for alias in copy.aliases:
        alias.replace_uses(alias.operand(0))
        alias.linkage = Linkage.INTERNAL
    for kernel in copy.kernels:
        _set_apart(copy, kernel)
        kernels.take_long_launch_info(kernel)
    _add_translator(copy)
    for variable in copy.variables:
        if not variable.is_local and not variable.is_declaration:
            variable.initializer = None
    _keep_kernels(copy, names)
    # The optimiser would split or shrink a variable if it knew all its uses.
    for variable in copy.variables:
        if variable.is_local and not variable.is_read_only and variable.type.address_space != SHARED:
            original = module.variable(variable.name)
            assert original
            _export(original)
    return copy


def _variant_names(module: Module) -> set[str]:
    return {kernel.name + SPILLED_SUFFIX for kernel in kernels_using(module, dynamic_shared_arrays(module))}


def _set_apart(module: Module, function: Function) -> Function:
    """Renames it, and lets its address be that of the general module's function, which is returned."""
    name, direct = function.name, function.calls
    function.name = name + SPILLED_SUFFIX
    general = module.add_function(name, function.value_type)
    general.visibility = Visibility.PROTECTED if function.is_kernel else Visibility.HIDDEN
    function.replace_uses(general)
    for call in direct:
        call.set_operand(call.argument_count, function)
    return general


def _add_translator(module: Module) -> None:
    """Any kernel may have made a pointer to a function. A call through one first looks up the copy."""
    functions, calls = list(filter(is_addressed, module.definitions)), indirect(module)
    pointer = Type.pointer()
    translator = module.add_function("translate" + SPILLED_SUFFIX, Type.function(pointer, [pointer]))
    translator.linkage = Linkage.INTERNAL
    for attribute in ("noinline", "nounwind"):
        translator.add_attribute(attribute)
    builder = Builder(translator.append_block())
    result = given = translator.parameters[0]
    for function in functions:
        general = _set_apart(module, function)
        result = builder.select(builder.compare(Predicate.EQ, given, general), function, result)
    builder.ret(result)
    for call in calls:
        call.set_operand(call.argument_count, Builder(call).call(translator, [call.callee]))


def _keep_kernels(module: Module, names: set[str]) -> None:
    for kernel in module.kernels:
        if kernel.name not in names:
            kernel.linkage = Linkage.INTERNAL
    module.run("globaldce")


def _export(symbol: GlobalValue) -> None:
    if symbol.is_local:
        symbol.linkage, symbol.visibility = Linkage.EXTERNAL, Visibility.HIDDEN


@ir_pass
def run(copy: Module, general: Module) -> None:
    """Leaves the variants of the kernels that can have one, which may be none."""
    bound = {call.function for call in copy.instructions(Opcode.CALL) if _needs_the_hardware(call)}
    refused = {function.name for function in call_graph.possible_callers(copy, bound)}
    _keep_kernels(copy, _variant_names(general) - refused)
    _use_general_symbols(copy, general)
    _move_array(copy)


def _needs_the_hardware(call: Instruction) -> bool:
    """Such as a builtin of AMD's that is given an address in shared memory."""
    callee = call.callee
    return (
        isinstance(callee, Function) and callee.is_intrinsic and any(map(_may_have_spilled, call.arguments))
    )


def _may_have_spilled(pointer: Value) -> bool:
    if pointer.type.kind is not TypeKind.POINTER or pointer.type.address_space != SHARED:
        return False
    while pointer.expression_opcode is Opcode.GET_ELEMENT_PTR:
        pointer = pointer.operand(0)
    return not isinstance(pointer, Variable) or pointer.is_declaration


def _use_general_symbols(copy: Module, general: Module) -> None:
    """What the optimiser has removed from the general module never leaves a kernel, so the copy's serves."""
    for variable in copy.variables:
        original = general.variable(variable.name)
        if variable.is_local and original and variable.type.address_space != SHARED:
            variable.linkage = Linkage.AVAILABLE_EXTERNALLY if variable.is_read_only else Linkage.EXTERNAL
            variable.visibility = Visibility.HIDDEN
            if not variable.is_read_only:
                variable.initializer = None
    for function in copy.functions:
        own, theirs = copy.function(function.name + SPILLED_SUFFIX), general.function(function.name)
        if function.is_declaration and own and not (theirs and is_addressed(theirs)):
            function.replace_uses(own)


def _move_array(module: Module) -> None:
    changed: set[Function] = set()

    def routine(builder: Builder, name: str, result: Type, *arguments: Value) -> Value:
        changed.add(builder.function)
        types = [argument.type for argument in arguments]
        return builder.call(module.declare(_ROUTINE_PREFIX + name, result, types), arguments)

    generic, shared = Type.pointer(GENERIC), Type.pointer(SHARED)
    for array in dynamic_shared_arrays(module):
        for user in array.using_instructions():
            replace_address(user, array, lambda builder: routine(builder, "array", shared))
    for cast in module.instructions(Opcode.ADDRESS_SPACE_CAST):
        source = cast.operand(0)
        if _may_have_spilled(source) and cast.type == generic:
            cast.replace(routine(Builder(cast), "to_generic", generic, source))
        elif cast.type == shared and source.type == generic:
            cast.replace(routine(Builder(cast), "to_shared", shared, source))
    for function in module.definitions:
        for access in addresses.accesses(function):
            if _may_have_spilled(address := addresses.address(access)):
                either = routine(Builder(access), "to_generic", generic, address)
                access.set_operand(addresses.address_position(access), either)
    for intrinsic, name in _ROUTINES.items():
        for call in module.calls(intrinsic):
            call.replace(routine(Builder(call), name, call.type, *call.arguments))
    for function in call_graph.possible_callers(module, changed):
        for promise in _PROMISES:
            function.remove_attribute(promise)
        for call in function.calls:
            call.remove_attribute("memory")


@ir_pass
def share_symbols(copy: Module, general: Module) -> None:
    """Lets the copy's object link with the general one.

    The general module was found to lack nothing, so what is still undefined here is in code that never runs.
    """
    copy.run("globaldce")
    symbols: list[GlobalValue] = [*copy.functions, *copy.variables]
    for symbol in symbols:
        is_native = symbol.name.startswith("llvm.") and not symbol.name.startswith("llvm.nvvm.")
        if not symbol.is_declaration or is_native:
            continue
        for call in symbol.calls if isinstance(symbol, Function) else ():
            call.replace(Value.poison(call.type))
        original = general.function(symbol.name) or general.variable(symbol.name)
        if original and not original.is_declaration:
            _export(original)
        else:
            symbol.replace_uses(Value.null(symbol.type))
