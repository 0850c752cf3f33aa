"""Writing an output whole or not at all."""

import os
from pathlib import Path


def write_whole(path: Path, data: bytes) -> None:
    if path.exists() and not path.is_file():  # /dev/null, or a pipe.
        path.write_bytes(data)
        return
    path = path.resolve()
    partial = path.with_name(f".scalepy-{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)
