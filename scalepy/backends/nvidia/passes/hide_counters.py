"""Keeps a loop's counter out of the code generator's strength reduction where it is added to a long sum.

That takes such a sum for a counter too, and writes it again from its terms. Each round of a hash then adds
up all the rounds before it.
"""

from scalepy.analysis.flow import Flow, Loop
from scalepy.ir import Builder, Function, Instruction, Module, Opcode, Value, ir_pass

_SUMS = (Opcode.ADD, Opcode.SUB)
_LINEAR = (*_SUMS, Opcode.MUL, Opcode.SHL, Opcode.OR, Opcode.ZEXT, Opcode.SEXT, Opcode.TRUNC)
# An index has fewer, and does gain.
_MANY_TERMS = 6


@ir_pass
def run(module: Module, variant: Function) -> None:
    flow = Flow(variant)
    for loop in flow.loops:
        _hide_in(loop, [each for block in flow.in_order(loop.blocks) for each in block.instructions])


def _hide_in(loop: Loop, body: list[Instruction]) -> None:
    inside = set(body)
    counters: set[Value] = {each for each in loop.header.phis if each.type.width}
    terms: dict[Value, int] = {}
    for each in (each for each in body if each.opcode in _LINEAR):
        changing = [operand for operand in each.operands if operand in inside]
        if changing and counters.issuperset(changing):
            counters.add(each)
        elif each.opcode in _SUMS:
            terms[each] = min(sum(terms.get(operand, 1) for operand in changing), _MANY_TERMS)
            for counter in filter(counters.__contains__, changing if terms[each] == _MANY_TERMS else ()):
                each.replace_operand(counter, Builder(each).freeze(counter))
