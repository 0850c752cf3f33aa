"""Lets LLVM work out `logl` of a constant, as g++ does.

libstdc++'s distributions take two for each random number. LLVM folds no library call on x86's long double,
but it does fold arithmetic, so each call gets a series in wider floats that only constants reach.
"""

from scalepy.ir import Function, Module, ir_pass

_NAME = "scalepy.logl"
# log x = e log 2 + 2 atanh z, where x = m 2^e and z = (m - 1) / (m + 1), with m from 0.75 to 1.5. Each term
# of the series for atanh adds four bits.
_TERMS = 24
_TEXT = """
declare x86_fp80 @logl(x86_fp80)
define linkonce_odr hidden x86_fp80 @{name}(x86_fp80 %x) alwaysinline {{
  %constant = call i1 @llvm.is.constant.f80(x86_fp80 %x)
  br i1 %constant, label %test, label %call
test:
  %is_positive_normal = call i1 @llvm.is.fpclass.f80(x86_fp80 %x, i32 256)
  br i1 %is_positive_normal, label %series, label %call
call:
  %called = call x86_fp80 @logl(x86_fp80 %x)
  ret x86_fp80 %called
series:
  %one = sitofp i32 1 to fp128
  %wide = fpext x86_fp80 %x to fp128
  %parts = call {{ fp128, i32 }} @llvm.frexp.f128.i32(fp128 %wide)
  %fraction = extractvalue {{ fp128, i32 }} %parts, 0
  %exponent = extractvalue {{ fp128, i32 }} %parts, 1
  %bound = fpext double 0.75 to fp128
  %is_low = fcmp olt fp128 %fraction, %bound
  %doubled = fadd fp128 %fraction, %fraction
  %m = select i1 %is_low, fp128 %doubled, fp128 %fraction
  %less = sext i1 %is_low to i32
  %e = add i32 %exponent, %less
  %below = fsub fp128 %m, %one
  %above = fadd fp128 %m, %one
  %z = fdiv fp128 %below, %above
  %square = fmul fp128 %z, %z
  %sum{terms} = sitofp i32 0 to fp128
{steps}
  %atanh = fmul fp128 %sum0, %z
  %log_m = fadd fp128 %atanh, %atanh
  %wide_e = sitofp i32 %e to fp128
  %log_power = fmul fp128 %wide_e, 0xLF35793C7673007E63FFE62E42FEFA39E
  %log = fadd fp128 %log_power, %log_m
  %rounded = fptrunc fp128 %log to x86_fp80
  ret x86_fp80 %rounded
}}
"""
_STEP = """
  %odd{term} = sitofp i32 {odd} to fp128
  %inverse{term} = fdiv fp128 %one, %odd{term}
  %scaled{term} = fmul fp128 %sum{following}, %square
  %sum{term} = fadd fp128 %scaled{term}, %inverse{term}
"""


@ir_pass
def run(module: Module) -> None:
    library = module.function("logl")
    if not library or not library.is_declaration or str(library.value_type) != "x86_fp80 (x86_fp80)":
        return
    calls = [call for call in library.calls if _is_optimized(call.function)]
    if not calls:
        return
    steps = (_STEP.format(term=term, odd=2 * term + 1, following=term + 1) for term in range(_TERMS)[::-1])
    wrapper = module.define(_NAME, _TEXT.format(name=_NAME, terms=_TERMS, steps="".join(steps)))
    for call in calls:
        call.replace_operand(library, wrapper)
        # As std::log does. With the series in it, LLVM would find it too long to inline.
        only_passes_on = len(call.function.instructions()) == 2
        if only_passes_on and not call.function.has_attribute("noinline"):
            call.function.add_attribute("alwaysinline")


def _is_optimized(function: Function) -> bool:
    return not function.has_attribute("optnone") and not function.has_attribute("strictfp")
