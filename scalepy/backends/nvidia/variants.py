"""Makes the variants of kernels, for launches of which something is known."""

from collections.abc import Iterator
from typing import NamedTuple

from scalepy.formats.fatbin import Condition, ConditionKind, Variant
from scalepy.formats.launches import Facts
from scalepy.ir import Function, kernel_copies

from . import cache_hints, recipes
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
from .stages import NvidiaCompilation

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
    registers: int  # that the variant has


class Specializer:
    def __init__(self, compilation: NvidiaCompilation) -> None:
        self._module = compilation.module
        self._machine = compilation.optimizer
        self._behaviour = compilation.behaviour
        self._known_hints = cache_hints.known_to(compilation.target.capability)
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
        shape, may_wait = Shape.of(facts), self._behaviour.may_wait(kernel)
        limits = _register_limits(may_wait, shape)
        separated = self._copy(fixed)
        distinct = separate_pointers.run(self._module, separated, self._behaviour)
        models = [(fixed, []), (separated, distinct)] if distinct else [(fixed, [])]
        variants: list[Variant] = []
        for model, conditions in models:
            recipe, leader = self._likeliest(kernel, model, shape, may_wait)
            rivals = [Variant(kernel.name, ())] if rivalry else []
            if rivalry and model == models[-1][0]:
                rivals += self._rivals(kernel, model, shape, recipe, rivalry)
            variants[:0] = [
                _with(leader, *used.conditions(), *conditions, *limits),
                *(_with(each, _RIVAL, *(limits if may_wait else ())) for each in rivals),
            ]
        separated.erase()
        fixed.erase()
        return variants

    def _fixed(self, kernel: Function, facts: Facts) -> tuple[Function, Facts]:
        """A copy that knows the facts, and those of them that it relies on."""
        module, model = self._module, self._copy(kernel)
        shield_floats.protect(module, model, self._behaviour)
        used = fix_launch_values.fix_arguments(module, model, facts)
        fix_launch_values.fix_shape(module, model, Shape.of(facts))
        unroll_loops.set_marks_aside(model)
        module.run_on(model, f"{_SIMPLIFY},{_UNROLL}", self._machine)
        unroll_loops.unroll_innermost(module, model, self._machine, unroll_loops.BOUNDED)
        return model, used | Shape.of(facts).facts()

    def _copy(self, model: Function) -> Function:
        (copy,) = kernel_copies.make(self._module, [model], "$")
        return copy

    def _likeliest(
        self, kernel: Function, model: Function, shape: Shape, may_wait: bool
    ) -> tuple[Recipe, Variant]:
        choices = [Recipe()] if may_wait else recipes.likeliest(self._module, model, shape)
        return next((each, built) for each in choices if (built := self._built(kernel, model, shape, each)))

    def _rivals(
        self, kernel: Function, model: Function, shape: Shape, first: Recipe, rivalry: Rivalry
    ) -> Iterator[Variant]:
        room, size = rivalry.instructions, len(model.instructions())
        for recipe in recipes.rivals(model, shape, first, rivalry.registers, self._known_hints):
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
        variant.name = f"{kernel.name}${self._count}"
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
    is_large = shape.all_threads >= recipes.MANY_THREADS
    return [Condition(ConditionKind.LEAN, 0, _MOST_REGISTERS)] if is_large else []
