"""The libraries have each header and macro of NVIDIA's, and a row for each symbol."""

import re

import pytest

from scalepy.driver.libraries import records
from scalepy.toolchain.folders import HEADERS
from tests.abi.declarations import macro_names
from tests.abi.headers import nvidia_headers
from tests.abi.test_dense_libraries import exported
from tests.abi.test_libraries import nvidias_flags
from tests.support import needs_ptxas

RUNTIME = "".join(f"#include <{name}.h>\n" for name in ("cuda_runtime", "cuComplex", "cuda_bf16"))
# Guards and attributes; and other names for functions that NVIDIA's headers do not declare.
LEFT_OUT = r"_.*|.*_H_*|.*_DEPRECATED.*|cublas.rotm?g_64"

pytestmark = needs_ptxas


def test_headers():
    lacking = {path.name for path in nvidia_headers().iterdir() if not (HEADERS / path.name).exists()}
    assert lacking == {"nvblas.h"}


def test_macros():
    theirs, ours = nvidias_flags(), [f"-I{HEADERS}"]
    of_runtime = macro_names(RUNTIME, theirs)
    headers = [header for library in records.libraries() for header in library.headers]
    for source in (f"#include <{header}>\n" for header in headers if (nvidia_headers() / header).exists()):
        lacking = macro_names(source, theirs) - of_runtime - macro_names(source, ours)
        assert {
            name for name in lacking if re.match("(?i)cu|nv|fftw", name) and not re.fullmatch(LEFT_OUT, name)
        } == set()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cufft", "cufftw", "curand", "cusparse"])
def test_symbols(name):
    library = records.library(name)
    rows = {f"{symbol}@@{library.sonames[0]}" for symbol in library.functions}
    assert {symbol for symbol in exported(library) if "@" in symbol} - rows == set()
