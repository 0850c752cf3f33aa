"""The GPUs of this machine."""

import ctypes
import os
from pathlib import Path

_AMD_NODES = Path("/sys/class/kfd/kfd/topology/nodes")
_CAPABILITY_MAJOR, _CAPABILITY_MINOR = 75, 76


def nvidia_gpus() -> list[str]:
    """The target name of each, as NVIDIA's driver reports it."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return []
    count = ctypes.c_int(0)
    if driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)):
        return []

    def attribute(number: int, device: int) -> int:
        value = ctypes.c_int(0)
        driver.cuDeviceGetAttribute(ctypes.byref(value), number, device)
        return value.value

    return [
        f"sm_{attribute(_CAPABILITY_MAJOR, device)}{attribute(_CAPABILITY_MINOR, device)}"
        for device in range(count.value)
    ]


def amd_gpus(nodes: Path = _AMD_NODES) -> list[str]:
    """The target name of each, as the kernel's driver reports it."""
    found = []
    for properties in sorted(nodes.glob("*/properties")):
        # A container sees the nodes of GPUs that it may not use.
        text = properties.read_text() if os.access(properties, os.R_OK) else ""
        values = dict(line.partition(" ")[::2] for line in text.splitlines())
        if version := int(values.get("gfx_target_version", 0)):
            found.append(f"gfx{version // 10000}{version // 100 % 100:x}{version % 100:x}")
    return found
