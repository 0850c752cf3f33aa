"""Takes out of clang's IR what LLVM would infer from undefined behaviour, and nvcc or g++ would not.

`driver/assumptions.py` has the part that flags can do.
"""

from scalepy.ir import Module
from scalepy.passes import (
    boolean_bytes,
    edge_arithmetic,
    float_conversions,
    missing_returns,
    reference_promises,
    signed_overflow,
    unset_values,
)


def relax_host(module: Module) -> None:
    boolean_bytes.run_on_host(module)
    float_conversions.run_on_host(module)
    reference_promises.run(module)
    edge_arithmetic.run_on_host(module)
    module.run("function(sroa)")
    signed_overflow.run(module)


def relax_device(module: Module) -> None:
    """Also moves variables into registers. Follow the optimiser with `unset_values.reveal`."""
    reference_promises.run(module)
    boolean_bytes.run(module)
    unset_values.hide(module)
    module.run("function(sroa)")
    missing_returns.run(module)
    signed_overflow.run(module)
