"""The host's conversions between floats and halves, against NumPy's."""

import subprocess

import numpy

from tests.support import nvcc

PROGRAM = r"""
#include <cuda_fp16.h>
#include <cstdio>
int main() {
  for (float value; fread(&value, sizeof value, 1, stdin);) {
    const __half narrow = __float2half(value);
    const float again = __half2float(narrow);
    fwrite(&narrow, sizeof narrow, 1, stdout), fwrite(&again, sizeof again, 1, stdout);
  }
}
"""


def test_every_half_and_every_tie(tmp_path):
    halves = numpy.arange(0x7C00, dtype="<u2").view("<f2").astype("<f4")
    ties = (halves + numpy.append(halves[1:], numpy.float32(65536))) / 2
    points = numpy.concatenate([halves, ties]).view("<u4")
    around = numpy.concatenate([points, points + 1, points[1:] - 1]).view("<f4")
    values = numpy.concatenate([around, -around, numpy.array([65536, 1e30, numpy.inf], "<f4")])
    (tmp_path / "a.cu").write_text(PROGRAM)
    nvcc("--targets=gfx1100", "-O2", tmp_path / "a.cu", "-o", tmp_path / "a")
    printed = subprocess.run(tmp_path / "a", input=values.tobytes(), capture_output=True, check=True).stdout
    results = numpy.frombuffer(printed, [("narrow", "<f2"), ("again", "<f4")])
    with numpy.errstate(over="ignore"):
        expected = values.astype("<f2")
    assert results["narrow"].tobytes() == expected.tobytes()
    assert results["again"].tobytes() == expected.astype("<f4").tobytes()
