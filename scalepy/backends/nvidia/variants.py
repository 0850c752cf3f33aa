"""Makes the variants of kernels, for launches of which something is known."""

from collections.abc import Iterator

from scalepy.analysis.kernel_parameters import max_threads
from scalepy.formats.fatbin import Condition, Variant
from scalepy.formats.launches import BLOCK, Facts
from scalepy.ir import Function, Machine, Module, kernel_copies

from . import grids
from .behaviour import Behaviour
from .passes import (
    batch_loads,
    fix_launch_values,
    separate_pointers,
    shield_floats,
    unroll_loops,
)

_COMBINE = "instcombine<no-verify-fixpoint>"
_SIMPLIFY = f"sccp,{_COMBINE},correlated-propagation,simplifycfg,{_COMBINE}"
_UNROLL = f"loop-mssa(licm),loop(indvars,loop-deletion,loop-unroll-full),sroa,gvn,{_SIMPLIFY}"
_OPTIMIZE = f"early-cse<memssa>,{_UNROLL},{_UNROLL},dse,adce,loop-mssa(licm)"
_TIDY = f"gvn,infer-alignment,{_SIMPLIFY}"
# A kernel with these has its blocks grouped by the hardware.
_CLUSTER_ATTRIBUTES = ("nvvm.cluster_dim", "nvvm.maxclusterrank", "nvvm.blocksareclusters")
_MOST_INSTRUCTIONS = 20_000
# Any kernel's registers suffice for a block of this size.
_THREADS_THAT_FIT = 256


class Specializer:
    def __init__(self, module: Module, machine: Machine, behaviour: Behaviour) -> None:
        self._module = module
        self._machine = machine
        self._behaviour = behaviour
        self._count = 0

    def can_vary(self, kernel: Function) -> bool:
        return (
            not kernel.users
            and not any(map(kernel.has_attribute, _CLUSTER_ATTRIBUTES))
            and len(kernel.instructions()) <= _MOST_INSTRUCTIONS
            and self._behaviour.can_be_copied(kernel)
            and shield_floats.is_possible(kernel, self._behaviour)
        )

    def for_launches(self, kernel: Function, facts: Facts) -> Iterator[Variant]:
        """The best first. The last asks for nothing but the facts, which must include the block's shape."""
        module, variant = self._module, self._copy(kernel, kernel)
        shield_floats.protect(module, variant, self._behaviour)
        used = fix_launch_values.fix_arguments(module, variant, facts)
        used |= fix_launch_values.fix_shape(module, variant, facts) | block_of(facts)
        if grids.threads_of(facts) > _THREADS_THAT_FIT and not max_threads(variant):
            variant.add_attribute("nvvm.maxntid", grids.threads_of(facts))
        unroll_loops.set_marks_aside(variant)
        module.run_on(variant, f"{_SIMPLIFY},{_UNROLL}", self._machine)
        unroll_loops.unroll_innermost(module, variant, self._machine, unroll_loops.BOUNDED)
        conditions = grids.register_limits(self._behaviour.may_wait(kernel), facts)
        separated = self._copy(variant, kernel)
        if distinct := separate_pointers.run(module, separated, self._behaviour):
            yield self._finished(separated, used, [*distinct, *conditions])
        else:
            separated.erase()
        yield self._finished(variant, used, conditions)

    def _copy(self, model: Function, kernel: Function) -> Function:
        (copy,) = kernel_copies.make(self._module, [model], "$")
        self._count += 1
        copy.name = f"{kernel.name}${self._count}"
        return copy

    def _finished(self, variant: Function, facts: Facts, conditions: list[Condition]) -> Variant:
        if shape := grids.reshape(self._module, variant, self._behaviour, facts):
            self._module.run_on(variant, _SIMPLIFY, self._machine)
        self._module.run_on(variant, _OPTIMIZE, self._machine)
        unroll_loops.unroll_innermost(self._module, variant, self._machine, unroll_loops.COUNTED)
        self._module.run_on(variant, _TIDY, self._machine)
        unroll_loops.restore_marks(variant)
        shield_floats.release(self._module, variant, self._behaviour)
        batch_loads.run(self._module, variant, self._behaviour)
        return Variant(variant.name, (*facts.conditions(), *conditions, *shape))


def block_of(facts: Facts) -> Facts:
    return Facts.that(BLOCK, 96, facts.value(BLOCK, 96) or 0)
