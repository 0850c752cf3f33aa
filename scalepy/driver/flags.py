"""The flags that the options come to, for clang and for the host compiler."""

import functools
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from scalepy.backends.settings import Settings
from scalepy.frontend.host_compiler import Option, Profile, for_both_sides, grouped, profile_of
from scalepy.frontend.prelude import PRELUDE
from scalepy.frontend.program import front_end
from scalepy.toolchain import tools
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.folders import HEADERS
from scalepy.toolchain.system.host import TRIPLE
from scalepy.toolchain.targets import PTX_FEATURE, Target
from scalepy.toolchain.toolkit import CUDA_VERSION

from . import assumptions, host_tools
from .options import Options
from .step import only_if

_DIALECT = (
    *("-x", "cuda", "-nocudainc", "-nocudalib", "--cuda-path=/nonexistent"),
    *("-fuse-cuid=none", "--no-offload-new-driver", "-Xclang", "-target-sdk-version=12.9"),
    # Later versions put more of a template into its symbols than GCC does.
    "-fclang-abi-compat=17",
    # nvcc has `typeof` under any standard.
    "-fgnu-keywords",
    *("-Qunused-arguments", "-Wno-unknown-warning-option"),
    # Errors to clang, of which nvcc says nothing.
    *("-Wno-register", "-Wno-c++11-narrowing", "-Wno-reserved-user-defined-literal"),
    "-Wno-missing-template-arg-list-after-template-kw",
)
_NVCC_MACROS = (
    *("-D__NVCC__", "-D__SCALEPY__"),
    *(
        f"-D__CUDACC_VER_{part}__={n}"
        for part, n in zip(("MAJOR", "MINOR", "BUILD"), CUDA_VERSION, strict=True)
    ),
    *(f"-D__CUDA_API_VER_{part}__={n}" for part, n in zip(("MAJOR", "MINOR"), CUDA_VERSION, strict=False)),
)


class Flags:
    def __init__(self, options: Options, targets: tuple[Target, ...]) -> None:
        self.options = options
        self.targets = targets
        fast = options.has("use_fast_math")
        registers, ptxas_options = _take_register_limit(
            options.translated("ptxas") + options.words("ptxas-options")
        )
        self.settings = Settings(
            fast_math=fast,
            flush_denormals=options.switch("ftz", fast),
            approximate_division=not options.switch("prec-div", not fast),
            approximate_sqrt=not options.switch("prec-sqrt", not fast),
            separate_multiply_add=not options.switch("fmad", True),
            line_info=options.has("generate-line-info", "device-debug"),
            has_variables=options.has("device-debug"),
            keeps_variables=options.has("device-debug"),
            restrict=options.has("restrict"),
            registers=registers,
            ptxas_options=ptxas_options,
        )
        self.is_separable = options.has("device-c") or options.switch("relocatable-device-code", False)
        self.passed_through = options.words("compiler-options") + options.forwarded

    @property
    def compression(self) -> str:
        """The mode for fat binaries. Of fatbinary's options only this one matters: we pack every image."""
        mode = self.options.value("compress-mode", "default")
        for word in self.options.words("fatbin-options"):
            name, _, value = word.lstrip("-").partition("=")
            if name == "compress-mode":
                mode = Options([f"-compress-mode={value}"]).value(name)
            elif (name, value) == ("compress", "false"):
                return "none"
        return "none" if self.options.has("no-compress") else mode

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
        return [str(tools.llvm().clang), "--driver-mode=g++", "--no-default-config", f"--target={TRIPLE}"]

    @property
    def host(self) -> list[str]:
        """For all host code, whichever compiler builds it."""
        return [*self.options.translated("host"), *self.passed_through]

    @functools.cached_property
    def _profile(self) -> Profile:
        profile = profile_of(
            self.host_compiler,
            self._standard,
            grouped(self.host),
            lambda words: [*self.clang, *host_tools.for_clang(words)],
        )
        for word in profile.missed if not self.options.has("disable-warnings") else ():
            print(
                f"scalepy: warning: {word} has no effect on the host code of a CUDA source", file=sys.stderr
            )
        return profile

    @functools.cached_property
    def _known_options(self) -> list[Option]:
        return [each for each in grouped(self.host) if list(each) not in self._profile.lacking]

    @property
    def known_host(self) -> list[str]:
        """The host compiler's options, less those that clang lacks."""
        return [word for option in self._known_options for word in option]

    @property
    def _standard(self) -> str:
        # Our headers need C++11.
        return "-std=" + self.options.value("std", "gnu++17").replace("c++03", "gnu++11")

    def plain_source(self, language: str) -> list[str]:
        """The command that compiles C, C++ or assembly, less its input and output."""
        if language.startswith("assembler"):
            # Of the preprocessor's options, nvcc passes on only these.
            folders = [f"-I{folder}" for folder in self.options.values("include-path")]
            return [self.host_compiler, "-x", language, *folders, *self.host]
        standard = [f"-std={value}" for value in self.options.values("std")[-1:] if language == "c++"]
        return [self.host_compiler, "-x", language, *standard, *self._preprocessor, *self.host]

    def cuda_host(self) -> list[str]:
        # The checker names the lines that allocate and launch. A -g of the user's comes later, and wins.
        host = [
            *only_if(self.settings.line_info, "-gline-tables-only", "-fdebug-info-for-profiling"),
            *host_tools.for_clang(self.known_host),
        ]
        return [*self._cuda(self.targets[0]), "--cuda-host-only", *assumptions.HOST, *host]

    def cuda_device(self, target: Target) -> list[str]:
        contraction = "off" if self.settings.separate_multiply_add else "fast-honor-pragmas"
        return [
            *self._cuda(target),
            *("--cuda-device-only", "-O3", *assumptions.DEVICE, f"-ffp-contract={contraction}"),
            # Line tables locate the faults that are found in IR. They are dropped unless asked for.
            *(
                ("-g", "--cuda-noopt-device-debug")
                if self.settings.has_variables
                else ("-gline-directives-only",)
            ),
            "-fdebug-compilation-dir=.",
            *only_if(self.settings.flush_denormals, "-fgpu-flush-denormals-to-zero"),
            *for_both_sides(self._known_options),
        ]

    @property
    def _has_stream_per_thread(self) -> bool:
        return self.options.value("default-stream") == "per-thread"

    @functools.cached_property
    def _preprocessor(self) -> list[str]:
        capabilities = sorted({target.capability * 10 for target in self.targets})
        given = self.options.translated("preprocessor")
        # System headers see which compiler this really is, but CCCL must take NVRTC for NVRTC.
        cccl = "-I" if "-D__CUDACC_RTC__" in given else "-isystem"
        return [
            *_NVCC_MACROS,
            *("-U__CUDA_ARCH_LIST__", f"-D__CUDA_ARCH_LIST__={','.join(map(str, capabilities))}"),
            *only_if(self._has_stream_per_thread, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"),
            *_demote_toolkit_headers(given),
            *("-isystem", str(HEADERS), cccl, str(tools.cccl_headers())),
        ]

    def _cuda(self, target: Target) -> list[str]:
        return [str(front_end()), *self._warning_options, *self.clang, *self._language(target)]

    def for_stock_clang(self) -> list[str]:
        """Those with which an editor can read the host's side, and its own choice of standard."""
        words = [word for word in self._language(self.targets[0]) if word != self._standard]
        return [*words, "--cuda-host-only"]

    def _language(self, target: Target) -> list[str]:
        settings, options, installation = self.settings, self.options, self._profile.installation
        modes = {
            "FAST_MATH": settings.fast_math,
            "FTZ": settings.flush_denormals,
            "PREC_DIV": not settings.approximate_division,
            "PREC_SQRT": not settings.approximate_sqrt,
        }
        return [
            # Left alone, clang takes the newest GCC that it finds, which may not be the one that links.
            *only_if(installation, f"--gcc-install-dir={installation}"),
            *_DIALECT,
            *(f"--cuda-gpu-arch=sm_{target.architecture}", f"--cuda-feature={PTX_FEATURE}"),
            self._standard,
            *self._profile.macros,
            *only_if(self._has_stream_per_thread, "-Xclang", "-fgpu-default-stream=per-thread"),
            *("-D__CUDACC__", "-D__NVCC_DIAG_PRAGMA_SUPPORT__", "-DCUDA_DOUBLE_MATH_FUNCTIONS"),
            *("-isystem", str(HEADERS / "scalepy/openmp")),
            *only_if(self.is_separable, "-Xclang", "-fgpu-rdc", "-D__CUDACC_RDC__"),
            *(f"-D__SCALEPY_{name}__={int(value)}" for name, value in modes.items()),
            *("-include", PRELUDE),
            *options.translated("cuda"),
            *self._preprocessor,
            # Headers such as <quadmath.h> and <gcov.h>.
            *only_if(installation, "-idirafter", f"{installation}/include"),
        ]

    @property
    def _warning_options(self) -> list[str]:
        """The front end's own."""
        levels = [
            f"--{option.long}={number}"
            for option, number in self.options.given
            if option.long.startswith("diag-")
        ]
        for word in self.options.words("cudafe-options"):
            if word.startswith(("--diag_suppress=", "--diag_error=")):
                levels.append(word.replace("_", "-", 1))
        failing, host_warnings = self.options.values("Werror"), self._profile.warnings
        return [
            *only_if(host_warnings, f"--host-warnings={','.join(host_warnings)}"),
            *only_if("all-warnings" in failing, "--all-warnings-fail"),
            *only_if("cross-execution-space-call" in failing, "--diag-error=20011", "--diag-error=20014"),
            *levels,
        ]


def _take_register_limit(words: list[str]) -> tuple[int, tuple[str, ...]]:
    """The last -maxrregcount among ptxas's words, which every back end applies, and the other words."""
    limit, others = 0, []
    remaining = iter(words)
    for word in remaining:
        name, _, value = word.partition("=")
        if name not in ("-maxrregcount", "--maxrregcount"):
            others.append(word)
        elif (value := value or next(remaining, "")).isdecimal() and len(value) < 10:
            limit = int(value)
        else:
            others.append(f"{name}={value}")
    return limit, tuple(others)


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
