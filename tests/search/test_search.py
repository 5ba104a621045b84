"""The search itself, through real programs."""

from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import pytest
from msgspec.structs import replace

from judge.formats.catalog import read_problem
from judge.grading.attempt import read_submission
from judge.grading.session import Session
from judge.grading.workshop import Workshop
from judge.model.limits import Limits
from judge.model.verdict import Verdict
from judge.search import cases, duel
from judge.search.stress import Stress
from judge.settings import load_settings
from tests.support import subarray

ECHO = """
input: [{N: 1..1000}]
reference: {language: python, code: print(input())}
tests: [{input: 777}]
"""
PATIENT = {"tries": 60, "shrink_seconds": 600}


@pytest.fixture
def opened(workspace):
    @contextmanager
    def open_problem(text, program="print(input())", files=None, jobs=2):
        cache = Path(workspace.environment["JUDGE_CACHE_DIR"])
        settings = replace(load_settings(), cache_dir=cache, jobs=jobs)
        problem = read_problem(workspace.problem(text, files), settings)
        with Session(settings) as session:
            workshop = Workshop(session, problem)
            yield workshop, read_submission(workshop, workspace.write("a.py", program))

    return open_problem


def test_a_seed_finds_the_same_input_at_any_number_of_jobs(opened):
    found = []
    for jobs in (1, 4):
        program = "n = int(input()); print(n + (n % 7 == 2 and n > 2))"
        with opened(ECHO.replace("1000", "30"), program, jobs=jobs) as (workshop, source):
            result = Stress(workshop, 2).search(source, **PATIENT)
            found.append((result.tried, result.counterexample.input))
    assert found[0] == found[1]
    assert int(found[0][1]) % 7 == 2


def test_a_failure_that_needs_large_values_shrinks_to_its_edge(opened):
    program = subarray.RIGHT.replace("print(best)", "print((best + 32) % 64 - 32)")
    text = subarray.PROBLEM.replace("1e9", "20")
    with opened(text, program, subarray.FILES) as (workshop, source):
        found = Stress(workshop, 1).search(source, seconds=600, tries=60).counterexample
        assert workshop.description.validate(found.input) is None
    assert (found.expected, found.output, found.minimal) == (b"32\n", b"-32\n", True)


def test_shrinking_keeps_the_verdict_and_obeys_the_validator(opened):
    program = "n = int(input()); assert n < 500; print(n + (100 < n < 400))"
    text = ECHO.replace("1..1000", "200..1000") + "validator: v.py"
    files = {"v.py": "n = int(input()); assert n > 300"}
    with opened(text, program, files) as (workshop, source):
        found = Stress(workshop, 1).search(source, **PATIENT).counterexample
    assert (found.verdict, found.input, found.minimal) == (Verdict.RE, b"500\n", True)


def test_a_hang_is_shrunk(opened):
    program = "n = int(input())\nwhile n > 1: pass\nprint(n)"
    with opened(ECHO.replace("1..1000", "1..9"), program) as (workshop, source):
        result = Stress(workshop, 1).search(source, limits=Limits(time=0.4), **PATIENT)
    assert (result.counterexample.verdict, result.counterexample.input) == (Verdict.TLE, b"2\n")


def test_a_time_out_that_does_not_repeat_is_not_reported(opened, monkeypatch):
    perform, disturbed = duel.Duel.perform, set()

    def slow_at_first(job, worker):
        bout = perform(job, worker)
        if job.trial.test.input in disturbed:
            return bout
        disturbed.add(job.trial.test.input)
        return replace(bout, result=replace(bout.result, verdict=Verdict.TLE, stopped=True))

    monkeypatch.setattr(duel.Duel, "perform", slow_at_first)
    with opened(ECHO) as (workshop, source):
        assert Stress(workshop, 1).search(source, tries=5)[:3] == (5, None, False)
    assert len(disturbed) == 5


def test_answers_are_shared_and_no_file_is_left(opened, monkeypatch):
    with opened(ECHO) as (workshop, source):
        stress, drafts = Stress(workshop, 1), workshop.session.cache.draft().parent
        assert stress.search(source, tries=2).tried == 2
        before = set(drafts.iterdir())
        assert stress.search(source, tries=8).tried == 8
        monkeypatch.delattr(duel.Capture, "perform")
        assert stress.search(source, tries=8).tried == 8
        assert set(drafts.iterdir()) == before


def test_generators_give_the_smallest_failure_that_they_print(opened):
    text = ECHO.replace("input: [{N: 1..1000}]", "").replace("input: 777", "generator: g.py")
    files = {"g.py": "import sys; print('7' * (1 + int(sys.argv[1]) % 4))"}
    with opened(text, "print(input()[:1])", files) as (workshop, source):
        found = Stress(workshop, 3).search(source, **PATIENT).counterexample
    assert (found.input, found.minimal) == (b"77\n", False)


def test_cases_start_small_never_repeat_and_reach_the_bounds(opened):
    text = subarray.PROBLEM.replace("200000", "2000")
    with opened(text, files=subarray.FILES) as (workshop, _):
        drawn = list(islice(cases.Cases(workshop, 1, written=True), 150))
        assert not any(map(workshop.description.validate, drawn))
    sizes = [int(data.split()[0]) for data in drawn]
    assert len(set(drawn)) == 150
    assert (max(sizes[:40]) < 10, max(sizes)) == (True, 2000)
    assert {b"1\n1000000000\n", b"2\n1 2\n"} <= set(drawn[:40])


def test_a_small_space_is_covered_in_full(opened):
    with opened(ECHO.replace("1..1000", "1..200")) as (workshop, _):
        assert sorted(map(int, cases.Cases(workshop, 1, written=True))) == list(range(1, 201))


def test_cases_past_the_memory_budget_are_made_again(opened, monkeypatch):
    with opened(ECHO) as (workshop, _):
        expected = list(islice(cases.Cases(workshop, 1, written=False), 30))
        monkeypatch.setattr(cases, "_KEPT_BYTES", 1000)
        stream = cases.Cases(workshop, 1, written=False)
        for count in (3, 10, 11, 30, 5, 30):
            assert list(islice(stream, count)) == expected[:count]
