"""Test files as people save them, brought to one form: UTF-8, LF, and a final newline."""

import codecs
import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

from judge.cache import Cache, Digest, key_of
from judge.files.encoding import decode, marked_encoding
from judge.formats.links import is_ignored
from judge.model.errors import InputError

_BLOCK = 1 << 18
_SMALL = 1 << 13
_PLAIN = re.compile(rb"[\t\n -~]*\n")
_LARGE = 4 << 20
_SETTLING_SECONDS = 3


def hold_input(cache: Cache, content: bytes | Path) -> Digest:
    """Always a copy: a program can learn its input's path, and must not find the answer by it."""
    return _hold(cache, content, copy=True)


def hold_answer(cache: Cache, content: bytes | Path) -> Digest:
    key = _unchanged_key(content) if isinstance(content, Path) else None
    if not key or not isinstance(content, Path):
        return _hold(cache, content, copy=False)
    if digest := cache.recall(key, Digest):
        return cache.borrow(content, digest)
    digest = _hold(cache, content, copy=False)
    if cache.path(digest) == content.resolve() and key == _unchanged_key(content):
        cache.remember(key, digest)
    return digest


def _unchanged_key(path: Path) -> Digest | None:
    """A key that any write to a large file would change, so that it need not be hashed again."""
    with suppress(OSError):
        status = path.stat()
        # Timestamps are coarse: a file changed just now could change again unnoticed.
        settled = time.time() - status.st_ctime > _SETTLING_SECONDS
        if os.name == "posix" and settled and status.st_size > _LARGE:
            times = status.st_mtime_ns, status.st_ctime_ns
            return key_of("clean answer", status.st_dev, status.st_ino, status.st_size, times)
    return None


def hold_folder(cache: Cache, folder: Path | None) -> tuple[tuple[str, Digest], ...]:
    """Exact copies, by name, of a package's files for a working folder."""
    try:
        files = files_under(folder).items() if folder else ()
        return tuple(
            (n, cache.hold_file(Path(shutil.copyfile(p, cache.draft())))) for n, p in files
        )
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from error


def files_under(folder: Path, prefix: str = "") -> dict[str, Path]:
    """Follows links, which the package's reader has checked."""
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if path.is_dir() and not is_ignored(path.name):
            found |= files_under(path, f"{prefix}{path.name}/")
        elif path.is_file() and not is_ignored(path.name):
            found[prefix + path.name] = path
    return found


def has_text(content: bytes | Path | None) -> bool:
    if isinstance(content, Path):
        with content.open("rb") as file:
            content = file.read(_BLOCK)
    return bool(content and content.strip())


def cleaned(cache: Cache, digest: Digest) -> Digest:
    """For what a generator or the reference printed."""
    path = cache.path(digest)
    return digest if _is_clean(path) else _hold_cleaned(cache, path)


def _hold(cache: Cache, content: bytes | Path, copy: bool) -> Digest:
    if isinstance(content, bytes):
        return cache.hold(content)
    try:
        with open(content, "rb") as file:
            start = file.read(_SMALL)
        if len(start) < _SMALL and _PLAIN.fullmatch(start):  # as most are, and one read will do
            return cache.hold(start)
        if not _is_clean(content):
            return _hold_cleaned(cache, content)
        if copy:
            return cache.hold_file(Path(shutil.copyfile(content, cache.draft())))
        return cache.borrow(content)
    except OSError as error:
        raise InputError(f"{content}: {error.strerror}") from error
    except UnicodeError as error:
        raise InputError(f"{content}: its text is damaged ({error}); save it as UTF-8") from error


def _is_clean(path: Path) -> bool:
    decoder, last = codecs.getincrementaldecoder("utf-8")(), b"\n"
    with open(path, "rb", buffering=0) as file:
        block = file.read(_BLOCK)
        if marked_encoding(block):
            return False
        while block:
            try:
                if not (block.isascii() and last.isascii()):
                    decoder.decode(block)
            except UnicodeDecodeError:
                return False
            if b"\r" in block:
                return False
            last, block = block[-1:], file.read(_BLOCK)
    return last == b"\n"


def _hold_cleaned(cache: Cache, path: Path) -> Digest:
    with path.open("rb") as file:
        codec = marked_encoding(file.read(_BLOCK)) or "utf-8"
    draft = cache.draft()
    try:
        _transcode(path, codec, draft)
    except UnicodeDecodeError:
        if codec != "utf-8":
            raise
        shutil.copyfile(path, draft)  # data that is not text stays as it is
        with suppress(ValueError):
            _transcode(path, decode(path.read_bytes())[1], draft)
    return cache.hold_file(draft)


def _transcode(path: Path, codec: str, target: Path) -> None:
    with path.open(encoding=codec) as reader, target.open("wb") as writer:
        last = "\n"
        while text := reader.read(_BLOCK):
            writer.write(text.encode())
            last = text[-1]
        if last != "\n":
            writer.write(b"\n")
