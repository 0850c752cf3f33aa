"""Reads the cases of bugs.cu from its comments."""

import re
from collections import defaultdict
from pathlib import Path

SOURCE = Path(__file__).with_name("bugs.cu")
_MARK = re.compile(r"// ([a-z_, ]+): ([a-z ]+)$")

# The kind of finding that each case must give, or `right`; and the lines that the finding must name.
KINDS, LINES = {}, defaultdict(set)
for number, text in enumerate(SOURCE.read_text().splitlines(), 1):
    if mark := _MARK.search(text):
        for name in mark[1].split(", "):
            LINES[name].add(number)
            if mark[2] != "also":
                KINDS[name] = mark[2]
