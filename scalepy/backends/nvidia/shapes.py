"""The sizes of a launch's grid and block."""

from __future__ import annotations

import functools
import math
import operator
from dataclasses import dataclass

from scalepy.formats.fatbin import Condition, ConditionKind
from scalepy.formats.launches import GRID, Facts

WARP = 32
AXES = "xyz"
# In the order of a launch's words.
POSITIONS = tuple(f"{name}.{axis}" for name in ("ctaid", "tid") for axis in AXES)


@dataclass(frozen=True)
class Shape:
    """The number of values that each of POSITIONS takes, or 0 for a size of the grid that is left open."""

    sizes: tuple[int, ...]

    @staticmethod
    def of(facts: Facts) -> Shape:
        return Shape(tuple(facts.value(GRID + 4 * word, 32) or 0 for word in range(len(POSITIONS))))

    def __getitem__(self, position: str) -> int:
        return self.sizes[POSITIONS.index(position)]

    def resized(self, sizes: dict[str, int]) -> Shape:
        return Shape(tuple(sizes.get(position, self[position]) for position in POSITIONS))

    @property
    def blocks(self) -> int:
        """At least."""
        return math.prod(each or 1 for each in self.sizes[: len(AXES)])

    @property
    def threads(self) -> int:
        """In a block."""
        return math.prod(self.sizes[len(AXES) :])

    @property
    def all_threads(self) -> int:
        """At least."""
        return self.blocks * self.threads

    @property
    def is_known(self) -> bool:
        return all(self.sizes)

    def facts(self) -> Facts:
        known = (Facts.that(GRID + 4 * word, 32, size) for word, size in enumerate(self.sizes) if size)
        return functools.reduce(operator.or_, known, Facts())

    def changes_to(self, other: Shape) -> list[Condition]:
        pairs = enumerate(zip(self.sizes, other.sizes, strict=True))
        return [Condition(ConditionKind.SIZED, word, new) for word, (old, new) in pairs if old != new]
