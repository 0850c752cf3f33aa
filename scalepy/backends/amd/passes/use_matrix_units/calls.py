"""The calls that `hide` has left, and the words that they take and give."""

from scalepy.inline_ptx.instructions.matrix_loads import LOAD_PREFIX, StripLoad
from scalepy.inline_ptx.instructions.matrix_products import PRODUCT_PREFIX, Product
from scalepy.ir import Block, Builder, Instruction, Opcode, Value

HIDDEN = "scalepy.matrix."


def _name(value: Value) -> str:
    name = value.callee.name if isinstance(value, Instruction) and value.opcode is Opcode.CALL else ""
    return name.removeprefix(HIDDEN) if name.startswith(HIDDEN) else ""


def is_hidden(value: Value) -> bool:
    return bool(_name(value))


def product(value: Value) -> Product | None:
    name = _name(value)
    return Product.named(name) if name.startswith(PRODUCT_PREFIX) else None


def load(value: Value) -> StripLoad | None:
    name = _name(value)
    return StripLoad.named(name) if name.startswith(LOAD_PREFIX) else None


def products_in(block: Block) -> list[Instruction]:
    return list(filter(product, block.instructions))


def separate_results(call: Instruction) -> None:
    """Leaves a product with one user for each word, right after it, and no other."""
    users, builder = call.using_instructions(), Builder(call.following)
    words = [builder.extract(call, index) for index in range(len(call.type.fields))]
    whole = Value.poison(call.type)
    if any(user.opcode is not Opcode.EXTRACT_VALUE for user in users):
        for index, word in enumerate(words):
            whole = builder.insert(whole, word, index)
    for user in users:
        if user.opcode is Opcode.EXTRACT_VALUE:
            user.replace(words[user.field])
        else:
            user.replace_operand(call, whole)


def results(call: Instruction) -> list[Instruction]:
    """Once they are separate."""
    return sorted(call.using_instructions(), key=lambda each: each.field)


def bare(word: Value) -> Value:
    """A word is the same whatever type its bits are given."""
    while isinstance(word, Instruction) and word.opcode is Opcode.BITCAST:
        word = word.operand(0)
    return word


def users(word: Value) -> list[Instruction]:
    """Of a bare word, under any type."""
    return [
        found
        for user in word.using_instructions()
        for found in (users(user) if user.opcode is Opcode.BITCAST else [user])
    ]
