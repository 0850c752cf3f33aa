"""Runs LLVM's optimiser."""

from scalepy.ir import Machine, Module, ir_pass

from . import hide_unset_values, share_math_calls

# LLVM's limits suit CPUs. A GPU needs long runs of code in which to overlap loads, and a call that remains
# keeps in memory whatever its arguments point to. These are for `Machine.configure`.
CODE_GROWTH = (
    "-inline-threshold=2000",
    "-locally-hot-callsite-threshold=2000",
    "-unroll-threshold=2000",
    "-unroll-max-iteration-count-to-analyze=64",
)


@ir_pass
def run(module: Module, machine: Machine) -> None:
    share_math_calls.run(module, machine)
    module.run("default<O3>", machine)
    hide_unset_values.reveal(module)


@ir_pass
def run_without_unrolling(module: Module, machine: Machine) -> None:
    """Whatever the source asks for. Unrolling is what makes large kernels large, and slow to compile."""
    for function in module.definitions:
        for block in function.blocks:
            block.terminator.remove_metadata("llvm.loop")
    module.run("default<O2>", machine, unrolls=False)
    hide_unset_values.reveal(module)
