"""Builds a program for NVIDIA's back end, and then its variants."""

import os
from pathlib import Path

from scalepy.formats import fatbin
from tests import support
from tests.support import STACKED

HERE = Path(__file__).parent
# The emulator gets the fewest for which every rival is built.
MOST_THREADS = {"nvidia": 1 << 22, STACKED: (1 << 19) + 4096}


def build(source, folder, device, flags):
    support.skip_without(device)
    flags = [f"-I{folder}", f"-DMOST_THREADS={MOST_THREADS[device]}", *flags]
    return support.build(source, folder / "program", [device], flags)


def specialized(command, device, folder, shortcuts="all"):
    """Makes variants for what a command launches. Gives the settings under which it uses them."""
    (folder / "cache").mkdir(mode=0o700)
    settings = {"SCALEPY_CACHE": str(folder / "cache")}
    support.output_of(command, device, settings | {"SCALEPY_SHORTCUTS": shortcuts})
    done = support.scalepy("specialize", env=os.environ | settings)
    assert done.returncode == 0, done.stderr
    images = [fatbin.unpack(each.read_bytes())[0] for each in (folder / "cache").glob("*-sm_*.fatbin")]
    varied = [kernel for image in images for kernel in image.kernels]
    assert any(each.symbol != kernel.name for kernel in varied for each in kernel.variants)
    return settings
