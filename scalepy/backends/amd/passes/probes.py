"""Writes the probes of libs/abi/probes.def, for the passes that place them.

Until optimisation is over, a probe is a call that touches no memory of the program's. It may not return, so
nothing that follows it, however undefined, lets the optimiser drop it. At a line's, though, the debugger
may read and write any variable.
"""

from scalepy.ir import Builder, Instruction, Module, Opcode, Type, TypeKind, Value
from scalepy.ir.spaces import GENERIC
from scalepy.toolchain import abi

_PLAIN, _CONVERGENT, _PAUSE = "scalepy.probe", "scalepy.probe.convergent", "scalepy.probe.pause"
_FUNCTIONS = {"barrier": _CONVERGENT, "meeting": _CONVERGENT, "line": _PAUSE}
_OWN_MEMORY_ONLY = 0b1100


def number(names: str) -> int:
    """A kind and its flags, by their names."""
    return sum(abi.constant(name, "probes") for name in names.split())


class Prober:
    """Inserts before an instruction, or after it, with that instruction's line."""

    def __init__(self, module: Module, position: Instruction, after: bool = False) -> None:
        self._module = module
        self.builder = Builder(position.following if after else position)
        self.builder.take_line(position)

    def add(
        self,
        names: str,
        size: int = 0,
        detail: int = 0,
        address: Value | None = None,
        value: Value | None = None,
    ) -> None:
        if address and address.type.kind is TypeKind.POINTER:
            generic = self.builder.to_address_space(address, GENERIC)
            address = self.builder.cast(Opcode.PTR_TO_INT, generic, Type.integer(64))
        arguments = [Value.integer(32, word) for word in (number(names), size, detail)]
        arguments += [
            address or Value.undefined(Type.integer(64)),
            value or Value.undefined(Type.integer(32)),
        ]
        name = _FUNCTIONS.get(names.split()[0], _PLAIN)
        function = self._module.declare(name, Type.void(), [each.type for each in arguments])
        for attribute in ("nounwind", "nofree", "nocallback", "nomerge"):
            function.add_attribute(attribute)
        if name != _PAUSE:
            function.add_attribute("memory", _OWN_MEMORY_ONLY)
        if name == _CONVERGENT:
            function.add_attribute("convergent")
        self.builder.call(function, arguments)


def spell_out(module: Module) -> None:
    """Turns the calls into assembly."""
    for call in module.calls(_PLAIN) + module.calls(_CONVERGENT) + module.calls(_PAUSE):
        *words, address, value = call.arguments
        numbers = ", ".join([str(number("marker")), *(str(word.constant_integer) for word in words)])
        type = Type.function(Type.void(), [address.type, value.type])
        constraints = "v,v,~{memory}" if call.callee.name == _PAUSE else "v,v"
        text = Value.inline_asm(type, f".long {numbers}\nv_lshlrev_b64_e64 $0, $1, $0", constraints, True)
        Builder(call).call_value(type, text, [address, value]).add_attribute("convergent")
        call.erase()
