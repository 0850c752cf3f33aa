"""Device code for NVIDIA: from the front end's IR to PTX."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from scalepy.analysis import interface, shared_limit, strides, unresolved
from scalepy.backends.compilation import Compilation, reflect_settings
from scalepy.backends.library import link_needed, on_demand
from scalepy.backends.settings import Settings
from scalepy.formats import fatbin
from scalepy.formats.diagnostics import raise_errors
from scalepy.inline_ptx.checking.checker import Dialect
from scalepy.inline_ptx.modules.services import SERVICES
from scalepy.ir import Machine, Module, Opcode
from scalepy.passes.cuda import internalize, optimize, set_float_modes
from scalepy.passes.ptx import lower_inline_asm
from scalepy.passes.ptx.calls import Reader
from scalepy.toolchain import identity, tools
from scalepy.toolchain.targets import PTX_FEATURE, Target

from .behaviour import Behaviour
from .passes import (
    combine_conditions,
    count_set_bits,
    drop_division_guards,
    fuse_products,
    hide_counters,
    hide_remainders,
    keep_indices_narrow,
    mark_read_only,
    place_fragments,
    protect_wide_divisions,
    share_addresses,
    skip_unused_divisions,
    unroll_loops,
    unroll_strides,
    widen_copies,
)

_FOREIGN = ("llvm.amdgcn.", "__builtin_amdgcn_")
# Variants are made by building the whole image again, which must not keep a processor busy for long.
_MOST_SOURCE_BYTES = 4 << 20


class NvidiaCompilation(Compilation):
    has_nvvm = True

    def stages(self) -> Sequence[Callable[[], None]]:
        return self.prepared, self.linked, self.optimized, self.tuned

    def prepared(self) -> None:
        if self.settings.keeps_functions:
            internalize.spare_functions(self.module)
        super().prepared()

    def linked(self) -> None:
        """With libdevice."""
        module, settings = self.module, self.settings
        if settings.approximate_division:
            protect_wide_divisions.protect(module)
        _link_libdevice(module)
        reflect_settings(module, self.target, settings)
        internalize.run(module)
        if not settings.has_own_modes:
            set_float_modes.set_denormals(module, settings.flush_denormals)

    def optimized(self) -> None:
        # Or LLVM may give some lanes a copy of the call, and their text another place.
        if printer := self.module.function("vprintf"):
            printer.add_attribute("convergent")
        mark_read_only.mark_tables(self.module)
        optimize.run(self.module, self.optimizer)
        count_set_bits.run(self.module)
        for function in self.module.definitions:
            unroll_loops.unroll_innermost(self.module, function, self.optimizer, unroll_loops.ALL)
        protect_wide_divisions.release(self.module)

    def tuned(self) -> None:
        """Checked, and shaped for the code generator."""
        module, target, settings = self.module, self.target, self.settings
        self.warnings = lower_inline_asm.check(self._reader)
        self.warnings += shared_limit.check(module, target)
        if not settings.is_relocatable:
            provided = [*SERVICES, *(each.name for each in interface.device_runtime(module))]
            self.warnings += unresolved.run(module, settings.is_linked, _FOREIGN, provided)
        raise_errors(self.warnings)
        widen_copies.run(module)
        if not settings.line_info:
            module.strip_debug_info()
        if self.fuses_in_ir:
            fuse_products.run(module)

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.module, Dialect(self.target.name, self.target.capability))

    @cached_property
    def behaviour(self) -> Behaviour:
        return Behaviour(self._reader, self.settings)

    @cached_property
    def fuses_in_ir(self) -> bool:
        return not self.settings.separate_multiply_add and not self.behaviour.leaves_fusing_to_ptxas()

    @property
    def optimizer(self) -> Machine:
        return _machine(self.target, self.settings)

    def image(self) -> fatbin.Image:
        source = self._source()
        digest = hashlib.blake2b(source, digest_size=8).digest() if source else b""
        return replace(self.ptx({}), source=source, source_id=int.from_bytes(digest))

    def _source(self) -> bytes:
        """What variants are made from after a run, or nothing if there can be none."""
        module, settings = self.module, self.settings
        is_closed = not settings.is_exported and not interface.device_runtime(module)
        # Of several files, some may allow the fusing that others forbid.
        is_settled = self.fuses_in_ir or (settings.separate_multiply_add and not settings.is_linked)
        if not (is_closed and is_settled and module.kernels) or settings.has_variables:
            return b""
        module.forget_source_file()
        source = f"{identity.files()}\n{settings}\n".encode() + module.bitcode()
        return source if len(source) <= _MOST_SOURCE_BYTES else b""

    def ptx(self, variants: Mapping[str, Sequence[fatbin.Variant]]) -> fatbin.Image:
        """`variants` are by the name of their kernel, and are in the module."""
        module, target = self.module, self.target
        hidden = {each.symbol for name, own in variants.items() for each in own if each.symbol != name}
        kernels = tuple(
            replace(kernel, variants=tuple(variants.get(kernel.name, ())))
            for kernel in interface.kernels(module)
            if kernel.name not in hidden
        )
        variables = interface.variables(module)
        mark_read_only.mark_parameters(module)
        for kernel in module.kernels:
            unroll_strides.run(module, kernel, self.behaviour)
        place_fragments.run(module)
        drop_division_guards.run(module)
        share_addresses.run(module)
        for variant in (each for each in module.kernels if each.name in hidden):
            keep_indices_narrow.run(module, variant)
            hide_counters.run(module, variant)
        hide_remainders.run(module)
        skip_unused_divisions.run(module, self.behaviour)
        combine_conditions.run(module)
        short_pointers = _allows_short_pointers(module) and not self.settings.is_relocatable
        fuses = not self.fuses_in_ir and not self.settings.separate_multiply_add
        generator = _machine(target, self.settings, short_pointers, fuses)
        if strides.has_too_many(module):
            generator.run_past(*strides.REDUCTION_PASSES, module)
        ptx = generator.assembly(module) + b"\0"
        return fatbin.Image(fatbin.Kind.PTX, target.capability, target.name, ptx, kernels, variables)

    @staticmethod
    def settle_float_modes(module: Module, target: Target, settings: Settings) -> None:
        _link_libdevice(module)
        reflect_settings(module, target, settings)
        set_float_modes.set_denormals(module, settings.flush_denormals)
        if settings.approximate_division:
            flush = ".ftz" if settings.flush_denormals else ""
            division = f"approx{flush}.f" if settings.fast_math else f"full{flush}"
            set_float_modes.spell_out_division(module, f"llvm.nvvm.div.{division}")


def _link_libdevice(module: Module) -> None:
    if any(each.name.startswith("__nv_") and each.is_declaration and each.users for each in module.functions):
        link_needed(module, on_demand("libdevice.bc", [tools.nvidia().libdevice]))


def _allows_short_pointers(module: Module) -> bool:
    """LLVM aborts on them where a device function takes a structure, so only plain kernels get them."""
    has_fixed_stack = all(each.operand(0).is_constant for each in module.instructions(Opcode.ALLOCA))
    is_closed = all(
        each.is_intrinsic or each.name in SERVICES for each in module.functions if each.is_declaration
    )
    return has_fixed_stack and is_closed and module.definitions == module.kernels


def _machine(
    target: Target, settings: Settings, short_pointers: bool = False, fuses: bool = False
) -> Machine:
    approximate, full_range, exact = 0, 1, 2
    division = (approximate if settings.fast_math else full_range) if settings.approximate_division else exact
    Machine.configure(
        f"-nvptx-prec-divf32={division}",
        f"-nvptx-prec-sqrtf32={int(not settings.approximate_sqrt)}",
        f"-nvptx-fma-level={2 if fuses else 0}",
        # Shared, constant and local addresses in 32 bits.
        f"-nvptx-short-ptr={int(short_pointers)}",
        *optimize.CODE_GROWTH,
        *unroll_loops.OPTIONS,
        # Sunk to its use, arithmetic keeps all of its operands in registers. ptxas sinks what should.
        "-instcombine-code-sinking=false",
        "-disable-machine-sink",
        # A branch on which lanes may differ costs more than this many instructions that need not have run.
        "-bonus-inst-threshold=4",
        # Four bytes fit a register, but few instructions take them so.
        "-vectorize-loops=false",
        # A jump through a table costs more than a few comparisons.
        "-min-jump-table-entries=32",
        "-enable-memcpyopt-without-libcalls",
        # Otherwise a conversion between a float and __int128 calls a library that NVPTX lacks.
        "-expand-fp-convert-bits=64",
    )
    return Machine("NVPTX", "nvptx64-nvidia-cuda", f"sm_{target.architecture}", PTX_FEATURE)
