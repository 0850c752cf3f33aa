"""Gives `mma` and `wmma` to AMD's matrix units, and keeps their fragments in AMD's layouts.

The lowering of PTX leaves a call for each product and for each load of a strip, to functions that work with
shuffles. `hide` keeps the optimiser out of those. `run` comes after `ensure_progress`, when it is settled
which lanes run together. It replaces the calls in each of the `regions` where a whole wave is present: their
`pieces` are joined into products of 16 by 16, `fragments` brings the operands into one of the `layouts`, and
`products` multiplies them. The other calls go to their functions again.
"""

from scalepy.backends.amd import matrix_units
from scalepy.inline_ptx.instructions.matrix_loads import LOAD_PREFIX
from scalepy.inline_ptx.instructions.matrix_products import PRODUCT_PREFIX, Product
from scalepy.ir import Linkage, Machine, Module, ir_pass
from scalepy.toolchain.targets import Target

from . import calls, pieces, products, regions
from .fragments import Fragments
from .layouts import Lanes

# LLVM would move a call that reads nothing past the next loop, which lanes may leave one by one.
_READS_MEMORY, _READS_UNNAMED_MEMORY = 0x55, 0x04
# None of these changes which lanes run together.
_TIDYING = (
    "lower-expect,infer-address-spaces,early-cse,instcombine<no-verify-fixpoint>,loop-mssa(licm),early-cse"
)


@ir_pass
def hide(module: Module, target: Target, with_loads: bool = True) -> None:
    types = matrix_units.factor_types(target)
    for function in module.definitions if types else ():
        name = function.name
        if name.startswith(PRODUCT_PREFIX) and products.is_native(Product.named(name), types):
            memory = _READS_UNNAMED_MEMORY
        elif name.startswith(LOAD_PREFIX) and with_loads:
            memory = _READS_MEMORY
        else:
            continue
        hidden = module.add_function(calls.HIDDEN + name, function.value_type)
        hidden.add_attribute("memory", memory)
        for attribute in ("convergent", "nounwind", "willreturn", "nofree", "nocallback"):
            hidden.add_attribute(attribute)
        function.replace_uses(hidden)
        function.linkage = Linkage.EXTERNAL  # so that it outlives the optimiser


@ir_pass
def run(module: Module, machine: Machine, target: Target) -> None:
    hidden = [function for function in module.functions if function.name.startswith(calls.HIDDEN)]
    users = list(dict.fromkeys(call.function for function in hidden for call in function.calls))
    for function in users:
        for region in regions.of(module, machine, function, target.wave_size):
            _rewrite(module, region, target)
    own = [each for each in module.definitions if each.name.startswith((PRODUCT_PREFIX, LOAD_PREFIX))]
    kept = [function for function in own if not function.is_local]
    for function in kept:
        if declaration := module.function(calls.HIDDEN + function.name):
            declaration.replace_uses(function)
        function.linkage = Linkage.INTERNAL
        if function.name.startswith(LOAD_PREFIX):
            function.force_inline()
    if kept:
        module.run("always-inline")
        for function in users:
            module.run_on(function, _TIDYING, machine)
        module.run("globaldce,amdgpu-attributor", machine)


def _rewrite(module: Module, region: regions.Region, target: Target) -> None:
    replaced = [call for block in region.blocks for call in calls.products_in(block)]
    groups = [group for block in region.blocks for group in pieces.grouped(block)]
    fragments, types = (
        Fragments(region, Lanes(module, region, target.wave_size)),
        matrix_units.factor_types(target),
    )
    multipliers = [products.Multiplier(module, fragments, types[group[0].kind.a], group) for group in groups]
    for multiplier in multipliers:
        multiplier.emit()
    fragments.finish()
    for call in replaced:
        for result in calls.results(call):
            result.erase()
        call.erase()
