"""The flags that the options come to, for clang and for the host compiler."""

import functools
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from scalepy.codegen.settings import Settings
from scalepy.toolchain import tools
from scalepy.toolchain.cache import cached, stamp
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.folders import HEADERS
from scalepy.toolchain.targets import PTX_FEATURE, Target
from scalepy.toolchain.toolkit import CUDA_VERSION

from . import assumptions, host_tools
from .options import Options

# What makes stock clang accept nvcc's dialect, and mean the same by it.
# Warnings that GCC's -Wall and -Wextra lack, so that a project's -Werror was never held to them.
_NOT_IN_GCC = """inconsistent-missing-override mismatched-tags missing-braces self-assign
    unneeded-internal-declaration unused-const-variable unused-lambda-capture unused-private-field"""
_DIALECT = (
    *(
        "-x",
        "cuda",
        "-nocudainc",
        "-nocudalib",
        "--cuda-path=/nonexistent",
        "-fuse-cuid=none",
        "--no-offload-new-driver",
    ),
    *("-Xclang", "-target-sdk-version=12.9", "-fgpu-defer-diag"),
    *("-Qunused-arguments", "-Wno-unknown-warning-option", "-Wno-unknown-cuda-version", "-Wno-register"),
    *("-Wno-c++11-narrowing", "-Wno-reserved-user-defined-literal", "-Wno-vla-cxx-extension"),
    "-Wno-missing-template-arg-list-after-template-kw",
    *(f"-Wno-error={name}" for name in _NOT_IN_GCC.split()),
)
_NVCC_MACROS = (
    *("-D__NVCC__", "-D__SCALEPY__"),
    *(
        f"-D__CUDACC_VER_{part}__={n}"
        for part, n in zip(("MAJOR", "MINOR", "BUILD"), CUDA_VERSION, strict=True)
    ),
    *(f"-D__CUDA_API_VER_{part}__={n}" for part, n in zip(("MAJOR", "MINOR"), CUDA_VERSION, strict=False)),
)
# Host compiler options that change what a source means, so that the device side must see them too.
_SHARED_WITH_DEVICE = ("-D", "-U", "-I", "-Wno-", "-w", "-std=", "-funsigned-char", "-fsigned-char")
_SHARED_WITH_VALUE = ("-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include")


class Flags:
    def __init__(self, options: Options, targets: tuple[Target, ...]) -> None:
        self.options = options
        self.targets = targets
        fast = options.has("use_fast_math")
        self.settings = Settings(
            fast_math=fast,
            flush_denormals=options.switch("ftz", fast),
            approximate_division=not options.switch("prec-div", not fast),
            approximate_sqrt=not options.switch("prec-sqrt", not fast),
            separate_multiply_add=not options.switch("fmad", True),
            line_info=options.has("generate-line-info", "device-debug"),
            restrict=options.has("restrict"),
        )
        self.is_separable = options.has("device-c") or options.switch("relocatable-device-code", False)
        self.passed_through = options.words("compiler-options") + options.forwarded

    @functools.cached_property
    def host_compiler(self) -> str:
        """It compiles C and C++ sources and links, and its C++ library is the one that clang reads."""
        chosen = self.options.value("compiler-bindir") or os.environ.get("NVCC_CCBIN") or "g++"
        if Path(chosen).is_dir():
            chosen = str(Path(chosen, "g++"))
        if not shutil.which(chosen):
            raise ScalepyError(
                f"the host compiler '{chosen}' was not found; install g++, or name one with -ccbin"
            )
        return chosen

    @property
    def clang(self) -> list[str]:
        triple = f"--target={os.uname().machine}-unknown-linux-gnu"
        return [str(tools.llvm().clang), "--driver-mode=g++", "--no-default-config", triple]

    @property
    def host(self) -> list[str]:
        """For all host code, whichever compiler builds it."""
        return [*self.options.translated("host"), *self.passed_through]

    @property
    def _clang_host(self) -> list[str]:
        return host_tools.for_clang(self.host)

    def plain_source(self, language: str) -> list[str]:
        """The command that compiles C or C++, less its input and output."""
        standard = [f"-std={value}" for value in self.options.values("std")[-1:] if language == "c++"]
        return [self.host_compiler, "-x", language, *standard, *self._preprocessor, *self.host]

    def cuda_host(self) -> list[str]:
        return _with_signals(
            [*self._cuda(self.targets[0]), "--cuda-host-only", *assumptions.HOST, *self._clang_host]
        )

    def cuda_device(self, target: Target) -> list[str]:
        contraction = "off" if self.settings.separate_multiply_add else "fast-honor-pragmas"
        command = [
            *self._cuda(target),
            *("--cuda-device-only", "-O3", *assumptions.DEVICE, f"-ffp-contract={contraction}"),
            # Line tables locate the faults that are found in IR. They are dropped unless asked for.
            *("-gline-directives-only", "-fdebug-compilation-dir=."),
            *["-fgpu-flush-denormals-to-zero"] * self.settings.flush_denormals,
            *_shared_with_device(self.passed_through),
            *["-D_OPENMP=201511"] * ("-fopenmp" in self.passed_through),
        ]
        return _with_signals(command)

    @functools.cached_property
    def _preprocessor(self) -> list[str]:
        capabilities = sorted({target.capability * 10 for target in self.targets})
        per_thread = self.options.value("default-stream") == "per-thread"
        return [
            *_NVCC_MACROS,
            *("-U__CUDA_ARCH_LIST__", f"-D__CUDA_ARCH_LIST__={','.join(map(str, capabilities))}"),
            *["-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"] * per_thread,
            *_demote_toolkit_headers(self.options.translated("preprocessor")),
            *("-isystem", str(HEADERS), "-isystem", str(tools.cccl_headers())),
        ]

    def _cuda(self, target: Target) -> list[str]:
        settings, options = self.settings, self.options
        modes = {
            "FAST_MATH": settings.fast_math,
            "FTZ": settings.flush_denormals,
            "PREC_DIV": not settings.approximate_division,
            "PREC_SQRT": not settings.approximate_sqrt,
        }
        return [
            *self.clang,
            *self._gcc_installation,
            *_DIALECT,
            *(f"--cuda-gpu-arch=sm_{target.architecture}", f"--cuda-feature={PTX_FEATURE}"),
            "-std=" + options.value("std", "c++17").replace("c++", "gnu++"),
            *["-Xclang", "-fgpu-default-stream=per-thread"]
            * (options.value("default-stream") == "per-thread"),
            *("-D__CUDACC__", "-isystem", str(HEADERS / "scalepy/openmp")),
            # CUB would otherwise launch kernels from kernels.
            *["-Xclang", "-fgpu-rdc", "-D__CUDACC_RDC__", "-DCUB_DISABLE_CDP"] * self.is_separable,
            *(f"-D__SCALEPY_{name}__={int(value)}" for name, value in modes.items()),
            *("-include", str(HEADERS / "cuda_runtime.h"), "-include", str(HEADERS / "scalepy/lambdas.h")),
            *options.translated("cuda"),
            *self._preprocessor,
        ]

    @functools.cached_property
    def _gcc_installation(self) -> list[str]:
        """Left alone, clang takes the newest GCC that it finds, which may not be the one that links."""
        compiler = shutil.which(self.host_compiler) or ""

        def ask(path: Path) -> None:
            answer = subprocess.run([compiler, "-print-libgcc-file-name"], capture_output=True)
            path.write_bytes(answer.stdout.strip())

        folder = Path(cached("libgcc.txt", [stamp([compiler])], ask).read_text()).parent
        return [f"--gcc-install-dir={folder}"] if (folder / "crtbegin.o").exists() else []


def _with_signals(command: list[str]) -> list[str]:
    """Keeps the warnings on that tell the front end's stage to repair a source, and keeps them warnings."""
    kept = [word for word in command if word != "-w"] + ["-Wno-everything"] * ("-w" in command)
    return [
        *kept,
        *(f"-W{form}{name}" for name in ("nvcc-compat", "deprecated-pragma") for form in ("", "no-error=")),
    ]


def _shared_with_device(words: list[str]) -> Iterator[str]:
    remaining = iter(words)
    for word in remaining:
        if word in _SHARED_WITH_VALUE:
            yield from (word, next(remaining, ""))
        elif word.startswith(_SHARED_WITH_DEVICE + _SHARED_WITH_VALUE):
            yield word


def _demote_toolkit_headers(words: list[str]) -> Iterator[str]:
    """Makefiles name a toolkit's include folder. It then serves only for the headers that we lack."""
    remaining = iter(words)
    for word in remaining:
        flag, folder = ("-I", word[2:]) if word.startswith("-I") else (word, "")
        if word == "-isystem":
            folder = next(remaining)
        if folder and all(Path(folder, name).exists() for name in ("cuda_runtime.h", "driver_types.h")):
            yield from ("-idirafter", folder)
        else:
            yield from (flag, folder) if word == "-isystem" else (word,)
