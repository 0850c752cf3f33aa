"""Our device library for OpenCL devices, and ROCm's math library, whose errors are within CUDA's bounds."""

from scalepy.backends.library import CLANG_FLAGS, compile_sources, link_needed, on_demand, set_controls
from scalepy.ir import Module
from scalepy.toolchain import tools
from scalepy.toolchain.targets import Target

from .primitives import STAYS_A_FUNCTION

# The module stays NVPTX-flavoured to the end, so it keeps CUDA's layouts and address spaces.
TRIPLE = "nvptx64-nvidia-cuda"

# machine.h marks the convergent functions itself.
_FLAGS = ("-fno-math-errno", "-fno-convergent-functions")
_CONTROLS = {
    "__oclc_ISA_version": 11000,  # any with a fast fma
    "__oclc_correctly_rounded_sqrt32": True,
    "__oclc_daz_opt": False,
    "__oclc_finite_only_opt": False,
    "__oclc_unsafe_math_opt": False,
}
# They would keep functions from being inlined.
_DROPPED_ATTRIBUTES = (
    "target-cpu",
    "target-features",
    "no-builtins",
    "denormal-fp-math",
    "denormal-fp-math-f32",
)


def link(module: Module, target: Target) -> None:
    clang = [str(tools.llvm().clang), *CLANG_FLAGS, f"--target={TRIPLE}", *_FLAGS]
    foreign = [tools.rocm_device_libraries() / "ocml.bc"]
    own = {function.name for function in module.definitions}
    link_needed(module, on_demand("device.spirv.bc", foreign, lambda: compile_sources(target, clang)))
    set_controls(module, _CONTROLS)
    for function in module.definitions:
        if function.name not in own and function.has_attribute("noinline"):
            function.add_attribute(STAYS_A_FUNCTION)
            function.add_attribute("optsize")
        for name in _DROPPED_ATTRIBUTES:
            function.remove_attribute(name)
