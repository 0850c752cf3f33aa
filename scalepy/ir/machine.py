"""LLVM's code generators."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager

from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.system import host

from .api import Handle, encode, llvm, set_options, sized, take_buffer, take_errors, take_message
from .module import Module

_HOST_GENERATORS = {"x86_64": "X86", "aarch64": "AArch64"}


class Machine(Handle):
    """The code generator for one processor."""

    __slots__ = ("triple",)

    def __init__(
        self, generator: str, triple: str, processor: str, features: str = "", assembles: bool = False
    ) -> None:
        """`generator` is LLVM's name for it, such as X86. One that `assembles` can read assembly too."""
        for part in ("TargetInfo", "Target", "TargetMC", "AsmPrinter"):
            getattr(llvm, f"Initialize{generator}{part}")()
        if assembles:
            getattr(llvm, f"Initialize{generator}AsmParser")()
        target, message = ctypes.c_void_p(), ctypes.c_void_p()
        if llvm.GetTargetFromTriple(encode(triple), ctypes.byref(target), ctypes.byref(message)):
            raise ScalepyError(take_message(message.value))
        aggressive, position_independent, default_model = 3, 2, 0
        names = map(encode, (triple, processor, features))
        super().__init__(
            llvm.CreateTargetMachine(target, *names, aggressive, position_independent, default_model)
        )
        self.triple = triple

    @staticmethod
    def of_host() -> "Machine":
        return Machine(_HOST_GENERATORS[host.PROCESSOR], host.TRIPLE, "")

    @property
    def layout_text(self) -> str:
        return take_message(llvm.CopyStringRepOfTargetData(llvm.CreateTargetDataLayout(self.reference)))

    def assembly(self, module: Module) -> bytes:
        return self._emit(module, 0)

    def object(self, module: Module) -> bytes:
        return self._emit(module, 1)

    def assemble(self, text: str, module_flags: dict[str, int]) -> bytes:
        module = Module.parse("")
        for name, value in module_flags.items():
            module.add_flag(name, value)
        module.set_target(self.triple, self.layout_text)
        llvm.SetModuleInlineAsm2(module.reference, *sized(text))
        return self.object(module)

    def run_past(self, first: str, last: str, module: Module) -> None:
        """Run the code generator up to a pass on IR. The next emitting goes on after `last`."""
        self.assembly(Module.parse(""))  # A pass has no name until it has been made.
        self.configure(f"-stop-before={first}")
        self.assembly(module)
        self.configure("-stop-before=", f"-start-after={last}")

    @contextmanager
    def paused_before(self, pass_name: str, module: Module) -> Iterator[None]:
        """Run the code generator up to one of its passes on IR. Inside, emitting goes on from there."""
        try:
            self.configure(f"-stop-before={pass_name}")
            self.assembly(module)
            self.configure("-stop-before=", f"-start-before={pass_name}")
            yield
        finally:
            self.configure("-stop-before=", "-start-before=")

    def _emit(self, module: Module, file_type: int) -> bytes:
        """The module is changed on the way, and takes this machine's layout."""
        message, buffer = ctypes.c_void_p(), ctypes.c_void_p()
        results = ctypes.byref(message), ctypes.byref(buffer)
        if llvm.TargetMachineEmitToMemoryBuffer(self.reference, module.reference, file_type, *results):
            raise ScalepyError(take_message(message.value))
        self.configure("-start-after=")
        if errors := take_errors():
            raise ScalepyError("\n".join(errors))
        return take_buffer(buffer.value)

    @staticmethod
    def configure(*options: str) -> None:
        """Set LLVM's command-line options, for the whole process."""
        set_options(*options)
