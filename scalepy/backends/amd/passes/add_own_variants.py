"""Gives an AMD kernel a variant whose atomic operations are single instructions.

Before gfx942 and gfx1200, most of those instructions do nothing in the host's memory, so the general kernel
retries a compare-and-swap. The runtime launches the variant when its pointers are to the GPU's own memory.
"""

from collections.abc import Mapping

from scalepy.backends.amd import retries
from scalepy.backends.amd.indexing import indexed_accesses
from scalepy.formats.fatbin import Condition, ConditionKind, Variant
from scalepy.ir import Function, Instruction, Machine, Module, Opcode, TypeKind, Value, ir_pass, kernel_copies

from .flush_atomic_sums import IGNORES_MODE

SUFFIX = "$own"
# A variant doubles the time to generate a kernel's code.
_MOST_INSTRUCTIONS = 10_000


@ir_pass
def run(module: Module, machine: Machine) -> dict[str, Variant]:
    """The record of each new variant, by the name of its kernel."""
    chosen = [each for each in module.kernels if _may_be_copied(each) and _helped(module, machine, each)]
    records = {}
    for kernel, variant in zip(chosen, kernel_copies.make(module, chosen, SUFFIX), strict=True):
        variant.protect()
        helped = _helped(module, machine, variant)
        for atomic in helped:
            atomic.set_metadata(retries.IN_OWN_MEMORY)
        positions = sorted(map(variant.parameters.index, set(helped.values())))
        conditions = tuple(Condition(ConditionKind.OWN, each, 0) for each in positions)
        records[kernel.name] = Variant(variant.name, conditions)
    return records


def ranked(
    own: Mapping[str, Variant], near: Mapping[str, tuple[Variant, ...]]
) -> dict[str, tuple[Variant, ...]]:
    """Each kernel's variants, the best first. `near` has those that were made of our variants too."""
    variants = dict(near)
    for kernel, variant in own.items():
        both = [
            Variant(each.symbol, variant.conditions + each.conditions)
            for each in variants.pop(variant.symbol, ())
        ]
        variants[kernel] = (*both, variant, *variants.get(kernel, ()))
    return variants


def _may_be_copied(kernel: Function) -> bool:
    return not kernel.users and len(kernel.instructions()) <= _MOST_INSTRUCTIONS


def _helped(module: Module, machine: Machine, kernel: Function) -> dict[Instruction, Value]:
    """The operations that need no loop in the GPU's own memory, each with its parameter."""
    atomics = [each for each in kernel.instructions(Opcode.ATOMIC_RMW) if _gives_the_same(each)]
    parameters = indexed_accesses(kernel) if atomics else {}
    return {
        atomic: parameters[atomic]
        for atomic in atomics
        if atomic in parameters
        and retries.is_retried(module, machine, atomic)
        and not retries.is_retried(module, machine, atomic, in_own_memory=True)
    }


def _gives_the_same(atomic: Instruction) -> bool:
    """Other GPUs need not see it, and it has no denormal floats that only one of its forms may flush."""
    may_flush = atomic.type.kind is TypeKind.FLOAT and not atomic.metadata(IGNORES_MODE)
    return not may_flush and (atomic.has_scope("agent") or atomic.has_scope("workgroup"))
