"""Forgets that a reference, or `this`, points to an aligned object that can be read.

Programs bind `data[i]` to a reference before they test `i`, and LLVM would move the load above the test.
"""

from scalepy.ir import RETURN, Function, Module, Opcode, TypeKind

_READABLE = ("dereferenceable", "dereferenceable_or_null")
_PROMISES = (*_READABLE, "align")


def run(module: Module) -> None:
    places = {function: _places(function) for function in module.functions}
    for function, found in places.items():
        for place in found:
            for promise in _PROMISES:
                function.remove_attribute(promise, place)
    for instruction in module.instructions(Opcode.CALL, Opcode.INVOKE, Opcode.LOAD):
        if instruction.opcode is Opcode.LOAD:
            instruction.remove_metadata("align")
            continue
        callee = instruction.callee
        returned = [RETURN] if instruction.type.kind is TypeKind.POINTER else []
        for place in places[callee] if isinstance(callee, Function) else returned:
            for promise in _PROMISES:
                instruction.remove_attribute(promise, place)


def _places(function: Function) -> list[int]:
    return [
        place
        for place in range(len(function.parameters) + 1)
        if any(function.has_attribute(name, place) for name in _READABLE)
    ]
