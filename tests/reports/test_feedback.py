import os
import shutil
import unicodedata

import pytest
from msgspec.structs import replace

import judge
from judge.classroom.model import Adjustment, Finding, Leftover, Student, Work
from judge.model.limits import MB
from judge.model.result import Difference, Excerpt, GroupResult
from judge.model.text import Text
from judge.model.verdict import Verdict
from tests.reports.classes import ANN, feedback, publish, ran, work

BOB = Student("20260002", "Bob Example", "bob", other_ids=("55012",))


def telling(word, verdict, **fields):
    """A test that says the word wherever it can."""
    return ran(
        f"{word}-name",
        verdict,
        message=Text(f"{word}-message"),
        hint=Text(f"{word}-hint"),
        input=Excerpt((f"{word}-input",)),
        difference=Difference(
            Text(word), Excerpt((f"{word}-answer",)), Excerpt((f"{word}-output",)), 1, 1
        ),
        stderr=f"{word}-stderr",
        **fields,
    )


@pytest.mark.parametrize("locale", ["en", "ko"])
@pytest.mark.parametrize("verdict", ["AC", "WA", "TLE", "MLE", "OLE", "RE", "JE"])
def test_a_page_does_not_depend_on_a_hidden_tests_details(tmp_path, verdict, locale):
    def page(word, figure):
        test = telling(
            word,
            verdict,
            time=figure,
            wall=figure,
            memory=int(figure * 99 * MB),
            credit=figure,
            runs=2,
        )
        graded = work(
            verdict,
            test,
            message=test.message,
            notes=(Text(f"run again: {test.name}, …"),),
            groups=(GroupResult(word, 0, 100),),
        )
        return feedback(tmp_path, {ANN: [graded]}, locale)

    assert page("walrus", 0.123) == page("narwhal", 0.789)


def test_a_real_program_cannot_carry_a_hidden_test_out(workspace, monkeypatch):
    problem = workspace.problem("""
        samples:
          - {input: 120034, output: 430021}
        tests:
          - {name: printed-case, input: 918271, output: 564731}
          - {name: raised-case, input: 918272, output: 564732}
    """)
    program = workspace.write(
        "a.py",
        """
        import sys
        n = input()
        print(n)
        print("saw", n, file=sys.stderr)
        if n.endswith("2"):
            raise ValueError(n)
    """,
    )
    monkeypatch.setenv("JUDGE_CACHE_DIR", workspace.environment["JUDGE_CACHE_DIR"])
    result = judge.grade(problem.parent, program)
    page = feedback(workspace.root / "out", {ANN: [Work(result, program)]})
    report = (workspace.root / "out/report.html").read_text(encoding="utf-8")

    assert "saw 120034" in page
    assert "430021" in page
    for secret in ("918271", "918272", "564731", "printed-case", "raised-case", "ValueError"):
        assert secret in report
        assert secret not in page


def test_a_sample_is_shown_in_full(tmp_path):
    page = feedback(tmp_path, {ANN: [work("WA", telling("open", "WA", sample=True))]})
    for part in ("name", "message", "hint", "input", "answer", "output", "stderr"):
        assert f"open-{part}" in page


def test_a_judge_error_quotes_nothing_even_on_a_sample(tmp_path):
    graded = work("JE", telling("walrus", "JE", sample=True), message=Text("walrus"))
    page = feedback(tmp_path, {ANN: [graded]})
    assert "walrus" not in page
    assert "fault, not yours" in page
    assert "–/100" in page


def test_hidden_tests_are_numbered_and_flagged_when_near_a_limit(tmp_path):
    tests = ran("s", sample=True), ran("a", time=1.1), ran("b", memory=200 * MB), ran("c", "WA")
    page = feedback(tmp_path, {ANN: [work("WA", *tests)]})
    for cell in ("1</small> AC †<", "2</small> AC ‡<", "3</small> WA<", "2 of 3 passed"):
        assert cell in page


@pytest.mark.parametrize(
    ("verdict", "secret", "shown"),
    [("WA", False, True), ("WA", True, False), ("AC", False, False), ("JE", False, False)],
)
def test_only_a_failing_student_sees_an_open_finding(tmp_path, verdict, secret, shown):
    finding = Finding("found-input", "found-answer", "found-output", Verdict.WA, secret)
    page = feedback(tmp_path, {ANN: [work(verdict, finding=finding)]})
    assert page.count("found-") == 3 * shown


def test_a_students_own_matters_are_shown_in_their_language(tmp_path):
    note = Text("main.py was saved as UTF-8", "main.py 인코딩은 UTF-8")
    tests = ran("8", "SKIPPED"), ran("main", "SKIPPED")
    page = feedback(
        tmp_path,
        {ANN: [work("CE", *tests, score=50, compiler_output="no such name", notes=(note,))]},
        "ko",
        leftovers=[Leftover("essay.pdf", Text("not a program", "프로그램 아님"), ANN)],
        adjustments={ANN: (Adjustment(Text("2 days late", "2일 지각"), -20),)},
    )
    for words in ("컴파일 에러", "no such name", note.ko, "essay.pdf", "프로그램 아님", "2일 지각"):
        assert words in page
    assert "50/100" in page
    assert "30/100" in page


def test_nothing_names_another_student(tmp_path):
    kim, twin, longer = (
        Student("20260003", "김예", "kim-3"),
        Student("20260004", "김예", "kim-4"),
        Student("2", "김예시", "kim-5"),
    )
    refusal = Text(
        f"김예 is 20260003 or 20260004; 2 files are {unicodedata.normalize('NFD', '김예시')}의 것"
    )
    page = feedback(
        tmp_path,
        {kim: [work("INVALID", message=refusal, notes=(Text("see 55012"),))]}
        | {other: [work()] for other in (twin, longer, BOB)},
        leftovers=[
            Leftover("bob_copy.py", Text("also from BOB EXAMPLE"), kim),
            Leftover("theirs.pdf", Text("not a program"), BOB),
            Leftover("nobodys.pdf", Text("no student")),
        ],
        adjustments={kim: (Adjustment(Text("worked with Bob Example"), 0),)},
    )
    assert "김예 is 20260003 or (another student); 2 files are (another student)의 것" in page
    for word in ("bob", "55012", "theirs", "nobodys"):
        assert word not in page.lower()


def test_only_our_pages_of_former_students_are_removed(tmp_path):
    publish(tmp_path, {ANN: [work()], BOB: [work()]})
    folder = tmp_path / "feedback"
    shutil.copy(folder / "bob.html", folder / "bob as sent.html")
    (folder / "index.html").write_text("<p>mine")
    (folder / "old.html").mkdir()
    publish(tmp_path, {ANN: [work()]})
    assert sorted(os.listdir(folder)) == ["ann.html", "bob as sent.html", "index.html", "old.html"]
    assert sorted(os.listdir(tmp_path)) == ["feedback", "report.html"]


def test_only_changed_pages_are_written_again(tmp_path):
    publish(tmp_path, {ANN: [work()], BOB: [work()]})
    paths = sorted((tmp_path / "feedback").iterdir())
    for path in paths:
        os.utime(path, (0, 0))
    publish(tmp_path, {ANN: [work()], replace(BOB, name="Rob Example"): [work()]})
    assert [path.stat().st_mtime == 0 for path in paths] == [True, False]
