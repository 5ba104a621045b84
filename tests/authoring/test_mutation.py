import pytest

from tests.support.workspace import ADDER

PARCEL = """
input:
  - W: 1..12
reference: solutions/price.py
tests:  # weak on purpose
  - {input: 1}
  - {input: 12}
"""
PRICE = "# 요금\nprint('heavy' if int(input()) > 9 else 'light')\n"


def mutate(workspace, *options):
    finished = workspace.judge("verify", "p", "--mutate", "--json", *options)
    [problem] = finished.json["problems"]
    return finished.status, problem


def counts(problem):
    return [problem["mutation"][it] for it in ("killed", "exposed", "no_difference")]


def test_holes_are_exposed_and_saving_closes_them(workspace):
    file = workspace.problem(PARCEL, {"solutions/price.py": PRICE.encode("cp949")})
    before = file.read_text()
    status, problem = mutate(workspace, "--seconds", "300")
    assert (status, counts(problem), file.read_text()) == (1, [2, 3, 0], before)
    exposed = {
        (it["file"], it["line"], it["after"][29:].split(" else")[0].strip()): found["input"]
        for it in problem["mutation"]["mutants"]
        if (found := it["counterexample"])
    }
    assert exposed == {
        ("solutions/price.py", 2, ">= 9"): "9\n",
        ("solutions/price.py", 2, "> 8"): "9\n",
        ("solutions/price.py", 2, "> 10"): "10\n",
    }

    saving = workspace.judge("verify", "p", "--mutate", "--save", "--seconds", "300")
    assert saving.status == 0
    assert "solutions/price.py:2  exposed by search, saved as mutant-1" in saving.stdout
    assert file.read_text().startswith(before)
    status, problem = mutate(workspace)
    assert (status, counts(problem), len(problem["tests"])) == (0, [5, 0, 0], 4)


def test_endless_loops_are_killed_and_harmless_slips_are_not(workspace):
    reference = "n, one = int(input()), len('.')\nwhile n > one:\n    n -= one\nprint(abs(n))"
    text = "input: [{N: 1..3}]\nreference: a.py\ntests: [{input: 1}, {input: 3}]"
    workspace.problem(text, {"a.py": reference})
    status, problem = mutate(workspace)
    mutants = {it["after"]: it for it in problem["mutation"]["mutants"]}
    assert (status, counts(problem)) == (0, [2, 0, 1])
    assert mutants["n += one"]["killed_by"]["verdict"] == "TLE"
    assert mutants["print((n))"]["fate"] == "no_difference"


def test_an_imported_module_is_mutated_and_no_search_is_not_no_difference(workspace):
    files = {"s/main.py": "from lib import f\nprint(f(2))", "s/lib.py": "f = lambda a: a * a"}
    workspace.problem("reference: s/main.py\ntests: [{input: x}]", files)
    status, problem = mutate(workspace)
    fates = {(it["file"], it["fate"]) for it in problem["mutation"]["mutants"]}
    assert (status, fates) == (0, {("s/main.py", "killed"), ("s/lib.py", "not_searched")})


def test_having_nothing_to_mutate_is_a_warning(workspace):
    workspace.problem("reference: a.py\ntests: [{input: 1 2}]", {"a.py": ADDER})
    status, problem = mutate(workspace)
    assert status == 0
    assert "nothing was mutated" in problem["findings"][-1]["message"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--save"], "only with --mutate"),
        (["--mutate", "--seconds", "nan"], "not a time"),
        (["prime-path", "--mutate", "--save"], "judge new --from prime-path"),
    ],
)
def test_bad_usage_is_refused(workspace, arguments, words):
    refused = workspace.judge("verify", *arguments)
    assert refused.status == 2
    assert words in refused.stderr
