"""The instructions of sm_90. Each program's expected output is that of nvcc's build on an H200."""

from pathlib import Path

import pytest

from tests.support import WAVE32, WAVE64, build, needs_ptxas, nvcc, output_of, scalepy, targets_of

SOURCES = sorted(Path(__file__).parent.glob("*.cu"))


@pytest.fixture(autouse=True)
def capability(monkeypatch):
    monkeypatch.setenv("SCALEPY_COMPUTE_CAPABILITY", "9.0")


@pytest.mark.slow
@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_on_amd(source, tmp_path):
    program = build(source, tmp_path / "program", [WAVE32, WAVE64], ["-lcuda"])
    for device in (WAVE32, WAVE64):
        assert output_of(program, device) == source.with_suffix(".expected").read_text(), device


@needs_ptxas
@pytest.mark.slow
@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.stem)
def test_on_nvidia(source, tmp_path):
    nvcc("--targets=sm_90a", "-O2", source, "-lcuda", "-o", tmp_path / "program")
    if "sm_90" not in targets_of("nvidia"):
        pytest.skip("it builds, but this machine has no GPU of capability 9.0")
    assert output_of(tmp_path / "program", "nvidia") == source.with_suffix(".expected").read_text()


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        ("void __cluster_dims__(2) k() {}", "clusters of more than one block are not supported on AMD"),
        (
            'void k(int *p) { asm("multimem.st.relaxed.sys.global.b32 [%0], 1;" :: "l"(p)); }',
            "is not supported on AMD",
        ),
    ],
)
def test_the_rest_is_refused_at_its_line(kernel, message, tmp_path):
    (tmp_path / "a.cu").write_text(f"\n__global__ {kernel}\n")
    done = scalepy("nvcc", "--targets=gfx1100", "-c", "a.cu", cwd=tmp_path)
    assert done.returncode == 1
    assert "a.cu:2" in done.stderr
    assert message in done.stderr
