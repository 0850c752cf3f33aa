"""The ways in which a variant can be built: the one that is likeliest to be fast, and its rivals."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from scalepy.analysis import addresses
from scalepy.analysis.flow import Flow
from scalepy.ir import Function, Module, Opcode

from .cache_hints import Hint
from .passes.bound_registers import AS_MANY_AS_FIT, PTXAS_CHOOSES
from .passes.deal_threads import Dealer
from .shapes import WARP, Shape

# An H100 starts a block in the time that it moves 3 kB. Joining pays for blocks that move little more, while
# they stay short and there are still enough threads to fill the largest GPU several times.
_MOST_BYTES_OF_A_LIGHT_BLOCK, _MOST_JOINED_BYTES = 4 << 10, 16 << 10
_MOST_LIGHT_INSTRUCTIONS = 800
MANY_THREADS = 1 << 19
_FACTORS = (8, 4, 2)

# With this many blocks, no processor of the largest GPU has much more work than another.
_ENOUGH_BLOCKS = 512
# More blocks take longer to start, which a shorter kernel would not make up for.
_LEAST_SPREAD_INSTRUCTIONS = 200
# A processor holds twice as many warps as blocks.
_LEAST_FULL_BLOCK, _USUAL_BLOCK = 64, 128

# So few threads all run at once, however many registers they have.
_FEW_THREADS = 1 << 16
# Such a thread waits for each load, unless a long loop has others under way.
_VERY_FEW_THREADS = 1 << 14
# With fewer left, joining threads leaves a GPU's processors short of warps.
_LEAST_JOINED_THREADS = 1 << 18
_MOST_JOINED_INSTRUCTIONS = 5000
# Each lets a processor hold more warps than the next.
_REGISTER_STEPS = (32, 40, 48, 64, 80, 96, 128, 168)
_SHORT = 100


class Deal(NamedTuple):
    way: Callable[..., Shape | None]
    arguments: tuple[int | str, ...]
    factor: int = 1  # threads whose work each does

    def apply(self, dealer: Dealer) -> Shape | None:
        return self.way(dealer, *self.arguments)


@dataclass(frozen=True)
class Recipe:
    deal: Deal | None = None
    registers: int = PTXAS_CHOOSES
    has_long_loops: bool = False
    hint: Hint | None = None

    @property
    def growth(self) -> int:
        """Of the code, roughly."""
        return (self.deal.factor if self.deal else 1) * (3 if self.has_long_loops else 1)


def _joined(way: Callable[..., Shape | None], factor: int, *axis: str) -> Recipe:
    return Recipe(Deal(way, (*axis, factor), factor))


def likeliest(module: Module, variant: Function, shape: Shape) -> Iterator[Recipe]:
    """The best first. The last suits every kernel."""
    if not shape.is_known:
        yield Recipe()
        return
    plain = Recipe(
        registers=AS_MANY_AS_FIT if shape.all_threads <= _FEW_THREADS else PTXAS_CHOOSES,
        has_long_loops=shape.all_threads <= _VERY_FEW_THREADS and bool(Flow(variant).loops),
    )
    if shape.threads >= WARP and (factor := _light_factor(module, variant, shape)):
        yield _joined(Dealer.join_blocks, factor, "x")
    if (size := _block_size(variant, shape)) != shape.threads:
        yield replace(plain, deal=Deal(Dealer.regroup, (size,)))
    yield plain


def rivals(variant: Function, shape: Shape, first: Recipe, registers: int, hints: list[Hint]) -> list[Recipe]:
    """Those that win most often come first. `registers` are those that the first has."""
    has_loops, found = bool(Flow(variant).loops), []
    if has_loops or len(variant.instructions()) > _SHORT:
        found.append(replace(first, registers=PTXAS_CHOOSES if first.registers else AS_MANY_AS_FIT))
    joins = _joins(variant, shape, has_loops)
    found += [*joins[:3], *(replace(first, hint=each) for each in hints), *joins[3:]]
    if has_loops:
        found.append(replace(first, has_long_loops=not first.has_long_loops))
    if not first.registers:
        fewer = [each for each in _REGISTER_STEPS if each < registers] or _REGISTER_STEPS[:1]
        found += (replace(first, registers=each) for each in fewer[-2:])
    found.append(replace(first, deal=None))
    if not has_loops:
        found += (replace(each, hint=Hint.STREAM) for each in joins[:3])
    return [each for each in dict.fromkeys(found) if each != first]


def _joins(variant: Function, shape: Shape, has_loops: bool) -> list[Recipe]:
    found = [_joined(Dealer.join_blocks, 2, "x"), _joined(Dealer.join_warps, 2)]
    # Neighbours' accesses become one wide access, but in a loop more often scattered ones.
    if not has_loops and not any(each.is_atomic for each in addresses.accesses(variant)):
        found.append(_joined(Dealer.join_neighbours, 4, "x"))
    found += [
        _joined(Dealer.join_warps, 4),
        _joined(Dealer.join_blocks, 4, "x"),
        _joined(Dealer.join_blocks if shape["tid.y"] % 4 else Dealer.join_neighbours, 4, "y"),
        _joined(Dealer.join_blocks, 8, "x"),
    ]
    most = _MOST_JOINED_INSTRUCTIONS // len(variant.instructions())
    if shape.is_known:
        most = min(most, shape.all_threads // _LEAST_JOINED_THREADS)
    return [each for each in found if each.growth <= most]


def _light_factor(module: Module, variant: Function, shape: Shape) -> int | None:
    moved = (each.operand(0) if each.opcode is Opcode.STORE else each for each in addresses.accesses(variant))
    block_bytes = shape.threads * sum(module.layout.size(value.type) for value in moved)
    if block_bytes > _MOST_BYTES_OF_A_LIGHT_BLOCK or Flow(variant).loops:
        return None
    most = min(
        shape["ctaid.x"] - 1,
        _MOST_JOINED_BYTES // max(block_bytes, 1),
        _MOST_LIGHT_INSTRUCTIONS // len(variant.instructions()),
        shape.all_threads // MANY_THREADS,
    )
    return next((each for each in _FACTORS if each <= most), None)


def _block_size(variant: Function, shape: Shape) -> int:
    """A row is the threads of all the blocks along x, which are all that can be dealt anew."""
    threads = shape.threads
    row, total = shape["ctaid.x"] * threads, shape.all_threads
    size = max(WARP, min(_USUAL_BLOCK, 1 << (total // _ENOUGH_BLOCKS).bit_length() >> 1))
    if shape.blocks < _ENOUGH_BLOCKS:
        is_long = Flow(variant).loops or len(variant.instructions()) >= _LEAST_SPREAD_INSTRUCTIONS
        return size if is_long and size < threads else threads
    places = max(_LEAST_FULL_BLOCK, -(-threads // WARP) * WARP)
    # Lanes that work against the lanes that are taken, before and after.
    gain = (row / (-(-row // size) * max(size, _LEAST_FULL_BLOCK))) / (threads / places)
    return size if gain > 1.2 and total // size >= _ENOUGH_BLOCKS else threads
