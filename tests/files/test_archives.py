import random
import stat
import struct
import unicodedata
import zipfile

import pytest

from judge.files.archives import ArchiveLimits, unpack
from judge.model.errors import InputError


def make(tmp_path, files, method=zipfile.ZIP_DEFLATED):
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def with_raw_names(tmp_path, names):
    """Names as bytes without the UTF-8 flag, which zipfile itself never writes."""
    stand_ins = [chr(ord("Q") + n) * len(name) for n, name in enumerate(names)]
    path = make(tmp_path, dict.fromkeys(stand_ins, ""))
    for stand_in, name in zip(stand_ins, names, strict=True):
        path.write_bytes(path.read_bytes().replace(stand_in.encode(), name))
    return path


def patch_index(path, offset, form, value):
    data = bytearray(path.read_bytes())
    struct.pack_into(form, data, data.rindex(b"PK\x01\x02") + offset, value)
    path.write_bytes(data)


def refusal(path, **options):
    with pytest.raises(InputError) as error:
        unpack(path, path.parent / "in/out", **options)
    assert [it for it in path.parent.rglob("*") if it.is_file()] == [path]
    return str(error.value)


def test_files_are_unpacked_without_litter(tmp_path):
    names = ["./a.py", "b\\c.py", "d/", "__MACOSX/._a.py", "b/.DS_Store", "Thumbs.db", "x:y?.py"]
    archive = make(tmp_path, dict.fromkeys(names, "text"))
    assert unpack(archive, tmp_path / "out") == ["a.py", "b/c.py", "x_y_.py"]
    assert (tmp_path / "out/b/c.py").read_text() == "text"


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["김민준.py", "홍.py"], "cp949"),
        (["홍.py", "황/채.py"], "cp949"),  # these bytes are valid UTF-8 too
        (["김민준.py"], "utf-8"),
        ([unicodedata.normalize("NFD", "김민준.py")], "utf-8"),
        (["José.py"], "utf-8"),
        (["Müller.py", "José.py"], "cp437"),
    ],
)
def test_the_encoding_of_names_is_chosen_for_the_whole_archive(tmp_path, names, encoding):
    archive = with_raw_names(tmp_path, [name.encode(encoding) for name in names])
    assert unpack(archive, tmp_path / "out") == [unicodedata.normalize("NFC", it) for it in names]


def test_the_encoding_can_be_named(tmp_path):
    archive = with_raw_names(tmp_path, ["課題.py".encode("shift_jis")])
    assert "no encoding" in refusal(archive, encoding="klingon")
    assert unpack(archive, tmp_path / "out", encoding="shift_jis") == ["課題.py"]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["../x"], "leads out"),
        (["a\\..\\..\\x"], "leads out"),
        (["C:\\x"], "leads out"),
        (["a.py", "A.py"], "same name"),
        (["a", "a/b"], "same name"),
        (["가" * 90], "too long"),
        (["a/" * 33 + "b"], "32 folders deep"),
    ],
)
def test_unsafe_names_are_refused(tmp_path, names, cause):
    assert cause in refusal(make(tmp_path, dict.fromkeys(["fine", *names], "")))


def test_an_absolute_path_is_refused(tmp_path):
    assert "leads out" in refusal(make(tmp_path, {str(tmp_path / "x"): ""}))


@pytest.mark.parametrize(
    ("offset", "form", "value", "cause"),
    [
        (38, "<I", (stat.S_IFLNK | 0o777) << 16, "a link"),
        (8, "<H", 1, "password"),
        (10, "<H", zipfile.ZIP_BZIP2, "Deflate"),
        (16, "<I", 0, "damaged"),
        (24, "<I", 10, "damaged"),  # it claims to be small
    ],
)
def test_bad_entries_are_refused(tmp_path, offset, form, value, cause):
    archive = make(tmp_path, {"fine": "", "bad": "0" * 100_000})
    patch_index(archive, offset, form, value)
    assert cause in refusal(archive)


def test_limits(tmp_path):
    archive = make(tmp_path, {"a": "0" * 600, "b": "0" * 600})
    assert "more than 1 KB" in refusal(archive, limits=ArchiveLimits(size=1024))
    assert "more than 1 files" in refusal(archive, limits=ArchiveLimits(files=1))
    assert unpack(archive, tmp_path / "out", ArchiveLimits(size=1200, files=2)) == ["a", "b"]


def test_a_huge_index_is_refused_unread(tmp_path):
    archive = make(tmp_path, {"a": ""})
    data = bytearray(archive.read_bytes())
    struct.pack_into("<I", data, data.rindex(b"PK\x05\x06") + 12, 1 << 30)
    archive.write_bytes(data)
    assert "more than 100,000 files" in refusal(archive)


def test_any_damage_gives_an_error_or_the_right_content(tmp_path):
    archive = make(tmp_path, {"가/a.py": "print()\n" * 9, "b.py": "print()\n" * 9})
    whole, chance, refused = archive.read_bytes(), random.Random(1), 0
    for round in range(300):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        archive.write_bytes(data)
        try:
            names = unpack(archive, tmp_path / str(round))
        except InputError:
            refused += 1
            continue
        assert all((tmp_path / str(round) / it).read_text() == "print()\n" * 9 for it in names)
    assert refused > 50
