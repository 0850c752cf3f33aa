"""Joins the bitcode of separately compiled files into one module, in which each keeps its own settings."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from scalepy.analysis import call_graph, interface
from scalepy.formats.symbols import demangle
from scalepy.inline_ptx.modules.services import SERVICES
from scalepy.ir import Function, GlobalValue, Linkage, Module
from scalepy.ir.spaces import SHARED
from scalepy.passes.cuda import (
    define_builtin_variables,
    drop_external_uses,
    join_static_names,
    restrict_pointers,
)
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.targets import Target

from .registry import backend_of
from .settings import Settings

_FLOAT_MODES = ("fast_math", "flush_denormals", "approximate_division", "approximate_sqrt")
# What LLVM, our libraries or the driver may supply.
_SUPPLIED = ("llvm.", "__", *SERVICES)


@dataclass(frozen=True)
class Part:
    file: str
    settings: Settings
    bitcode: bytes


def joined_settings(parts: Sequence[Part]) -> Settings:
    modes = {name: {getattr(part.settings, name) for part in parts} for name in _FLOAT_MODES}
    differ = any(len(values) > 1 for values in modes.values())
    shared: dict[str, Any] = {name: all(values) and not differ for name, values in modes.items()}
    return Settings(
        **shared,
        # Then only the operations that the front end marked are fused, and it goes by each file's -fmad.
        separate_multiply_add=any(part.settings.separate_multiply_add for part in parts),
        line_info=any(part.settings.line_info for part in parts),
        has_variables=any(part.settings.has_variables for part in parts),
        keeps_variables=any(part.settings.keeps_variables for part in parts),
        is_linked=True,
        has_own_modes=differ,
        # One run of ptxas serves all files. A word may be the value of the last, so lists stay whole.
        ptxas_options=sum(dict.fromkeys(part.settings.ptxas_options for part in parts), ()),
    )


def join(parts: Sequence[Part], target: Target, unused: Collection[str]) -> Module:
    """`unused` names the kernels that the host code of their own files does not refer to."""
    modules = [Module.parse(part.bitcode) for part in parts]
    has_own_modes = joined_settings(parts).has_own_modes
    owners: dict[str, str] = {}
    for part, module in zip(parts, modules, strict=True):
        join_static_names.run(module)
        _claim_names(module, part.file, owners)
        if part.settings.restrict:
            restrict_pointers.run(module)
        if has_own_modes:
            _settle_float_modes(module, target, part.settings)
    module, *others = modules
    for other in others:
        module.link(other)
    _drop_incomplete_kernels(module, unused)
    drop_external_uses.run(module)
    return module


def has_device_runtime(module: Module) -> bool:
    """Whether a kernel of the joined module can reach the runtime API."""
    return any(
        each.is_kernel for each in call_graph.possible_callers(module, interface.device_runtime(module))
    )


def _symbols(module: Module) -> list[GlobalValue]:
    return [*module.functions, *module.variables]


def _claim_names(module: Module, file: str, owners: dict[str, str]) -> None:
    for symbol in _symbols(module):
        if symbol.linkage is Linkage.EXTERNAL and not symbol.is_declaration:
            if (name := symbol.name) in owners:
                raise ScalepyError(
                    f"'{demangle(name)}' is defined in the device code of both {owners[name]} and {file}"
                )
            owners[name] = file


def _settle_float_modes(module: Module, target: Target, settings: Settings) -> None:
    """Write into the code what the back end's options would otherwise say for all files at once."""
    backend_of(target).compilation().settle_float_modes(module, target, settings)
    module.clear_flag("nvvm-reflect-ftz")
    # The link would keep one file's copy of an inline function, and with it that file's modes.
    for function in module.definitions:
        is_inline = function.linkage is Linkage.LINK_ONCE_ODR and not function.is_kernel
        if is_inline and not call_graph.is_address_taken(function):
            function.linkage = Linkage.INTERNAL


def _drop_incomplete_kernels(module: Module, unused: Collection[str]) -> None:
    """nvlink drops the kernels that no host code refers to, so it does not matter what those lack."""
    lacking = [
        symbol
        for symbol in _symbols(module)
        if symbol.is_declaration
        and not symbol.name.startswith(_SUPPLIED)
        and symbol.name not in define_builtin_variables.REGISTERS
        and symbol.type.address_space != SHARED
    ]
    users: set[Function] = {user.function for symbol in lacking for user in symbol.using_instructions()}
    for function in call_graph.possible_callers(module, users):
        if function.is_kernel and function.name in unused and not function.users:
            function.linkage = Linkage.INTERNAL
