"""Ends the waves that still wait when another has trapped or failed an assertion.

On NVIDIA that ends the whole kernel. An AMD wave can end only itself, and others might wait for it for ever.
So in a kernel that can fail, each loop that may never end looks for a failure in every round.
This adds no branch that LLVM sees, so the proofs of `ensure_progress` still hold.
"""

from collections.abc import Callable

from scalepy.analysis.call_graph import possible_callers
from scalepy.ir import Builder, Machine, Module, Type, ir_pass
from scalepy.passes.progress import Listeners

_CHECK = "__scalepy_stop_after_failure"


@ir_pass
def run(module: Module, machine: Machine, link_library: Callable[[], None]) -> None:
    stops = {call.function for call in module.calls("llvm.amdgcn.endpgm")}
    if not stops:
        return
    can_fail = set(possible_callers(module, stops))
    listeners = Listeners(module)
    headers = [
        loop.header
        for function in module.definitions
        if function in can_fail or not function.is_kernel
        for loop in listeners.doubtful_loops(function)
    ]
    if not headers:
        return
    for header in headers:
        Builder(header.terminator).call(module.declare(_CHECK, Type.void()))
    for function in possible_callers(module, {header.function for header in headers}):
        for promise in ("amdgpu-no-implicitarg-ptr", "memory"):
            function.remove_attribute(promise)
    link_library()
    module.run("always-inline,globaldce", machine)
