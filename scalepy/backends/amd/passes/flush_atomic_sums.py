"""Makes atomic sums of floats flush denormals in global memory, as NVIDIA's do.

AMD's GPUs differ in whether their instruction flushes. That can't show with a term of 2^-101 or more: a
denormal is too small to change such a term, and what cancels it leaves zero or a normal number. So only
smaller terms take a loop, in which they seldom change the sum and so seldom store.
"""

from scalepy.ir import Builder, Function, Instruction, Module, Opcode, TypeKind, ir_pass
from scalepy.ir.enums import Ordering, Update
from scalepy.ir.spaces import GENERIC, GLOBAL

# The mark of a sum that gives the same whether or not its instruction flushes.
IGNORES_MODE = "amdgpu.ignore.denormal.mode"
_SCOPES = ("agent", "workgroup", "")
_ORDERINGS = {
    Ordering.MONOTONIC: "monotonic",
    Ordering.ACQUIRE: "acquire",
    Ordering.RELEASE: "release",
    Ordering.ACQUIRE_RELEASE: "acq_rel",
    Ordering.SEQUENTIAL: "seq_cst",
}
_IS_SHARED = {GLOBAL: "icmp ne i32 0, 0", GENERIC: "call i1 @llvm.amdgcn.is.shared(ptr %place)"}
_FLUSH = """
  %{0}.is_tiny = call i1 @llvm.is.fpclass.f32(float %{0}, i32 144)
  %{0}.zero = call float @llvm.copysign.f32(float 0.0, float %{0})
  %{0}.flushed = select i1 %{0}.is_tiny, float %{0}.zero, float %{0}
"""
_SUM = """
define linkonce_odr float @{name}({pointer} %place, float %term) alwaysinline {{
entry:
  %size = call float @llvm.fabs.f32(float %term)
  %is_large = fcmp uge float %size, 0x39A0000000000000
  %is_shared = {is_shared}
  %is_plain = or i1 %is_large, %is_shared
  br i1 %is_plain, label %plain, label %small
plain:
  %before = atomicrmw fadd {pointer} %place, float %term {scope} {ordering}, !{mark} !{{}}
  br label %done
small:
  {flush_term}
  %first = load atomic i32, {pointer} %place {scope} monotonic, align 4
  br label %try
try:
  %expected = phi i32 [%first, %small], [%found, %swap]
  %old = bitcast i32 %expected to float
  {flush_old}
  %sum = fadd float %old.flushed, %term.flushed
  {flush_sum}
  %new = bitcast float %sum.flushed to i32
  %is_same = icmp eq i32 %new, %expected
  %is_needless = and i1 %is_same, {is_relaxed}
  br i1 %is_needless, label %done, label %swap
swap:
  %outcome = cmpxchg {pointer} %place, i32 %expected, i32 %new {scope} {ordering} monotonic
  %found = extractvalue {{i32, i1}} %outcome, 0
  %is_swapped = extractvalue {{i32, i1}} %outcome, 1
  br i1 %is_swapped, label %done, label %try
done:
  %result = phi float [%before, %plain], [%old, %try], [%old, %swap]
  ret float %result
}}"""


@ir_pass
def run(module: Module) -> None:
    sums = list(filter(_may_be_global_sum, module.instructions(Opcode.ATOMIC_RMW)))
    for sum in sums:
        sum.replace(Builder(sum).call(_routine(module, sum), sum.operands))
    if sums:  # an old value that nothing reads is not waited for
        module.run("always-inline,function(dce)")


def _may_be_global_sum(atomic: Instruction) -> bool:
    is_sum = atomic.update is Update.FADD and atomic.type.kind is TypeKind.FLOAT
    return is_sum and atomic.operand(0).type.address_space in _IS_SHARED


def _routine(module: Module, sum: Instruction) -> Function:
    pointer, ordering = sum.operand(0).type, _ORDERINGS[sum.ordering]
    scope = next(filter(sum.has_scope, _SCOPES), "")
    name = f"scalepy.flushing_sum.{pointer.address_space}.{scope}.{ordering}"
    text = _SUM.format(
        name=name,
        pointer=pointer,
        scope=f'syncscope("{scope}")',
        ordering=ordering,
        mark=IGNORES_MODE,
        is_shared=_IS_SHARED[pointer.address_space],
        is_relaxed=int(sum.is_relaxed),
        **{f"flush_{each}": _FLUSH.format(each) for each in ("term", "old", "sum")},
    )
    return module.define(name, text)
