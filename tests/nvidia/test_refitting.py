"""A block runs although its kernel has more registers than fit."""

from pathlib import Path

import pytest

from tests import support
from tests.support import needs_ptxas, nvcc

pytestmark = [needs_ptxas, pytest.mark.xdist_group("double")]

SOURCE = Path(__file__).with_name("large_block.cu")
CONSTANTS = {"factor", "second"}
VARIABLES = CONSTANTS | {"visits", "counter", "hidden", "managed"}


@pytest.mark.parametrize("flags", ["-arch=sm_90", "-arch=compute_75", "-arch=compute_75 -G"])
def test_a_copy_has_as_many_registers_as_fit(double, tmp_path, flags):
    nvcc(*flags.split(), SOURCE, "-o", tmp_path / "program")
    outcome = double.run([tmp_path / "program"], DOUBLE_REGISTERS="128")
    assert outcome.printed == "0\n" * 5
    assert outcome.of("cuLaunch", "registers") == [(128,), (96,), (64,), (64,), (128,)]
    modules = [VARIABLES.intersection(names.split()) for (names,) in outcome.of("cuModuleLoad", "variables")]
    assert modules == [VARIABLES, CONSTANTS, CONSTANTS]


def test_without_ptx_the_launch_is_refused(double, tmp_path):
    nvcc("-gencode=arch=compute_90,code=sm_90", SOURCE, "-o", tmp_path / "program")
    outcome = double.run([tmp_path / "program"], DOUBLE_REGISTERS="128")
    assert (outcome.printed.split(), outcome.errors) == (["0", "701", "701", "701", "0"], "")


@pytest.mark.parametrize("flags", [[], ["-rdc=true"], ["-G"]], ids=str)
def test_a_copy_on_nvidia_shares_the_variables(tmp_path, flags):
    support.skip_without("nvidia")
    nvcc("-arch=sm_80", *flags, SOURCE, "-o", tmp_path / "program")
    assert support.output_of([tmp_path / "program", "check"], "nvidia") == "0\n1 1\n" * 5
