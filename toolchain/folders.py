"""Where scalepy keeps things."""

import os
import sys
from pathlib import Path

from .errors import ScalepyError

# Not resolved: in a checkout this file is reached through the link scalepy/toolchain.
PACKAGE = Path(__file__).parent.parent
HEADERS = (PACKAGE / "libs/include").resolve()
DEVICE_SOURCES = (PACKAGE / "libs/device").resolve()


def native_folder() -> Path:
    """The host libraries, which were built with the package."""
    # An editable install has two folders: the checkout, and the built files.
    folders = [Path(folder, "native") for folder in sys.modules[PACKAGE.name].__path__]
    return next(filter(Path.exists, folders), folders[0])


def native_file(name: str) -> Path:
    path = native_folder() / name
    if not path.exists():
        raise ScalepyError(f"{name} is missing from this installation; reinstall scalepy with pip")
    return path


def data_folder() -> Path:
    """Fetched packages and toolkit folders, which builds refer to by path."""
    return _user_folder("SCALEPY_HOME", "XDG_DATA_HOME", ".local/share", "data")


def cache_folder() -> Path:
    """Files that can be built again."""
    return _user_folder("SCALEPY_CACHE", "XDG_CACHE_HOME", ".cache", "cache")


def _user_folder(setting: str, xdg_setting: str, default: str, fallback: str) -> Path:
    if chosen := os.environ.get(setting):
        return Path(chosen).absolute()
    folder = Path(os.environ.get(xdg_setting) or Path("~", default).expanduser(), "scalepy")
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    return folder if os.access(nearest, os.W_OK) else _private_temporary_folder() / fallback


def _private_temporary_folder() -> Path:
    """Serves a user whose home is read-only."""
    folder = Path(os.environ.get("TMPDIR") or "/tmp", f"scalepy-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise ScalepyError(f"{folder} is not private to you; set SCALEPY_HOME and SCALEPY_CACHE")
    return folder
