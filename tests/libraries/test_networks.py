"""cuDNN against PyTorch's operators for the CPU. They need `pip install torch nvidia-cudnn-frontend`."""

import sys
from pathlib import Path

import pytest

from scalepy.toolchain.folders import native_file
from scalepy.tools.launch import Device
from tests.libraries.shared import shared_libraries
from tests.support import DEVICES, output_of, package_folder, skip_without

HERE = Path(__file__).parent
SEEDS = "0", "12"
pytestmark = [pytest.mark.xdist_group("networks"), pytest.mark.slow]


@pytest.mark.parametrize("device", DEVICES)
def test_the_classic_api(device):
    package_folder("torch")
    command = [sys.executable, HERE / "dnn_checks.py", shared_libraries("cudnn"), *SEEDS]
    assert output_of(command, device, {"SCALEPY_LIBRARIES": "own"}) == "done\n"


@pytest.mark.parametrize("device", DEVICES)
def test_the_frontends_graphs(device, tmp_path):
    package_folder("torch")
    package_folder("cudnn")
    skip_without(device)
    # The frontend opens these by name.
    (tmp_path / "libcudnn.so.9").symlink_to(library := shared_libraries("cudnn"))
    (tmp_path / "libcudart.so.13").symlink_to(native_file("libscalepy_cudart.so.1"))
    if device != "nvidia":
        (tmp_path / "libcuda.so.1").symlink_to(native_file("libscalepy_cuda.so.1"))
    path = f"{tmp_path}:{Device.parse(device).environment().get('LD_LIBRARY_PATH', '')}"
    command = [sys.executable, HERE / "dnn_graph_checks.py", library, *SEEDS]
    assert output_of(command, device, {"SCALEPY_LIBRARIES": "own", "LD_LIBRARY_PATH": path}) == "done\n"
