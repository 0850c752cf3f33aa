"""Host code passes our classes as it passes NVIDIA's, so that objects built with either header link."""

from scalepy.toolchain.folders import HEADERS
from tests.abi.declarations import evaluate
from tests.abi.test_libraries import nvidias_flags
from tests.support import needs_ptxas

SOURCE = "".join(f"#include <cuda_{name}.h>\n" for name in ("runtime", "fp16", "bf16", "fp8", "fp6", "fp4"))
NARROW = {"fp8": ["e4m3", "e5m2", "e8m0"], "fp6": ["e2m3", "e3m2"], "fp4": ["e2m1"]}
CLASSES = [
    *("dim3", "cudaLaunchConfig_t", "cudaLaunchAttribute", "cudaPitchedPtr", "cudaExtent"),
    *(
        f"{name}{raw}"
        for name in ("__half", "__half2", "__nv_bfloat16", "__nv_bfloat162")
        for raw in ("", "_raw")
    ),
    *(f"__nv_{size}{count}_{name}" for size in NARROW for name in NARROW[size] for count in ("", "x2", "x4")),
]
# The copy and move constructors and the destructor decide between registers and an address.
TRAITS = [
    *("trivially_copy_constructible", "trivially_move_constructible", "trivially_destructible"),
    *("trivially_default_constructible", "trivially_copyable", "standard_layout"),
]


@needs_ptxas
def test_classes(tmp_path):
    forms = ["sizeof({})", "alignof({})", *(f"std::is_{trait}_v<{{}}>" for trait in TRAITS)]
    wanted = [form.format(name) for name in CLASSES for form in forms]
    ours, theirs = (
        evaluate(SOURCE, flags, wanted, tmp_path) for flags in ([f"-I{HEADERS}"], nvidias_flags())
    )
    assert ours == theirs
