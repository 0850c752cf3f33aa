"""Tells ptxas how many of a variant's threads a processor is to hold, which decides their registers.

Left to itself it saves registers so that very many fit, even where the launch has no more to offer.
"""

from scalepy.analysis.kernel_parameters import max_threads
from scalepy.backends.nvidia.shapes import WARP, Shape
from scalepy.ir import Function, Module, ir_pass

# In the place of a number of registers.
PTXAS_CHOOSES, AS_MANY_AS_FIT = 0, 255

_REGISTERS_OF_A_PROCESSOR = 1 << 16
# Any kernel's registers suffice for a block of this size.
_THREADS_THAT_FIT = 256
# Of the largest GPUs, roughly.
_PROCESSORS = 128
_LEAST_USEFUL_REGISTERS = 40


@ir_pass
def run(module: Module, variant: Function, shape: Shape, registers: int) -> None:
    # A block of one warp needs no barriers, which ptxas drops if it knows.
    must_tell = shape.threads > _THREADS_THAT_FIT and not max_threads(variant)
    if not (registers or must_tell or shape.threads <= WARP) or variant.has_attribute("nvvm.reqntid"):
        return
    variant.add_attribute("nvvm.maxntid", shape.threads)
    # The source's own wish is better than a guess from the grid.
    if registers and not (registers == AS_MANY_AS_FIT and variant.has_attribute("nvvm.minctasm")):
        lanes = -(-shape.threads // WARP) * WARP
        blocks = _REGISTERS_OF_A_PROCESSOR // (registers * lanes)
        needed = -(-shape.blocks // _PROCESSORS)
        if (
            registers == AS_MANY_AS_FIT
            and needed * lanes * _LEAST_USEFUL_REGISTERS <= _REGISTERS_OF_A_PROCESSOR
        ):
            blocks = needed
        variant.add_attribute("nvvm.minctasm", max(blocks, 1))
