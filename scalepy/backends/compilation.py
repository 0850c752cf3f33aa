"""One module's way to one image, and the stage that all back ends begin with."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from scalepy.formats.diagnostics import Diagnostic
from scalepy.formats.fatbin import Image
from scalepy.ir import Module
from scalepy.passes.cuda import (
    align_arrays,
    answer_reflection,
    apply_annotations,
    call_libdevice,
    define_builtin_variables,
    define_edge_arithmetic,
    define_float_conversions,
    define_implied_functions,
    expose_statics,
    internalize,
    keep_variables,
    lower_texture_references,
    merge_dynamic_shared,
    redirect_managed_variables,
    restrict_pointers,
)
from scalepy.toolchain.targets import Target

from . import assumptions
from .settings import Settings

# Called with a file suffix and a text, under --keep.
Keep = Callable[[str, object], None]


class Compilation(ABC):
    """The module is the front end's, and so NVPTX-flavoured. It is used up."""

    # Whether the code generator takes NVVM's intrinsics as they are.
    has_nvvm = False

    def __init__(self, module: Module, target: Target, settings: Settings, keep: Keep | None = None) -> None:
        self.module = module
        self.target = target
        self.settings = settings
        self.keep = keep
        self.warnings: list[Diagnostic] = []
        # The lines that -Xptxas -v asks for, unless an assembler will print its own.
        self.report: list[str] = []

    def run(self) -> Image:
        self.module.name = self.target.name
        for stage in self.stages():
            stage()
            if self.keep:
                self.keep(f"{stage.__name__}.ll", self.module)
        return self.image()

    @abstractmethod
    def stages(self) -> Sequence[Callable[[], None]]:
        """The methods that change the module, in order. Each is named for what it leaves."""

    @abstractmethod
    def image(self) -> Image:
        """Generates code from what the last stage left."""

    @staticmethod
    @abstractmethod
    def settle_float_modes(module: Module, target: Target, settings: Settings) -> None:
        """Writes one file's float modes into its code, before it is linked with files that have others."""

    def prepared(self) -> None:
        """A closed program in plain IR, which means what the source means under nvcc."""
        module = self.module
        if self.settings.keeps_variables:
            keep_variables.run(module)
        apply_annotations.run(module)
        lower_texture_references.run(module)
        define_implied_functions.run(module)
        call_libdevice.run(module)
        internalize.run(module)
        expose_statics.run(module, self.settings.is_relocatable)
        redirect_managed_variables.run(module)
        define_builtin_variables.run(module)
        merge_dynamic_shared.run(module)
        reflect_settings(module, self.target, self.settings)
        if self.settings.restrict:
            restrict_pointers.run(module)
        assumptions.relax_device(module)
        align_arrays.run(module)
        define_float_conversions.run(module, self.has_nvvm)
        define_edge_arithmetic.run(module)


def reflect_settings(module: Module, target: Target, settings: Settings) -> None:
    answers = {
        "__CUDA_ARCH": target.capability * 10,
        "__CUDA_FTZ": settings.flush_denormals,
        "__CUDA_PREC_DIV": not settings.approximate_division,
        "__CUDA_PREC_SQRT": not settings.approximate_sqrt,
    }
    answer_reflection.run(module, answers)
