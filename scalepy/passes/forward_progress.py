"""Lets the lanes of a wave wait for each other, as they can on NVIDIA."""

from scalepy.diagnostics import Diagnostic
from scalepy.ir import Module


def run(module: Module) -> list[Diagnostic]:
    for name in ("__scalepy_converge", "__scalepy_converge_block"):
        for call in module.calls(name):
            call.erase()
    return []
