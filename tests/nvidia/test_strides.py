"""Loops of unknown steps are unrolled, and make the rounds that they make on the host."""

from pathlib import Path

import pytest

from tests import support
from tests.support import STACKED, needs_ptxas, nvcc

SOURCE = Path(__file__).with_name("strides.cu")
KERNELS, LOOPS = 16, 20


@needs_ptxas
def test_each_loop_gets_four_more_loads(tmp_path):
    nvcc("-arch=sm_90", "-ptx", SOURCE, "-o", tmp_path / "code.ptx")
    assert (tmp_path / "code.ptx").read_text().count("ld.global.b16") == LOOPS * 5


@pytest.mark.parametrize("device", [STACKED, "nvidia"])
def test_rounds(tmp_path, device):
    support.skip_without(device)
    counts = support.output_of(support.build(SOURCE, tmp_path / "program", [device]), device).splitlines()
    assert len(counts) == KERNELS, counts[:20]
    assert min(map(int, counts)) > 10_000
