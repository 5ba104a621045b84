"""The names in an archive: their encoding, and whether they are safe to write to."""

import codecs
import re
import unicodedata
from collections.abc import Sequence

from judge.model.errors import InputError
from judge.model.text import Text

LONGEST_NAME = 255  # bytes, as file systems count
LONGEST_PATH = 700  # macOS allows 1,024 with the folder that it goes into
DEEPEST_FOLDER = 32

_JUNK = re.compile(r"(?i)(^|/)(__MACOSX(/|$)|(\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$)")
_UNPORTABLE = re.compile(r'[<>:"|?*\\/]|[. ]$')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d) *(\.|$)")


def is_junk(name: str) -> bool:
    return bool(_JUNK.search(name))


def tidy(name: str) -> str:
    """With composed Hangul, forward slashes and no `./`."""
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    return "/" * name.startswith("/") + "/".join(parts)


def portable(part: str) -> str:
    """One part of a path, with `_` for whatever a file system or a terminal would misread."""
    part = _UNPORTABLE.sub("_", "".join(c if c.isprintable() else "_" for c in part))
    return "_" + part if _DEVICE.match(part) else part


def portable_path(name: str) -> str:
    return "/".join(map(portable, name.split("/")))


def escapes(name: str) -> Text:
    """Why a tidy name would not stay in the folder that it is unpacked to; else empty."""
    if not name or re.match(r"/|[A-Za-z]:/", name) or ".." in name.split("/"):
        return Text("its path leads out of the archive", "경로가 압축 파일 밖을 가리킵니다")
    return Text()


def too_long(name: str) -> Text:
    parts = portable_path(name).encode().split(b"/")
    if len(parts) > DEEPEST_FOLDER + 1:
        return Text(
            f"it lies more than {DEEPEST_FOLDER} folders deep",
            f"폴더가 {DEEPEST_FOLDER}단계보다 깊습니다",
        )
    if max(map(len, parts)) > LONGEST_NAME or sum(map(len, parts)) > LONGEST_PATH:
        return Text("its name is too long", "이름이 너무 깁니다")
    return Text()


class TakenNames:
    """Finds names that would be one file where case is ignored, as on macOS and Windows."""

    def __init__(self) -> None:
        self._files: set[str] = set()
        self._folders: set[str] = set()

    def is_free(self, name: str) -> bool:
        paths = _paths_to(name)
        return paths[-1] not in self._folders and self._files.isdisjoint(paths)

    def take(self, name: str) -> bool:
        if not self.is_free(name):
            return False
        *folders, file = _paths_to(name)
        self._files.add(file)
        self._folders.update(folders)
        return True


def _paths_to(name: str) -> list[str]:
    parts = portable_path(name).casefold().split("/")
    return ["/".join(parts[: end + 1]) for end in range(len(parts))]


def check_encoding(encoding: str) -> None:
    try:
        codecs.lookup(encoding)
        b"a.py".decode(encoding)
    except (LookupError, ValueError):
        raise InputError(f"no encoding of names is called {encoding!r}; try cp949") from None


def choose_encoding(names: Sequence[bytes]) -> str:
    """For all unmarked names together, since one short CP949 name can pass for UTF-8."""
    names = [name for name in names if not name.isascii()]
    in_utf8 = sum(map(_reads_as_utf8, names))
    in_korean = sum(map(_reads_as_korean, names))
    if in_utf8 >= in_korean and in_utf8 * 2 >= len(names):
        return "utf-8"
    return "cp949" if in_korean * 2 >= len(names) else "cp437"


def decode_name(name: bytes, encoding: str) -> str:
    for codec in (encoding, "utf-8", "cp949"):
        try:
            return name.decode(codec)
        except UnicodeDecodeError:
            continue
    return name.decode("cp437")


def _reads_as_utf8(name: bytes) -> bool:
    text = name.decode("utf-8", "replace")
    # 홍 in CP949 is ȫ in UTF-8, but a real accented letter stands beside plain ones.
    likely = re.search("[\u0370-\U0010ffff]|[A-Za-z][^\0-\x7f]|[^\0-\x7f][A-Za-z]", text)
    return "\ufffd" not in text and bool(likely)


def _reads_as_korean(name: bytes) -> bool:
    text = name.decode("cp949", "replace")
    return "\ufffd" not in text and bool(re.search("[가-힣]", name.decode("euc_kr", "ignore")))
