"""Device code for OpenCL devices: from the front end's IR to a SPIR-V module for each kernel."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from scalepy.analysis import interface, shared_limit, unresolved
from scalepy.backends.compilation import Compilation, reflect_settings
from scalepy.backends.settings import Settings
from scalepy.formats import fatbin
from scalepy.formats.diagnostics import raise_errors
from scalepy.ir import Machine, Module, TypeKind
from scalepy.passes.cuda import flush_by_hand, fuse_products, internalize, optimize, set_float_modes
from scalepy.passes.ptx import lower_inline_asm
from scalepy.toolchain.targets import Target

from . import image, library, primitives, ptx_target
from .passes import (
    call_routines,
    find_local_memory,
    index_by_rows,
    inline_everything,
    pack_arguments,
    schedule_threads,
    spell_out_masks,
)

# Everything is inlined in the end. What the optimiser inlines itself, it also simplifies.
_TUNING = ("-inline-threshold=10000", "-expand-fp-convert-bits=64")
# LLVM's own expansions for a GPU this old leave little that OpenCL lacks.
_PROCESSOR = "sm_35"
_EXPANSIONS = (
    "require<libcall-lowering-info>,function(lower-constant-intrinsics,expand-ir-insts<O2>,atomic-expand)"
)
_TIDYING = "always-inline,globaldce,function(infer-address-spaces,early-cse,lower-switch,adce)"


class SpirvCompilation(Compilation):
    def stages(self) -> Sequence[Callable[[], None]]:
        return self.prepared, self.lowered, self.linked, self.optimized, self.scheduled, self.expanded

    def lowered(self) -> None:
        """No inline PTX is left. Devices keep denormals, so what must flush them does so itself."""
        module, settings = self.module, self.settings
        self._kernels = interface.kernels(module)
        if not settings.has_own_modes:
            set_float_modes.set_denormals(module, settings.flush_denormals)
        for function in filter(set_float_modes.flushes, module.definitions):
            flush_by_hand.mark(module, function)
        set_float_modes.set_denormals(module, False)
        dialect, contract = ptx_target.dialect(self.target), not settings.separate_multiply_add
        self._lowering = lower_inline_asm.lower(module, dialect, contract)

    def linked(self) -> None:
        module = self.module
        schedule_threads.prepare(module)
        call_routines.for_traps(module)
        self._link_library()
        call_routines.for_math(module)
        self._link_library()
        self._flags = interface.service_flags(module)

    def optimized(self) -> None:
        """Checked, and each kernel is one function."""
        module = self.module
        optimize.run(module, self._machine)
        flush_by_hand.finish(module, lambda _: False)
        self.warnings = lower_inline_asm.report(module, self._lowering)
        raise_errors(self.warnings)
        calls = (call for function in interface.device_runtime(module) for call in function.calls)
        primitives.refuse(calls, "kernels launch kernels or call the runtime API")
        ours = [each.name for each in module.functions if each.name.startswith("scalepy.")]
        foreign = ("llvm.nvvm.", "__builtin_amdgcn_")
        raise_errors(unresolved.run(module, self.settings.is_linked, foreign, ours))
        raise_errors(shared_limit.check(module, self.target))
        self._variables = interface.variables(module)
        spell_out_masks.run(module)
        inline_everything.run(module, self._machine)
        pack_arguments.run(module, self._machine)
        find_local_memory.run(module)

    def scheduled(self) -> None:
        """Threads wait for each other only at barriers that the whole block reaches together."""
        schedule_threads.run(self.module, self._link_library)
        index_by_rows.run(self.module)

    def expanded(self) -> None:
        """Only what the writer knows is left."""
        module = self.module
        module.run(_EXPANSIONS, self._machine)
        spell_out_masks.run(module)
        call_routines.for_math(module)
        call_routines.for_memory(module)
        self._link_library()
        module.run(_TIDYING, self._machine)
        for kernel in module.kernels:
            fuse_products.run(module, kernel, (TypeKind.HALF, TypeKind.FLOAT, TypeKind.DOUBLE))

    def image(self) -> fatbin.Image:
        code, shared_bytes = image.pack(self.module, self._kernels)
        table = tuple(
            replace(kernel, flags=self._flags[kernel.name], shared_bytes=shared_bytes[kernel.name])
            for kernel in self._kernels
        )
        target = self.target
        return fatbin.Image(fatbin.Kind.SPIRV, target.capability, target.name, code, table, self._variables)

    @staticmethod
    def settle_float_modes(module: Module, target: Target, settings: Settings) -> None:
        reflect_settings(module, target, settings)
        set_float_modes.set_denormals(module, settings.flush_denormals)

    @cached_property
    def _machine(self) -> Machine:
        Machine.configure(*_TUNING)
        return Machine("NVPTX", library.TRIPLE, _PROCESSOR)

    def _link_library(self) -> None:
        library.link(self.module, self.target)
        internalize.run(self.module)
