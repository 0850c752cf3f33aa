"""Hides all that the host cannot name, so that unused code is dropped and the rest inlines freely."""

from collections.abc import Collection

from scalepy.ir import Linkage, Module

from .spaces import CONSTANT, GLOBAL


def external_functions(module: Module) -> set[str]:
    return {function.name for function in module.definitions if function.linkage is Linkage.EXTERNAL}


def run(module: Module, exported: Collection[str] = ()) -> None:
    for function in module.definitions:
        if function.name not in exported and not (function.is_kernel and function.is_local):
            function.linkage = Linkage.EXTERNAL if function.is_kernel else Linkage.INTERNAL
    for variable in module.variables:
        if variable.is_declaration or variable.is_local or variable.linkage is Linkage.APPENDING:
            continue
        named = variable.is_externally_initialized or variable.linkage is Linkage.EXTERNAL
        visible = named and variable.type.address_space in (GLOBAL, CONSTANT)
        variable.linkage = Linkage.EXTERNAL if visible else Linkage.INTERNAL
    module.run("globaldce")
