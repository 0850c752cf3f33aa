"""doctor and tracing."""

import json
import os
from pathlib import Path

from tests.support import ROOT, WAVE32, scalepy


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
        event["name"] for event in events if event.get("cat") == "call"
    ]
    assert "cudaLaunchKernel" in {event["name"] for event in events}
    assert "gfx1100" in scalepy("inspect", next((tmp_path / "modules").iterdir())).stdout


def test_only_failing_calls_are_explained(tmp_path):
    (tmp_path / "a.cu").write_text("int main() { cudaFree(0); cudaSetDevice(42); }")
    done = scalepy("run", "--device", WAVE32, tmp_path / "a.cu", env=os.environ | {"SCALEPY_TRACE": "errors"})
    assert done.stderr.startswith("scalepy: cudaSetDevice(42) = cudaErrorInvalidDevice: ")
    assert done.stderr.count("\n") == 1
