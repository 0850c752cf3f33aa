"""Applies -ftz and -prec-div to device code."""

from scalepy.ir import Module, Opcode, TypeKind, Value

_DENORMALS = "denormal-fp-math-f32"


def set_denormals(module: Module, flush: bool) -> None:
    """Every function gets the same mode, linked libraries included, or they could not be inlined."""
    for function in module.definitions:
        function.remove_attribute("denormal-fp-math")
        function.remove_attribute(_DENORMALS)
        if flush:
            function.add_attribute(_DENORMALS, "preserve-sign,preserve-sign")


def relax_division(module: Module) -> None:
    """Let AMD's back end divide floats within 2.5 ulp. NVPTX has an option for that."""
    for division in module.instructions(Opcode.FDIV):
        if division.type.kind is TypeKind.FLOAT:
            division.set_metadata("fpmath", [Value.real(division.type, 2.5)])
