"""The shape of a function's control flow: its order, dominators and loops."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from scalepy.ir.values import Block, Function

# LLVM's passes that leave only natural loops, each with one way in and one latch, and no switch.
CANONICAL_FORM = "unreachableblockelim,lower-switch,fix-irreducible,loop-simplify"


@dataclass(eq=False)
class Loop:
    header: Block
    latches: list[Block]  # the blocks that branch back to the header
    blocks: set[Block]


class Flow:
    """A snapshot: it does not follow later changes to the function.

    Loops nest, and `order` and `dominator` hold, only if every cycle is entered at one block.
    """

    def __init__(self, function: Function) -> None:
        self.successors: dict[Block, list[Block]] = {}
        self._postorder: list[Block] = []
        self._latches: dict[Block, list[Block]] = {}
        self._search(function.entry)

    def _search(self, entry: Block) -> None:
        def visit(block: Block) -> Iterator[Block]:
            self.successors[block] = list(dict.fromkeys(block.successors))
            return iter(self.successors[block])

        path = {entry: visit(entry)}
        while path:
            block, remaining = next(reversed(path.items()))
            successor = next(remaining, None)
            if successor is None:
                self._postorder.append(path.popitem()[0])
            elif successor in path:
                self._latches.setdefault(successor, []).append(block)
            elif successor not in self.successors:
                path[successor] = visit(successor)

    @property
    def reverse_postorder(self) -> list[Block]:
        """Each block comes after those that dominate it, whatever its cycles are like."""
        return self._postorder[::-1]

    @cached_property
    def predecessors(self) -> dict[Block, list[Block]]:
        found: dict[Block, list[Block]] = {block: [] for block in self.successors}
        for block, successors in self.successors.items():
            for successor in successors:
                found[successor].append(block)
        return found

    def leading_to(self, ends: Iterable[Block], start: Block | None = None) -> set[Block]:
        """The ends, and the blocks that reach one without passing `start`, which is left out."""
        found, pending = set(), list(ends)
        while pending:
            if (block := pending.pop()) not in found and block != start:
                found.add(block)
                pending += self.predecessors[block]
        return found

    def between(self, start: Block, end: Block | None) -> set[Block]:
        """The blocks that can follow `start` before `end` does. It is among them only if it comes again."""
        found, pending = set(), list(self.successors[start])
        while pending:
            if (block := pending.pop()) != end and block not in found:
                found.add(block)
                pending += self.successors[block]
        return found

    @cached_property
    def loops(self) -> list[Loop]:
        """Each comes before those that it holds."""
        return [
            Loop(header, latches, self.leading_to(latches, header) | {header})
            for header in reversed(self._postorder)
            if (latches := self._latches.get(header))
        ]

    @cached_property
    def nests(self) -> dict[Block, list[Loop]]:
        """The loops that hold each block, from the outermost."""
        found: dict[Block, list[Loop]] = {block: [] for block in self.successors}
        for loop in self.loops:
            for block in loop.blocks:
                found[block].append(loop)
        return found

    @cached_property
    def order(self) -> list[Block]:
        """Only latches branch backwards in it, and the blocks of a loop stand together."""
        rank = {block: -number for number, block in enumerate(self._postorder)}
        return sorted(
            rank, key=lambda block: [*(rank[loop.header] for loop in self.nests[block]), rank[block]]
        )

    @cached_property
    def position(self) -> dict[Block, int]:
        return {block: number for number, block in enumerate(self.order)}

    def in_order(self, blocks: Iterable[Block]) -> list[Block]:
        return sorted(blocks, key=self.position.__getitem__)

    def earlier(self, block: Block) -> list[Block]:
        """The predecessors, but for the latches of a loop that the block heads."""
        return [each for each in self.predecessors[block] if self.position[each] < self.position[block]]

    @cached_property
    def dominator(self) -> dict[Block, Block]:
        """The nearest one, for every block but the first."""
        found: dict[Block, Block] = {}
        for block in self.order[1:]:
            found[block] = self.common_ancestor(self.earlier(block), found)
        return found

    def common_ancestor(self, blocks: Iterable[Block], parent: dict[Block, Block]) -> Block:
        """In a tree whose parents come before their children."""
        common, *others = blocks
        for other in others:
            while other != common:
                if self.position[other] > self.position[common]:
                    other = parent[other]
                else:
                    common = parent[common]
        return common

    def dominates(self, first: Block, second: Block) -> bool:
        while self.position[second] > self.position[first]:
            second = self.dominator[second]
        return first == second

    @cached_property
    def post_dominator(self) -> dict[Block, Block]:
        """The nearest one of each block that has any. A set of blocks is a number with a bit for each."""
        ending = self.leading_to(block for block in self.order if not self.successors[block])
        after = dict.fromkeys(ending, -1)
        is_changed = True
        while is_changed:
            is_changed = False
            for block in filter(ending.__contains__, reversed(self.order)):
                common = -1 if self.successors[block] else 0
                for successor in self.successors[block]:
                    common &= after.get(successor, 0)
                common |= 1 << self.position[block]
                is_changed |= common != after[block]
                after[block] = common
        # The nearest has all the others as its own.
        owners = {members: block for block, members in after.items()}
        others = {block: members & ~(1 << self.position[block]) for block, members in after.items()}
        return {block: owners[members] for block, members in others.items() if members in owners}
