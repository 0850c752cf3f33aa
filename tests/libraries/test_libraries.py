"""Our kernels against SciPy, and our calls into ROCm's libraries against AMD's declarations."""

import re
import sys
from pathlib import Path

import pytest

from scalepy.toolchain.folders import HEADERS, LIBRARY_SOURCES
from tests.abi.declarations import syntax_tree
from tests.libraries import recorder
from tests.libraries.shared import shared_libraries
from tests.support import DEVICES, HARDWARE, WAVE32, build, output_of, run

HERE = Path(__file__).parent
pytestmark = pytest.mark.xdist_group("libraries")


@pytest.fixture(scope="module")
def library():
    return shared_libraries("cublas", "cublasLt", "cufft")


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rocm")
    recorder.build(
        folder,
        r"^hip(blasLt|fft)|Create|Destroy|Set(Stream|\w+Mode)$|(Sgemm|Strsm|GemmEx|Caxpy_64|DotEx)$",
    )
    return {"SCALEPY_ROCM_LIBRARIES": str(folder)}


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("check", ["gemm", "vectors", "trsm", "epilogues", "fft"])
def test_against_scipy(library, check, device):
    command = [sys.executable, HERE / "against_scipy.py", library, check]
    assert output_of(command, device, {"SCALEPY_LIBRARIES": "own"}) == "done\n"


@pytest.fixture(scope="module")
def large_products(tmp_path_factory):
    return build(HERE / "large_products.cu", tmp_path_factory.mktemp("large") / "program", flags=["-lcublas"])


@pytest.mark.parametrize("device", DEVICES)
def test_large_products(large_products, device):
    sizes = (389, 520, 333) if device in HARDWARE else (133, 130, 107)
    assert output_of([large_products, *sizes], device, {"SCALEPY_LIBRARIES": "own"}) == "done\n"


@pytest.fixture(scope="module")
def beyond_our_kernels(tmp_path_factory):
    return build(HERE / "beyond_our_kernels.cu", tmp_path_factory.mktemp("beyond") / "program")


def test_other_calls_name_themselves(beyond_our_kernels):
    done = run(beyond_our_kernels, WAVE32)
    assert re.findall(r"status (\d+)", done.stdout) == ["10", "15", "103"]
    assert re.findall(r"scalepy: (\w+) is not supported", done.stderr) == [
        "cusparseCreateColorInfo",
        "cublasLtMatmul",
        "curandGetScrambleConstants32",
    ]


def test_other_calls_go_to_nvidia(beyond_our_kernels):
    assert output_of(beyond_our_kernels, "nvidia") == (HERE / "beyond_our_kernels.expected").read_text()


def test_calls_into_rocm(library, recording):
    printed = output_of([sys.executable, HERE / "rocm_calls.py", library], WAVE32, recording)
    lines = set(printed.splitlines())
    assert set((HERE / "rocm_calls.expected").read_text().splitlines()) - lines == set()
    assert "unknown" not in printed


def test_what_rocm_declines_goes_to_our_kernels(library, recording):
    command = [sys.executable, HERE / "rocm_calls.py", library]
    assert "by our kernels is 4.0" in output_of(command, WAVE32, recording | {"hipblasSgemm": "7"})
    assert "AssertionError: cublasSgemm_v2" in run(command, WAVE32, recording | {"hipblasSgemm": "5"}).stderr


def test_constants_are_rocms():
    theirs = {
        name: each.value
        for type in recorder.enumerations().values()
        for name, each in type.__members__.items()
    }
    text = "".join(path.read_text() for path in LIBRARY_SOURCES.glob("*/rocm_constants.h"))
    ours = re.findall(r"(\w+) = (\d+);", text)
    assert len(ours) > 50
    assert [name for name, value in ours if theirs[name] != int(value)] == []


def test_blas_prototypes_are_rocms():
    def kind(type):
        if "*" in type or "Handle" in type:
            return "pointer"
        return (
            re.sub("^(cublas|hipblas|cuda|hip)", "", type)
            .replace("Stride", "long long")
            .replace("int64_t", "long long")
        )

    theirs, compared = recorder.prototypes("hipblas"), 0
    for node in syntax_tree("#include <cublas_api.h>", [f"-I{HEADERS}"]):
        name = "hip" + node.get("name", "")[2:].replace("_v2", "")
        if node["kind"] == "FunctionDecl" and name in theirs and not re.search("[GS]et[A-Z]|Status", name):
            ours = [kind(each["type"]["qualType"]) for each in node["inner"]]
            assert ours == [kind(type) for type, _ in theirs[name]], name
            compared += 1
    assert compared > 380
