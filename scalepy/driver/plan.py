"""Turns options into the commands that carry them out. Nothing is compiled here."""

import os
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum
from pathlib import Path

from scalepy.backends.registry import backend_of, find_target, stamp_tools
from scalepy.toolchain import identity
from scalepy.toolchain.cache import digest
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.targets import Target

from . import device_link, host_tools
from .flags import Flags
from .images import Images
from .libraries.records import named_by
from .linking import link_command, static_libraries
from .options import Options
from .sides import RULE, DeviceSides
from .step import STAGE, Steps, Word, only_if
from .target_choice import choose_targets


class Phase(Enum):
    """Where the work stops: the options that say so, and the suffix of the default output."""

    DEPENDENCIES = ("generate-dependencies", "generate-nonsystem-dependencies"), ""
    PREPROCESS = ("preprocess",), ""
    HOST_SOURCE = ("cuda",), ".cu.cpp.ii"
    PTX = ("ptx",), ".ptx"
    CUBIN = ("cubin",), ".cubin"
    FATBIN = ("fatbin",), ".fatbin"
    COMPILE = ("compile", "device-c", "device-w"), ".o"
    DEVICE_LINK = ("device-link",), "_dlink.o"
    LIBRARY = ("lib",), ".a"
    LINK = ("link", "run"), ".out"

    def __init__(self, options: tuple[str, ...], suffix: str) -> None:
        self.options = options
        self.suffix = suffix


_DEVICE_CODE_ONLY = (Phase.PTX, Phase.CUBIN, Phase.FATBIN)
_LANGUAGES = {
    ".cu": "cu",
    **dict.fromkeys((".c", ".i"), "c"),
    **dict.fromkeys((".cc", ".cpp", ".cxx", ".c++", ".C", ".ii"), "c++"),
    ".s": "assembler",
    ".S": "assembler-with-cpp",
}
_LINKED = (".o", ".obj", ".a", ".lib", ".so")
_FRONT_END_ONLY = ("-emit-llvm", "-c")


class Plan:
    def __init__(self, options: Options, root: Path, scratch: Path) -> None:
        self.options = options
        self.root = root
        self.scratch = scratch
        self.targets = choose_targets(options, root)
        self.flags = Flags(options, self.targets)
        self.phase = next((phase for phase in Phase if options.has(*phase.options)), Phase.LINK)
        # Device code that is written out as it is will be linked by the program, with cuLinkAddData.
        relocatable = self.flags.is_separable and self.phase in _DEVICE_CODE_ONLY
        self.flags.settings = replace(
            self.flags.settings,
            is_relocatable=relocatable,
            is_exported=relocatable or self.phase in (Phase.PTX, Phase.CUBIN),
            keeps_functions=relocatable or options.has("keep-device-functions"),
        )
        self.steps = Steps()
        self.results: list[Path] = []
        self._stems: set[str] = set()

    def make(self) -> None:
        inputs = [Path(name) for name in self.options.inputs]
        if not inputs:
            raise ScalepyError("no input files; see --help")
        sources = [path for path in inputs if self._language(path)]
        if self.phase in (Phase.LINK, Phase.LIBRARY) or self._is_device_link:
            self._link([self._object(path) if path in sources else path for path in inputs])
        elif len(sources) > 1 and self.options.has("output-file"):
            raise ScalepyError("-o names one file, but several sources would each give one")
        else:
            for source in sources:
                self._stop_early(source)

    @property
    def _is_device_link(self) -> bool:
        return self.options.has("device-link") and self.phase in (Phase.DEVICE_LINK, *_DEVICE_CODE_ONLY)

    def _language(self, path: Path) -> str:
        """Empty for a linker's input."""
        if path.suffix in _LINKED or ".so" in path.suffixes:
            return ""
        if language := self.options.value("x") or _LANGUAGES.get(path.suffix):
            return language
        raise ScalepyError(f"{path}: unknown kind of file; name its language with -x")

    def _result(self, stem: str) -> Path:
        name = self.options.value("output-file") or stem + self.phase.suffix
        self.results.append(Path(self.options.value("output-directory"), name))
        return self.results[-1]

    def _prefix(self, source: Path) -> str:
        """How the names of a source's intermediate files begin. Two folders may hold the same name."""
        stem = source.stem
        while stem in self._stems:
            stem += "_"
        self._stems.add(stem)
        return str(self.scratch / stem)

    def _stop_early(self, source: Path) -> None:
        if self.phase in (Phase.DEPENDENCIES, Phase.PREPROCESS):
            self._preprocess(source)
        elif self.phase is Phase.COMPILE:
            self._object(source, self._result(source.stem))
        elif self._language(source) != "cu":
            raise ScalepyError(f"{source} is not a CUDA source, and has no device code")
        elif self.phase is Phase.HOST_SOURCE:
            self._host_source(source, self._result(source.stem))
        elif self.phase is Phase.FATBIN:
            prefix = self._prefix(source)
            self._fatbin(self._device_sides(source, prefix), prefix, self._result(source.stem))
        else:
            self._single_image(source, self._result(source.stem))
        if self._dependency_flag and self.phase not in (Phase.DEPENDENCIES, Phase.COMPILE):
            named = Path(self.options.value("output-file") or f"{source.stem}.o")
            flags = [self._dependency_flag[0].removesuffix("D"), *self._rule(str(named))]
            self._join_sides("rules", source, self._rules_file(named), self._read_sides(source, flags))

    def _preprocess(self, source: Path) -> None:
        if self.phase is Phase.PREPROCESS:
            flags, named = ["-E"], self.options.value("output-file")
        else:
            target = Path(self.options.value("output-directory"), source.stem + ".o")
            flags = ["-M" if self.options.has("generate-dependencies") else "-MM", *self._rule(str(target))]
            named = self.options.value("dependency-output") or self.options.value("output-file")
        self.results += only_if(named, Path(named))
        kind = "text" if self.phase is Phase.PREPROCESS else "rules"
        self._join_sides(kind, source, named or "-", self._read_sides(source, flags))

    def _read_sides(self, source: Path, flags: list[str]) -> list[Path]:
        """What the preprocessor writes for the host, and for each kind of device."""
        language, prefix = self._language(source), self._prefix(source)
        host = self.flags.cuda_host() if language == "cu" else self.flags.plain_source(language)
        parts = [Path(f"{prefix}.host.ii")]
        self.steps.add([*host, "-w", *flags, source, "-o", parts[0]], [source], parts[0])
        if language == "cu":
            sides = DeviceSides(
                self.steps,
                source,
                prefix,
                ".ii",
                lambda target, _: [*self.flags.cuda_device(target), "-w", *flags],
            )
            parts += dict.fromkeys(map(sides.output_for, self.targets))
        return parts

    def _join_sides(
        self, kind: str, source: Path, output: Word, parts: list[Path], after: Sequence[Path] = ()
    ) -> None:
        kind = "phony-rules" if kind == "rules" and self.options.has("generate-dependency-targets") else kind
        flag = f"--identity={self._identity()}" if kind == "text" else f"--source={source}"
        self.steps.add(
            [*STAGE, "join", flag, kind, output, *parts],
            [*parts, *after],
            *only_if(output != "-", Path(output)),
        )

    def _identity(self) -> str:
        """What shapes an object, though neither the command line nor the source shows it."""
        settings = (os.environ.get(f"NVCC_{name}", "") for name in ("PREPEND_FLAGS", "APPEND_FLAGS", "CCBIN"))
        return digest(identity.compiler(), stamp_tools(self.targets), *settings)

    def _rule(self, default_target: str) -> list[str]:
        """What a dependency file says."""
        named = self.options.value("dependency-target-name")
        phony = only_if(self.options.has("generate-dependency-targets"), "-MP")
        if named:
            # Path would drop a leading "./", and make compares targets as text.
            target = os.path.join(self.options.value("output-directory"), named)  # noqa: PTH118
            return ["-MT", target, *phony]
        return ["-MQ", default_target, *phony]

    @property
    def _dependency_flag(self) -> list[str]:
        """-MD or -MMD, if a compile is to list what it reads."""
        flags = {"dependencies": "-MD", "nonsystem-dependencies": "-MMD"}
        return [flag for name, flag in flags.items() if self.options.has(f"generate-{name}-with-compile")][:1]

    def _rules_file(self, output: Path) -> Word:
        return self.options.value("dependency-output") or output.with_suffix(".d")

    def _object(self, source: Path, output: Path | None = None) -> Path:
        prefix = self._prefix(source)
        named = output or Path(f"{source.stem}.o")
        output = output or Path(f"{prefix}.o")
        rules = self._rules_file(named)
        listing = [*self._dependency_flag, *self._rule(str(named)), "-MF"] if self._dependency_flag else []
        language = self._language(source)
        if language != "cu":
            command = [*self.flags.plain_source(language), *listing, *only_if(listing, rules)]
            return self.steps.add(
                [*command, "-c", source, "-o", output], [source], output, *only_if(listing, Path(rules))
            )
        sides = self._device_sides(source, prefix)
        build = self._unlinked_fatbin if self.flags.is_separable else self._fatbin
        fatbin = build(sides, prefix, Path(f"{prefix}.fatbin"))
        host = self._host_object(source, prefix, listing and [*listing, f"{prefix}.host.d"])
        if listing:
            parts = [Path(f"{prefix}.host.d"), *(parsed.with_suffix(RULE) for parsed in sides.outputs)]
            self._join_sides("rules", source, rules, parts, [host, fatbin])
        flags = [f"--compress={self.flags.compression}"]
        flags += only_if(self.options.has("disable-warnings", "entries"), "--warnings=hide")
        kernels = Path(f"{prefix}.host.json")
        return self.steps.add(
            [*STAGE, "embed", *flags, host, kernels, fatbin, output], [host, fatbin], output
        )

    def _host_object(self, source: Path, prefix: str, dependency_flags: list[str]) -> Path:
        """It holds a placeholder for the fat binary, so that it need not wait for the device code."""
        host = self._host_code(source, prefix, Path("/dev/null"), dependency_flags, ["-c"], ".o")
        if "-fopenmp" not in self.flags.host:
            return host
        bridged = Path(f"{prefix}.openmp.o")
        return self.steps.add(host_tools.add_openmp_bridge(host, bridged), [host], bridged)

    def _host_source(self, source: Path, output: Path) -> None:
        """C++ for the host compiler, which is the object's assembly in an asm declaration."""
        if self.flags.is_separable:
            raise ScalepyError("-cuda cannot be used with -rdc=true")
        prefix = self._prefix(source)
        fatbin = self._fatbin(self._device_sides(source, prefix), prefix, Path(f"{prefix}.fatbin"))
        assembly = self._host_code(source, prefix, fatbin, [], ["-S", "-fno-integrated-as"], ".s")
        self.steps.add([*STAGE, "quote", assembly, output], [assembly], output)

    def _host_code(
        self, source: Path, prefix: str, fatbin: Path, flags: list[str], action: list[str], suffix: str
    ) -> Path:
        names = ("parsed.bc", "host.bc", f"host{suffix}")
        parsed, edited, output = (Path(f"{prefix}.{name}") for name in names)
        embedding: list[Word] = ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", fatbin]
        front_end = [*STAGE, "frontend", *self.flags.cuda_host(), *embedding, *_FRONT_END_ONLY]
        inputs = [source, *only_if(self.steps.writes(fatbin), fatbin)]
        self.steps.add([*front_end, *flags, *self._unit_flags(source), source, "-o", parsed], inputs, parsed)
        kernels = Path(f"{prefix}.host.json")
        self.steps.add(
            [*STAGE, "host", *self._linkage(source), parsed, edited, kernels], [parsed], edited, kernels
        )
        if coverage := host_tools.coverage_options(self.flags.host):
            named = self.results[-1] if self.phase is Phase.COMPILE else f"{source.stem}.o"
            counted = Path(f"{prefix}.counted.bc")
            stage = [*STAGE, "coverage", self.flags.host_compiler]
            edited = self.steps.add([*stage, named, edited, counted, *coverage], [edited], counted)
        host = host_tools.for_clang(self.flags.known_host, is_back_end=True)
        back_end = [*self.flags.clang, *host, "-w", "-Qunused-arguments", "-x", "ir", *action]
        back_end.append("-fno-lto")  # The fat binary goes into a section of a real object.
        # g++ ignores `#pragma unroll`, which code for both sides has on loops of any length.
        back_end += ["-mllvm", "-pragma-unroll-threshold=300"]
        return self.steps.add([*back_end, edited, "-o", output], [edited], output)

    def _linkage(self, source: Path) -> list[str]:
        flags = only_if(self.options.switch("device-entity-has-hidden-visibility", True), "--hide")
        if self.flags.is_separable:
            return [*flags, f"--unit={self._unit(source)}"]
        return flags + only_if(self.options.switch("static-global-template-stub", True), "--static-templates")

    def _unit(self, source: Path) -> str:
        """Tells this compile from the others of a device link, even those of the same source."""
        if seed := self.options.value("frandom-seed"):
            return digest(seed, source.name)
        return digest(
            str(source.absolute()),
            self.options.value("output-directory"),
            self.options.value("output-file"),
            *self.options.translated("preprocessor"),
            *self.flags.passed_through,
        )

    def _unit_flags(self, source: Path) -> list[str]:
        return [f"-cuid={self._unit(source)}"] if self.flags.is_separable else []

    def _device_sides(self, source: Path, prefix: str) -> DeviceSides:
        def command(target: Target, parsed: Path) -> list[str]:
            words = [*self.flags.cuda_device(target), *_FRONT_END_ONLY, *self._unit_flags(source)]
            if self._dependency_flag:
                words += [*self._dependency_flag, "-MT", "device", "-MF", str(parsed.with_suffix(RULE))]
            return words

        return DeviceSides(self.steps, source, prefix, ".bc", command)

    def _unlinked_fatbin(self, sides: DeviceSides, prefix: str, output: Path) -> Path:
        parts = [f"{target.name}:{target.capability}:{sides.output_for(target)}" for target in self.targets]
        command: list[Word] = [*STAGE, "unlinked", f"--settings={self.flags.settings}", output, *parts]
        return self.steps.add(command, sides.outputs, output)

    def _images(self, sides: DeviceSides, prefix: str) -> Images:
        flags = self._warning_flags() + only_if(self.options.has("keep", "save-temps"), "--keep")
        if entries := self.options.values("entries"):
            flags.append(f"--entries={','.join(entries)}")
        return Images(self.steps, prefix, sides.output_for, self.flags.settings, flags)

    def _warning_flags(self) -> list[str]:
        if self.options.has("disable-warnings"):
            return ["--warnings=hide"]
        return only_if("all-warnings" in self.options.values("Werror"), "--warnings=fail")

    def _fatbin(self, sides: DeviceSides, prefix: str, output: Path) -> Path:
        return self._images(sides, prefix).fatbin(self.targets, self.flags.compression, output)

    def _single_image(self, source: Path, output: Path) -> None:
        if self.phase is Phase.PTX:
            wanted = {virtual for target in self.targets if (virtual := backend_of(target).virtual(target))}
            wanted = wanted or {find_target(f"compute_{self.targets[0].architecture}")}
        else:
            wanted = {target for target in self.targets if not target.is_virtual}
        if len(wanted) != 1:
            raise ScalepyError(f"-{self.phase.options[0]} needs exactly one target, and has {len(wanted)}")
        prefix = self._prefix(source)
        image = self._images(self._device_sides(source, prefix), prefix).image(wanted.pop())
        if self.phase is Phase.PTX and self.options.value("output-file") == "-":
            self.steps.add([*STAGE, "extract", image], [image])
        else:
            self.steps.add([*STAGE, "extract", image, output], [image], output)

    def _device_link(self, objects: list[Path], output: Path) -> Path:
        flags = [
            f"--targets={','.join(target.name for target in self.targets)}",
            f"--settings={self.flags.settings}",
            f"--compress={self.flags.compression}",
            *only_if(self.phase in _DEVICE_CODE_ONLY, f"--only={self.phase.options[0]}"),
            *only_if(self.options.has("disable-warnings"), "--warnings=hide"),
        ]
        files = [*objects, *static_libraries(self.options)]
        return self.steps.add([*STAGE, "link", *flags, output, *files], objects, output)

    def _cuda_x_archives(self, objects: list[Path]) -> list[Path]:
        targets = ",".join(target.name for target in self.targets)
        linked = self.options.values("library")
        archives = {name: self.scratch / f"lib{name}.a" for name in map(named_by, linked) if name}
        # What else may call them.
        others = [f"-l{name}" for name in linked if not named_by(name)]
        others += [f"-L{folder}" for folder in self.options.values("library-path")]
        others += self.options.words("linker-options")
        return [
            self.steps.add([*STAGE, "library", name, targets, path, *objects, "--", *others], objects, path)
            for name, path in archives.items()
        ]

    def _link(self, objects: list[Path]) -> None:
        output = self._result("a_dlink" if self.phase in _DEVICE_CODE_ONLY else "a")
        if self.phase is Phase.LIBRARY:
            archiver = [self.options.value("archiver-binary", "ar"), "crsD"]
            archiver += self.options.words("archive-options")
            self.steps.add([*STAGE, "archive", output, *archiver, output, *objects], objects, output)
        elif self._is_device_link:
            self._device_link(objects, output)
        else:
            # Only objects from elsewhere need to be looked into.
            given = [path for path in objects if not self.steps.writes(path)] + static_libraries(self.options)
            if not self.options.has("no-device-link", "relocatable-link") and (
                self.flags.is_separable or any(map(device_link.may_be_needed, given))
            ):
                objects = [*objects, self._device_link(objects, self.scratch / "device_link.o")]
            objects = [*objects, *self._cuda_x_archives(objects)]
            self.steps.add(link_command(self.flags, self.root, objects, output), objects, output)
