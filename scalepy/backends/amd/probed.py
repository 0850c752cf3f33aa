"""Code for the emulator alone, with probes for its checker or for a debugger."""

import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from scalepy.formats import fatbin
from scalepy.ir import Module, Value
from scalepy.toolchain import tools
from scalepy.toolchain.cache import create_once, digest
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.folders import data_folder

from . import mirror
from .passes import probe_accesses, probe_heap, probe_lines, probe_ordering, probes
from .stages import AmdCompilation


class _Probed(AmdCompilation):
    def _ensure_progress(self, module: Module) -> None:
        super()._ensure_progress(module)
        probes.spell_out(module)

    def _tell_emulator(self, symbol: str, text: bytes) -> None:
        value = Value.string(text + b"\0")
        variable = self.module.add_variable(symbol, value.type, 1)
        variable.initializer = value
        variable.protect()


class CheckedCompilation(_Probed):
    def stages(self) -> Sequence[Callable[[], None]]:
        return self.marked, self.prepared, self.lowered, self.linked, self.probed, self.optimized, self.tuned

    def marked(self) -> None:
        probe_accesses.prepare(self.module)
        probe_ordering.mark(self.module)

    def lowered(self) -> None:
        """With each statement of PTX in the function that has it."""
        super().lowered()
        self.module.run("always-inline")

    def probed(self) -> None:
        probe_accesses.run(self.module, self._machine)
        probe_ordering.run(self.module)
        probe_heap.run(self.module)

    def image(self) -> fatbin.Image:
        self._tell_emulator("__scalepy_has_probes", b"")
        return super().image()


class DebuggedCompilation(_Probed):
    def stages(self) -> Sequence[Callable[[], None]]:
        return self.probed, self.prepared, self.lowered, self.linked, self.optimized, self.tuned

    def probed(self) -> None:
        self._mirror = mirror.object_for(self.module, probe_lines.run(self.module))

    def image(self) -> fatbin.Image:
        library = create_once(data_folder() / "mirrors" / f"{digest(self._mirror)}.so", self._link_mirror)
        self._tell_emulator(fatbin.MIRROR_SYMBOL, bytes(library))
        return super().image()

    def _link_mirror(self, path: Path) -> None:
        path.write_bytes(self._mirror)
        done = subprocess.run(
            [tools.llvm().lld, "-shared", "--eh-frame-hdr", path, "-o", path],
            capture_output=True,
            errors="replace",
        )
        if done.returncode:
            raise ScalepyError(f"cannot link the mirror of the device code:\n{done.stderr.strip()}")
