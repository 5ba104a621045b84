import os
import stat
import sys
import zipfile
from pathlib import Path

import pytest

from judge.classroom.intake import unpacking
from judge.files.archives import ArchiveLimits
from judge.model.errors import InputError

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


def link(name):
    info = zipfile.ZipInfo(name)
    info.external_attr = (stat.S_IFLNK | 0o777) << 16
    return info


def nested(desk, depth):
    data = desk.zipped({"a.py": None})
    for _ in range(depth - 1):
        data = desk.zipped({"in.zip": data})
    return data


def test_one_bad_archive_affects_only_its_student(desk, monkeypatch):
    monkeypatch.setattr(unpacking, "STUDENT_LIMITS", ArchiveLimits(size=10_000, files=20))
    archives = {
        "leads out": desk.zipped({"a.py": None, "../../../escaped.py": None}),
        "a link": desk.zipped({link("a.py"): "elsewhere"}),
        "holds more than 10 KB": desk.zipped({"a.py": "#" * 20_000}),
        "more than 20 files": desk.zipped({f"{n}.py": "" for n in range(21)}),
        "nested more than 3": nested(desk, 4),
        "too long": desk.zipped({"a" * 300 + ".py": None}),
        "no files": desk.zipped({}),
    }
    files = {f"s_{n}_10{n}_hw.zip": data for n, data in enumerate(archives.values())}
    found = desk.take(files | {"ann_99_1_hw.zip": nested(desk, 3)})
    assert found.pop("99") == "hw.zip/in.zip/in.zip/a.py"
    for id, reason in zip(found, archives, strict=True):
        assert reason in desk.handin(id).refusal.en
    assert desk.files() == ["99_ann/hw/in/in/a.py"]
    assert not list(desk.root.rglob("escaped.py"))


def test_one_bad_entry_affects_only_its_student(desk):
    files = {"ann/a.py": None, "bo/../ann/a.py": None, link("cy/a.py"): "x", "../out.py": None}
    assert desk.take(files) == {"ann": "a.py", "bo": "INVALID", "cy": "INVALID"}
    assert desk.handin("ann").path.read_text() == "# ann/a.py\n"
    assert "leads out" in desk.leftovers()["../out.py"]


def test_links_in_a_tools_folder_do_not_spoil_a_zip(desk):
    work = desk.zipped({"a.py": None, link("venv/bin/python"): "python3"})
    assert desk.take({"ann.zip": work}) == {"ann": "ann.zip/a.py"}


def test_uploads_that_share_a_name_are_both_kept(desk):
    assert desk.take(["ann_1_11_a.py", "ann_1_12_A.py"]) == {"1": "INVALID"}
    assert len(desk.files()) == 2


def test_odd_names_are_harmless_on_disk_and_on_screen(desk):
    assert desk.take(["ann_1_11_<b>\x1b[2J.py"]) == {"1": "<b>\\x1b[2J.py"}
    assert desk.files() == ["1_ann/_b__[2J.py"]


@needs_posix
def test_links_and_pipes_in_a_folder_are_never_opened(desk):
    source = desk.download(["ann/a.py", "bo/.keep", "cy/.keep"], as_zip=False)
    (source / "bo/a.py").symlink_to(source / "ann/a.py")
    (source / "di").symlink_to(source / "ann")
    os.mkfifo(source / "cy/a.py")
    assert desk.take(source) == {"ann": "a.py", "bo": "INVALID", "cy": "INVALID", "di": "INVALID"}
    assert desk.files() == ["ann/a.py"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems insist on Unicode names")
def test_a_folder_with_cp949_names(desk):
    source = desk.download(["ann.py"], as_zip=False)
    (source / os.fsdecode("김민준.py".encode("cp949"))).write_text("print()")
    assert list(desk.take(source)) == ["ann", "김민준"]


def test_the_output_and_the_roster_may_lie_in_the_source(desk):
    (desk.root / "ann.py").write_text("print()")
    ignore = [desk.root / "out", desk.root / "roster.csv"]
    for _ in range(2):
        assert desk.take(desk.root, roster="id\nann", ignore=ignore) == {"ann": "ann.py"}
        assert desk.leftovers() == {}


def test_the_sources_folder_cannot_be_the_source(desk):
    desk.take(["ann.py"])
    with pytest.raises(InputError, match="is rewritten"):
        desk.take(desk.sources)


@pytest.mark.parametrize("as_zip", [True, False])
def test_a_second_run_writes_nothing(desk, as_zip):
    def stamps():
        return {path: path.stat().st_mtime_ns for path in desk.sources.rglob("*")}

    source = desk.download(["ann_LATE_1_11_a.py", "bo_2_12_a.pdf"], as_zip)
    desk.take(source)
    first, before = desk.intake, stamps()
    desk.take(source)
    assert (desk.intake, stamps()) == (first, before)


def test_a_rerun_follows_the_download_and_spares_other_files(desk):
    desk.take(["ann/old.py", "bo/a.py", "cy/a.py", "di/a.py"])
    (desk.sources / "bo/mine.txt").write_text("notes")
    (desk.sources / "cy/a.py").write_text("edited")
    desk.take(["ann/new.py", "cy/a.py"])
    assert desk.files() == ["ann/new.py", "bo/mine.txt", "cy/a.py"]
    assert not (desk.sources / "di").exists()
    assert desk.handin("cy").path.read_text() == "# cy/a.py\n"


def test_a_file_of_the_users_is_not_overwritten(desk):
    (desk.sources / "ann").mkdir(parents=True)
    (desk.sources / "ann/ann.py").write_text("mine")
    with pytest.raises(InputError, match="in the way"):
        desk.take(["ann.py"])
    assert (desk.sources / "ann/ann.py").read_text() == "mine"


@pytest.mark.parametrize("moves", range(4))
def test_an_interrupted_run_leaves_no_orphans(desk, monkeypatch, moves):
    desk.take(["ann/old.py", "bo/old.py"])
    (desk.sources / "ann/mine.txt").write_text("notes")
    allowed, replace = iter(range(moves)), Path.replace

    def interrupted(path, target):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", interrupted)
        desk.take(["ann/a.py", "ann/b.txt", "bo/a.py"])
    with (desk.sources / ".journal").open("a") as journal:
        journal.write('\n{"slug":"an')
    assert desk.take(["ann/new.py", "bo/old.py"]) == {"ann": "new.py", "bo": "old.py"}
    assert desk.files() == ["ann/mine.txt", "ann/new.py", "bo/old.py"]
