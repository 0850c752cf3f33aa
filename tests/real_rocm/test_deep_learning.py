"""With REAL_ROCM_LIBRARIES="libmiopen librccl": cuDNN on the real MIOpen, and NCCL on the real RCCL."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from scalepy.tools.launch import Device
from tests.support import ROOT, WAVE32, WAVE64, build, output_of, run

HERE = Path(__file__).parent
HIP = Path(os.environ.get("SCALEPY_EMULATOR_HIP", "/nowhere/hip"))

# RCCL stays on the loopback interface, and takes little memory.
RCCL_SETTINGS = {
    "NCCL_SOCKET_IFNAME": "lo",
    "NCCL_IB_DISABLE": "1",
    "NCCL_RAS_ENABLE": "0",
    "NCCL_MAX_NCHANNELS": "1",
    "NCCL_BUFFSIZE": "262144",
    "RCCL_MSCCL_ENABLE": "0",
    "RCCL_MSCCLPP_ENABLE": "0",
    "RCCL_USE_ROCM_SMI_LIB": "1",
    "HSA_NO_SCRATCH_RECLAIM": "1",
    "SCALEPY_EMULATOR_DEADLOCK_SECONDS": "0",
}
AS_BETWEEN_MACHINES = {"NCCL_SHM_DISABLE": "1", "NCCL_P2P_DISABLE": "1"}


def needs(soname):
    return pytest.mark.skipif(not HIP.with_name(soname).exists(), reason=f"the real {soname} is not in use")


def with_first(variable, path, device):
    return {variable: f"{path}:{Device.parse(device).environment().get(variable, '')}"}


def run_and_list_kernels(command, device, settings):
    done = run(command, device, settings | {"SCALEPY_EMULATOR_COUNTS": "-"}, timeout=900)
    assert done.returncode == 0, done.stderr[-2000:]
    return done.stdout, [
        json.loads(line)["kernel"] for line in done.stderr.splitlines() if line.startswith("{")
    ]


@needs("libMIOpen.so.1")
@pytest.mark.parametrize("device", [WAVE32, WAVE64])
def test_miopen_gives_what_our_kernels_give(tmp_path, device):
    program = build(HERE / "miopen.cu", tmp_path / "program", [WAVE32, WAVE64])
    # hipRTC opens HIP by the name that only Debian's package for developers has.
    (tmp_path / "libamdhip64.so").symlink_to(HIP)
    settings = dict.fromkeys(["MIOPEN_USER_DB_PATH", "MIOPEN_CUSTOM_CACHE_DIR"], str(tmp_path))
    printed, kernels = run_and_list_kernels(
        program, device, settings | with_first("LD_LIBRARY_PATH", tmp_path, device)
    )
    assert printed == output_of(program, device, {"SCALEPY_LIBRARIES": "own"})
    assert sum("scalepy" not in kernel for kernel in kernels) >= 12


@needs("librccl.so.1")
@pytest.mark.parametrize(
    ("check", "settings"),
    [
        ("one_thread", {}),
        ("processes", {}),
        ("a_rank_dies", {}),
        ("a_rank_dies", AS_BETWEEN_MACHINES),
        ("a_rank_leaves", {}),
    ],
)
def test_rccl_on_two_gpus(tmp_path, check, settings):
    device, stand_in = f"{WAVE32},gfx1100", tmp_path / "librocm_smi64.so.7"
    program = build(ROOT / "tests/libraries/collectives.cu", tmp_path / "program", [WAVE32, WAVE64])
    subprocess.run(["gcc", "-w", "-shared", "-fPIC", HERE / "rocm_smi.c", "-o", stand_in], check=True)
    printed, kernels = run_and_list_kernels(
        [program, check], device, RCCL_SETTINGS | settings | with_first("LD_LIBRARY_PATH", tmp_path, device)
    )
    assert printed == "done\n"
    if check != "a_rank_leaves":
        assert any("ncclDevKernel" in kernel or "rccl" in kernel for kernel in kernels), set(kernels)
