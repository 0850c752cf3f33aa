"""Runs our NVIDIA back end without a card: its driver is a second copy of our runtime, on the emulator.

That copy compiles the PTX that ptxas keeps in a cubin. So this tests the PTX, and the launches of variants
and rivals, but neither ptxas nor NVIDIA's driver.
"""

import functools
import subprocess
import tempfile

from scalepy.toolchain.folders import native_file
from scalepy.tools.launch import Device

TARGET = "sm_86"
FLAGS = ["-Xptxas", "-lineinfo"]
# It is loaded once the program has chosen its back end, and takes its functions from the library it needs.
_DRIVER = """
#include <stdlib.h>
__attribute__((constructor)) static void start(void) { setenv("SCALEPY_BACKEND", "rocm", 1); }
"""
_NOTE_NAME, _NOTE_TYPE = b"scalepy\0", (3).to_bytes(4, "little")


def keep_apart(program):
    """Copies of the runtime find each other by a note, and would share one back end."""
    contents = program.read_bytes()
    assert _NOTE_TYPE + _NOTE_NAME in contents
    program.write_bytes(contents.replace(_NOTE_TYPE + _NOTE_NAME, bytes(4) + _NOTE_NAME))


@functools.cache
def _driver_folder():
    folder, runtime = tempfile.TemporaryDirectory(), native_file("libscalepy_cuda.so.1")
    linking = ["-Wl,--no-as-needed", runtime, "-Xlinker", f"-rpath={runtime.parent}"]
    command = ["gcc", "-shared", "-fPIC", "-xc", "-", "-xnone", *linking, "-o", f"{folder.name}/libcuda.so.1"]
    subprocess.run(command, input=_DRIVER, text=True, check=True)
    return folder


def environment():
    own = {"SCALEPY_BACKEND": "nvidia", "LD_LIBRARY_PATH": _driver_folder().name}
    return Device.parse("emulator").environment() | own
