"""The runtime and driver APIs have the names, values, layouts, types and symbols of NVIDIA's."""

import re
import subprocess

import pytest

from scalepy.toolchain import tools
from scalepy.toolchain.folders import HEADERS, native_file
from tests.abi.declarations import evaluate, facts, macro_names, syntax_tree
from tests.support import needs_ptxas, package_folder

DRIVER = ["cuda.h", "cudaGL.h", "cudaEGL.h", "cudaVDPAU.h"]
TYPEDEFS = [header.replace(".h", "Typedefs.h") for header in DRIVER]
RUNTIME = ["cuda_runtime_api.h", "library_types.h"]
RUNTIME += [f"cuda_{api}_interop.h" for api in ("gl", "egl", "vdpau")]
NAMES = r"(?i)cu|PFN_cu|dim3|(u?(char|short|int|long|longlong)|float|double)[1-4]"
# The parameters of two calls of CUDA 10, which CUDA 12 still described.
LEFT_OUT_OF_12 = {"cudaExternalSemaphoreSignalParams_v1", "cudaExternalSemaphoreWaitParams_v1"}
GRAPHICS_HEADERS = {
    "GL/gl.h": "typedef unsigned GLuint, GLenum;",
    "EGL/egl.h": "typedef int EGLint;",
    "EGL/eglext.h": "typedef void *EGLImageKHR, *EGLStreamKHR, *EGLSyncKHR;",
    "vdpau/vdpau.h": "typedef unsigned VdpDevice, VdpVideoSurface, VdpOutputSurface;\n"
    "typedef int VdpGetProcAddress(VdpDevice, unsigned, void **);",
}

pytestmark = needs_ptxas


def source_of(headers):
    return "".join(f"#include <{header}>\n" for header in ["vdpau/vdpau.h", *headers])


SOURCE = source_of(DRIVER + TYPEDEFS + RUNTIME)


@pytest.fixture(scope="module")
def flags(tmp_path_factory):
    """For our headers, CUDA 13's and CUDA 12's. Clang does not list a system header's comments."""
    graphics = tmp_path_factory.mktemp("graphics")
    for name, text in GRAPHICS_HEADERS.items():
        (graphics / name).parent.mkdir(exist_ok=True)
        (graphics / name).write_text(text + "\n")
    nvidia = tools.nvidia().ptxas.parent.parent / "include"
    # The overloads of cuda_runtime.h would leave a name without one type.
    common = [f"-I{graphics}", "-D__CUDA_RUNTIME_H__"]
    return {
        "ours": [*common, f"-I{HEADERS}", "-DSCALEPY_NO_OLDER_FORMS"],
        13: [*common, f"-isystem{nvidia}"],
        12: [*common, f"-isystem{package_folder('nvidia.cuda_runtime')}/include", f"-isystem{nvidia}"],
    }


def names(flags):
    found = macro_names(SOURCE, flags)
    for node in syntax_tree(SOURCE, flags):
        constants = node.get("inner", []) if node["kind"] == "EnumDecl" else []
        found |= {each.get("name", "") for each in (node, *constants)}
    return {name for name in found if re.match(NAMES, name)}


def exported(library):
    lines = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True).splitlines()
    return {line.split()[2] for line in lines if line.split()[1] in "TW"}


def test_names(flags):
    ours = names(flags["ours"])
    assert names(flags[13]) - ours == set()
    # It also had a pointer type for a function that never existed.
    assert {name for name in names(flags[12]) - ours if not name.startswith("PFN_")} == LEFT_OUT_OF_12


def test_values_layouts_and_types(flags, tmp_path):
    wanted = facts(SOURCE, flags[13], NAMES)
    assert len(wanted) > 6000
    ours, theirs = (evaluate(SOURCE, flags[whose], wanted, tmp_path) for whose in ("ours", 13))
    assert {fact: (ours[fact], theirs[fact]) for fact in wanted if ours[fact] != theirs[fact]} == {}


def test_symbols_of_the_runtime():
    ours = exported(native_file("libscalepy_cudart.so.1"))
    theirs = exported(tools.nvidia().ptxas.parent.parent / "lib/libcudart.so.13")
    older = exported(package_folder("nvidia.cuda_runtime") / "lib/libcudart.so.12")
    assert len(theirs) > 400
    assert (theirs | {symbol.replace("@@", "@") for symbol in older}) - ours == set()


def test_symbols_of_the_driver(flags):
    """NVIDIA's headers declare every symbol of libcuda but the debugger's, under one setting or another."""
    theirs = {
        node["name"]
        for setting in ("CUDA_API_PER_THREAD_DEFAULT_STREAM", "__CUDA_API_VERSION_INTERNAL")
        for node in syntax_tree(source_of(DRIVER), [*flags[13], f"-D{setting}"])
        if node["kind"] == "FunctionDecl" and node["name"].startswith("cu") and not node.get("inline")
    }
    assert len(theirs) > 640
    assert theirs - exported(native_file("libscalepy_cuda.so.1")) == set()
