"""`scalepy setup` and `scalepy cache`."""

from typing import Annotated

import typer

from scalepy.frontend.program import front_end
from scalepy.toolchain import cache as cache_files
from scalepy.toolchain import tools
from scalepy.toolchain.folders import cache_folder


def setup() -> None:
    """Fetch what is missing: clang, lld, ROCm's device libraries, HIP and CCCL. Build the front end."""
    llvm, nvidia = tools.llvm(), tools.find_nvidia()
    found = {
        "clang": llvm.clang,
        "lld": llvm.lld,
        "front end": front_end(),
        "ROCm device libraries": tools.rocm_device_libraries(),
        "HIP, for the emulator": tools.fetched_hip(),
        "CCCL": tools.cccl_headers(),
        "ptxas": nvidia.ptxas if nvidia else "not found: NVIDIA targets need scalepy's [nvidia] extra",
    }
    for name, place in found.items():
        print(f"{name:<23}{place}")


def cache(clear: Annotated[bool, typer.Option("--clear", help="Empty the cache.")] = False) -> None:
    """Print the folder of precompiled headers, device libraries and compiled PTX."""
    print(f"freed {cache_files.clear() / 1e6:.0f} MB in {cache_folder()}" if clear else cache_folder())
