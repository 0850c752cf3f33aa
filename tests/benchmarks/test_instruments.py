"""The two timers."""

import ctypes
import os
import subprocess
from pathlib import Path

import pytest

from benchmarks.rodinia import instruments
from benchmarks.rodinia.processes import Failure
from benchmarks.rodinia.records import HarnessError

# A runtime with a clock of its own, so that the totals are exact. Like a real one, it creates its context
# in whichever call comes first. Each part is a file, because --wrap acts only between files.
PARTS = {
    "runtime": """
        #include <string.h>
        #include <time.h>
        long ticks, ready;
        int clock_gettime(clockid_t id, struct timespec *t) { *t = (struct timespec){0, ticks}; return 0; }
        static int spend(long cost) { ticks += cost + (ready ? 0 : 5000); ready = 1; return 0; }
        int cudaFree(void *p) { return spend(p ? 3 : 0); }
        int cudaMalloc(void) { return spend(20); }
        int cudaDeviceReset(void) { spend(400); return ready = 0; }
        int cudaGetDevice(int *device) { return *device = 0; }
        int cudaGetDeviceProperties(char *name, int device) { strcpy(name, "Mock Card"); return spend(70); }
    """,
    "copies": """
        int cudaMalloc(void);
        int cudaMemcpy2DAsync(long a, long b, long c, long d, long e, long f, int g, long h) {
          return cudaMalloc() + cudaMalloc() + a + 10 * g + 100 * h;
        }
    """,
    "program": """
        extern long ticks;
        int cudaMalloc(void), cudaFree(void *), cudaDeviceReset(void);
        int cudaMemcpy2DAsync(long, long, long, long, long, long, int, long);
        int main(void) {
          cudaMalloc();
          ticks += 900000;
          cudaFree(&ticks);
          cudaDeviceReset();
          cudaMalloc();
          return cudaMemcpy2DAsync(1, 2, 3, 4, 5, 6, 7, 8) != 871;
        }
    """,
}


def test_the_call_timer_counts_calls_once_and_contexts_apart(tmp_path):
    for name, text in PARTS.items():
        (tmp_path / f"{name}.c").write_text(text)
    *timer, _, linker_options = instruments.build_call_timer(tmp_path)
    command = ["gcc", *(f"{name}.c" for name in PARTS), *timer, f"-Wl,{linker_options}", "-o", "program"]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=60)
    switches = {instruments.CALLS_VARIABLE: "calls", instruments.NAME_DEVICE_VARIABLE: "1"}
    subprocess.run(["./program"], cwd=tmp_path, env=os.environ | switches, check=True, timeout=60)

    reading = instruments.read_calls((tmp_path / "calls").read_text())
    counts = {name: entry["count"] for name, entry in reading.profile.items()}
    assert counts == {"cudaMalloc": 2, "cudaFree": 1, "cudaMemcpy2DAsync": 1}
    assert round(reading.seconds * 1e9) == 20 + 3 + 20 + 40
    assert round(reading.context_seconds * 1e9) == 5000 + 400 + 5000
    assert reading.device == "Mock Card"


def test_overlapping_kernels_are_counted_once():
    spans = ["kernel 500 510 b", "kernel 100 200 a", "kernel 120 130 b", "kernel 150 250 a"]
    reading = instruments.read_kernels("\n".join(spans))
    assert round(reading.seconds * 1e9) == 160
    assert reading.profile["a"] == {"count": 2, "seconds": pytest.approx(200e-9)}


@pytest.mark.parametrize("text", ["", "kernel 1 2 a\nerror CUPTI dropped 3 records", "kernel 5 0 unfinished"])
def test_an_incomplete_trace_is_a_failure_and_not_a_short_time(text):
    with pytest.raises(Failure, match="kernel timer"):
        instruments.read_kernels(text)


def test_the_kernel_timer_brings_its_own_cupti(tmp_path):
    library = tmp_path / "probes/libkernel_timer.so"
    if not instruments.build_kernel_timer(None, library):
        pytest.skip("CUPTI is not installed")
    moved = library.parent.rename(tmp_path / "moved")
    assert ctypes.CDLL(moved / library.name).InitializeInjection() == 1
    assert "libcupti.so" in Path("/proc/self/maps").read_text()


def test_a_named_toolkit_must_have_cupti(tmp_path):
    with pytest.raises(HarnessError, match="there is no CUPTI in"):
        instruments.build_kernel_timer(tmp_path, tmp_path / "timer.so")
