"""classjudge, confined, against online-judge-tools. docs/performance.md describes each row.

Usage: speed.py PATH_OF_OJ [ROW...]
"""

import json
import shlex
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from measuring import JUDGE, REPOSITORY, Cost, Lab, in_turn
from msgspec.structs import replace

from judge.formats.catalog import find_problem
from judge.grading.session import Session
from judge.grading.suite import prepare_suite
from judge.grading.workshop import Workshop
from judge.settings import Settings

ROUNDS = 9
PYTHON = getattr(sys, "_base_executable", sys.executable)  # the one that the judge uses
ADDER = (
    '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }'
)
# It writes prepared blocks, so that the row measures the checking and not the program.
WRITER = r"""
#include <stdio.h>
static char block[2 << 20];
int main() {
    int size = 0;
    for (int n = 0; n < 125000; n++) size += sprintf(block + size, "%d" END, 1000000 + n / 9 * 7);
    for (int n = 0; n < 50; n++) fwrite(block, 1, size, stdout);
    puts(LAST);
}
"""


class Row(NamedTuple):
    work: str
    ours: Cost
    against: str
    theirs: Cost
    must: float


def small_tests(lab: Lab, oj: str) -> Iterator[Row]:
    lab.write("add.c", ADDER)
    lab.run("gcc", "-O2", "-o", "add", "add.c")
    for count, work in ((200, "200 tiny tests, one job"), (1, "one test, warm")):
        folder = write_additions(lab, count)
        ours = partial(lab.run, JUDGE, "grade", folder, "add.c", "-j", "1")
        theirs = partial(lab.run, oj, "test", "-c", "./add", "-d", folder / "test")
        costs = in_turn([ours, theirs], ROUNDS)
        yield Row(work, costs[0], "oj", costs[1], 0.5)


def write_additions(lab: Lab, count: int) -> Path:
    for n in range(count):
        lab.write(f"add-{count}/test/{n}.in", f"{n} {n}\n")
        lab.write(f"add-{count}/test/{n}.out", f"{2 * n}\n")
    return lab.write(f"add-{count}/problem.yaml", "tests: [{files: test/*.in}]").parent


def help_screen(lab: Lab, oj: str) -> Iterator[Row]:
    ours, theirs = in_turn([partial(lab.run, tool, "--help") for tool in (JUDGE, oj)], ROUNDS)
    yield Row("--help", ours, "oj", theirs, 0.33)


def large_output(lab: Lab, oj: str) -> Iterator[Row]:
    variants = {
        "identical": (r'"\n"', '"0"', 0),
        "spaced differently": (r'" \n"', '"0"', 0),
        "last token wrong": (r'"\n"', '"1"', 1),
    }
    for number, (end, last, _) in enumerate(variants.values()):
        lab.write(f"w{number}.c", f"#define END {end}\n#define LAST {last}\n{WRITER}")
    lab.write("big/problem.yaml", "tests: [{files: a.in}]")
    lab.write("big/a.in", "\n")
    lab.run("sh", "-c", "gcc -O2 -o writer w0.c && ./writer > big/a.out")
    floor = partial(lab.run, "sh", "-c", "./writer > copy && cmp copy big/a.out")
    for number, (name, (_, _, status)) in enumerate(variants.items()):
        ours = partial(lab.run, JUDGE, "grade", "big", f"w{number}.c", status=status)
        costs = in_turn([ours, floor], ROUNDS)
        yield Row(f"50 MB, {name}", costs[0], "write, cmp", costs[1], 3)


def whole_class(lab: Lab, oj: str) -> Iterator[Row]:
    """Every test of a bundled puzzle, and its example students' programs made distinct."""
    write_puzzle_tests(lab)
    test = f"{shlex.quote(oj)} test -j 2 -d tests -c"
    kinds = (
        (40, "py", "#", f"{test} {shlex.quote(PYTHON + ' FILE')}"),
        (30, "java", "//", f"cp FILE Main.java && javac Main.java && {test} 'java Main'"),
        (30, "cpp", "//", f"g++ -std=gnu++20 -O2 -o main FILE && {test} ./main"),
    )
    loop = ["set -e"]
    for count, extension, comment, command in kinds:
        source = (REPOSITORY / f"benchmarks/programs/hide-and-seek.{extension}").read_text()
        for n in range(count):
            name = f"class/{extension}-{n}/hide-and-seek.{extension}"
            lab.write(name, f"{source}{comment} {n}\n")
            loop.append(command.replace("FILE", name) + " || exit")

    shutil.rmtree(lab.environment["JUDGE_CACHE_DIR"])
    grade = partial(lab.run, JUDGE, "class", "class", "-p", "hide-and-seek", "-j", "2")
    cold = grade()
    assert (lab.folder / "results/grades.csv").read_text("utf-8").count(",AC") == 100
    baseline = lab.run("sh", lab.write("loop.sh", "\n".join(loop)))
    yield Row("100 submissions, cold", cold, "oj loop", baseline, 0.5)

    def change_and_grade(extension: str, comment: str) -> Cost:
        with (lab.folder / f"class/{extension}-0/hide-and-seek.{extension}").open("a") as file:
            file.write(f"{comment} changed\n")
        return grade()

    for _, extension, comment, _ in kinds:
        [again] = in_turn([partial(change_and_grade, extension, comment)], 3)
        yield Row(f"again, one .{extension} changed", again, "our cold run", cold, 0.05)


def write_puzzle_tests(lab: Lab) -> None:
    settings = replace(Settings(), cache_dir=Path(lab.environment["JUDGE_CACHE_DIR"]))
    with Session(settings) as session:
        for test in prepare_suite(Workshop(session, find_problem("hide-and-seek", settings))).tests:
            lab.write(f"tests/{test.name}.in", session.cache.path(test.input).read_bytes())
            lab.write(f"tests/{test.name}.out", session.cache.path(test.answer).read_bytes())


def ten_times_the_tests(lab: Lab, oj: str) -> Iterator[Row]:
    lab.write("add.c", ADDER)
    folders = [write_additions(lab, count) for count in (2000, 200)]
    many, few = in_turn([partial(lab.run, JUDGE, "grade", it, "add.c") for it in folders], 3)
    yield Row("2000 tests", many, "200 tests", few, 10)


ROWS: dict[str, Callable[[Lab, str], Iterator[Row]]] = {
    "small": small_tests,
    "help": help_screen,
    "output": large_output,
    "scale": ten_times_the_tests,
    "class": whole_class,
}


def main(oj: str, *chosen: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        lab = Lab(Path(folder))
        # With a fresh entry here, oj does not ask the network for its latest version.
        fresh = {"time": int(time.time()), "version": "0.0.0"}
        packages = dict.fromkeys(("online-judge-tools", "online-judge-api-client"), fresh)
        lab.write("cache/online-judge-tools/pypi.json", json.dumps(packages))
        with Session(replace(Settings(), cache_dir=lab.folder / "judge-cache")) as session:
            print("confinement:", session.confinement.level, *session.confinement.layers)
        for name in chosen or ROWS:
            for work, ours, against, theirs, must in ROWS[name](lab, str(Path(oj).absolute())):
                ratio = ours.seconds / theirs.seconds
                print(
                    f"{work:<28}{ours.seconds:8.3f} s {ours.megabytes:4.0f} MB | {against:<13}"
                    f"{theirs.seconds:8.3f} s {theirs.megabytes:4.0f} MB | {ratio:6.3f} x, "
                    f"must {must:g}: {'met' if ratio <= must else 'MISSED'}",
                    flush=True,
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
