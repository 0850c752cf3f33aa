"""Finds what optimised device code still uses and nothing defines."""

from collections.abc import Collection

from scalepy.formats.diagnostics import Diagnostic, Location
from scalepy.formats.symbols import demangle
from scalepy.ir import Function, GlobalValue, Instruction, Module
from scalepy.ir.spaces import SHARED
from scalepy.toolchain.folders import HEADERS

# It ends the name of a declaration that no library may define, and is left out of messages.
HIDDEN = ".unresolved"


def run(
    module: Module, is_linked: bool, foreign: tuple[str, ...], provided: Collection[str] = ()
) -> list[Diagnostic]:
    """`foreign` says how other GPUs' intrinsics begin, and `provided` names what the driver supplies."""
    symbols: list[GlobalValue] = [*module.functions, *module.variables]
    found = []
    for symbol in symbols:
        if not symbol.is_declaration or symbol.name in provided or symbol.type.address_space == SHARED:
            continue
        if symbol.name.startswith(foreign):
            message = f"'{symbol.name.partition('$')[0]}' is not supported on this target"
        elif symbol.name.startswith("llvm."):
            continue
        else:
            kind = "function" if isinstance(symbol, Function) else "variable"
            advice = "in this file; if another file defines it, compile both with -rdc=true"
            where = "in any file of the link" if is_linked else advice
            message = f"device {kind} '{demangle(symbol.name.removesuffix(HIDDEN))}' is not defined {where}"
        places = [user_location(user) for user in symbol.using_instructions()]
        if not places and any(isinstance(user, GlobalValue) or user.users for user in symbol.users):
            places = [None]
        found += [Diagnostic("error", message, place) for place in dict.fromkeys(places)]
    return found


def user_location(instruction: Instruction) -> Location | None:
    """The innermost frame that is not in our headers."""
    frames = instruction.locations
    return next((frame for frame in frames if not frame.file.startswith(str(HEADERS))), None) or next(
        iter(frames), None
    )
