"""Gives the checker a probe at each call of malloc and free."""

from scalepy.ir import Module, Opcode, Type, ir_pass

from .probes import Prober


@ir_pass
def run(module: Module) -> None:
    for call in module.calls("malloc"):
        prober = Prober(module, call, after=True)
        size = prober.builder.cast(Opcode.TRUNC, call.operand(0), Type.integer(32))
        prober.add("allocate", address=call, value=size)
    for call in module.calls("free"):
        Prober(module, call).add("release", address=call.operand(0))
