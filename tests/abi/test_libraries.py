"""Our headers of the CUDA-X libraries declare all that NVIDIA's do, with the same types and values."""

import re

import pytest

from scalepy.toolchain import tools
from scalepy.toolchain.folders import HEADERS
from tests.abi.declarations import evaluate, facts, syntax_tree
from tests.abi.headers import nvidia_headers
from tests.support import needs_ptxas

# C++ links by the names of types, so those count. The functions' own are compared as C sees them.
LEFT_OUT = r"RESERVED|typeid\(&"
SIZED = [
    f"cublasLt{name}_t"
    for name in (
        "MatmulAlgo",
        "MatmulHeuristicResult",
        "MatmulDescOpaque",
        "MatrixLayoutOpaque",
        "MatmulPreferenceOpaque",
        "MatrixTransformDescOpaque",
        "EmulationDescOpaque",
    )
]


def nvidias_flags():
    runtime = tools.nvidia().ptxas.parent.parent / "include"
    return [f"-I{nvidia_headers()}", f"-I{runtime}", f"-I{tools.cccl_headers()}"]


def prototypes(source, flags, names):
    """As C sees them, since C++ has overloads of some. The headers spell a few types differently."""

    def plain(parameter):
        type = re.sub(r"^const (\w+|long long)$", r"\1", parameter["type"]["qualType"])
        return re.sub(r"\*const$", "*", type).replace("cudaDataType_t", "cudaDataType")

    return {
        node["name"]: [
            node["type"]["qualType"].partition("(")[0],
            *(plain(each) for each in node.get("inner", []) if each["kind"] == "ParmVarDecl"),
        ]
        for node in syntax_tree(source, flags)
        if node["kind"] == "FunctionDecl" and re.match(names, node["name"])
    }


@needs_ptxas
@pytest.mark.parametrize("header", ["cublas_v2.h", "cublasLt.h", "cufft.h", "curand.h", "cusparse.h"])
def test_declarations(tmp_path, header):
    source, names = f"#include <{header}>\n", "(?i)" + re.match("[a-z]+", header)[0]
    ours, theirs = [f"-I{HEADERS}", "-DSCALEPY_NO_OLDER_FORMS"], nvidias_flags()
    assert prototypes(source, ours, names) == prototypes(source, theirs, names)
    values = {fact for fact in facts(source, theirs, names) if not re.search(LEFT_OUT, fact)}
    values |= {f"sizeof({name})" for name in SIZED if name.startswith(header[:-2])}
    assert len(values) > 20
    assert evaluate(source, ours, values, tmp_path) == evaluate(source, theirs, values, tmp_path)
