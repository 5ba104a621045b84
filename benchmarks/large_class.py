"""Grades a messy class of 30 students and one of 300, checking every verdict and total.

Run it from the repository's root: .venv/bin/python -m benchmarks.large_class [SIZE...]
"""

import json
import sys
import tempfile
import zipfile
from pathlib import Path

from benchmarks.measuring import JUDGE, Cost, Lab
from tests.support.example_class import check_class, write_class, zipped


def measure(size: int) -> tuple[Cost, Cost]:
    """With an empty cache, and then again with one file changed."""
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(Path(folder))
        example = write_class(lab.folder, size)

        def grade() -> tuple[Cost, int]:
            cost = lab.run("sh", "-c", 'exec "$@" --json >out.json', "-", JUDGE, *example.arguments)
            document = json.loads((lab.folder / "out.json").read_bytes())
            check_class(example, document, lab.folder / "results")
            return cost, document["graded"]

        cold, _ = grade()
        _change_one_file(lab.folder / "download.zip")
        again, graded = grade()
        assert graded == 1, graded
        return cold, again


def _change_one_file(download: Path) -> None:
    with zipfile.ZipFile(download) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files[next(name for name in files if name.endswith("largest.py"))] += b"# changed\n"
    download.write_bytes(zipped(files))


def main() -> None:
    print(f"{'students':>8}  {'first run':>18}  {'one file changed':>18}")
    for size in map(int, sys.argv[1:] or (30, 300)):
        figures = (f"{cost.seconds:7.2f} s {cost.megabytes:5.0f} MB" for cost in measure(size))
        print(f"{size:8}  {'  '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()
