"""Lets one lane do a wave's atomic operations on one address.

LLVM's pass for that also sums floats first, which gives a result that no order of the additions has. So it
runs here, where float additions are hidden from it, and not in the code generator. Where the hardware has no
such addition, and the lanes would retry one by one, they work out their sums in turn and swap only the last.
"""

from scalepy.backends.amd import retries, uniformity
from scalepy.ir import Builder, Function, Instruction, Machine, Module, Opcode, TypeKind, Value, ir_pass
from scalepy.ir.enums import Update
from scalepy.ir.spaces import GLOBAL

NOT_IN_THE_CODE_GENERATOR = "-amdgpu-atomic-optimizer-strategy=None"
# Each type's name and width.
_FLOATS = {TypeKind.FLOAT: ("float", 32), TypeKind.DOUBLE: ("double", 64)}
_IN_TURN = """
define linkonce_odr {real} @{name}(ptr addrspace(1) %place, {real} %term) alwaysinline convergent {{
entry:
  %active = call i64 @llvm.amdgcn.ballot(i1 true)
  %low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
  %leader = call i32 @llvm.amdgcn.readfirstlane(i32 %lane)
  %leads = icmp eq i32 %lane, %leader
  %loaded = load atomic {word}, ptr addrspace(1) %place syncscope("agent") monotonic, align {bytes}
  %first = call {word} @llvm.amdgcn.readfirstlane({word} %loaded)
  br label %try
try:
  %expected = phi {word} [%first, %entry], [%found, %tried]
  %start = bitcast {word} %expected to {real}
  br label %turn
turn:
  %left = phi i64 [%active, %try], [%others, %turn]
  %before = phi {real} [%start, %try], [%after, %turn]
  %earlier = phi {real} [%start, %try], [%own, %turn]
  %lowest = call i64 @llvm.cttz(i64 %left, i1 true)
  %whose = trunc i64 %lowest to i32
  %is_own = icmp eq i32 %whose, %lane
  %own = select i1 %is_own, {real} %before, {real} %earlier
  %their_term = call {real} @llvm.amdgcn.readlane({real} %term, i32 %whose)
  %after = fadd {real} %before, %their_term
  %less = add i64 %left, -1
  %others = and i64 %left, %less
  %is_last = icmp eq i64 %others, 0
  br i1 %is_last, label %summed, label %turn
summed:
  br i1 %leads, label %swap, label %tried
swap:
  %total = bitcast {real} %after to {word}
  %outcome = cmpxchg ptr addrspace(1) %place, {word} %expected, {word} %total
      syncscope("agent") monotonic monotonic
  %there = extractvalue {{{word}, i1}} %outcome, 0
  br label %tried
tried:
  %leaders = phi {word} [%there, %swap], [%expected, %summed]
  %found = call {word} @llvm.amdgcn.readfirstlane({word} %leaders)
  %is_done = icmp eq {word} %found, %expected
  br i1 %is_done, label %done, label %try
done:
  ret {real} %own
}}"""


@ir_pass
def run(module: Module, machine: Machine) -> None:
    in_turn: list[Instruction] = []
    for function in module.definitions:
        if not (atomics := function.instructions(Opcode.ATOMIC_RMW)):
            continue
        sums = [each for each in atomics if each.update in (Update.FADD, Update.FSUB)]
        retried = [each for each in sums if _is_usual(each) and retries.is_retried(module, machine, each)]
        in_turn += uniformity.with_one_address(module, machine, function, retried)
        _combine_all_but(module, machine, function, sums)
    for addition in in_turn:
        addition.replace(Builder(addition).call(_routine(module, addition), addition.operands))
    if in_turn:
        module.run("always-inline")


def _is_usual(sum: Instruction) -> bool:
    is_plain = sum.update is Update.FADD and sum.is_relaxed and sum.has_scope("agent") and not sum.is_volatile
    return is_plain and sum.type.kind in _FLOATS and sum.operand(0).type.address_space == GLOBAL


def _combine_all_but(module: Module, machine: Machine, function: Function, sums: list[Instruction]) -> None:
    """LLVM leaves alone an address that may differ between lanes."""
    disguises = []
    for each in sums:
        builder, address = Builder(each), each.operand(0)
        lane = builder.call(module.intrinsic("llvm.amdgcn.workitem.id.x"))
        each.set_operand(0, disguise := builder.element_pointer(each.type, address, [lane]))
        disguises.append((each, address, (disguise, lane)))
    module.run_on(function, "amdgpu-atomic-optimizer", machine)
    for each, address, temporaries in disguises:
        each.set_operand(0, address)
        for temporary in temporaries:
            assert isinstance(temporary, Instruction)
            temporary.erase()


def _routine(module: Module, addition: Value) -> Function:
    real, width = _FLOATS[addition.type.kind]
    name = f"scalepy.add_in_turn.{real}"
    text = _IN_TURN.format(name=name, real=real, word=f"i{width}", bytes=width // 8)
    return module.define(name, text)
