"""Lets the driver API reach a device variable of internal linkage, as it can in nvcc's code.

Clang keeps one that host code does not name to itself, and so would take a constant's zeros for its value.
"""

import re

from scalepy.ir import Linkage, Module, Value, Variable, ir_pass
from scalepy.ir.spaces import CONSTANT, GLOBAL

# A `static` one goes by its plain name. One in a namespace, with or without a name, goes by its symbol.
_AT_NAMESPACE_SCOPE = re.compile(r"_ZL\d+(\w+)|(_ZN\w+)")


def _is_table(variable: Variable) -> bool:
    """In IR all of constant memory is read-only, but what is left at zero there waits for the host."""
    is_blank = variable.initializer == Value.null(variable.value_type)
    return variable.is_read_only and not (is_blank and variable.type.address_space == CONSTANT)


@ir_pass
def run(module: Module, is_relocatable: bool) -> None:
    for variable in module.variables:
        match = _AT_NAMESPACE_SCOPE.fullmatch(variable.name)
        if not match or not variable.is_local or variable.type.address_space not in (GLOBAL, CONSTANT):
            continue
        name = match[1] or match[2]
        is_taken = name != variable.name and (module.variable(name) or module.function(name))
        if is_taken or _is_table(variable):
            continue
        variable.name, variable.is_externally_initialized = name, True
        # The files that it will be linked with may have their own.
        if not is_relocatable:
            variable.linkage = Linkage.EXTERNAL
