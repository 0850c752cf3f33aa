"""The steps from device bitcode to a fat binary, for a compile and for a device link alike."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from scalepy.backends.registry import backend_of, compiled_as
from scalepy.backends.settings import Settings
from scalepy.toolchain.targets import Target

from .step import STAGE, Steps, Word


@dataclass
class Images:
    steps: Steps
    # How the names of its files begin.
    prefix: str
    # Gives the file that a target is compiled from, and may add the step that writes it.
    bitcode: Callable[[Target], Path]
    settings: Settings
    # The other flags of the `device` stage.
    flags: Sequence[str] = ()

    def fatbin(self, targets: Sequence[Target], compression: str, output: Path) -> Path:
        images = [self.image(target) for target in targets]
        if self.settings.line_info:
            images.append(self._sources(targets))
        return self.steps.add(
            [*STAGE, "fatbin", f"--compress={compression}", output, *images], images, output
        )

    def image(self, target: Target) -> Path:
        """A fat binary of one image."""
        image = Path(f"{self.prefix}.{target.name}.fatbin")
        if self.steps.writes(image):
            return image
        if (compiled := compiled_as(target)).name != target.name:
            return self._assembled(self.image(compiled), target, image)
        parsed = self.bitcode(target)
        flags = [f"--capability={target.capability}", f"--settings={self.settings}", *self.flags]
        command: list[Word] = [*STAGE, "device", "-arch", target.name, *flags, parsed, image]
        return self.steps.add(command, [parsed], image)

    def _sources(self, targets: Sequence[Target]) -> Path:
        """The bitcode for the checker and the debugger. That of NVIDIA's GPUs serves if there is no other."""
        lowered = [
            target for target in targets if compiled_as(target).name == target.name and not target.is_virtual
        ]
        chosen = {self.bitcode(compiled_as(target)): target for target in reversed(lowered or targets[:1])}
        parts = [f"{target.name}:{target.capability}:{file}" for file, target in reversed(chosen.items())]
        output = Path(f"{self.prefix}.sources.fatbin")
        return self.steps.add(
            [*STAGE, "sources", f"--settings={self.settings}", output, *parts], list(chosen), output
        )

    def _assembled(self, virtual: Path, target: Target, image: Path) -> Path:
        backend = backend_of(target)
        command, code = backend.assembler(target, self.settings, virtual.with_suffix(backend.suffix), image)
        self.steps.add(command, [virtual], code)
        if linking := backend.linker(target, self.settings, code):
            code = self.steps.add(linking[0], [code], linking[1])
        return self.steps.add([*STAGE, "assembled", target.name, virtual, code, image], [code], image)
