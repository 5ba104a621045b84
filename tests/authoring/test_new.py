import pytest

from judge.formats.catalog import bundled_folder
from tests.support.workspace import ADDITION


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_new_problem_passes_at_once(workspace):
    made = workspace.judge("new", "가장-큰-수", "--json").json
    assert made["files"] == ["problem.yaml", "solutions/reference.py", "solutions/wrong.py"]
    verified = workspace.judge("verify", "--json")
    [problem] = verified.json["problems"]
    assert (verified.status, problem["problem"], problem["findings"]) == (0, "가장-큰-수", [])
    assert [it["verdict"] for it in problem["solutions"]] == ["AC", "WA"]
    assert "가장 큰 정수" in workspace.judge("show", "가장-큰-수", "--locale", "ko").stdout


@pytest.mark.parametrize("id", ["", "../up", "a b", "a.yaml", "CON", "x" * 61, "a\n"])
def test_a_bad_id_is_refused(workspace, id):
    refused = workspace.judge("new", id)
    assert (refused.status, list(workspace.root.iterdir())) == (2, [])
    assert "cannot be a problem's id" in refused.stderr


@pytest.mark.parametrize(
    ("id", "reason"), [("P", "already exists"), ("lone", "already exists"), ("7", "alias of p")]
)
def test_a_taken_name_is_refused(workspace, id, reason):
    workspace.problem(ADDITION + "aliases: [7]\n")
    workspace.write("problems/lone.yaml", ADDITION)
    before = contents(workspace.root)
    refused = workspace.judge("new", id)
    assert (refused.status, contents(workspace.root)) == (2, before)
    assert reason in refused.stderr


def test_a_copy_under_the_same_id_is_exact(workspace):
    assert workspace.judge("new", "--from", "1697").status == 0
    original = contents(bundled_folder() / "hide-and-seek")
    expected = {name: data for name, data in original.items() if "__pycache__" not in name}
    assert contents(workspace.root / "problems/hide-and-seek") == expected


@pytest.mark.parametrize(
    ("text", "copied"),
    [
        ("# 합\naliases: [7]  # old\n# kept" + ADDITION, "# 합\n# kept" + ADDITION),
        ("aliases:\r\n  - 7\r\n  - add\r\n# kept" + ADDITION, "# kept" + ADDITION),
        ("{aliases: 7, tests: [{input: 1, output: 1}]}", "{aliases: [], tests: [{input: 1, "),
    ],
)
def test_a_copy_leaves_the_aliases_with_the_original(workspace, text, copied):
    workspace.problem(text.encode("cp949"))
    assert workspace.judge("new", "q", "--from", "7").status == 0
    assert (workspace.root / "problems/q/problem.yaml").read_text("utf-8").startswith(copied)
    listed = workspace.judge("list", "--json").json["problems"]
    assert [it["id"] for it in listed if "7" in it["aliases"]] == ["p"]


def test_a_lone_file_is_copied_without_its_neighbours(workspace):
    workspace.write("problems/lone.yaml", ADDITION)
    workspace.write("problems/needy.yaml", ADDITION + "reference: add.py\n")
    workspace.write("problems/add.py", "print(3)")
    assert workspace.judge("new", "q", "--from", "lone", "--json").json["files"] == ["problem.yaml"]
    refused = workspace.judge("new", "r", "--from", "needy")
    assert refused.status == 2
    assert "'add.py' does not exist" in refused.stderr
    assert [it.name for it in (workspace.root / "problems").iterdir() if it.is_dir()] == ["q"]
