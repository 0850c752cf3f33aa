"""Lets the lanes of a wave wait for each other, as they can on NVIDIA since Volta.

An AMD wave runs one side of a branch to its end before it starts the other. So a lane that spins on a lock
never lets the holder go on, and lanes that reach a shuffle or a barrier by different ways never meet there.
A kernel in which either can happen is rebuilt round a scheduler of its lanes. Other kernels keep their code.

`meetings.hide` runs before optimisation, and `run` after it.
"""

from collections.abc import Callable

from scalepy.diagnostics import Diagnostic
from scalepy.ir import Function, Machine, Module
from scalepy.symbols import demangle

from ..inline_asm_state import callers_of
from ..unresolved import user_location
from . import hazards, meetings, scheduler


def run(
    module: Module, machine: Machine, wave_size: int, link_library: Callable[[], None]
) -> list[Diagnostic]:
    warnings = []
    if risky := list(hazards.find(module, wave_size)):
        kernels = {function for function in callers_of(risky, lambda _: True) if function.is_kernel}
        _inline_into(module, kernels)
        for function, hazard in hazards.find(module, wave_size).items():
            if function.is_kernel:
                scheduler.rebuild(module, function, hazard.loops)
            else:
                message = (
                    "on AMD GPUs, threads of one warp cannot wait for each other here, because "
                    f"'{demangle(function.name)}' is recursive or is called through a pointer"
                )
                warnings.append(Diagnostic("warning", message, user_location(hazard.place)))
        link_library()
    if meetings.reveal(module):
        # Nothing here may simplify control flow, which would take the scheduler apart.
        module.run(
            "always-inline,function(sroa<preserve-cfg>,early-cse,instcombine<no-verify-fixpoint>),globaldce,amdgpu-attributor",
            machine,
        )
    return warnings


def _inline_into(module: Module, kernels: set[Function]) -> None:
    """A lane can give way only in the kernel's own body, so all that waits or meets must be there."""
    holders = {call.function for call in meetings.calls(module)} | hazards.pollers(module)
    for function in callers_of(holders, lambda _: True):
        is_recursive = function in callers_of({call.function for call in function.calls}, lambda _: True)
        if not function.is_kernel and not is_recursive and kernels & callers_of([function], lambda _: True):
            function.force_inline()
    module.run("always-inline,function(sroa),globaldce")
