"""tests/projects builds, unedited, with each build system."""

import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, WAVE32, output_of, scalepy

pytestmark = pytest.mark.xdist_group("build systems")


@pytest.fixture
def project(tmp_path):
    folder = shutil.copytree(ROOT / "tests/projects", tmp_path / "project")
    exports = scalepy("env", "--targets", "gfx1100")
    assert exports.returncode == 0, exports.stderr
    # CMake, Meson and Ninja are installed beside Python.
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    def shell(commands, uses_exports=True):
        script = exports.stdout * uses_exports + commands
        done = subprocess.run(
            ["sh", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        assert output_of(folder / "build/example", WAVE32) == "1488\n"
        return done.stdout

    return shell


def own_sccache_server():
    """Commands that start one for the rest of a script. Parallel compiles would race to start it."""
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    return (
        f"export SCCACHE_DIR=$PWD/cache SCCACHE_SERVER_PORT={port}; sccache --start-server >&2; "
        "trap 'sccache --stop-server >&2' EXIT; "
    )


@pytest.mark.parametrize(
    "commands",
    [
        "cmake -B build -G Ninja && cmake --build build",
        "cmake -S find_cuda -B build -Wno-dev && cmake --build build",
    ],
)
def test_builds(project, commands):
    project(commands)


def test_meson(project):
    """It uses sccache wherever that is installed."""
    server = own_sccache_server() if shutil.which("sccache") else ""
    project(f"{server}meson setup build && meson compile -C build")


@pytest.mark.skipif(not Path("/usr/bin/cmake").exists(), reason="the system has no CMake of its own")
def test_the_systems_older_cmake(project):
    project("/usr/bin/cmake -B build && /usr/bin/cmake --build build")


def test_cmake_toolchain_file(project):
    root = scalepy("toolkit", "--targets", "gfx1100").stdout.strip()
    commands = f"cmake -B build --toolchain '{root}/scalepy.cmake' && cmake --build build 2>&1"
    assert "left for scalepy to build" not in project(commands, uses_exports=False)


def test_make_rebuilds_only_what_changed(project):
    project("make")
    again = project("touch report.h && make")
    assert "main.cu" in again
    assert "scale.cu" not in again


@pytest.mark.skipif(not shutil.which("ccache"), reason="ccache is not installed")
def test_ccache(project):
    build = "make -s NVCC='ccache nvcc'"
    statistics = project(
        f"export CCACHE_DIR=$PWD/cache; sed -i 's/-dc/-rdc=true -c/' Makefile; "
        f"{build}; rm -r build; {build}; ccache --print-stats"
    )
    counts = dict(line.split("\t") for line in statistics.splitlines())
    assert int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"]) == 2


@pytest.mark.skipif(not shutil.which("sccache"), reason="sccache is not installed")
def test_sccache(project):
    build = "make -s NVCC='sccache nvcc'"
    statistics = project(
        f"{own_sccache_server()}sed -i 's/-dc/-rdc=true -c/' Makefile; "
        f"{build}; rm -r build; {build}; sccache --show-stats --stats-format=json"
    )
    assert sum(json.loads(statistics)["stats"]["cache_hits"]["counts"].values()) == 2
