"""Files that are built once: keyed by content, locked, and written atomically."""

import contextlib
import hashlib
import os
import shutil
import stat
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path

from . import identity
from .folders import cache_folder, cache_folders
from .system import locks

DEFAULT_LIMIT_MEGABYTES = 2048
ENTRY = "[0-9a-f]" * 24 + "-*"


def digest(*parts: str | bytes) -> str:
    hashed = hashlib.blake2b(digest_size=12)
    for part in parts:
        data = os.fsencode(part)
        hashed.update(len(data).to_bytes(8, "little") + data)
    return hashed.hexdigest()


def stamp(files: Iterable[Path | str]) -> str:
    """Changes when any of the files does, without reading them. For large or many files."""
    parts = []
    for file in files:
        try:
            status = os.stat(file)  # noqa: PTH116
            parts.append(f"{file} {status.st_size} {status.st_mtime_ns}")
        except OSError:
            parts.append(f"{file} missing")
    return digest(*parts)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _locked(path: Path) -> contextlib.AbstractContextManager[object]:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    return locks.exclusive(path.with_name(f".{path.name}.lock"))


def create_once(path: Path, build: Callable[[Path], object]) -> Path:
    """Return a file or folder. If it is missing, one process has `build` write it under another name."""
    if not path.exists():
        with _locked(path):
            if not path.exists():
                _build_atomically(path, build)
    return path


def _build_atomically(path: Path, build: Callable[[Path], object]) -> None:
    partial = path.with_name(f".partial.{path.name}")
    remove(partial)
    try:
        build(partial)
        partial.rename(path)
    finally:
        remove(partial)


def cached(name: str, key: Iterable[str | bytes], build: Callable[[Path], object]) -> Path:
    """The cache's file for `key`, which must cover all that `build` depends on besides the compiler."""
    entry = f"{digest(identity.compiler(), *key)}-{name}"
    for folder in cache_folders():
        if _is_whole(path := folder / entry):
            return path
    with _locked(path):
        if not _is_whole(path):
            remove(path)
            _build_entry(path, build)
    _trim(path.parent)
    return path


def revise(path: Path, change: Callable[[bytes], bytes]) -> bytes:
    """Rewrites an entry that the runtime has named, for its owner alone. A missing one starts empty."""

    def build(partial: Path) -> None:
        partial.touch(mode=0o600)
        partial.write_bytes(changed)

    with _locked(path):
        changed = change(path.read_bytes() if _is_whole(path) else b"")
        _build_entry(path, build)
    _trim(path.parent)
    return changed


def _build_entry(path: Path, build: Callable[[Path], object]) -> None:
    _build_atomically(path, build)
    path.chmod(path.stat().st_mode & ~stat.S_IWOTH)
    _seal(path).write_text(_checksum(path))


def _seal(path: Path) -> Path:
    return path.with_name(f".{path.name}.seal")


def _checksum(path: Path) -> str:
    if path.is_dir():
        return digest(*(f"{each.name} {_checksum(each)}" for each in sorted(path.iterdir())))
    size, checksum = 0, 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 18):
            size, checksum = size + len(block), zlib.crc32(block, checksum)
    return f"{size} {checksum:08x}"


def _is_whole(path: Path) -> bool:
    """A damaged entry no longer matches its seal. One that anyone can write may have been resealed."""
    try:
        if path.stat().st_mode & stat.S_IWOTH or _seal(path).read_bytes() != _checksum(path).encode():
            return False
    except OSError:
        return False
    with contextlib.suppress(OSError):
        os.utime(_seal(path))  # The time of the last use.
    return True


def _trim(folder: Path) -> None:
    """Drop the entries used longest ago until the cache fits its limit."""
    setting = os.environ.get("SCALEPY_CACHE_MEGABYTES", "")
    room = (int(setting) if setting.isdigit() else DEFAULT_LIMIT_MEGABYTES) << 20
    entries = []
    for path in folder.glob(ENTRY):
        with contextlib.suppress(OSError):
            # What the runtime leaves has no seal.
            dated = _seal(path) if _seal(path).exists() else path
            entries.append((dated.stat().st_mtime, path.stat().st_size, path))
    entries.sort(reverse=True)
    for used, size, path in entries:
        room -= size
        # A compile that is running may be about to open what it looked up a moment ago.
        if room < 0 and used < entries[0][0] - 600:
            _drop(path)


def _files_of(path: Path) -> list[Path]:
    return [_seal(path), path, path.with_name(f".partial.{path.name}"), path.with_name(f".{path.name}.lock")]


def _drop(path: Path) -> None:
    for file in _files_of(path):
        remove(file)


def clear() -> int:
    """Drop every entry and what killed builds have left, and return the bytes freed. Other files stay."""
    folder = cache_folder()
    names = {path.name for path in folder.glob(ENTRY)}
    names |= {path.name.removeprefix(".partial.") for path in folder.glob(f".partial.{ENTRY}")}
    names |= {path.stem[1:] for end in ("seal", "lock") for path in folder.glob(f".{ENTRY}.{end}")}
    freed = 0
    for name in names:
        with _locked(path := folder / name):  # A build that is under way ends first.
            freed += sum(file.stat().st_size for file in _files_of(path) if file.exists())
            _drop(path)
    return freed
