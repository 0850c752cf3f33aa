"""Tells LLVM which of the C library's math functions g++ takes to set no `errno`.

Their calls can then leave a loop or be shared, and a sine and a cosine become one `sincos`, as under g++.
"""

from scalepy.ir import Module, ir_pass

_PURE = ("sin", "cos", "tan", "atan", "tanh", "asinh", "erf")


@ir_pass
def run(module: Module) -> None:
    for name in (stem + suffix for stem in _PURE for suffix in ("", "f", "l")):
        if (function := module.function(name)) and function.is_declaration:
            for call in function.calls:
                if not any(
                    map(call.function.has_attribute, ("strictfp", "no-builtins", f"no-builtin-{name}"))
                ):
                    call.add_attribute("memory")
