"""Settings with which stock clangd reads CUDA sources as our compiler does."""

import json

from scalepy.backends.registry import find_target
from scalepy.driver.flags import Flags
from scalepy.driver.options import Options
from scalepy.toolchain.targets import DEFAULT_EMULATED_TARGET

# From a compilation database. Clang would take these for options of its own; the rest it merely doesn't know.
_REMOVED = (
    "-arch*",
    "-gencode*",
    "--generate-code*",
    "-ccbin*",
    "-Xcompiler*",
    "-Xptxas*",
    "-x",
    "-forward-unknown*",
)
# Where nvcc accepts more than clang: docs/dialect.md.
_SUPPRESSED = (
    "drv_unknown_argument",
    "drv_unknown_argument_with_suggestion",
    "drv_unsupported_opt",
    "ref_bad_target",
    "asm_invalid_escape",
)


def clangd_configuration() -> str:
    """JSON, which is YAML too."""
    flags = Flags(Options(["--extended-lambda"]), (find_target(DEFAULT_EMULATED_TARGET),))
    settings = {
        "If": {"PathMatch": r".*\.cuh?"},
        "CompileFlags": {"Compiler": "clang++", "Remove": _REMOVED, "Add": flags.for_stock_clang()},
        "Diagnostics": {"Suppress": _SUPPRESSED},
    }
    return json.dumps(settings, indent=2, ensure_ascii=False)
