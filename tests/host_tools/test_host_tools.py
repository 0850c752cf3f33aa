"""Host code in a CUDA source works with g++'s OpenMP, coverage and sanitizers."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.support import WAVE32, nvcc, scalepy

HERE = Path(__file__).parent
slow = pytest.mark.slow


def host_output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, timeout=60, **options).stdout


@pytest.mark.parametrize("level", ["-O0", pytest.param("-O2", marks=slow)])
def test_openmp(level, tmp_path):
    """openmp.expected is what the program prints when g++ builds all of it."""
    # A second object with OpenMP, whose copy of the bridge must not clash with the first's.
    (tmp_path / "second.cu").write_text(
        "void unused() {\n#pragma omp parallel\n#pragma omp task\nrand();\n}\n"
    )
    flags = ["--targets=gfx1100", level, "-Xcompiler=-fopenmp", "-c"]
    assert nvcc(*flags, HERE / "openmp.cu", "second.cu", cwd=tmp_path).stderr == ""
    inputs = ["second.o", "openmp.o", HERE / "openmp_partner.cpp"]
    host_output("g++", "-fopenmp", *inputs, "-o", "a", cwd=tmp_path)
    environment = dict(os.environ, OMP_CANCELLATION="true", OMP_WAIT_POLICY="passive")
    assert host_output(tmp_path / "a", env=environment) == (HERE / "openmp.expected").read_text()


def test_coverage(tmp_path):
    source = HERE / "covered.cu"
    (tmp_path / "other.cpp").write_text("int in_gccs_object(int number) { return number; }\n")
    (tmp_path / "objects").mkdir()
    nvcc("--targets=gfx1100", "-Xcompiler=--coverage", "-c", source, "-o", "objects/a.o", cwd=tmp_path)
    nvcc("--targets=gfx1100", "-Xcompiler=--coverage", "-c", "other.cpp", cwd=tmp_path)
    nvcc("--targets=gfx1100", "-Xcompiler=--coverage", "objects/a.o", "other.o", "-o", "a", cwd=tmp_path)
    for _ in range(2):
        host_output(tmp_path / "a")

    def counts(data, name):
        report = json.loads(host_output("gcov", "--stdout", "--json-format", data, cwd=tmp_path))
        (file,) = (file for file in report["files"] if file["file"].endswith(name))
        return {line["line_number"]: line["count"] for line in file["lines"]}

    comments = (line.rpartition("  // ")[2] for line in source.read_text().splitlines())
    expected = {number: int(comment) for number, comment in enumerate(comments, 1) if comment.isdigit()}
    counted = counts("objects/a.gcda", "covered.cu")
    assert {number: counted.get(number) for number in expected} == expected
    assert counts("other.gcda", "other.cpp") == {1: 8}


ADDRESS = {"overrun": "global-buffer-overflow", "mismatch": "alloc-dealloc-mismatch", "leak": "leaked in"}


@pytest.mark.parametrize(
    ("sanitizer", "reports"),
    [
        ("address", ADDRESS),
        pytest.param("thread", {"race": "data race"}, marks=slow),
        pytest.param("undefined", {"overflow": "signed integer overflow"}, marks=slow),
    ],
)
def test_sanitizer(sanitizer, reports, tmp_path):
    program = tmp_path / "a"
    nvcc("--targets=gfx1100", "-g", f"-Xcompiler=-fsanitize={sanitizer}", HERE / "faulty.cu", "-o", program)
    done = scalepy("run", "--device", WAVE32, "--", program, "none")
    assert (done.returncode, done.stdout, done.stderr) == (0, "6\n", "")
    for mistake, report in reports.items():
        log = scalepy("run", "--device", WAVE32, "--", program, mistake).stderr
        assert report in log
        assert "faulty.cu:" in log


def test_random_numbers_take_no_logarithm(tmp_path):
    """g++ works out the two that libstdc++ asks for with each number."""
    (tmp_path / "a.cu").write_text("""
        #include <random>
        float draw(std::mt19937 &engine) { return std::uniform_real_distribution<float>(-1, 1)(engine); }""")
    nvcc("--targets=gfx1100", "-O2", "-c", "a.cu", cwd=tmp_path)
    assert "logl" not in host_output("nm", "--undefined-only", tmp_path / "a.o")
