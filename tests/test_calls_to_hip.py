"""Settings whose effect only real GPUs show must at least reach HIP, whose log names its calls."""

from tests.support import WAVE32, build, run

SOURCE = """
int main() {
  return cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync) || cudaFree(nullptr) ||
         cudaSetDeviceFlags(cudaDeviceScheduleYield) || cudaDeviceEnablePeerAccess(1, 0) ||
         cudaDeviceDisablePeerAccess(1) || cudaDeviceEnablePeerAccess(1, 0) || cudaDeviceReset();
}
"""


def test_waiting_and_peer_access(tmp_path):
    (tmp_path / "a.cu").write_text(SOURCE)
    program = build(tmp_path / "a.cu", tmp_path / "a", [WAVE32])
    done = run(program, "emulator:gfx1100,gfx1100", {"AMD_LOG_LEVEL": "3"})
    assert done.returncode == 0
    assert done.stderr.count("hipSetDeviceFlags ( 4 )") == done.stderr.count("hipSetDeviceFlags ( 2 )") == 1
    assert done.stderr.count("hipDeviceDisablePeerAccess ( 1 )") == 2
