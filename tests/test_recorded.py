"""Generated programs must give on AMD what they gave on NVIDIA's hardware. See recordings/__main__.py."""

import numpy
import pytest

from tests.ptx import approximations
from tests.recordings.suites import INEXACT_LOOKUPS, MATRIX, PTX, TEXTURES
from tests.support import ALL_EMULATED, DEVICES

ON_EVERY_GPU = [
    *DEVICES,
    *(pytest.param(device, marks=pytest.mark.slow) for device in ALL_EMULATED if device not in DEVICES),
]


def differing(results, recorded):
    return [name for name, result in results.items() if result != recorded[name]]


@pytest.mark.parametrize("device", ON_EVERY_GPU)
def test_instructions(device, tmp_path):
    statements, recorded = {str(each): each for each in PTX.items()}, PTX.recorded()
    results = PTX.run(list(statements.values()), tmp_path, device)
    assert len(results) > 4000
    assert [
        name
        for name in differing(results, recorded)
        if not approximations.is_approximate(statements[name])
        or not approximations.agree(statements[name], results[name], recorded[name])
    ] == []


@pytest.mark.parametrize("device", ON_EVERY_GPU)
def test_matrix_instructions(device, tmp_path):
    assert differing(MATRIX.run(MATRIX.items(), tmp_path, device), MATRIX.recorded()) == []


@pytest.mark.parametrize("device", ON_EVERY_GPU)
def test_textures_and_surfaces(device, tmp_path):
    results, recorded = TEXTURES.run(TEXTURES.items(), tmp_path, device), TEXTURES.recorded()
    for name in differing(results, recorded):
        assert name.startswith(INEXACT_LOOKUPS)
        ours, theirs = (numpy.frombuffer(bytes.fromhex(each[name]), "<f4") for each in (results, recorded))
        if name.startswith("chosen level"):
            assert abs(ours - theirs).max() <= (0.5 if "cube" in name else 1 / 256), name
        elif name.endswith("special") or "cube" in name:
            assert (ours.view("<u4") != theirs.view("<u4")).sum() <= (
                1 if "special" in name else len(ours) // 8
            ), name
        else:
            assert abs(ours - theirs).max() <= abs(theirs).max() / 100, name
