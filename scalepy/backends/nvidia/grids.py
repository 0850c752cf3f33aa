"""Chooses the grid that a variant runs in, where its launch has one that suits the GPU badly."""

import math

from scalepy.analysis import addresses
from scalepy.analysis.flow import Flow
from scalepy.formats.fatbin import Condition, ConditionKind
from scalepy.formats.launches import BLOCK, GRID, Facts
from scalepy.ir import Function, Module, Opcode

from .behaviour import Behaviour
from .passes import fold_blocks, regroup_threads

# An H100 starts a block in the time that it moves 3 kB. Folding pays for blocks that move little more, while
# they stay short and there are still enough threads to fill the largest GPU several times.
_MOST_BYTES_OF_A_LIGHT_BLOCK, _MOST_FOLDED_BYTES = 4 << 10, 16 << 10
_MOST_FOLDED_INSTRUCTIONS = 800
_MANY_THREADS = 1 << 19
_FACTORS = (8, 4, 2)

# With this many blocks, no processor of the largest GPU has much more work than another.
_ENOUGH_BLOCKS = 512
# More blocks take longer to start, which a shorter kernel would not make up for.
_LEAST_SPREAD_INSTRUCTIONS = 200
# A processor holds twice as many warps as blocks.
_WARP, _LEAST_FULL_BLOCK, _USUAL_BLOCK = 32, 64, 128
# With more, under a quarter of a processor's threads run at once, which only a small grid does not mind.
_MOST_REGISTERS = 128


def reshape(module: Module, variant: Function, behaviour: Behaviour, facts: Facts) -> list[Condition]:
    """`facts` are those that the variant relies on. Returns how to launch it, or nothing if as it was."""
    grid, block = (_sizes(facts, start) for start in (GRID, BLOCK))
    if not grid[0]:
        return []
    blocks, threads = _blocks_of(facts), threads_of(facts)
    factor = _folding(module, variant, grid[0], blocks, threads)
    if factor and threads >= _WARP and fold_blocks.is_possible(module, variant, behaviour):
        fold_blocks.run(module, variant, factor, grid[0])
        return [Condition(ConditionKind.FOLDED, 0, factor)]
    size = _block_size(variant, blocks, threads, row=grid[0] * threads)
    if size != threads and regroup_threads.is_possible(module, variant, behaviour, threads, size):
        regroup_threads.run(module, variant, grid[0], block, size)
        return [Condition(ConditionKind.REGROUPED, 0, size)]
    return []


def register_limits(may_wait: bool, facts: Facts) -> list[Condition]:
    """Blocks that wait for each other may count on as many running at once as of the general kernel."""
    if may_wait:
        return [Condition(ConditionKind.LEAN, 0, 0)]
    is_large = _blocks_of(facts) * threads_of(facts) >= _MANY_THREADS
    return [Condition(ConditionKind.LEAN, 0, _MOST_REGISTERS)] if is_large else []


def threads_of(facts: Facts) -> int:
    """In a block."""
    return math.prod(_sizes(facts, BLOCK))


def _blocks_of(facts: Facts) -> int:
    """At least."""
    return math.prod(each or 1 for each in _sizes(facts, GRID))


def _sizes(facts: Facts, start: int) -> list[int]:
    return [facts.value(start + offset, 32) or 0 for offset in (0, 4, 8)]


def _folding(module: Module, variant: Function, along_x: int, blocks: int, threads: int) -> int | None:
    moved = (each.operand(0) if each.opcode is Opcode.STORE else each for each in addresses.accesses(variant))
    block_bytes = threads * sum(module.layout.size(value.type) for value in moved)
    if block_bytes > _MOST_BYTES_OF_A_LIGHT_BLOCK or Flow(variant).loops:
        return None
    most = min(
        along_x - 1,
        _MOST_FOLDED_BYTES // max(block_bytes, 1),
        _MOST_FOLDED_INSTRUCTIONS // len(variant.instructions()),
        blocks * threads // _MANY_THREADS,
    )
    return next((each for each in _FACTORS if each <= most), None)


def _block_size(variant: Function, blocks: int, threads: int, row: int) -> int:
    """A row is the threads of all the blocks along x, which are all that can be dealt anew."""
    if row >= 1 << 31:
        return threads
    total = blocks * threads
    size = max(_WARP, min(_USUAL_BLOCK, 1 << (total // _ENOUGH_BLOCKS).bit_length() >> 1))
    if blocks < _ENOUGH_BLOCKS:
        is_long = Flow(variant).loops or len(variant.instructions()) >= _LEAST_SPREAD_INSTRUCTIONS
        return size if is_long and size < threads else threads
    places = max(_LEAST_FULL_BLOCK, -(-threads // _WARP) * _WARP)
    # Lanes that work against the lanes that are taken, before and after.
    gain = (row / (-(-row // size) * max(size, _LEAST_FULL_BLOCK))) / (threads / places)
    return size if gain > 1.2 and total // size >= _ENOUGH_BLOCKS else threads
