"""Our device library for AMD GPUs, and ROCm's."""

from pathlib import Path

from scalepy.backends.library import compile_sources, link_needed, on_demand, set_controls
from scalepy.ir import Module
from scalepy.toolchain import tools
from scalepy.toolchain.targets import Target

from .llvm_target import clang_command, code_object_version


def link(module: Module, target: Target, flush_denormals: bool) -> None:
    """Link our device library and ROCm's, and give ROCm's its settings."""
    rocm = tools.rocm_device_libraries()
    foreign = [rocm / "ocml.bc", rocm / "ockl.bc"]
    link_needed(module, on_demand(f"device.{target.name}.bc", foreign, lambda: _compile_sources(target)))
    for function in module.definitions:
        function.remove_attribute("no-builtins")  # It comes with -ffreestanding, and forbids inlining.
    controls = {
        "__oclc_ABI_version": code_object_version(target),
        "__oclc_ISA_version": target.isa_version,
        "__oclc_correctly_rounded_sqrt32": True,
        "__oclc_daz_opt": flush_denormals,
        "__oclc_finite_only_opt": False,
        "__oclc_unsafe_math_opt": False,
        "__oclc_wavefrontsize64": target.wave_size == 64,
        "__oclc_wavefrontsize_log2": target.wave_size.bit_length() - 1,
    }
    set_controls(module, controls)


def _compile_sources(target: Target) -> list[Path]:
    command = [*clang_command(target), f"-DSCALEPY_WAVE_SIZE={target.wave_size}"]
    return compile_sources(target, command, also=["runtime"])
