import pytest

from judge.formats.catalog import read_problem
from judge.settings import Settings


@pytest.fixture
def load(tmp_path):
    """Write the problem `sum`, with empty files beside it, and read it."""

    def load(text, *files):
        folder = tmp_path / "sum"
        for name in ("ref.py", "gen.py", *files):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).touch()
        (folder / "problem.yaml").write_text(text, encoding="utf-8")
        return read_problem(folder, Settings(root=tmp_path))

    return load
