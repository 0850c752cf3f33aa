"""How LLVM and clang are told of an AMD target."""

from scalepy.backends.library import CLANG_FLAGS
from scalepy.toolchain import tools
from scalepy.toolchain.targets import Target

TRIPLE = "amdgcn-amd-amdhsa"

_FLAGS = (*CLANG_FLAGS, f"--target={TRIPLE}", "-Xclang", "-fdenormal-fp-math-f32=dynamic")


def code_object_version(target: Target) -> int:
    """The oldest that can hold its code, so that the most releases of ROCm load it."""
    return 600 if target.serves else 500


def extra_features(target: Target) -> list[str]:
    """LLVM takes gfx9-generic to have no ECC. But ROCm loads it on an MI50, whose 16-bit loads write 32."""
    return ["+sramecc-support"] if "gfx906" in target.serves else []


def clang_command(target: Target) -> list[str]:
    """Compiles C++ whose bitcode can be linked into a module for the target."""
    version = f"-mcode-object-version={code_object_version(target) // 100}"
    features = [
        word for name in extra_features(target) for word in ("-Xclang", "-target-feature", "-Xclang", name)
    ]
    return [str(tools.llvm().clang), *_FLAGS, f"-mcpu={target.name}", version, *features]
