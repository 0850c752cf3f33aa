"""Checks that the host's side of a source and the device's agree on its kernels.

The two are separate compiles, and a source that tests `__CUDA_ARCH__` can show each something else.
"""

from collections import defaultdict
from collections.abc import Sequence

from scalepy.diagnostics import Diagnostic
from scalepy.fatbin import Image, Kernel
from scalepy.passes.host_linkage import HostKernel
from scalepy.symbols import demangle


def check(on_host: Sequence[HostKernel], images: Sequence[Image]) -> list[Diagnostic]:
    """A missing kernel is a warning: nvcc builds such a program too, and only its launch fails."""
    missing = defaultdict(list)
    different: dict[str, str] = {}
    for image in images:
        on_device = {kernel.name: kernel for kernel in image.kernels}
        for kernel in on_host:
            if kernel.name not in on_device:
                missing[kernel.name].append(image.target)
            elif difference := _difference(kernel, on_device[kernel.name]):
                different.setdefault(kernel.name, f"{difference} on {image.target}")
    cause = "    Look for a declaration, a member or a lambda's capture that depends on __CUDA_ARCH__."
    found = [
        Diagnostic("error", f"kernel '{demangle(name)}' {difference}", None, cause)
        for name, difference in different.items()
    ]
    for name, targets in missing.items():
        message = (
            f"kernel '{demangle(name)}' is not in the code for {', '.join(targets)}, so it cannot be launched"
        )
        found.append(Diagnostic("warning", message, None, cause))
    return found


def _difference(host: HostKernel, device: Kernel) -> str:
    if len(host.sizes) != len(device.parameters):
        return f"has {len(host.sizes)} parameters on the host, and {len(device.parameters)}"
    for number, (size, (_, device_size)) in enumerate(zip(host.sizes, device.parameters, strict=True), 1):
        if size not in (None, device_size):
            return f"takes {size} bytes as parameter {number} on the host, and {device_size}"
    return ""
