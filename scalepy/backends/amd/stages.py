"""Device code for AMD: from the front end's IR to a code object."""

import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from scalepy.analysis import interface, shared_limit, strides, unresolved
from scalepy.backends.compilation import Compilation, reflect_settings
from scalepy.backends.settings import Settings
from scalepy.formats import fatbin
from scalepy.formats.diagnostics import CompileError, raise_errors
from scalepy.ir import Machine, Module, Variable, lines
from scalepy.ir.spaces import SHARED
from scalepy.passes.cuda import internalize, limit_registers, optimize, set_float_modes
from scalepy.passes.ptx import lower_inline_asm
from scalepy.toolchain import tools
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.targets import Target

from . import biased_arguments, library, ptx_target, resources, stack_sizes
from .llvm_target import TRIPLE, code_object_version, extra_features
from .passes import (
    add_near_variants,
    add_own_variants,
    apply_denormal_modes,
    apply_register_limits,
    bound_scheduling,
    combine_atomics,
    convert_directly,
    define_builtins,
    ensure_progress,
    flush_atomic_sums,
    guard_acquired_loads,
    keep_wide_layout,
    kernels,
    order_stack_slots,
    outline_wide_divisions,
    prepare_children,
    protect_carries,
    protect_else_values,
    retarget,
    separate_half_products,
    specialize_shuffles,
    spill_dynamic_shared,
    spread_failures,
    use_matrix_units,
)

_TUNING = (
    *optimize.CODE_GROWTH,
    "-unroll-runtime",
    # Unrolling longer loops costs registers, and so occupancy.
    "-unroll-partial-threshold=110",
    # A branch on which lanes may differ costs more than this many instructions that need not have run.
    "-bonus-inst-threshold=2",
    # Blocks are counted before constants have removed most. A lambda that stays a call is on the stack.
    "-amdgpu-inline-max-bb=4000",
)
_WAVE_MATRIX_PRODUCTS = ("llvm.amdgcn.wmma.", "llvm.amdgcn.swmmac.")


class AmdCompilation(Compilation):
    def stages(self) -> Sequence[Callable[[], None]]:
        return self.prepared, self.lowered, self.linked, self.optimized, self.tuned

    def lowered(self) -> None:
        """No inline PTX is left."""
        module, settings = self.module, self.settings
        # The objects of a device link may differ in their detail, which inlining must not mix.
        if settings.line_info and (settings.is_linked or not settings.has_variables):
            lines.describe_calls(module, settings.has_variables)
        prepare_children.add_mover(module)
        self._kernels = interface.kernels(module)
        limit_registers.run(module, settings.registers)
        if settings.approximate_division:
            set_float_modes.relax_division(module)
        if not settings.has_own_modes:
            set_float_modes.set_denormals(module, settings.flush_denormals)
        self._modes = apply_denormal_modes.Modes(module)
        dialect, contract = ptx_target.dialect(self.target), not settings.separate_multiply_add
        self._lowering = lower_inline_asm.lower(
            module, dialect, contract, settings.flush_denormals, self._modes.choose
        )

    def linked(self) -> None:
        """A module for AMDGPU, with the device libraries."""
        module = self.module
        retarget.run(module, self._machine, self.target)
        define_builtins.run(module, self.target)
        prepare_children.describe_kernels(module)
        prepare_children.keep_last_errors(module)
        programs_variables = {variable.name for variable in module.variables}
        self._link_library(module)
        internalize.run(module)
        self._modes.apply()
        self._flags = interface.service_flags(module)
        for kernel in module.kernels:
            if self._flags[kernel.name] & fatbin.KernelFlag.LONG_LAUNCH_INFO:
                kernels.take_long_launch_info(kernel)
        linked_in = [variable for variable in module.variables if variable.name not in programs_variables]
        self._library_shared_bytes = _shared_bytes(module, linked_in)
        ensure_progress.prepare(module)

    def optimized(self) -> None:
        module = self.module
        can_spill = spill_dynamic_shared.can_spill(self.target)
        self._spilled = spill_dynamic_shared.copy_users(module) if can_spill else None
        use_matrix_units.hide(module, self.target)
        optimize.run(module, self._machine)
        self._modes.finish()
        self.warnings = lower_inline_asm.report(module, self._lowering)
        raise_errors(self.warnings)
        self._ensure_progress(module)

    def tuned(self) -> None:
        """Checked, shaped for the code generator, and with each kernel's variants."""
        module = self.module
        raise_errors(unresolved.run(module, self.settings.is_linked, foreign=("llvm.nvvm.",)))
        raise_errors(shared_limit.check(module, self.target))
        self._variables = interface.variables(module)
        users = interface.kernels_using(module, interface.dynamic_shared_arrays(module))
        for name in self._flags.keys() - {kernel.name for kernel in users}:
            self._flags[name] |= fatbin.KernelFlag.IGNORES_DYNAMIC_SHARED
        self._spilled = self._spilled and self._finish_spilled(self._spilled)
        flush_atomic_sums.run(module)
        self._tune(module)
        own = add_own_variants.run(module, self._machine)
        self._variants = add_own_variants.ranked(own, add_near_variants.run(module))

    def image(self) -> fatbin.Image:
        objects, target = self._objects(self.module, "s"), self.target
        if self._spilled:
            objects = resources.with_one_note(objects + self._objects(self._spilled, "spilled.s"))
        code = _code_object(objects)
        records = resources.kernel_records(code)
        table = tuple(
            replace(kernel, flags=self._flags[kernel.name], variants=self._variants.get(kernel.name, ()))
            for kernel in self._kernels
        )
        for kernel in table if self.settings.reports_resources else ():
            self.report += resources.report(kernel.name, records[kernel.name], target)
        table = resources.measured(table, records, self._library_shared_bytes)
        return fatbin.Image(fatbin.Kind.AMD, target.capability, target.name, code, table, self._variables)

    @staticmethod
    def settle_float_modes(module: Module, target: Target, settings: Settings) -> None:
        reflect_settings(module, target, settings)
        set_float_modes.set_denormals(module, settings.flush_denormals)
        if settings.approximate_division:
            set_float_modes.relax_division(module)

    @cached_property
    def _machine(self) -> Machine:
        Machine.configure(*_TUNING, combine_atomics.NOT_IN_THE_CODE_GENERATOR)
        features = ",".join(extra_features(self.target))
        return Machine("AMDGPU", TRIPLE, self.target.name, features, assembles=True)

    def _link_library(self, module: Module) -> None:
        library.link(module, self.target, self._modes.all_flush)

    def _ensure_progress(self, module: Module) -> None:
        link_library = partial(self._link_library, module)
        ensure_progress.run(module, self._machine, self.target.wave_size, link_library)
        spread_failures.run(module, self._machine, link_library)
        use_matrix_units.run(module, self._machine, self.target)

    def _tune(self, module: Module) -> None:
        specialize_shuffles.run(module, self.target)
        separate_half_products.run(module)
        convert_directly.run(module)
        outline_wide_divisions.run(module)
        keep_wide_layout.run(module)
        order_stack_slots.run(module)
        apply_register_limits.run(module, self.target)
        if not self.settings.line_info:
            module.strip_debug_info()

    def _finish_spilled(self, copy: Module) -> Module | None:
        """The spilled variants, ready for the code generator. A kernel without one gets no large launch."""
        flush_atomic_sums.run(copy)  # while shared memory can be told from global
        spill_dynamic_shared.run(copy, self.module)
        if not copy.kernels:
            return None
        self._link_library(copy)
        use_matrix_units.hide(copy, self.target, with_loads=False)
        optimize.run_without_unrolling(copy, self._machine)
        apply_denormal_modes.Modes(copy).finish()
        try:
            self._ensure_progress(copy)
            raise_errors(shared_limit.check(copy, self.target))
        except CompileError:  # in code that only unrolling shows to be dead
            return None
        spill_dynamic_shared.share_symbols(copy, self.module)
        self._tune(copy)
        return copy

    def _objects(self, module: Module, listing_suffix: str) -> list[bytes]:
        # LLVM 22 would sink one of these into a branch that only some of its lanes take.
        has_wmma = any(function.name.startswith(_WAVE_MATRIX_PRODUCTS) for function in module.functions)
        Machine.configure(f"-disable-machine-sink={int(has_wmma)}")
        combine_atomics.run(module, self._machine)
        bound_scheduling.run(module)
        machine, callee_bytes = self._machine, stack_sizes.largest_callee(module)
        if strides.has_too_many(module):
            machine.run_past(*strides.REDUCTION_PASSES, module)
        with machine.paused_before(protect_else_values.RUNS_BEFORE, module):
            add_near_variants.keep_beside_accesses(module)
            protect_carries.run(module)
            protect_else_values.run(module)
            guard_acquired_loads.run(module)
            if self.keep:
                self.keep(listing_suffix, machine.assembly(module.clone()).decode())
            relocatable = biased_arguments.as_integers(machine.object(module), self._variants)
        return stack_sizes.with_fixed_stacks(
            relocatable, callee_bytes, machine, code_object_version(self.target)
        )


def _shared_bytes(module: Module, variables: list[Variable]) -> Counter[str]:
    """How much shared memory each kernel has in these variables, by its name."""
    total: Counter[str] = Counter()
    for variable in (each for each in variables if each.type.address_space == SHARED):
        for kernel in interface.kernels_using(module, [variable]):
            total[kernel.name] += module.layout.size(variable.value_type)
    return total


def _code_object(objects: list[bytes]) -> bytes:
    with tempfile.TemporaryDirectory(prefix="scalepy-") as folder:
        names = [f"code{index}.o" for index in range(len(objects))]
        for name, contents in zip(names, objects, strict=True):
            Path(folder, name).write_bytes(contents)
        command = [
            str(tools.llvm().lld),
            "-shared",
            "--no-undefined",
            "--threads=1",
            *names,
            "-o",
            "code.hsaco",
        ]
        done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
        if done.returncode:
            raise ScalepyError(f"cannot link the AMD code object:\n{done.stderr.strip()}")
        return Path(folder, "code.hsaco").read_bytes()
