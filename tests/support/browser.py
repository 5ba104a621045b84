"""Real Chromium, for pages on disk. A test module imports the ``browser`` fixture by name."""

import os
import shutil
from contextlib import contextmanager

import pytest

_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1280,900",
)


@contextmanager
def chromium():
    binary, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not binary or not driver:
        pytest.skip("not installed: chromium and chromedriver")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = binary
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # where its sandbox cannot start
    for flag in (*_FLAGS, *(["--no-sandbox"] if as_root else [])):
        options.add_argument(flag)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        with webdriver.Chrome(options, webdriver.ChromeService(driver)) as running:
            yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def complaints(browser):
    """What the console has gained since last asked: script errors, and what the policy blocked."""
    return [entry["message"] for entry in browser.get_log("browser")]
