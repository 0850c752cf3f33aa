"""The runtime, built with a sanitizer, under many threads."""

import subprocess

import pytest

from tests.support import ROOT, WAVE32, build, run

OPTIONS = {
    # HIP and the emulator are not instrumented, so their own ordering is invisible.
    "thread": {
        "TSAN_OPTIONS": "ignore_noninstrumented_modules=1 suppressions="
        + str(ROOT / "tests/thread_sanitizer.txt")
    },
    # The LLVM in ROCm replaces a thread's signal stack, which AddressSanitizer would then try to unmap.
    "address": {
        "ASAN_OPTIONS": "verify_asan_link_order=0 detect_leaks=0 protect_shadow_gap=0 use_sigaltstack=0"
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("sanitizer", OPTIONS)
def test_many_threads(sanitizer, tmp_path):
    flag = f"-fsanitize={sanitizer}"
    configure = ["-DSCALEPY_LIBRARIES=runtime", f"-DCMAKE_CXX_FLAGS={flag} -g1"]
    subprocess.run(["cmake", "-S", ROOT, "-B", tmp_path, *configure], check=True)
    subprocess.run(["cmake", "--build", tmp_path, "-j2", "--target", "cudart_static"], check=True)
    program = build(ROOT / "tests/programs/api/many_threads.cu", tmp_path / "a.o", flags=["-c"])
    runtime = tmp_path / "libs/runtime/libcudart_static.a"
    subprocess.run(
        ["g++", flag, f"-static-lib{sanitizer[0]}san", program, runtime, "-o", tmp_path / "a"], check=True
    )
    done = run(["setarch", "-R", tmp_path / "a"], WAVE32, OPTIONS[sanitizer])
    assert (done.returncode, done.stdout, done.stderr) == (0, "done\n", "")
