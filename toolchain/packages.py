"""Fetches pinned conda-forge packages into the user's data folder, without root."""

import functools
import os
import sys
from pathlib import Path

from .cache import create_once, digest, remove
from .errors import ScalepyError
from .folders import data_folder

_PINS = Path(__file__).with_name("packages.toml")

# What to do on a machine that cannot fetch a component.
_OFFLINE_ADVICE = {
    "llvm": "install clang 22 and lld 22, and name their prefix in SCALEPY_LLVM",
    "rocm-device-libs": "install ROCm's device libraries, and name ocml.bc's folder in SCALEPY_DEVICE_LIBS",
    "hip": "install ROCm 6 or 7, and name libamdhip64.so in SCALEPY_HIP_LIBRARY",
    "cccl": "install CCCL 3, and name the folder that holds thrust/ in SCALEPY_CCCL",
}


@functools.cache
def location(component: str) -> Path:
    """Where a component is, or would be. New pins give a new folder."""
    # Every compile asks, and importing a TOML parser would cost it 10 ms.
    section = _PINS.read_text().partition(f"[{component}]\n")[2].partition("\n\n")[0]
    return data_folder() / "packages" / f"{component}-{digest(section.strip())[:8]}"


def require(component: str) -> Path:
    """The folder of a component, which is fetched on first need."""
    return create_once(location(component), functools.partial(_fetch, component))


def _fetch(component: str, folder: Path) -> None:
    import asyncio
    import tomllib

    from rattler import Channel, Client
    from rattler.package_streaming import download_and_extract
    from rich.console import Console
    from rich.progress import track

    if (sys.platform, os.uname().machine) != ("linux", "x86_64"):
        raise ScalepyError(f"{component} is fetched only for x86-64 Linux; {_OFFLINE_ADVICE[component]}")
    channel = Channel(os.environ.get("SCALEPY_CHANNEL", "conda-forge")).base_url
    pins = tomllib.loads(_PINS.read_text())[component]
    console = Console(stderr=True)

    async def download(file: str, sha256: bytes) -> None:
        received, _ = await download_and_extract(Client(), f"{channel}linux-64/{file}", folder, sha256)
        if received != sha256:
            raise ValueError("its SHA-256 differs from the pinned one")

    folder.mkdir()
    for file, sha256 in track(pins.items(), f"scalepy: fetching {component}", console=console):
        try:
            asyncio.run(download(file, bytes.fromhex(sha256)))
        except Exception as error:  # rattler's errors share no other base class.
            reason = str(error).partition("\n")[0]
            raise ScalepyError(
                f"cannot fetch {file}: {reason}\nWithout a network, {_OFFLINE_ADVICE[component]}."
            ) from None
        remove(folder / "info")
