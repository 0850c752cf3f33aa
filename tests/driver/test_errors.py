"""Bad input gives one clear message, a failing status, no traceback and no output."""

import re
import subprocess
import sys

import pytest

from tests.support import WAVE32, build, nvcc, run, scalepy

KERNEL = "__global__ void k(int *p) { *p = 1; }\nint main() { k<<<1, 1>>>(0); return cudaGetLastError(); }\n"
NESTED = "__global__ void child() {}\n__global__ void k() { child<<<1, 1>>>(); }\n"


@pytest.mark.parametrize(
    ("source", "arguments", "message"),
    [
        (KERNEL, ["missing.cu"], "missing.cu: no such file"),
        (KERNEL, ["a.cu", "--frobnicate"], "--frobnicate"),
        (KERNEL, ["a.cu", "--targets=gfx9999"], "gfx9999"),
        (KERNEL, ["a.cu", "-std=c++42"], "c++42"),
        (KERNEL, ["a.cu", "-ccbin", "no-such-compiler"], "no-such-compiler"),
        (
            "int main() {\n  return nobody;\n}\n",
            ["a.cu"],
            "a.cu:2:10: error: use of undeclared identifier 'nobody'",
        ),
        (
            "__device__ int f();\n__global__ void k(int *p) { *p = f(); }\n",
            ["a.cu"],
            "a.cu:2:34: error: device function 'f()'",
        ),
        (
            "__global__ void k() {}\nint main() { k << <1, 1 >> > ();   nobody; }\n",
            ["a.cu"],
            "a.cu:2:36: error: use of undeclared",
        ),
        (NESTED, ["a.cu"], "a.cu:2:28: error: a kernel can be launched from device code only with -rdc"),
        ('__global__ void k(char *p) { asm("exit%0;" :: "C"(p)); }', ["a.cu"], "must be constant text"),
    ],
)
def test_message(tmp_path, source, arguments, message):
    (tmp_path / "a.cu").write_text(source)
    done = scalepy("nvcc", "--targets=gfx1100,gfx942", *arguments, "-o", "out", cwd=tmp_path)
    assert done.returncode > 0
    assert message in done.stderr
    assert done.stderr.count("error:") == 1
    assert "Traceback" not in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.cu"]


def test_a_step_that_is_stopped_as_it_starts_prints_nothing():
    script = """if True:
        import os, signal, sys
        from scalepy.toolchain.system.processes import Children
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
        os.register_at_fork(after_in_child=lambda: signal.raise_signal(signal.SIGTERM))
        children = Children()
        children.start("step", lambda: 0)
        print(children.wait())
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("('step', -15, b'')\n", "")


def test_a_failed_compile_keeps_the_earlier_output(tmp_path):
    (tmp_path / "a.cu").write_text("nonsense")
    (tmp_path / "a.o").write_text("earlier")
    assert scalepy("nvcc", "--targets=gfx1100", "-c", "a.cu", cwd=tmp_path).returncode > 0
    assert (tmp_path / "a.o").read_text() == "earlier"


def test_no_image_for_the_gpu(tmp_path):
    (tmp_path / "a.cu").write_text(KERNEL)
    done = run(build(tmp_path / "a.cu", tmp_path / "a", ["emulator:gfx942"]), WAVE32)
    assert done.returncode == 209  # cudaErrorNoKernelImageForDevice
    assert "gfx942" in done.stderr
    assert "gfx1100" in done.stderr


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: b"// caf\xe9\n" + text.rstrip().encode(),
    ],
)
def test_sources_as_people_save_them(tmp_path, save):
    folder = tmp_path / 'it\'s $(a) "földer"'
    folder.mkdir()
    text = '#include <cstdio>\n__global__ void k() { printf("hi\\n"); }\n'
    text += "int main() { k << <1, 1 >> > (); cudaDeviceSynchronize(); }\n"
    (folder / "a b.cu").write_bytes(save(text))
    nvcc("--targets=gfx1100", folder / "a b.cu", "-o", folder / "a")
    assert run(folder / "a", WAVE32).stdout == "hi\n"


def test_output_is_the_same_every_time(tmp_path):
    (tmp_path / "a.cu").write_text(KERNEL)
    for name in ("first.o", "second.o"):
        nvcc("--targets=gfx1100,gfx942", "-c", "a.cu", "-o", name, cwd=tmp_path)
    assert (tmp_path / "first.o").read_bytes() == (tmp_path / "second.o").read_bytes()


@pytest.mark.parametrize(
    ("space", "passes"),
    [("__device__", True), ("__global__", True), ("__host__ __device__", False), ("", False)],
)
def test_the_host_compilers_werror_spares_device_functions(tmp_path, space, passes):
    functions = "".join(f"{space} void f{count}(int idle) {{\n  int unused;\n}}\n" for count in range(15))
    (tmp_path / "a.cu").write_text("class Private { int field; };\n" + functions)
    done = scalepy(
        "nvcc", "--targets=gfx1100", "-Xcompiler=-Wall,-Wextra,-Werror", "-c", "a.cu", cwd=tmp_path
    )
    assert (done.returncode == 0) == (tmp_path / "a.o").exists() == passes, done.stderr
    assert ("error: unused variable" in done.stderr) != passes


@pytest.mark.parametrize(("flags", "named"), [([], ["on_host"]), (["-w"], [])])
def test_the_host_compilers_warnings_are_about_host_code(tmp_path, flags, named):
    (tmp_path / "a.cu").write_text("__global__ void k() { int on_device; }\nvoid f() { int on_host; }\n")
    done = nvcc("--targets=gfx1100", *flags, "-Xcompiler=-Wall", "-c", "a.cu", cwd=tmp_path)
    assert re.findall(r"unused variable '(\w+)'", done.stderr) == named


def test_extra_semicolons_are_reported_where_gcc_reports_them(tmp_path):
    (tmp_path / "a.cu").write_text("void f() {};\nstruct A { void g() {}; };\n")
    done = nvcc("--targets=gfx1100", "-Xcompiler=-Wextra-semi", "-c", "a.cu", cwd=tmp_path)
    assert re.findall(r"a.cu:(\d+):\d+: warning", done.stderr) == ["2"]
