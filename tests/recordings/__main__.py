"""Records NVIDIA's results for the generated tests.

python -m tests.recordings prepare FOLDER    writes the programs and their input
sh FOLDER/record.sh                          on a machine with nvcc and an NVIDIA GPU
python -m tests.recordings store FOLDER      keeps the results here

Names after FOLDER choose among the suites.
"""

import sys
from pathlib import Path

from .suites import SUITES

SCRIPT = """set -e
cd "$(dirname "$0")"
nvidia-smi --query-gpu=name --format=csv,noheader | head -1 > card.txt
"""


def prepare(folder, suites):
    lines = []
    for suite in suites:
        suite.write(suite.items(), folder / suite.name)
        arguments = " ".join(suite.arguments)
        lines.append(
            f"(cd {suite.name} && nvcc -O2 -arch=sm_90 harness.cu -o harness && "
            f"./harness {arguments} output.bin) &\n"
        )
    (folder / "record.sh").write_text(SCRIPT + "".join(lines) + "wait\n")


def store(folder, suites):
    for suite in suites:
        output = (folder / suite.name / "output.bin").read_bytes()
        suite.store(suite.results(suite.items(), output), (folder / "card.txt").read_text().strip())


if len(sys.argv) < 3 or sys.argv[1] not in ("prepare", "store"):
    sys.exit(__doc__)
chosen = [suite for suite in SUITES if suite.name in sys.argv[3:]] or SUITES
{"prepare": prepare, "store": store}[sys.argv[1]](Path(sys.argv[2]), chosen)
