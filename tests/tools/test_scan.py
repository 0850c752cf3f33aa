"""`scalepy scan` reports what would fail, and nothing else."""

import pytest

from scalepy.driver.libraries import records
from scalepy.tools import known_names
from scalepy.tools.scan import scan
from tests.support import ROOT, scalepy

UNSUPPORTED = """#include <cutensor.h>
#include <cuda_fp16.h>
// cudaGraphicsMapResources() in a comment
static int cudaCheck(int status) { return status; }
void f() {
  cudaCheck(cudaMalloc(0, 0));
  cudaGraphicsMapResources(1, 0);
  cublasSgbmv(), cublasUint8gemmBias();
  asm("add.s32 %0, %0, 1;\\n\\t"
      "tcgen05.fence::before_thread_sync;");
}
"""


def test_the_command(tmp_path):
    (tmp_path / "a.cu").write_text(UNSUPPORTED)
    done = scalepy("scan", ".", cwd=tmp_path)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "a.cu:1: the header cutensor.h is not provided",
        "a.cu:7: cudaGraphicsMapResources is not supported",
        "a.cu:8: cublasUint8gemmBias is not supported",
        "a.cu:10: the PTX instruction tcgen05.fence::before_thread_sync is not supported on AMD GPUs",
    ]


@pytest.mark.parametrize(
    ("source", "reported"),
    [
        ("cuCrealf(z); nvtxRangePushEx(&a); cublasIdamax_64(); cusolverDnZheevd(); curand_normal(s);", []),
        ("int n = CUBLASLT_MATMUL_TILE_8x8;", []),
        ("cublasLtEmulationDescInit(d);", ["cublasLtEmulationDescInit"]),
        ("if (ok && cusolverSpDcsrlsvqr(h)) {}", ["cusolverSpDcsrlsvqr"]),
        ("curandCreateGenerator(&g, CURAND_RNG_QUASI_SOBOL32);", []),
        ("f(CURAND_RNG_QUASI_SCRAMBLED_SOBOL32);", ["CURAND_RNG_QUASI_SCRAMBLED_SOBOL32"]),
        ("auto solve = cusolverRfSolve;", ["cusolverRfSolve"]),
        ("#define SOLVE cusolverRfSolve\n", ["cusolverRfSolve"]),
        (
            "const cudnnLost_t h; f(CUDNN_LOST); cudnnCreate(h); ncclSend(h); return cudnnCTCLoss(h);",
            ["cudnnLost_t", "CUDNN_LOST", "cudnnCTCLoss"],
        ),
        ("typedef struct {} cudaPair_t; cudaPair_t p; enum { CUFFT_MINE }; f(CUFFT_MINE);", []),
        ("auto cudaRun = [] {}; cudaRun(); float *cudaA, *cudaB; f(cudaB); x.cudaGo(); p->cudaGo();", []),
        ('#if defined(CUBLAS_ENABLED)\nchar c = \'"\'; puts("cudnnCTCLoss()");\n#endif', []),
        ("#include <thrust/sort.h>\n#include <cuda/atomic>\n#include <cub/gone.cuh>", ["cub/gone.cuh"]),
    ],
)
def test_names(tmp_path, source, reported):
    (tmp_path / "a.cu").write_text(source)
    assert [gap.message.removeprefix("the header ").split()[0] for gap in scan(tmp_path)] == reported


def test_each_row_is_reported_if_it_would_fail():
    for library in records.libraries():
        failing = {row.symbol for row in library.functions.values() if not row.works_on_amd}
        assert failing == known_names.failing() & library.functions.keys()


def test_nothing_is_found_in_programs_that_run():
    assert scan(ROOT / "tests/programs") == []
