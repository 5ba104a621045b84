import re

import pytest

import judge
from tests.support import subarray
from tests.support.workspace import ADDER

SIX_INPUTS = """
input:
  - {A: 1..2, B: 1..3}
reference: add.py
tests: [{random: 1}]
"""
BY_GENERATOR = """
reference: add.py
tests: [{generator: gen.py, args: [7]}]
"""
FILES = {"add.py": ADDER, "gen.py": "import sys; print(*sys.argv[1:])"}


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_a_picked_seed_is_shown_and_repeats(workspace):
    workspace.problem(subarray.PROBLEM, subarray.FILES)
    fixed = ("--set", "N=30", "--set", "A=1..9")
    first = workspace.judge("gen", "p", *fixed)
    [seed] = re.findall(r"seed (\d+)", first.stderr)
    assert re.fullmatch(r"30\n[1-9]( [1-9]){29}\n", first.stdout)
    again = workspace.judge("gen", "p", *fixed, "--seed", seed, "--json")
    assert again.json == {"format": 1, "problem": "p", "seed": int(seed), "input": first.stdout}
    assert "seed" not in again.stderr


def test_the_api_gives_what_the_command_prints(workspace, monkeypatch):
    file = workspace.problem(subarray.PROBLEM, subarray.FILES)
    monkeypatch.setenv("JUDGE_CACHE_DIR", workspace.environment["JUDGE_CACHE_DIR"])
    printed = workspace.judge("gen", "p", "--seed", 5, "--set", "N=4").stdout
    assert judge.generate(file, 5, values={"N": 4}) == printed
    assert judge.generate(file, 6, values={"N": 4}) != printed


def test_inputs_are_distinct_until_the_space_runs_out(workspace):
    workspace.problem(SIX_INPUTS, FILES)
    done = workspace.judge("gen", "p", "--seed", 1, "--count", 9, "--out", "d", "--json")
    pairs = {
        tuple((workspace.root / test[key]).read_text() for key in ("input_file", "answer_file"))
        for test in done.json["tests"]
    }
    assert pairs == {(f"{a} {b}\n", f"{a + b}\n") for a in (1, 2) for b in (1, 2, 3)}
    assert len(contents(workspace.root / "d")) == 12
    assert done.status == 0
    assert "only 6 distinct inputs turned up, of the 9" in done.stderr


def test_nothing_is_written_while_a_file_is_in_the_way(workspace):
    workspace.problem(SIX_INPUTS, FILES)
    mine = workspace.write("d/random-1-2.out", "mine")
    arguments = ("gen", "p", "--seed", 1, "--count", 2, "--out", "d")
    refused = workspace.judge(*arguments)
    assert (refused.status, contents(mine.parent)) == (2, {mine.name: "mine"})
    assert "--force" in refused.stderr
    assert workspace.judge(*arguments, "--force").status == 0
    assert int(mine.read_text()) == sum(map(int, mine.with_suffix(".in").read_text().split()))


def test_a_generator_serves_where_there_is_no_description(workspace):
    workspace.problem(BY_GENERATOR, FILES)
    for jobs in (1, 3):
        workspace.judge("gen", "p", "--seed", 4, "--count", 3, "--out", jobs, "-j", jobs)
    written = contents(workspace.root / "1")
    assert (written["random-4-1.in"], written["random-4-1.out"]) == ("4 7\n", "11\n")
    assert len(set(written.values())) == 6
    assert written == contents(workspace.root / "3")


def test_a_validator_narrows_the_description(workspace):
    workspace.problem(SIX_INPUTS + "validator: v.py", FILES | {"v.py": "exit(input() != '2 3')"})
    assert workspace.judge("gen", "p", "--seed", 1).stdout == "2 3\n"


@pytest.mark.parametrize(
    ("problem", "arguments", "status", "words"),
    [
        (SIX_INPUTS, "--set A=3", 2, "its range is 1..2"),
        (SIX_INPUTS, "--set A", 2, "NAME=VALUE"),
        (SIX_INPUTS, "--count 2", 2, "--out"),
        (BY_GENERATOR, "--set A=1", 2, "no `input` description"),
        ("tests: [{input: 1, output: 1}]", "", 2, "nothing to make inputs from"),
        (SIX_INPUTS + "validator: no.py", "", 3, "refuses every input"),
        (BY_GENERATOR + "validator: no.py", "--seed 3", 3, "seed 3, printed an invalid input"),
        (BY_GENERATOR.replace("add", "no"), "--seed 3 --out d", 3, "The input was:\n3 7"),
    ],
)
def test_failures_name_their_cause(workspace, problem, arguments, status, words):
    workspace.problem(problem, FILES | {"no.py": "exit(1)"})
    done = workspace.judge("gen", "p", *arguments.split())
    assert (done.status, done.stdout) == (status, "")
    assert words in done.stderr
    assert not (workspace.root / "d").exists()
