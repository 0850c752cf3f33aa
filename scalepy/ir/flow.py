"""The shape of a function's control flow: its loops, and what each block can reach."""

from functools import cached_property
from typing import NamedTuple

from .values import Block, Function


class Loop(NamedTuple):
    header: Block
    latches: list[Block]  # the blocks that branch back to the header
    blocks: set[Block]


class Flow:
    """A snapshot: it does not follow later changes to the function."""

    def __init__(self, function: Function) -> None:
        self.successors: dict[Block, list[Block]] = {}
        self._postorder: list[Block] = []
        self._latches: dict[Block, list[Block]] = {}
        self._search(function.entry)

    def _search(self, entry: Block) -> None:
        path = {entry: iter(self.successors.setdefault(entry, entry.successors))}
        while path:
            block, remaining = next(reversed(path.items()))
            successor = next(remaining, None)
            if successor is None:
                self._postorder.append(path.popitem()[0])
            elif successor in path:
                self._latches.setdefault(successor, []).append(block)
            elif successor not in self.successors:
                path[successor] = iter(self.successors.setdefault(successor, successor.successors))

    @cached_property
    def loops(self) -> list[Loop]:
        predecessors: dict[Block, list[Block]] = {block: [] for block in self.successors}
        for block, successors in self.successors.items():
            for successor in successors:
                predecessors[successor].append(block)
        loops = []
        for header, latches in self._latches.items():
            blocks, pending = {header}, list(latches)
            while pending:
                if (block := pending.pop()) not in blocks:
                    blocks.add(block)
                    pending += predecessors[block]
            loops.append(Loop(header, list(dict.fromkeys(latches)), blocks))
        return loops

    def reach(self, marks: dict[Block, int]) -> dict[Block, int]:
        """For each block, the bits of all the marked blocks that it leads to without going round a loop."""
        reached: dict[Block, int] = {}
        for block in self._postorder:
            bits = marks.get(block, 0)
            for successor in self.successors[block]:
                bits |= reached.get(successor, 0)
            reached[block] = bits
        return reached
