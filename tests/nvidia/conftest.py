"""Runs programs over the test double of NVIDIA's driver."""

import json
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from scalepy.toolchain import tools


class Outcome(NamedTuple):
    printed: str
    errors: str
    calls: list[dict]

    def of(self, function, *fields):
        """Some fields of each call to a function that succeeded."""
        chosen = [call for call in self.calls if call["call"].startswith(function) and not call["status"]]
        return [tuple(call[field] for field in fields) for call in chosen]


class Double(NamedTuple):
    folder: Path
    log: Path

    def environment(self, **settings):
        return {
            "PATH": os.defpath,
            "LD_LIBRARY_PATH": str(self.folder),
            "SCALEPY_BACKEND": "nvidia",
            "DOUBLE_LOG": str(self.log),
            "DOUBLE_PTXAS": str(tools.nvidia().ptxas),
            "DOUBLE_GPUS": "90",
            "MALLOC_PERTURB_": "165",  # so that a freed image is no image
        } | settings

    def run(self, command, faults=(), **settings):
        self.log.write_text("")
        environment = self.environment(**settings)
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stderr
        calls = list(map(json.loads, self.log.read_text().splitlines()))
        assert [call["fault"] for call in calls if "fault" in call] == list(faults)
        return Outcome(done.stdout, done.stderr, calls)


@pytest.fixture(scope="session")
def double(tmp_path_factory):
    folder = tmp_path_factory.mktemp("double")
    headers = tools.nvidia().ptxas.parent.parent / "include"
    flags = ["-std=c++20", "-shared", "-fPIC", "-Wl,-Bsymbolic", f"-I{headers}"]
    source = Path(__file__).with_name("libcuda.cpp")
    subprocess.run(["g++", *flags, source, "-o", folder / "libcuda.so.1"], check=True)
    return Double(folder, folder / "calls")
