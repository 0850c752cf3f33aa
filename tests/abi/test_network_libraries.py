"""cuDNN and NCCL have all that NVIDIA's headers declare, even in C++'s names, and its libraries export."""

import subprocess

import pytest

from scalepy.driver.libraries import records
from scalepy.toolchain.folders import HEADERS
from tests.abi.declarations import evaluate, facts
from tests.abi.headers import nvidia_headers
from tests.abi.test_libraries import nvidias_flags
from tests.support import needs_ptxas, package_folder

pytestmark = needs_ptxas


def from_wheel(path):
    path = package_folder("nvidia") / path
    if not path.exists():
        pytest.skip(f"NVIDIA's {path.name} is not installed")
    return path


def compare(name, folder, tmp_path, more=()):
    source, theirs = f"#include <{name}.h>\n", [f"-I{folder}", *nvidias_flags()]
    values = facts(source, theirs, f"(?i)p?{name}") | set(more)
    assert len(values) > 100
    assert evaluate(source, [f"-I{HEADERS}"], values, tmp_path) == evaluate(source, theirs, values, tmp_path)


def test_cudnns_declarations(tmp_path):
    macros = "VERSION MAX_DEVICE_VERSION SEV_INFO_EN RNN_PADDED_IO_ENABLED ATTN_ENABLE_PROJ_BIASES LRN_MIN_K"
    # This package has no folder for the target.
    compare(
        "cudnn",
        nvidia_headers().parents[2] / "include",
        tmp_path,
        [f"CUDNN_{each}" for each in macros.split()],
    )


@pytest.mark.slow
def test_nccls_declarations(tmp_path):
    fields = [
        f"ncclConfig_t(NCCL_CONFIG_INITIALIZER).{each}" for each in ("size", "magic", "version", "nvlsCTAs")
    ]
    compare(
        "nccl",
        from_wheel("nccl/include"),
        tmp_path,
        [*fields, "NCCL_VERSION(2, 8, 4)", "NCCL_VERSION(2, 9, 1)"],
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cudnn", "nccl"])
def test_symbols(name):
    library = records.library(name)
    command = [
        "nm",
        "--dynamic",
        "--defined-only",
        "--portability",
        from_wheel(f"{name}/lib/{library.sonames[0]}"),
    ]
    theirs = {line.split()[0] for line in subprocess.check_output(command, text=True).splitlines()}
    version = f"@@{library.sonames[0]}" if library.versioned else ""
    declared = {fact for fact in facts(f"#include <{name}.h>", [f"-I{HEADERS}"], f"p?{name}") if "&" in fact}
    public = {each for each in theirs if f"typeid(&{each.partition('@')[0]}).name()" in declared}
    assert len(public) > 70
    assert public <= {row + version for row in library.functions}
