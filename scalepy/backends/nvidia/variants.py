"""Makes the variants of kernels, for launches of which something is known."""

import math
from collections.abc import Iterator

from scalepy.analysis import addresses
from scalepy.analysis.flow import Flow
from scalepy.analysis.kernel_parameters import max_threads
from scalepy.formats.fatbin import Condition, ConditionKind, Variant
from scalepy.formats.launches import BLOCK, GRID, Facts
from scalepy.ir import Function, Machine, Module, Opcode, kernel_copies

from .behaviour import Behaviour
from .passes import (
    batch_loads,
    fix_launch_values,
    fold_blocks,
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
_LEAN = Condition(ConditionKind.LEAN, 0, 0)

# An H100 starts a block in the time that it moves 3 kB. Folding pays for blocks that move little more, while
# they stay short and there are still enough threads to fill the largest GPU several times.
_MOST_BYTES_OF_A_LIGHT_BLOCK, _MOST_FOLDED_BYTES = 4 << 10, 16 << 10
_MOST_FOLDED_INSTRUCTIONS = 800
_LEAST_FOLDED_THREADS = 1 << 19
_FACTORS = (8, 4, 2)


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
        if _threads_of(facts) > _THREADS_THAT_FIT and not max_threads(variant):
            variant.add_attribute("nvvm.maxntid", _threads_of(facts))
        unroll_loops.set_marks_aside(variant)
        module.run_on(variant, f"{_SIMPLIFY},{_UNROLL}", self._machine)
        unroll_loops.unroll_innermost(module, variant, self._machine, unroll_loops.BOUNDED)
        # Blocks that wait for each other may count on as many running at once as of the general kernel.
        conditions = [_LEAN] if self._behaviour.may_wait(kernel) else []
        separated = self._copy(variant, kernel)
        if distinct := separate_pointers.run(module, separated, self._behaviour):
            yield self._finished(separated, used, [*distinct, *conditions, *self._fold(separated, used)])
        else:
            separated.erase()
        yield self._finished(variant, used, [*conditions, *self._fold(variant, used)])

    def _copy(self, model: Function, kernel: Function) -> Function:
        (copy,) = kernel_copies.make(self._module, [model], "$")
        self._count += 1
        copy.name = f"{kernel.name}${self._count}"
        return copy

    def _finished(self, variant: Function, facts: Facts, conditions: list[Condition]) -> Variant:
        self._module.run_on(variant, _OPTIMIZE, self._machine)
        unroll_loops.unroll_innermost(self._module, variant, self._machine, unroll_loops.COUNTED)
        self._module.run_on(variant, _TIDY, self._machine)
        unroll_loops.restore_marks(variant)
        shield_floats.release(self._module, variant, self._behaviour)
        batch_loads.run(self._module, variant, self._behaviour)
        return Variant(variant.name, (*facts.conditions(), *conditions))

    def _fold(self, variant: Function, facts: Facts) -> list[Condition]:
        module, blocks = self._module, facts.value(GRID, 32)
        if not blocks or Flow(variant).loops or not fold_blocks.is_possible(module, variant, self._behaviour):
            return []
        moved = (
            each.operand(0) if each.opcode is Opcode.STORE else each for each in addresses.accesses(variant)
        )
        block_bytes = _threads_of(facts) * sum(module.layout.size(value.type) for value in moved)
        rows = (facts.value(GRID + 4, 32) or 1) * (facts.value(GRID + 8, 32) or 1)
        most = min(
            blocks - 1,
            _MOST_FOLDED_BYTES // max(block_bytes, 1),
            _MOST_FOLDED_INSTRUCTIONS // len(variant.instructions()),
            blocks * rows * _threads_of(facts) // _LEAST_FOLDED_THREADS,
        )
        factor = next((each for each in _FACTORS if each <= most), None)
        if not factor or block_bytes > _MOST_BYTES_OF_A_LIGHT_BLOCK:
            return []
        fold_blocks.run(module, variant, factor, blocks)
        module.run_on(variant, _SIMPLIFY, self._machine)
        return [Condition(ConditionKind.FOLDED, 0, factor)]


def block_of(facts: Facts) -> Facts:
    return Facts.that(BLOCK, 96, facts.value(BLOCK, 96) or 0)


def _threads_of(facts: Facts) -> int:
    """In a block."""
    return math.prod(facts.value(BLOCK + offset, 32) or 0 for offset in (0, 4, 8))
