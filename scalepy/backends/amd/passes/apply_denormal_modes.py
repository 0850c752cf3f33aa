"""Makes each float operation on AMD flush denormals, or keep them, as its own source asks.

On NVIDIA that is a property of the instruction, and on AMD of the kernel. So a kernel has the hardware flush
only if all the code that it may reach flushes. Any other keeps denormals, and flushes by hand where it must.
"""

from scalepy.analysis import call_graph
from scalepy.ir import Function, Module, ir_pass
from scalepy.passes.cuda import flush_by_hand, set_float_modes


class Modes:
    """Made while the module holds only the source's functions, each with the mode of its file."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._own = {function.name: set_float_modes.flushes(function) for function in module.definitions}
        self.all_flush = all(self._own.values())
        # Set if there are both kinds of code. By name, since kernels are rebuilt on the way.
        self._keeping: set[str] | None = None

    @ir_pass
    def choose(self, statements: list[Function]) -> None:
        """`statements` are the inline PTX that must keep denormals, which is not yet inlined."""
        module = self.module
        self.all_flush &= not statements
        if self.all_flush or not any(self._own.values()):
            return
        keepers = [each for each in module.definitions if self._own.get(each.name) is False]
        kernels = [
            each for each in call_graph.possible_callers(module, statements + keepers) if each.is_kernel
        ]
        self._keeping = {kernel.name for kernel in kernels}
        reached = call_graph.callees([*kernels, *filter(call_graph.is_address_taken, module.definitions)])
        for function in module.definitions:
            if function in reached and self._own.get(function.name):
                flush_by_hand.mark(module, function)
        self.apply()

    @ir_pass
    def apply(self) -> None:
        """Give every function its mode, including those of the libraries that have been linked."""
        if self._keeping is None:
            set_float_modes.set_denormals(self.module, self.all_flush)
            return
        for function in self.module.definitions:
            mode = set_float_modes.KEEP if function.name in self._keeping else set_float_modes.FLUSH
            set_float_modes.set_mode(function, mode if function.is_kernel else set_float_modes.EITHER)

    @ir_pass
    def finish(self) -> None:
        """After inlining."""
        flush_by_hand.finish(self.module, set_float_modes.flushes)
