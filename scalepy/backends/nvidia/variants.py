"""Makes the variants of kernels, for launches of which something is known."""

from collections.abc import Iterator
from typing import NamedTuple

from scalepy.formats.fatbin import Condition, ConditionKind, Variant
from scalepy.formats.launches import BLOCK, Facts
from scalepy.ir import Function, Machine, Module, kernel_copies
from scalepy.toolchain.targets import Target

from . import recipes
from .behaviour import Behaviour
from .cache_hints import Hint
from .passes import (
    batch_loads,
    bound_registers,
    fix_launch_values,
    separate_pointers,
    shield_floats,
    unroll_loops,
)
from .passes.deal_threads import Dealer
from .recipes import Recipe
from .shapes import Shape

_COMBINE = "instcombine<no-verify-fixpoint>"
_SIMPLIFY = f"sccp,{_COMBINE},correlated-propagation,simplifycfg,{_COMBINE}"
_UNROLL = f"loop-mssa(licm),loop(indvars,loop-deletion,loop-unroll-full),sroa,gvn,{_SIMPLIFY}"
_OPTIMIZE = f"early-cse<memssa>,{_UNROLL},{_UNROLL},dse,adce,loop-mssa(licm)"
_TIDY = f"gvn,infer-alignment,{_SIMPLIFY}"
# A kernel with these has its blocks grouped by the hardware.
_CLUSTER_ATTRIBUTES = ("nvvm.cluster_dim", "nvvm.maxclusterrank", "nvvm.blocksareclusters")
_MOST_INSTRUCTIONS = 20_000
# With more, under a quarter of a processor's threads run at once, which only a small grid does not mind.
_MOST_REGISTERS = 128
_RIVAL = Condition(ConditionKind.RIVAL, 0, 0)


class Rivalry(NamedTuple):
    instructions: int  # that a variant's rivals may have in all
    registers: int  # of the general kernel


class Specializer:
    def __init__(self, module: Module, machine: Machine, behaviour: Behaviour, target: Target) -> None:
        self._module = module
        self._machine = machine
        self._behaviour = behaviour
        self._target = target
        self._count = 0
        # By symbol. They are for the PTX, since LLVM has no way to say them.
        self.hints: dict[str, Hint] = {}

    def can_vary(self, kernel: Function) -> bool:
        return (
            not kernel.users
            and not any(map(kernel.has_attribute, _CLUSTER_ATTRIBUTES))
            and len(kernel.instructions()) <= _MOST_INSTRUCTIONS
            and self._behaviour.can_be_copied(kernel)
            and shield_floats.is_possible(kernel, self._behaviour)
        )

    def for_launches(self, kernel: Function, facts: Facts, rivalry: Rivalry | None) -> list[Variant]:
        """The best first, each before its rivals. The facts must include the block's shape."""
        fixed, used = self._fixed(kernel, facts)
        shape, may_wait = Shape.of(used), self._behaviour.may_wait(kernel)
        limits = _register_limits(may_wait, Shape.of(facts))
        separated = self._copy(fixed)
        distinct = separate_pointers.run(self._module, separated, self._behaviour)
        models = [(separated, distinct), (fixed, [])] if distinct else [(fixed, [])]
        leaders = [self._likeliest(kernel, model, shape, may_wait) for model, _ in models]
        variants = []
        for place, ((model, conditions), (recipe, leader)) in enumerate(zip(models, leaders, strict=True)):
            variants.append(_with(leader, *used.conditions(), *conditions, *limits))
            if rivalry:
                rivals = [*(each for _, each in leaders[place + 1 :]), Variant(kernel.name, ())]
                rivals += self._rivals(kernel, model, shape, recipe, rivalry) if place == 0 else ()
                variants += (_with(each, _RIVAL, *(limits if may_wait else ())) for each in rivals)
        separated.erase()
        fixed.erase()
        return variants

    def _fixed(self, kernel: Function, facts: Facts) -> tuple[Function, Facts]:
        """A copy that knows the facts, and those of them that it relies on."""
        module, model = self._module, self._copy(kernel)
        shield_floats.protect(module, model, self._behaviour)
        used = fix_launch_values.fix_arguments(module, model, facts)
        used |= fix_launch_values.fix_shape(module, model, facts) | block_of(facts)
        unroll_loops.set_marks_aside(model)
        module.run_on(model, f"{_SIMPLIFY},{_UNROLL}", self._machine)
        unroll_loops.unroll_innermost(module, model, self._machine, unroll_loops.BOUNDED)
        return model, used

    def _copy(self, model: Function) -> Function:
        (copy,) = kernel_copies.make(self._module, [model], "$")
        return copy

    def _likeliest(self, kernel: Function, model: Function, shape: Shape, may_wait: bool) -> tuple[Recipe, Variant]:
        choices = [Recipe()] if may_wait else recipes.likeliest(self._module, model, shape)
        return next((each, built) for each in choices if (built := self._built(kernel, model, shape, each)))

    def _rivals(
        self, kernel: Function, model: Function, shape: Shape, first: Recipe, rivalry: Rivalry
    ) -> Iterator[Variant]:
        room, size = rivalry.instructions, len(model.instructions())
        for recipe in recipes.rivals(model, shape, first, rivalry.registers, self._target):
            cost = size * recipe.growth
            if cost <= room and (built := self._built(kernel, model, shape, recipe)):
                room -= cost
                yield built

    def _built(self, kernel: Function, model: Function, shape: Shape, recipe: Recipe) -> Variant | None:
        """Its conditions say only how to launch it."""
        module, machine, variant = self._module, self._machine, self._copy(model)
        own = recipe.deal.apply(Dealer(module, variant, self._behaviour, shape)) if recipe.deal else shape
        if not own:
            variant.erase()
            return None
        self._count += 1
        variant.name = f"{kernel.name}${self._count}_{recipe.label}"
        if recipe.hint:
            self.hints[variant.name] = recipe.hint
        bound_registers.run(module, variant, own, recipe.registers)
        module.run_on(variant, f"{_SIMPLIFY},{_OPTIMIZE}", machine)
        if recipe.has_long_loops:
            unroll_loops.unroll_far(module, variant, machine)
        else:
            unroll_loops.unroll_innermost(module, variant, machine, unroll_loops.COUNTED)
        module.run_on(variant, _TIDY, machine)
        unroll_loops.restore_marks(variant)
        shield_floats.release(module, variant, self._behaviour)
        batch_loads.run(module, variant, self._behaviour)
        return Variant(variant.name, tuple(shape.changes_to(own)))


def _with(variant: Variant, *conditions: Condition) -> Variant:
    return Variant(variant.symbol, (*conditions, *variant.conditions))


def _register_limits(may_wait: bool, shape: Shape) -> list[Condition]:
    """Blocks that wait for each other may count on as many running at once as of the general kernel."""
    if may_wait:
        return [Condition(ConditionKind.LEAN, 0, 0)]
    is_large = shape.blocks * shape.threads >= recipes.MANY_THREADS
    return [Condition(ConditionKind.LEAN, 0, _MOST_REGISTERS)] if is_large else []


def block_of(facts: Facts) -> Facts:
    return Facts.that(BLOCK, 96, facts.value(BLOCK, 96) or 0)
