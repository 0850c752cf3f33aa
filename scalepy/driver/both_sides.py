"""Joins what the preprocessor found on the host's side of a source and on the device's."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from scalepy.toolchain.cache import create_once, digest
from scalepy.toolchain.folders import data_folder
from scalepy.toolchain.system import files

# In its direct and depend modes ccache returns an object without running the compiler, so without learning
# that SCALEPY_TARGETS has changed. It keeps out of them if a source reads a file that it cannot hash.
_UNREADABLE = b'"/nonexistent/scalepy-settings"'

_WORD = re.compile(rb"(?:\\.|[^\s\\])+")
_END_OF_RULE = re.compile(rb"(?<!\\)\n")
_FILE_MARKER = re.compile(rb'^# \d+ ("[^<].*")', re.MULTILINE)


def _unhashable() -> Path:
    """To make it is a file that never changes. No sloppiness lets ccache pass over it."""
    return create_once(data_folder() / "not-for-ccache", files.create_unreadable)


def _prerequisites(rules: bytes) -> list[bytes]:
    """Those of the first rule, less the placeholder that the host's side reads for the fat binary."""
    words = _WORD.findall(_END_OF_RULE.split(rules)[0].partition(b": ")[2])
    return [word for word in words if word != _as_word(os.devnull)]


def _as_word(path: str | Path) -> bytes:
    return os.fsencode(path).replace(b" ", b"\\ ")


def dependencies(source: str, host: bytes, others: Sequence[bytes], with_phony_targets: bool) -> bytes:
    """The host's rule, with the files that only the others read.

    It is laid out as nvcc's, with " : " and one file on each line. Scripts such as FindCUDA's rely on that.
    """
    names = [name for rules in (host, *others) for name in _prerequisites(rules)]
    # ccache sets this for the compiler. In its depend mode, it reads this list and no preprocessed text.
    if others and "CCACHE_DISABLE" in os.environ:
        names.append(_as_word(_unhashable()))
    # The source comes first, though clang lists the files of a precompiled header before it.
    names = sorted(dict.fromkeys(names), key=lambda name: name != _as_word(source))
    phony = b"".join(b"\n%s:\n" % name for name in names[1:]) if with_phony_targets else b""
    return b"%s : %s\n%s" % (host.partition(b": ")[0], b" \\\n    ".join(names), phony)


def preprocessed(devices: Sequence[bytes], host: bytes, identity: str) -> bytes:
    """The first device's text, as from nvcc.

    Compiler caches take it for all that an object depends on, so it ends with a digest of the other texts and
    of `identity`, and with the files that only those read.
    """
    first, others = devices[0], [host, *devices[1:]]
    others_files = {name for text in others for name in _FILE_MARKER.findall(text)} - set(
        _FILE_MARKER.findall(first)
    )
    others_files.add(_UNREADABLE)
    markers = b"".join(b"# 1 %s\n" % name for name in sorted(others_files))
    return first + markers + b"#pragma scalepy inputs_%s\n" % digest(identity, *others).encode()
