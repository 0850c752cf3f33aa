"""Programs on whatever OpenCL device the loader finds. `make test-opencl` installs PoCL for them."""

from pathlib import Path

import pytest

from tests.support import OPENCL, ROOT, WAVE32, build, output_of, run, scalepy, skip_without

PROGRAMS = ROOT / "tests/programs"
PROMISES = Path(__file__).with_name("promises.cu")
QUICK = (
    "core/device_printf",
    "core/symbols",
    "warp/spin_lock",
    "math/atomic_rounding",
    "runtime/graph_capture",
)
# What these need is in the manual's list of limits.
BEYOND = {
    "api/between_processes": "memory is shared between processes",
    "api/child_launches": "kernels launch kernels",
    "api/memory": "it maps virtual memory",
    "core/printf_order": "the lanes of a warp print in step",
}


def programs():
    for source in sorted(PROGRAMS.glob("*/*.cu")):
        name = f"{source.parent.name}/{source.stem}"
        marks = [] if name in QUICK else [pytest.mark.slow]
        if name in BEYOND:
            marks.append(pytest.mark.skip(reason=BEYOND[name]))
        yield pytest.param(source, id=name, marks=marks)


@pytest.mark.parametrize("source", list(programs()))
def test_program(source, tmp_path):
    skip_without(OPENCL)
    program = build(source, tmp_path / source.stem, [OPENCL])
    assert output_of(program, OPENCL) == source.with_suffix(".expected").read_text()


def test_one_executable_keeps_cudas_promises_on_both_back_ends(tmp_path):
    skip_without(OPENCL)
    program = build(PROMISES, tmp_path / "promises", [OPENCL, WAVE32])
    for device in (OPENCL, WAVE32):
        assert output_of(program, device) == PROMISES.with_suffix(".expected").read_text(), device


def test_a_stuck_kernel_does_not_hold_up_the_exit(tmp_path):
    skip_without(OPENCL)
    program = build(PROMISES.with_name("stuck_at_exit.cu"), tmp_path / "stuck", [OPENCL])
    for arguments, printed in [([], "cudaErrorIllegalAddress\n"), (["endless"], "")]:
        done = run([program, *arguments], OPENCL)
        assert (done.returncode, done.stdout) == (3, printed + "destroyed\n"), done.stderr


def test_a_cpu_is_used_only_when_asked(tmp_path):
    skip_without(OPENCL)
    if "OpenCL GPU" in scalepy("doctor", "--quick").stdout:
        pytest.skip("this machine has an OpenCL GPU")
    program = build(PROMISES, tmp_path / "promises", [OPENCL])
    done = run(program, OPENCL, {"SCALEPY_BACKEND": ""})
    assert done.returncode == 1
    assert "is used only with SCALEPY_BACKEND=opencl" in done.stderr


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("k<<<1, 1>>>(p, 0);", "kernels launch kernels"),
        ("int *own = (int *)alloca(n); own[p[0]] = n; p[1] = own[p[2]];", "stack is allocated at run time"),
    ],
)
def test_the_rest_is_refused_at_its_line(body, reason, tmp_path):
    (tmp_path / "a.cu").write_text(f"__global__ void k(int *p, int n) {{\n{body}\n}}\nint main() {{}}")
    done = scalepy("nvcc", "--targets=spirv", "-rdc=true", "-lineinfo", "a.cu", cwd=tmp_path)
    assert done.returncode == 1
    assert "a.cu:2" in done.stderr
    assert reason in done.stderr
