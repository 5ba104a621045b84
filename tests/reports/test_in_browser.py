import pytest

from judge.classroom.model import Adjustment, Finding, Leftover, Student
from judge.model.result import Confinement, Difference, Excerpt, Site
from judge.model.text import Text
from judge.model.verdict import Verdict
from tests.reports.classes import ANN, publish, ran, work
from tests.support.browser import browser, complaints  # noqa: F401

ESCAPE, ENTER, DOWN = "\ue00c", "\ue007", "\ue015"  # as WebDriver spells these keys
KIM = Student("9", "김예시", "김 #1")
JOSE = Student("10", "José Example", "jose", other_ids=("lms-77",))
ZED = Student("200", "Zed Example", "zed", on_roster=False)


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, path):
        self.driver.get(path.as_uri())

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((it) => it.checkVisibility()).map((it) => it.innerText)"""
        return [" ".join(text.split()) for text in self.driver.execute_script(script, selector)]

    def press(self, *keys):
        for key in keys:
            self.driver.switch_to.active_element.send_keys(key)

    @property
    def ids(self):
        return self.texts("#matrix tbody td:nth-child(2)")


@pytest.fixture
def page(browser):  # noqa: F811
    yield Page(browser)
    assert complaints(browser) == []


@pytest.fixture
def report(page, tmp_path):
    difference = Difference(Text(), Excerpt(("1 2", "3")), Excerpt(("1\t2 ",)), 2, 2)
    site = Site(toolchain="Python 3.99", confinement=Confinement(gaps=("using the network",)))
    works = {
        ANN: [work(finding=Finding("7 7", "0", "14", Verdict.WA, False)), work(site=site)],
        KIM: [work("WA", ran("edge", "WA", difference=difference), score=9), work()],
        JOSE: [work("JE", message=Text("the checker crashed")), work("WA", ran("big", "WA"))],
        ZED: [work("MISSING"), work("MISSING")],
    }
    more = {
        "adjustments": {ANN: (Adjustment(Text("2 days late"), -20),)},
        "leftovers": [Leftover("essay.pdf", Text("not a program"), KIM)],
    }
    page.open(publish(tmp_path, works, **more))
    return page


def test_what_needs_attention_is_in_sight(report):
    assert "José Example (10), Task 0 the checker crashed" in report.one("[role=alert]").text
    assert (
        report.texts("#matrix tbody tr")[0]
        == "Ann Example 0071 80 AC raw 100 fails audit 100 AC 90"
    )
    shown = report.one("main").text
    for words in (
        "wrong in the audit: 1",
        "Not on the roster: 1",
        "using the network",
        "essay.pdf",
    ):
        assert words in shown


def test_columns_sort_both_ways_and_by_number(report):
    def sorted_by(column):
        report.one(f"#matrix thead th:nth-child({column}) button").click()
        return report.ids

    assert sorted_by(1) == ["0071", "10", "200", "9"]
    assert sorted_by(2) == ["9", "10", "0071", "200"]
    assert sorted_by(3) == ["10", "200", "9", "0071"]
    assert sorted_by(5) == ["10", "200", "9", "0071"]
    assert sorted_by(5) == ["0071", "9", "200", "10"]


def test_search_finds_names_and_ids(report):
    for typed, ids in ("EXAMPLE jose", ["10"]), ("기", ["9"]), ("007", ["0071"]), ("lms-", ["10"]):
        report.one("#search").clear()
        report.one("#search").send_keys(typed)
        assert report.ids == ids
    report.press("?")
    assert report.texts("#shown, #nobody") == ["0", "No student matches."]


def test_filters_by_verdict_and_by_failed_test(report):
    report.one("#verdict [value=WA]").click()
    assert report.ids == ["9", "10"]
    report.one("#problem [value='1']").click()
    assert report.ids == ["10"]
    report.one("#problem-0 [data-failing]").click()
    assert report.ids == ["9"]
    report.one("#failing").click()
    assert len(report.ids) == 4


def test_the_keyboard_alone_reaches_every_student(report):
    report.press("/")
    assert report.driver.switch_to.active_element == report.one("#search")
    report.one("#matrix tbody button").send_keys(DOWN)
    report.press(ENTER)
    assert report.texts("#student h1") == ["김예시"]
    assert report.texts(".lines div") == ["1·2", "3", "1→2·", "(end of output)"]
    report.press("j", "j", "j", "k")
    assert report.texts("#student h1") == ["José Example"]
    report.driver.execute_script(
        "window.closing = new Promise((done) => dialog.addEventListener('close', done))"
    )
    report.press(ESCAPE)
    report.driver.execute_async_script("closing.then(() => arguments[0]())")
    assert report.driver.switch_to.active_element.text == "José Example"


def test_a_cell_opens_its_details_which_link_to_the_feedback(report):
    report.one("[data-row='0'] [data-column='1']").click()
    for words in ("2 days late", "7 7", "Python 3.99", "limits 2 s, 256 MB"):
        assert words in report.one("#student").text
    report.one("#next").click()
    report.one("#student a").click()
    assert report.driver.title == "Feedback: 김예시"


def test_students_text_stays_text(page, tmp_path):
    raw = "<!--<script></template></script></pre></title>\"'><u id=x>{{7*7}}&amp;\u202e\udcff"
    shown = raw.replace("\u202e", "\\u202e").replace("\udcff", "\\xff")
    (tmp_path / "a.py").write_bytes(f"\n{raw}\udc81\n".encode(errors="surrogateescape"))
    text, lines, student = Text(raw), Excerpt((raw,)), Student(raw, raw + "!", "odd")
    details = {"message": text, "hint": text, "input": lines, "stderr": raw, "sample": True}
    graded = work(
        "WA",
        ran(raw, "WA", difference=Difference(text, lines, lines, 1, 1), **details),
        path=tmp_path / "a.py",
        finding=Finding(raw, raw, raw, Verdict.WA, False),
        submission=raw,
        compiler_output=raw,
        notes=(text,),
    )
    more = {
        "leftovers": [Leftover(raw, text, student)],
        "adjustments": {student: (Adjustment(text, 1),)},
    }
    report = publish(tmp_path, {student: [graded, work("INVALID", message=text)]}, **more)

    page.open(report)
    assert page.ids == [shown]
    page.one("#matrix tbody button").click()
    assert page.one(".listing pre + pre").get_property("textContent") == f"\n{shown}\\x81"
    assert not page.driver.find_elements("css selector", "u")
    page.open(tmp_path / "feedback/odd.html")
    assert page.driver.title == f"Feedback: {shown}!"
    assert not page.driver.find_elements("css selector", "u")
    assert "\u202e" not in report.read_text(encoding="utf-8") + page.driver.page_source


def test_the_policy_lets_no_other_script_run(page, tmp_path):
    report = publish(tmp_path, {ANN: [work()]})
    for path in (report, tmp_path / "feedback/ann.html"):
        with path.open("a") as file:
            file.write("<script>document.title = 'ran'</script>")
        page.open(path)
        assert page.driver.title != "ran"
        assert "Content Security Policy" in "".join(complaints(page.driver))


def test_the_header_stays_in_sight_in_a_large_class(page, tmp_path):
    works = {Student(str(n), f"Example {n}", f"s{n}"): [work()] for n in range(300)}
    page.open(publish(tmp_path, works, "ko"))
    page.driver.execute_script("rows[299].scrollIntoView({block: 'nearest'})")
    assert page.one(".scroller").get_property("scrollTop") > 5000
    assert page.one("#matrix th").rect["y"] == pytest.approx(page.one(".scroller").rect["y"], abs=1)
