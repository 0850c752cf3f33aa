"""Makes a repeated call of a math function once, and takes one whose arguments stay the same out of its loop.

LLVM inlines a callee before it looks at the caller, and can do neither with a copy of a function that
branches. So the program's own functions are inlined first here, while those of the library stay calls.
"""

import functools
from collections.abc import Iterable

from scalepy.analysis import call_graph
from scalepy.analysis.flow import Flow
from scalepy.ir import Function, Machine, Module, TypeKind, ir_pass

_PREFIX = "__nv_"
_INLINE = "cgscc(inline,function(sroa,instsimplify,simplifycfg)),function(adce)"
_COST_OF_AN_INSTRUCTION = 5  # to LLVM's inliner
_SHARE = "function(early-cse<memssa>,loop-mssa(loop-rotate,licm),gvn)"


@ir_pass
def run(module: Module, machine: Machine) -> None:
    """A program with nothing to share keeps LLVM's own order, in which callees are sized more exactly."""
    names = [each.name for each in module.definitions if _is_math(each) and _branches(module, each)]
    if names and _share(module.clone(), machine, names):
        _share(module, machine, names)


def _is_math(function: Function) -> bool:
    return (
        function.name.startswith(_PREFIX)
        and function.value_type.result.kind in (TypeKind.FLOAT, TypeKind.DOUBLE)
        and all(each.type.kind is not TypeKind.POINTER for each in function.parameters)
    )


def _branches(module: Module, function: Function) -> bool:
    parts = [each for each in call_graph.callees([function]) if not each.is_declaration]
    for part in parts:
        module.run_on(part, "instsimplify,simplifycfg")  # the library tests its settings
    return any(len(part.blocks) > 1 for part in parts)


def _share(module: Module, machine: Machine, names: list[str]) -> bool:
    """Whether a call has gone, or has left a loop."""
    originals = {_stand_in(module, each): each for each in filter(None, map(module.function, names))}
    module.run(_INLINE, machine)
    before = _cost(originals)
    module.run(_SHARE, machine)
    has_gained = _cost(originals) < before
    for stand_in, original in originals.items():
        stand_in.replace_uses(original)
        stand_in.erase()
    return has_gained


def _stand_in(module: Module, function: Function) -> Function:
    """A pure declaration that takes over its calls, and makes its callers look as long."""
    stand_in = module.add_function(f"{function.name}.pure", function.value_type)
    for attribute in ("memory", "nounwind", "willreturn", "nosync"):
        stand_in.add_attribute(attribute)
    inlined = (each for each in call_graph.callees([function]) if not each.has_attribute("noinline"))
    size = sum(len(each.instructions()) for each in inlined)
    stand_in.add_attribute("call-inline-cost", str(size * _COST_OF_AN_INSTRUCTION))
    for call in function.calls:
        call.replace_operand(function, stand_in)
        call.remove_attribute("convergent")
    return stand_in


def _cost(functions: Iterable[Function]) -> int:
    """One for each call of them, and one for each loop around it."""
    flow_of = functools.cache(Flow)
    calls = [call for function in functions for call in function.calls]
    return sum(1 + len(flow_of(call.function).nests.get(call.block, ())) for call in calls)
