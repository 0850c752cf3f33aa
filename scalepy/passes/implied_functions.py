"""Defines what virtual tables hold in the place of pure and deleted functions: a trap."""

from scalepy.ir import Builder, Linkage, Module


def run(module: Module) -> None:
    for name in ("__cxa_pure_virtual", "__cxa_deleted_virtual"):
        function = module.function(name)
        if function and function.is_declaration:
            function.linkage = Linkage.INTERNAL
            builder = Builder(function.append_block())
            builder.call(module.intrinsic("llvm.trap"))
            builder.unreachable()
