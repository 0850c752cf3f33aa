"""Joins what the preprocessor found on the host's side of a source and on the device's."""

import re
from collections.abc import Sequence

from scalepy.toolchain.cache import digest

_WORD = re.compile(rb"(?:\\.|[^\s\\])+")
_END_OF_RULE = re.compile(rb"(?<!\\)\n|\Z")
_FILE_MARKER = re.compile(rb'^# \d+ ("[^<].*")', re.MULTILINE)


def dependencies(host: bytes, others: Sequence[bytes], with_phony_targets: bool) -> bytes:
    """The host's rule, with the files that only the others read."""
    named = set(_WORD.findall(host))
    extra = dict.fromkeys(
        word for rule in others for word in _WORD.findall(rule.partition(b": ")[2]) if word not in named
    )
    end = next(_END_OF_RULE.finditer(host)).start()
    phony = b"".join(b"\n%s:\n" % word for word in extra) if with_phony_targets else b""
    return host[:end] + b"".join(b" \\\n  " + word for word in extra) + host[end:] + phony


def preprocessed(device: bytes, host: bytes) -> bytes:
    """The device's text, as from nvcc. For compiler caches, it ends with the host's digest and files."""
    files = dict.fromkeys(_FILE_MARKER.findall(host)).keys() - set(_FILE_MARKER.findall(device))
    markers = b"".join(b"# 1 %s\n" % name for name in sorted(files))
    return device + markers + b"#pragma scalepy host_side_%s\n" % digest(host).encode()
