"""Cuts a block's products into pieces of 8 columns, and joins those that one instruction can do.

NVIDIA's shapes are often half of AMD's: in depth, in rows or in columns. What is joined runs where the later
piece stood, so nothing before that may need the earlier one's result.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from scalepy.inline_ptx.instructions.matrix_products import Product, in_runs
from scalepy.ir import Block, Instruction, Opcode, Value

from . import calls

Words = tuple[Value, ...]


@dataclass(eq=False)
class Piece:
    """A product of 8 columns. A, C and D have the words for each 8 rows, of which there are 8 or 16."""

    kind: Product  # for its types and its option
    a: tuple[Words, ...]
    b: Words
    c: tuple[Words, ...]
    d: tuple[Words, ...]
    call: Instruction  # before which it runs
    position: tuple[int, int]  # of that call in the block, and of the piece in that call


def grouped(block: Block) -> list[list[Piece]]:
    """In order, and in pairs that share A where that can be."""
    order = {instruction: number for number, instruction in enumerate(block.instructions)}
    pieces = [piece for call in calls.products_in(block) for piece in _cut(call, order[call])]
    pieces = _deepened(pieces)
    halves = _paired(
        pieces, order, shared=lambda piece: len(piece.a) == 1 and piece.b, own=lambda piece: piece.a
    )
    return _paired(
        list(map(_stacked, halves)), order, shared=lambda piece: piece.a, own=lambda piece: piece.b
    )


def _cut(call: Instruction, position: int) -> Iterator[Piece]:
    product = calls.product(call)
    assert product
    a, b, c = product.operands(list(map(calls.bare, call.arguments)))
    kind, d = product._replace(rows=0, columns=0, steps=0), calls.results(call)

    def tiles(words: Sequence[Value], row: int, column: int) -> tuple[Words, ...]:
        each = in_runs(words, len(words) // (len(a) * len(b)))
        return tuple(map(tuple, in_runs(each, len(a))[column][row : row + 2]))

    for row in range(0, len(a), 2):
        for column, strips in enumerate(b):
            rows, place = tuple(map(tuple, a[row : row + 2])), (position, row * len(b) + column)
            yield Piece(kind, rows, tuple(strips), tiles(c, row, column), tiles(d, row, column), call, place)


def _deepened(pieces: list[Piece]) -> list[Piece]:
    """Joins a piece of one step to the next step of the same sum."""
    joined: list[Piece] = []
    shallow: dict[tuple[Words, ...], Piece] = {}
    for piece in pieces:
        kind, earlier = piece.kind, shallow.pop(piece.c, None)
        # Doubles are added in order, and a sum that saturates does so after each piece.
        if len(piece.b) == 1 and kind.a != "f64" and not kind.option:
            if earlier and earlier.kind == kind and _feeds_only(earlier, piece.call):
                joined.remove(earlier)
                a = tuple(first + second for first, second in zip(earlier.a, piece.a, strict=True))
                piece.a, piece.b, piece.c = a, earlier.b + piece.b, earlier.c
                for word in (word for words in earlier.d for word in words):
                    word.replace_uses(Value.poison(word.type))
            else:
                shallow[piece.d] = piece
        joined.append(piece)
    return joined


def _feeds_only(piece: Piece, call: Instruction) -> bool:
    arguments = list(map(calls.bare, call.arguments))
    return all(
        calls.users(word) == [call] and arguments.count(word) == 1 for words in piece.d for word in words
    )


def _paired(
    pieces: list[Piece],
    order: dict[Instruction, int],
    shared: Callable[[Piece], object],
    own: Callable[[Piece], object],
) -> list[list[Piece]]:
    """Groups of one, or of two with the same `shared` factor. Their own stand in one order throughout."""
    readers: dict[Value, list[Piece]] = defaultdict(list)
    waiting: dict[object, list[Piece]] = defaultdict(list)
    ranks: dict[object, int] = {}
    for piece in pieces:
        for word in (word for words in (*piece.a, piece.b, *piece.c) for word in words):
            readers[word].append(piece)
        waiting[piece.kind, shared(piece) or piece].append(piece)
        ranks.setdefault(own(piece), len(ranks))

    def can_wait(piece: Piece, until: tuple[int, int]) -> bool:
        for word in (word for words in piece.d for word in words):
            others = (each for each in calls.users(word) if each.opcode is not Opcode.PHI and each in order)
            if any(order[each] <= until[0] for each in others if not calls.product(each)):
                return False
            if any(reader.position <= until for reader in readers[word]):
                return False
        return True

    groups = []
    for piece in reversed(pieces):
        alike = waiting[piece.kind, shared(piece) or piece]
        if alike[-1:] == [piece]:
            group = [alike.pop()]
            if alike and can_wait(alike[-1], piece.position):
                group.append(alike.pop())
                group[1].call, group[1].position = piece.call, piece.position
            groups.append(sorted(group, key=lambda each: ranks[own(each)]))
    return groups[::-1]


def _stacked(group: list[Piece]) -> Piece:
    if len(group) == 1:
        return group[0]
    upper, lower = group
    return replace(upper, a=upper.a + lower.a, c=upper.c + lower.c, d=upper.d + lower.d)
