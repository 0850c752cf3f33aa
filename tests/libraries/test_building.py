"""A link builds and takes only the parts of a library that it calls, and exports none of them."""

import os
import subprocess

import pytest

from scalepy.driver.libraries import records
from scalepy.toolchain.folders import HEADERS
from tests.abi.declarations import syntax_tree
from tests.libraries.shared import shared_libraries
from tests.support import WAVE32, nvcc, output_of, run, scalepy

pytestmark = pytest.mark.xdist_group("libraries")

USER = """#include <curand.h>
extern "C" __attribute__((visibility("default"))) int version() {
  int number = 0;
  curandGetVersion(&number);
  return number;
}
"""
MAIN = '#include <stdio.h>\nextern "C" int version();\nint main() { printf("%d", version() > 10000); }\n'


def symbols(file, *flags):
    listed = subprocess.check_output(["nm", "--defined-only", "--portability", *flags, file], text=True)
    return {line.split()[0] for line in listed.splitlines()}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "user.cpp").write_text(USER)
    (tmp_path / "main.cpp").write_text(MAIN)
    return tmp_path


@pytest.fixture
def shell(folder):
    """Runs commands under the exports of a toolkit folder in which nothing has been built."""
    exports = scalepy("env", "--targets", "gfx1100")
    assert "building" not in exports.stderr

    def run_commands(commands):
        script = exports.stdout + commands.replace("g++", 'g++ -I"$CUDA_HOME/include" -L"$CUDA_HOME/lib64"')
        return subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True, text=True)

    return run_commands


def test_a_library_that_links_one_exports_nothing_of_it(folder):
    flags = ["--targets=gfx1100", "-shared", "-Xcompiler", "-fPIC,-fvisibility=hidden"]
    nvcc(*flags, "user.cpp", "-lcurand", "-lcufft", "-o", "libuser.so", cwd=folder)
    assert symbols(folder / "libuser.so", "--dynamic") == {"version"}
    assert not [name for name in symbols(folder / "libuser.so") if "cufft" in name]


def test_the_host_compilers_link_builds_what_it_calls(folder, shell):
    done = shell("echo -lcurand > flags; g++ main.cpp user.cpp @flags -o program")
    assert done.returncode == 0, done.stderr
    assert output_of(folder / "program", WAVE32) == "1"


def test_the_host_compiler_finds_a_library_with_no_folder_named(folder, shell):
    done = shell('c++ -I"$CUDA_HOME/include" main.cpp user.cpp -lcurand -o program')
    assert done.returncode == 0 and not done.stderr, done.stderr
    assert output_of(folder / "program", WAVE32) == "1"


def test_a_shared_library_may_leave_the_linking_to_its_program(folder, shell):
    done = shell("g++ -shared -fPIC user.cpp -o libuser.so; g++ main.cpp $PWD/libuser.so -lcurand -o program")
    assert done.returncode == 0, done.stderr
    assert output_of(folder / "program", WAVE32) == "1"


@pytest.mark.parametrize("path", ["$PATH", os.environ["PATH"]], ids=["our linker", "the system's"])
def test_a_shared_runtime_serves_though_it_is_named_last(folder, shell, path):
    (folder / "free.cpp").write_text("#include <cuda_runtime.h>\nint start() { return cudaFree(0); }\n")
    done = shell(f'PATH="{path}"; g++ main.cpp user.cpp free.cpp -lcurand -lcudart -o program')
    assert done.returncode == 0, done.stderr
    assert "cudaFree" not in symbols(folder / "program")


def test_a_link_that_scalepy_cannot_see_leaves_the_library_to_the_first_call(folder):
    made = scalepy("toolkit", "--targets", "gfx1100")
    assert "building" not in made.stderr
    root = made.stdout.strip()
    command = ["g++", f"-I{root}/include", "main.cpp", "user.cpp", f"-L{root}/lib64", "-lcurand"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    assert "cuRAND is left for scalepy to build when the program runs" in done.stderr
    assert output_of(folder / "a.out", WAVE32) == "1"

    # As on a machine that has no scalepy.
    (folder / "a.out").write_bytes((folder / "a.out").read_bytes().replace(b"bin/scalepy", b"bin/missing"))
    done = run(folder / "a.out", WAVE32)
    assert done.returncode == 127
    assert "cannot load the library of curandGetVersion" in done.stderr


@pytest.mark.slow
def test_a_toolkit_holds_the_libraries_that_it_was_asked_for(folder):
    root = scalepy("toolkit", "--targets", "gfx1030", "--libraries", "nvidia-ml").stdout.strip()
    (folder / "a.c").write_text("#include <nvml.h>\nint main() { return !*nvmlErrorString(NVML_SUCCESS); }\n")
    command = ["gcc", f"-I{root}/include", "a.c", f"-L{root}/lib64", "-lnvidia-ml"]
    assert subprocess.run(command, cwd=folder, capture_output=True, check=True).stderr == b""
    assert "scalepy_own_nvmlErrorString" in symbols(folder / "a.out")


def test_a_shared_library_has_nvidias_names():
    exported = symbols(shared_libraries("curand", devices=[WAVE32]), "--dynamic") - {"libcurand.so.10"}
    assert exported == {f"{name}@@libcurand.so.10" for name in records.library("curand").functions}


@pytest.mark.parametrize("library", records.libraries(), ids=records.names())
def test_all_that_is_declared_has_a_row(library):
    rows = {symbol for each in records.libraries() for symbol in each.functions}
    for header in library.headers:
        nodes = syntax_tree(f"#include <{header}>", [f"-I{HEADERS}"])
        declared = {node["name"] for node in nodes if node["kind"] == "FunctionDecl" and "inline" not in node}
        assert {name for name in declared if name.startswith(library.prefix)} - rows == set()
        # A call that is refused returns a status, which another type of result would pass for a value.
        refused = {row.symbol for row in library.functions.values() if not row.implementation}
        types = {node["type"]["qualType"].split()[0] for node in nodes if node.get("name") in refused}
        assert len(types) <= 1
