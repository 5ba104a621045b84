import os
from pathlib import Path

import pytest

from tests.support.workspace import Workspace

# Without bytecode, each of the suite's many commands would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="session")
def cache_dir(tmp_path_factory):
    """One cache for the whole run, so that each program is compiled once."""
    base = tmp_path_factory.getbasetemp()
    return (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache"


@pytest.fixture
def workspace(tmp_path, cache_dir):
    return Workspace(Path(tmp_path), cache_dir)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    return _failed_if_skips_are_forbidden(report)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    report = yield
    return _failed_if_skips_are_forbidden(report)


def _failed_if_skips_are_forbidden(report):
    if report.skipped and os.environ.get("JUDGE_TESTS_MUST_NOT_SKIP"):
        report.outcome, report.longrepr = "failed", f"skipped: {report.longrepr[2]}"
    return report
