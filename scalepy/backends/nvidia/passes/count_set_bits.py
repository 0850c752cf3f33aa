"""Gives a count to a loop that clears a number's lowest set bit until none is left.

LLVM does so only for processors that it knows to count bits quickly. With the count it can unroll the loop,
or drop it.
"""

from scalepy.ir import Builder, Instruction, Module, Opcode, Predicate, Value, ir_pass


@ir_pass
def run(module: Module) -> None:
    changed = {phi.function for phi in module.instructions(Opcode.PHI) if _count(module, phi)}
    for function in changed:
        module.run_on(function, "loop(indvars,loop-deletion),instcombine<no-verify-fixpoint>,simplifycfg")


def _count(module: Module, phi: Instruction) -> bool:
    block = phi.block
    branch = block.terminator
    if branch.opcode is not Opcode.BR or block not in block.successors or len(branch.operands) != 3:
        return False
    sources = {source: value for value, source in phi.incoming}
    cleared, test = sources.pop(block), branch.operand(0)
    if len(phi.incoming) != 2 or len(sources) != 1 or not _clears_lowest(cleared, phi):
        return False
    if not isinstance(test, Instruction) or test.opcode is not Opcode.ICMP:
        return False
    goes_on_if = Predicate.NE if block.successors[0] == block else Predicate.EQ
    if test.predicate is not goes_on_if or test.operands != [cleared, Value.null(phi.type)]:
        return False
    ((before, first),) = sources.items()
    builder, one = Builder(before.terminator), Value.integer(phi.type.width, 1)
    count = builder.call(module.intrinsic("llvm.ctpop", [phi.type]), [first])
    count = builder.call(module.intrinsic("llvm.umax", [phi.type]), [count, one])
    left = Builder(phi).phi(phi.type)
    builder = Builder(branch)
    fewer = builder.binary(Opcode.SUB, left, one)
    left.add_incoming(count, before)
    left.add_incoming(fewer, block)
    branch.set_operand(0, builder.compare(goes_on_if, fewer, Value.null(phi.type)))
    return True


def _clears_lowest(value: Value, number: Value) -> bool:
    if value.expression_opcode is not Opcode.AND or number not in value.operands or not number.type.width:
        return False
    less = value.operand(value.operand(0) == number)
    is_step = less.expression_opcode is Opcode.ADD and less.operand(1).constant_integer == -1
    return is_step and less.operand(0) == number
