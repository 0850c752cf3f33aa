"""Generated programs print the same under scalepy and under nvcc."""

import os
import shutil

import pytest

from tests.differential import comparison
from tests.support import skip_without, targets_of


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("nvcc"), reason="NVIDIA's nvcc is not installed")
def test_generated_programs(tmp_path):
    skip_without("nvidia")
    comparison.build(tmp_path, range(2000), ",".join(targets_of("nvidia")), os.cpu_count())
    report = comparison.compare(tmp_path, [], os.cpu_count())
    assert report.is_clean, str(report)
