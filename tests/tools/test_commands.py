"""scan, doctor and tracing."""

import json
import os
from pathlib import Path

from tests.support import ROOT, WAVE32, scalepy

UNSUPPORTED = """#include <cudnn.h>
#include <cuda_fp16.h>
// cudaGraphicsMapResources() in a comment
static int cudaCheck(int status) { return status; }
void f() {
  cudaCheck(cudaMalloc(0, 0));
  cudaGraphicsMapResources(1, 0);
  cublasSgemm(), cublasSgbmv();
  asm("add.s32 %0, %0, 1;\\n\\t"
      "wgmma.fence.sync.aligned;");
}
"""


def test_scan(tmp_path):
    (tmp_path / "a.cu").write_text(UNSUPPORTED)
    done = scalepy("scan", ".", cwd=tmp_path)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "a.cu:1: the header cudnn.h is not provided",
        "a.cu:7: cudaGraphicsMapResources is not supported",
        "a.cu:8: cublasSgbmv is not supported",
        "a.cu:10: the PTX instruction wgmma.fence.sync.aligned is not supported on AMD GPUs",
    ]


def test_scan_knows_the_libraries(tmp_path):
    ours = ["cublasIdamax_64", "cublasHSSgemvBatched_64", "cublasZgemm3m", "cusparseCsrGet"]
    theirs = [
        "cublasZdrot",
        "cublasSgbmv_v2_64",
        "cublasLtEmulationDescInit",
        "cusparseSpSV_solve",
        "cusparseDgtsv2",
    ]
    (tmp_path / "a.cu").write_text("".join(f"{name}();\n" for name in ours + theirs))
    assert [line.split()[1] for line in scalepy("scan", tmp_path).stdout.splitlines()] == theirs


def test_scan_finds_nothing_in_programs_that_run():
    done = scalepy("scan", ROOT / "tests/programs")
    assert (done.returncode, done.stdout) == (0, "")


def test_doctor():
    done = scalepy("doctor", "--json", "--quick")
    findings = json.loads(done.stdout)["findings"]
    assert done.returncode == 0
    assert any(each["subject"].startswith("a kernel on") and each["state"] == "ok" for each in findings)
    assert str(Path.home()) not in done.stdout
    assert str(ROOT) not in done.stdout


def test_trace(tmp_path):
    options = ["--trace", "--timeline", tmp_path / "timeline", "--save-modules", tmp_path / "modules"]
    done = scalepy("run", "--device", WAVE32, *options, ROOT / "examples/histogram.cu")
    events = json.loads((tmp_path / "timeline").read_text().rstrip(",\n") + "]")
    assert done.returncode == 0
    assert [line.split()[1].partition("(")[0] for line in done.stderr.splitlines()] == [
        event["name"] for event in events
    ]
    assert "cudaLaunchKernel" in {event["name"] for event in events}
    assert "gfx1100" in scalepy("inspect", next((tmp_path / "modules").iterdir())).stdout


def test_only_failing_calls_are_explained(tmp_path):
    (tmp_path / "a.cu").write_text("int main() { cudaFree(0); cudaSetDevice(42); }")
    done = scalepy("run", "--device", WAVE32, tmp_path / "a.cu", env=os.environ | {"SCALEPY_TRACE": "errors"})
    assert done.stderr.startswith("scalepy: cudaSetDevice(42) = cudaErrorInvalidDevice: ")
    assert done.stderr.count("\n") == 1
