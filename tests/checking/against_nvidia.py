"""Prints what NVIDIA's compute-sanitizer makes of each bug of bugs.cu. It needs NVIDIA's toolkit and a GPU.

python -m tests.checking.against_nvidia > tests/checking/nvidia.tsv
"""

import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor

from tests.checking.cases import KINDS, SOURCE

_SECONDS = 12
_TOOLS = {"race": "racecheck", "unset": "initcheck", "barrier": "synccheck", "mask": "synccheck"}


def verdict(program, name):
    tool = next((tool for word, tool in _TOOLS.items() if word in KINDS[name]), "memcheck")
    options = {
        "memcheck": ["--leak-check=full"] if KINDS[name] == "leak" else ["--track-stream-ordered-races=all"],
        "racecheck": ["--racecheck-report=all"],
    }.get(tool, [])
    command = ["timeout", str(_SECONDS), "compute-sanitizer", f"--tool={tool}", *options, program, name]
    done = subprocess.run(command, capture_output=True, text=True)
    said = [line.strip("= ") for line in done.stdout.splitlines()[1:] if "SUMMARY" not in line]
    outcome = "found" if said else "hangs" if done.returncode == 124 else "missed"
    return "\t".join([name, tool, outcome, *said[:1]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(16) as pool:
        subprocess.run(["nvcc", "-arch=native", "-lineinfo", SOURCE, "-o", f"{folder}/bugs"], check=True)
        bugs = [name for name, kind in KINDS.items() if kind != "right"]
        print(*pool.map(lambda name: verdict(f"{folder}/bugs", name), bugs), sep="\n")
