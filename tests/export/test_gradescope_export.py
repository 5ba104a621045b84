import json
import os
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest

from judge.model.result import Confinement, Result, TestResult
from judge.model.text import Text
from judge.model.verdict import Verdict
from judge.reports.gradescope import graded
from tests.support.workspace import ADDER

PROBLEM = """
languages: [python]
reference: sum.py
samples: [{input: 1 2}]
groups:
  - {name: small, points: 30, tests: [{name: covert-a, input: 2 2}]}
  - {name: large, points: 70, tests: [{name: covert-b, input: 70707 1}]}
"""


@pytest.fixture
def autograder(workspace, export):
    """Lays an export out as Gradescope does, with this Python in place of what setup.sh makes."""
    root = workspace.root / "auto grader"

    def install():
        notes = export("gradescope", out="out.zip")
        with zipfile.ZipFile(workspace.root / "out.zip") as archive:
            assert archive.getinfo("run_autograder").external_attr >> 16 == 0o100755
            archive.extractall(root / "source")
        shutil.rmtree(workspace.root / "problems")
        shutil.copy(root / "source/run_autograder", root)
        python = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'
        workspace.write(root / "venv/bin/python", python).chmod(0o755)
        return notes

    def run(files):
        shutil.rmtree(root / "submission", ignore_errors=True)
        (root / "submission").mkdir()
        for name, content in files.items():
            workspace.write(root / "submission" / name, content)
        environment = os.environ | {"AUTOGRADER_ROOT": str(root)}
        stdout = subprocess.check_output(["bash", "run_autograder"], cwd=root, env=environment)
        return json.loads((root / "results/results.json").read_bytes()), stdout.decode()

    run.install, run.root = install, root
    return run


def seen_by_students(results):
    assert results["stdout_visibility"] == "hidden"
    shown = [test for test in results.get("tests", ()) if test["visibility"] != "hidden"]
    return json.dumps(results | {"tests": shown})


def test_an_autograder_grades_and_hides_the_hidden_tests(workspace, autograder):
    workspace.problem(PROBLEM, {"sum.py": ADDER})
    workspace.write("judge.yaml", "languages: {python: {allowance: {time_factor: 9}}}")
    autograder.install()
    source = autograder.root / "source"
    assert "time_factor: 9" in (source / "judge.yaml").read_text()
    assert not [*source.glob("problems/**/*.py"), *source.glob("**/bfs.py")]
    assert "msgspec" in (source / "requirements.txt").read_text()

    leaky = "a, b = map(int, input().split())\nassert a < 9, a\nprint(a + b)\n"
    files = {"hw/main.py": leaky, "notes.txt": "hello", "judge.yaml": "not: [settings"}
    results, stdout = autograder(files)
    assert (results["score"], results["extra_data"]) == (30, {"verdict": "RE"})
    assert "hidden tests: 1 of 2 passed\nsmall: 30/30\nlarge: 0/70" in results["output"]
    visible = seen_by_students(results) + stdout
    assert "sample-1" in visible
    for secret in ("covert", "70707"):
        assert secret in json.dumps(results)
        assert secret not in visible
    assert {it["output_format"] for it in (results, *results["tests"])} == {"text"}

    results, _ = autograder({"a.py": ADDER, "b.py": "print(1)"})
    assert "several files could be the program: a.py, b.py" in results["output"]
    assert autograder({})[0]["extra_data"] == {"verdict": "MISSING"}

    # It is the copy in the ZIP that runs, and results are written even if that cannot start.
    (source / "lib/judge/cli/autograder.py").write_text("raise SystemExit(5)")
    results, stdout = autograder({"a.py": ADDER})
    assert results["output"].startswith("NOT GRADED")
    assert "status 5" in stdout


def test_a_judge_error_is_not_shown_as_a_mark(workspace, autograder):
    workspace.problem(PROBLEM + "checker: {program: bad.py}", {"sum.py": ADDER, "bad.py": "1 / 0"})
    autograder.install()
    results, _ = autograder({"a.py": ADDER})
    assert results["output"].startswith("NOT GRADED")
    assert results["extra_data"] == {"verdict": "JE"}
    assert "ZeroDivisionError" in json.dumps(results)
    assert "ZeroDivisionError" not in seen_by_students(results)


def test_a_package_goes_without_its_solutions_or_local_settings(workspace, autograder):
    package = {"data/secret/1.in": "1 2\n", "data/secret/1.ans": "3\n", ".timelimit": "3\n"}
    workspace.problem("name: Sum\n", package | {"submissions/accepted/sum.py": ADDER})
    workspace.write("judge.yaml", "languages: {pypy: {interpreter: tools/pypy}}")
    assert "on this machine: pypy.tool" in autograder.install()
    assert not [*autograder.root.glob("source/problems/**/*.py")]
    assert "need g++ build-essential\n" in (autograder.root / "source/setup.sh").read_text()
    subprocess.run(["bash", "-n", autograder.root / "source/setup.sh"], check=True)
    assert autograder({"a.py": ADDER})[0]["score"] == 100


@pytest.mark.parametrize("verdict", [Verdict.RE, Verdict.CE])
@pytest.mark.parametrize("isolated", [True, False])
def test_a_program_that_could_read_the_answers_is_never_quoted(verdict, isolated):
    sample = TestResult(name="s", verdict=Verdict.RE, sample=True, message=Text("QUOTED"))
    result = Result(
        problem="p",
        submission="a.py",
        language="python",
        verdict=verdict,
        score=0,
        max_score=100,
        compiler_output="QUOTED",
        tests=(sample,) if verdict is Verdict.RE else (),
    )
    guards = Confinement(gaps=() if isolated else ("reading your files",), isolated=isolated)
    results = graded(result, (), guards, "en")
    assert ("QUOTED" in seen_by_students(results)) == isolated
    assert ("not confined" in results["tests"][0]["output"]) != isolated
