"""Our headers give the sizes, offsets, values and function types of NVIDIA's."""

from scalepy.toolchain import tools
from scalepy.toolchain.folders import HEADERS
from tests.abi.declarations import evaluate, facts
from tests.support import needs_ptxas

SOURCE = "#include <cuda.h>\n#include <cuda_runtime_api.h>\n#include <library_types.h>\n"
NAMES = r"(?i)cu|dim3|(u?(char|short|int|long|longlong)|float|double)[1-4]"


@needs_ptxas
def test_runtime_and_driver(tmp_path):
    ours = [f"-I{HEADERS}", "-DSCALEPY_NO_OLDER_FORMS"]
    theirs = [f"-I{tools.nvidia().ptxas.parent.parent}/include"]
    # Ours also have what CUDA 13 removed.
    shared = facts(SOURCE, ours, NAMES) & facts(SOURCE, theirs, NAMES)
    assert len(shared) > 4000
    found, wanted = (evaluate(SOURCE, flags, shared, tmp_path) for flags in (ours, theirs))
    assert {fact: (found[fact], wanted[fact]) for fact in shared if found[fact] != wanted[fact]} == {}
