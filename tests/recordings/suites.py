"""The generated programs whose results are recorded on NVIDIA hardware, and the files that keep them."""

import hashlib
import json
import lzma
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests import support
from tests.differential import kernels
from tests.divergence import kernels as divergent_kernels
from tests.fragments import kernels as fragment_kernels
from tests.math import catalogue as functions
from tests.math import sweep
from tests.matrix import forms
from tests.ptx import approximations, execution
from tests.textures import catalogue, jobs

HERE = Path(__file__).parent
# The texture jobs whose results are kept whole, because ours are only close to them.
INEXACT_LOOKUPS = ("gradient", "mipmap.grad", "chosen level", "format f16x2 special")


def digest(data):
    return hashlib.blake2b(data, digest_size=6).hexdigest()


@dataclass
class Suite:
    name: str
    items: Callable
    write_inputs: Callable
    arguments: list
    # From items and the program's output to the text that is kept for each, by name.
    results: Callable

    def write(self, items, folder):
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(HERE.parent / self.name / "harness.cu", folder)
        self.write_inputs(items, folder)

    def output(self, items, folder, device):
        support.skip_without(device)
        self.write(items, folder)
        program = support.build(folder / "harness.cu", folder / "harness", [device])
        arguments = [folder / word if "." in word else word for word in [*self.arguments, "output.bin"]]
        support.output_of([program, *arguments], device)
        return (folder / "output.bin").read_bytes()

    def run(self, items, folder, device):
        return self.results(items, self.output(items, folder, device))

    def store(self, results, card):
        text = json.dumps({"card": card, "results": results}, indent=0)
        (HERE / f"{self.name}.json.xz").write_bytes(lzma.compress(text.encode()))

    def recorded(self):
        return json.loads(lzma.decompress((HERE / f"{self.name}.json.xz").read_bytes()))["results"]


def _ptx_results(statements, output):
    return {
        str(statement): approximations.keep(statement, rows) or digest(rows.tobytes())
        for statement, rows in execution.split(statements, output)
    }


def _matrix_results(chosen, output):
    size = forms.BLOCKS * forms.BLOCK_BYTES
    return {form.name: digest(output[index * size :][:size]) for index, form in enumerate(chosen)}


def _texture_results(chosen, output):
    return {
        name: data.hex() if name.startswith(INEXACT_LOOKUPS) else digest(data)
        for name, data in jobs.split(chosen, output).items()
    }


def _kernel_results(seeds, output):
    size = len(output) // len(seeds)
    return {str(seed): digest(output[index * size : (index + 1) * size]) for index, seed in enumerate(seeds)}


PTX = Suite("ptx", execution.statements, execution.write, ["input.bin"], _ptx_results)
MATRIX = Suite("matrix", forms.all_forms, forms.write, [str(forms.BLOCKS), "input.bin"], _matrix_results)
TEXTURES = Suite(
    "textures", lambda: catalogue.Catalogue(64).all(), jobs.write, ["jobs.bin"], _texture_results
)
MATH = Suite("math", functions.calls, sweep.write, ["input.bin"], sweep.results)
DIFFERENTIAL = Suite("differential", kernels.seeds, kernels.write, [], _kernel_results)
DIVERGENCE = Suite("divergence", divergent_kernels.seeds, divergent_kernels.write, [], _kernel_results)
FRAGMENTS = Suite("fragments", fragment_kernels.seeds, fragment_kernels.write, [], _kernel_results)
SUITES = (PTX, MATRIX, FRAGMENTS, TEXTURES, MATH, DIFFERENTIAL, DIVERGENCE)
