"""Decides for which launches a kernel gets variants, and which of those get rivals."""

from __future__ import annotations

import functools
import operator
from dataclasses import dataclass

from scalepy.formats.fatbin import Kernel
from scalepy.formats.launches import ARGUMENTS, BLOCK, GRID, Facts

# Launches that keep changing get ever more general variants, and in the end no more.
_MOST_FOR_A_SHAPE, _MOST_FOR_A_BLOCK, _MOST_FOR_A_KERNEL = 2, 8, 24


@dataclass(frozen=True)
class Wishes:
    # In the order of their variants. It ends with no facts at all if the kernel is to be watched no longer.
    launches: tuple[Facts, ...] = ()
    contested: frozenset[Facts] = frozenset()

    @staticmethod
    def met_by(kernel: Kernel) -> Wishes:
        launches: list[Facts] = []
        contested = set()
        for variant in kernel.variants:
            if variant.is_rival:
                contested.add(launches[-1])
            else:
                launches.append(Facts.tested_by(variant.conditions))
        return Wishes(tuple(dict.fromkeys(launches)), frozenset(contested))

    def after(self, seen: list[Facts], repeated: list[Facts]) -> Wishes:
        """Another run may have asked for the same meanwhile. A launch runs the first variant that fits it."""
        new = (self._widened(facts) for facts in seen if not any(map(facts.implies, self.launches)))
        launches = tuple(dict.fromkeys([*self.launches, *new]))
        if len(launches) >= _MOST_FOR_A_KERNEL:
            launches = (*launches[:_MOST_FOR_A_KERNEL], Facts())
        running = {next(filter(facts.implies, launches), Facts()) for facts in repeated}
        return Wishes(launches, self.contested | running - {Facts()})

    def spelled(self) -> str:
        return " ".join(f"{each.mask:x}:{each.bits:x}:{each in self.contested}" for each in self.launches)

    def _widened(self, facts: Facts) -> Facts:
        same_block = [each for each in self.launches if _sizes(each, BLOCK) == _sizes(facts, BLOCK)]
        same_shape = [each for each in same_block if facts.implies(_sizes(each, GRID))]
        if len(same_shape) >= _MOST_FOR_A_SHAPE:
            return functools.reduce(operator.and_, same_shape, facts)
        if len(same_block) >= _MOST_FOR_A_BLOCK:
            return functools.reduce(operator.and_, same_block, facts)
        return facts


def _sizes(facts: Facts, start: int) -> Facts:
    """From those of the grid or of the block on."""
    mask = Facts.that(start, 8 * (ARGUMENTS - start), 0).mask
    return Facts(facts.mask & mask, facts.bits & mask)
