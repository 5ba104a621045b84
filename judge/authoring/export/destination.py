"""Putting a bundle on disk, whole or not at all, and the same bytes every time."""

import io
import os
import shutil
import stat
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from judge.authoring.export.bundle import SIGNATURE, Bundle
from judge.files.writing import replacing
from judge.model.errors import InputError

_UNIX = 3  # the ZIP format's number for the system whose permission bits an entry has


def is_zip(out: Path) -> bool:
    return out.suffix.lower() == ".zip"


def check_destination(out: Path, force: bool, in_use: Iterable[Path]) -> None:
    """Even with `force`, only an earlier export goes, and none that holds `in_use`."""
    place = Path(os.path.realpath(out))
    if not os.path.lexists(place):
        if not (parent := next(filter(os.path.lexists, place.parents))).is_dir():
            raise InputError(f"{parent} is not a folder; choose another --out")
        return
    if any(Path(os.path.realpath(path)).is_relative_to(place) for path in in_use):
        raise InputError(
            f"{out} is or holds the problem or the current folder; choose another --out"
        )
    if not (place.is_file() if is_zip(out) else place.is_dir()):
        kind = "a file" if is_zip(out) else "a folder"
        raise InputError(f"{out} exists and is not {kind}; choose another --out")
    if place.is_dir() and not any(place.iterdir()):
        return
    if not _is_export(place):
        raise InputError(f"{out} exists and is not an export; choose another --out")
    if not force:
        raise InputError(f"{out} already exists; --force replaces it, or choose another --out")


def _is_export(place: Path) -> bool:
    try:
        if place.is_file():
            with zipfile.ZipFile(place) as archive:
                return archive.comment == SIGNATURE
        with (place / "problem.yaml").open("rb") as file:
            return file.readline(100).strip() == SIGNATURE.strip()
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return False


def write_bundle(bundle: Bundle, out: Path) -> None:
    place = Path(os.path.realpath(out))
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        (_write_zip if is_zip(out) else _write_folder)(bundle, place)
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror or error}") from error


def _write_zip(bundle: Bundle, out: Path) -> None:
    with replacing(out) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.comment = SIGNATURE
        for name, content in sorted(bundle.files.items()):
            entry = zipfile.ZipInfo(name)  # dated 1980
            entry.create_system, entry.compress_type = _UNIX, zipfile.ZIP_DEFLATED
            mode = 0o755 if name in bundle.executables else 0o644
            entry.external_attr = (stat.S_IFREG | mode) << 16
            entry.file_size = len(content) if isinstance(content, bytes) else content.stat().st_size
            with _opened(content) as source, archive.open(entry, "w") as target:
                shutil.copyfileobj(source, target)


def _write_folder(bundle: Bundle, out: Path) -> None:
    with tempfile.TemporaryDirectory(prefix=".", suffix=".part", dir=out.parent) as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        for name, content in bundle.files.items():
            path = new / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with _opened(content) as source, path.open("xb") as target:
                shutil.copyfileobj(source, target)
            if name in bundle.executables:
                path.chmod(0o755)
        try:
            if out.exists():
                out.rename(old)
            new.rename(out)
        finally:
            if old.exists() and not out.exists():
                old.rename(out)


def _opened(content: bytes | Path) -> BinaryIO:
    return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")
