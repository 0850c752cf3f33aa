"""What the runtime's folders may include and name."""

import re

import pytest

from tests.support import ROOT

RUNTIME = ROOT / "libs/runtime"
BACKENDS = sorted(f"backends/{folder.name}" for folder in (RUNTIME / "backends").iterdir())
# A folder includes only itself and those of the rows below it.
ROWS = [
    ["cudart_12", "loader"],
    ["cudart", "cuda"],
    ["core"],
    ["layers"],
    ["portable", *BACKENDS],
    ["interface"],
    ["os", "abi"],
]
ROW_OF = {folder: number for number, row in enumerate(ROWS) for folder in row}
FILES = {
    str(path.relative_to(base)): path.read_text()
    for base, top in ((RUNTIME, RUNTIME), (ROOT / "libs", ROOT / "libs/abi"))
    for path in top.rglob("*")
    if path.suffix in (".h", ".cpp", ".def") and path.parent.name != "openmp"  # which is apart from CUDA
}


def folder_of(name):
    return name.rpartition("/")[0]


def includes():
    found = {(name, header) for name in FILES for header in re.findall(r'#include "(.*)"', FILES[name])}
    assert len(found) > 200
    private = {(name, header) for name, header in found if not (ROOT / "libs/include" / header).exists()}
    return {(name, header) for name, header in private if folder_of(header) != folder_of(name)}


def test_includes_go_downwards():
    upwards = {pair for pair in includes() if ROW_OF[folder_of(pair[0])] >= ROW_OF[folder_of(pair[1])]}
    assert upwards == set()


def test_only_the_registry_includes_a_back_end():
    users = {name for name, header in includes() if folder_of(header) in ("portable", *BACKENDS)}
    assert users == {"core/registry.cpp"}


@pytest.mark.parametrize(
    ("pattern", "folder"),
    [
        (r"\b(v?fork|pthread_atfork|posix_spawn|flock|memfd_create|dl(m?open|v?sym|_iterate_phdr))\(", "os"),
        (r"\b(hip|hsa)(\b|[A-Z_])|\b(HIP|HSA)|amdhip", "backends/rocm"),
    ],
)
def test_names_stay_in_their_folder(pattern, folder):
    assert {folder_of(name) for name, text in FILES.items() if re.search(pattern, text)} == {folder}
