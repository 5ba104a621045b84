"""Skipping, with a reason, the tests of toolchains that are not installed."""

import shutil

import pytest

from judge.languages.table import LanguageTable

LANGUAGES = {language.id: language for language in LanguageTable({})}


def needs(*languages):
    missing = [
        name
        for name in languages
        if name != "python" and not any(map(shutil.which, LANGUAGES[name].tool))
    ]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


def in_languages(*languages):
    """Parametrizes ``language``, over the whole table by default."""
    cases = [pytest.param(name, marks=needs(name)) for name in languages or LANGUAGES]
    return pytest.mark.parametrize("language", cases)


def file_name(language):
    return f"main{LANGUAGES[language].extensions[0]}"
