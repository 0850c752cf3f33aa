"""Faults in inline PTX are reported as clang would report them, for every target."""

import pytest

from tests.support import needs_ptxas, scalepy

TARGETS = ["gfx1100", pytest.param("sm_86", marks=needs_ptxas)]
FAULTS = {
    '"add.s32 %0 %0, 1;" : "+r"(x)': "expected ';'",
    '"addd.s32 %0, %0, 1;" : "+r"(x)': "did you mean 'add'?",
    '"add.s32.stat %0, %0, 1;" : "+r"(x)': "did you mean '.sat'?",
    '"add.s32 %0, %0;" : "+r"(x)': "takes 3 operands, not 2",
    '"add.s64 %0, %0, 1;" : "+r"(x)': 'use the constraint "l"',
    '"fma.f32 %0, %0, %0, %0;" : "+f"(y)': "needs a rounding modifier",
    '"mov.b32 %0, nobody;" : "=r"(x)': "undeclared name 'nobody'",
}


def compile(tmp_path, target, statements, before=""):
    lines = "".join(f"  asm volatile({statement});\n" for statement in statements)
    (tmp_path / "a.cu").write_text(f"{before}__global__ void k(int x, float y) {{\n{lines}}}\n")
    return scalepy("nvcc", f"--targets={target}", "-c", "a.cu", cwd=tmp_path)


@pytest.mark.parametrize("target", TARGETS)
def test_all_faults_are_reported_at_once(tmp_path, target):
    done = compile(tmp_path, target, FAULTS)
    reports = done.stderr.split("a.cu:")[1:]
    assert done.returncode == 1
    assert len(reports) == len(FAULTS)
    for line, (report, message) in enumerate(zip(reports, FAULTS.values(), strict=True), 2):
        assert report.startswith(f"{line}:")
        assert message in report
        assert "^" in report


@pytest.mark.parametrize("target", TARGETS)
def test_code_that_is_not_emitted_is_not_judged(tmp_path, target):
    assert compile(tmp_path, target, [], '__device__ void unused() { asm("nonsense;"); }\n').returncode == 0


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("gfx942", "not supported on AMD"),
        pytest.param("sm_86", "needs sm_90", marks=needs_ptxas),
        pytest.param("sm_90a", None, marks=needs_ptxas),
    ],
)
def test_newer_instruction(tmp_path, target, message):
    done = compile(tmp_path, target, ['"multimem.st.relaxed.sys.global.b32 [%0], 1;" :: "l"(0ll)'])
    assert (done.returncode == 0) == (message is None)
    assert message is None or ("a.cu:2:" in done.stderr and message in done.stderr)


@pytest.mark.parametrize("target", TARGETS)
def test_warnings(tmp_path, target):
    statements = ['".reg .b32 loose;"', '"ld.shared.b32 %0, [%1];" : "=r"(x) : "l"(&cell)']
    done = compile(tmp_path, target, statements, "__shared__ int cell; ")
    assert done.returncode == 0
    assert done.stderr.count("warning:") == 2
    assert "braces" in done.stderr
    assert "generic" in done.stderr
