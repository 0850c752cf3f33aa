"""The programs in a toolkit's bin, called as scripts call them."""

import ctypes
import subprocess

import pytest

from scalepy.formats import fatbin
from scalepy.toolchain import gpus, toolkit
from tests.support import needs_ptxas, scalepy

PTX = ".version 8.0\n.target sm_75\n.address_size 64\n.visible .entry nothing() { ret; }\n"
without_gpus = pytest.mark.skipif(gpus.nvidia_gpus() or gpus.amd_gpus(), reason="this machine has a GPU")


def call(name, *arguments, targets=("gfx1100",), status=0, **options):
    command = [toolkit.toolkit(targets) / "bin" / name, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
    return done.stdout + done.stderr


def test_bin2c(tmp_path):
    data = bytes(range(255, 200, -1))
    (tmp_path / "data").write_bytes(data)
    text = call("bin2c", "-n", "words", "-t", "longlong", "-l", "-p", "0,0x7", "-a", 64, tmp_path / "data")
    library = tmp_path / "data.so"
    subprocess.run(["gcc", "-shared", "-xc", "-", "-o", library], input=text, text=True, check=True)
    loaded = ctypes.CDLL(library)
    assert ctypes.c_uint32.in_dll(loaded, "wordsLength").value == 8
    assert (ctypes.c_char * 64).in_dll(loaded, "words").raw == data + b"\0\7" + bytes(7)


def test_ptxas_and_cuobjdump(tmp_path):
    (tmp_path / "k.ptx").write_text(PTX)
    assert "occupancy of 16 of 16" in call(
        "ptxas", "-arch=sm_86", "-O3", "-v", "k.ptx", "-o", "k", cwd=tmp_path
    )
    assert call("cuobjdump", "-lelf", tmp_path / "k") == "ELF file    1: k.1.gfx1100.hsaco\n"
    dump = call("cuobjdump", "-sass", "-res-usage", tmp_path / "k")
    assert "arch = gfx1100" in dump and "Function : nothing" in dump and "s_endpgm" in dump and "REG:" in dump
    call("cuobjdump", "-xelf", "all", "k", cwd=tmp_path)
    (image,) = fatbin.unpack((tmp_path / "k").read_bytes())
    assert (tmp_path / "k.1.gfx1100.hsaco").read_bytes() == image.code
    assert "holds no device code" in call("cuobjdump", "-ptx", tmp_path / "k.ptx", status=1)


@needs_ptxas
def test_ptxas_for_nvidia(tmp_path):
    (tmp_path / "k.ptx").write_text(PTX)
    call("ptxas", "-arch", "sm_90", "k.ptx", "-o", "k.cubin", targets=(), cwd=tmp_path)
    assert (tmp_path / "k.cubin").read_bytes().startswith(b"\x7fELF")


@without_gpus
def test_device_query():
    assert call("__nvcc_device_query") == "86"
    assert "no GPU was found" in call("__nvcc_device_query", targets=(), status=1)


@without_gpus
@pytest.mark.slow
def test_nvidia_smi():
    query = "--query-gpu=index,compute_cap,memory.total,pstate"
    assert call("nvidia-smi", query, "--format=csv") == (
        "index, compute_cap, memory.total [MiB], pstate\n0, 8.6, 16384 MiB, [N/A]\n"
    )
    assert "CUDA Version: 13.0" in call("nvidia-smi")
    assert "not a field" in call("nvidia-smi", "--query-gpu=colour", "--format=csv", status=1)
    two = ["run", "--device", "emulator:gfx1100,gfx942", "--", toolkit.toolkit() / "bin/nvidia-smi"]
    assert [line[:6] for line in scalepy(*two, "-L").stdout.splitlines()] == ["GPU 0:", "GPU 1:"]
    assert scalepy(*two, "-i", "1", query, "--format=csv,noheader,nounits").stdout == "1, 8.6, 16384, [N/A]\n"
