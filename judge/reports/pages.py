"""HTML pages from the templates beside this file.

Every value that a template prints is made printable and escaped, and a ``Text`` comes out in
the page's ``locale``. Templates also have ``t(en, ko)`` and the filters in ``_environment``.
Given a ``cache``, compiled templates are kept there for later runs.
"""

import base64
import hashlib
import re
from functools import lru_cache
from pathlib import Path

import jinja2
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket, BytecodeCache
from markupsafe import Markup, escape

from judge.cache import Cache, key_of
from judge.files.writing import replacing
from judge.model.limits import format_duration, format_size
from judge.model.text import Locale, Text, printable
from judge.reports.layout import points

TEMPLATES = Path(__file__).with_name("templates")
_BLANKS = str.maketrans(" \t", "·→")


def render(
    template_name: str, *, locale: Locale = "en", cache: Cache | None = None, **values: object
) -> str:
    return _environment(locale, cache).get_template(template_name).render(values)


def stream(
    path: Path,
    template_name: str,
    *,
    locale: Locale = "en",
    cache: Cache | None = None,
    **values: object,
) -> None:
    """Write a page in pieces, so a value may be a generator. It appears whole or not at all."""
    pieces = _environment(locale, cache).get_template(template_name).generate(values)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(pieces)


class _Compiled(BytecodeCache):
    """Jinja itself checks that the template and the version of Python are unchanged."""

    def __init__(self, cache: Cache, locale: Locale) -> None:
        self._cache = cache
        # The environment's options, escaping among them, are compiled in.
        self._compiler = key_of(jinja2.__version__, Path(__file__).read_bytes(), locale)

    def load_bytecode(self, bucket: Bucket) -> None:
        if code := self._cache.recall(key_of(self._compiler, bucket.key), bytes):
            bucket.bytecode_from_string(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._cache.remember(key_of(self._compiler, bucket.key), bucket.bytecode_to_string())


@lru_cache(maxsize=4)
def _environment(locale: Locale, cache: Cache | None) -> Environment:
    def shown(value: object) -> object:
        if isinstance(value, Text):
            return printable(value.pick(locale))
        if isinstance(value, str) and not isinstance(value, Markup):
            return printable(value)
        return value

    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_Compiled(cache, locale) if cache else None,
    )
    environment.globals.update(locale=locale, t=lambda en, ko: Text(en, ko).pick(locale))
    environment.filters.update(
        duration=format_duration,
        size=format_size,
        out_of=points,
        figure=lambda number: f"{round(number, 2):g}",
        visible_whitespace=_visible_whitespace,
        script_hash=_script_hash,
    )
    return environment


def _visible_whitespace(line: str) -> Markup:
    def marked(run: re.Match[str]) -> str:
        return f'<span class="blank">{run[0].translate(_BLANKS)}</span>'

    return Markup(re.sub(r"[ \t]+", marked, escape(printable(line))))


def _script_hash(script: str) -> str:
    """How a Content-Security-Policy names the one script that may run."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
