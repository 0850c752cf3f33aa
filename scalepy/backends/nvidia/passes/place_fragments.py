"""Names the memory that a WMMA fragment is loaded from or stored to, as LLVM does only for plain accesses."""

from scalepy.analysis import addresses
from scalepy.backends.nvidia.behaviour import MATRIX_PREFIX, is_shared
from scalepy.ir import Builder, Function, Instruction, Module, Type, Value, ir_pass
from scalepy.ir.spaces import GLOBAL, SHARED

_GENERIC = ".p0"


@ir_pass
def run(module: Module) -> None:
    for access in module.functions:
        if access.name.startswith(MATRIX_PREFIX) and access.name.endswith(_GENERIC):
            for call in access.calls:
                _place(module, call, access.name.removesuffix(_GENERIC))


def _place(module: Module, call: Instruction, name: str) -> None:
    pointer, *others = call.arguments
    spaces = {_space_of(base, call.function) for base in addresses.bases(pointer)}
    if len(spaces) == 1 and (space := spaces.pop()):
        builder, placed = Builder(call), module.intrinsic(name, [Type.pointer(space)])
        call.replace(builder.call(placed, [builder.to_address_space(pointer, space), *others]))


def _space_of(base: Value, function: Function) -> int | None:
    if function.is_kernel and base in function.parameters:
        return None if function.has_attribute("byval", function.parameters.index(base) + 1) else GLOBAL
    return SHARED if is_shared(base) else None
