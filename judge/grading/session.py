"""Everything that one use of the judge sets up, and takes down again."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from types import TracebackType

from judge.cache import Cache
from judge.formats.catalog import bundled_folder
from judge.grading.jobs.programs import Probe
from judge.grading.jobs.worker import Worker
from judge.grading.pool import LocalPool
from judge.languages.builder import Builder
from judge.languages.source import SourceReader
from judge.languages.table import LanguageTable
from judge.model.result import Confinement
from judge.sandbox.spec import UNCONFINED, Guards
from judge.sandbox.startup import HeadStart
from judge.settings import Settings


class Session:
    """A context manager. ``private`` paths stay unreadable even inside a toolchain's folders."""

    def __init__(
        self,
        settings: Settings,
        private: Iterable[Path] = (),
        head_start: HeadStart | None = None,
    ) -> None:
        self.settings = settings
        self.languages = LanguageTable(settings.languages)
        self.cache = Cache(settings.cache_dir, settings.cache_size)
        self.sources = SourceReader(self.languages, self.cache)
        workspace = (settings.root, settings.problems, settings.submissions)
        secrets = (Path(os.path.expanduser("~")), settings.cache_dir, bundled_folder(), *workspace)
        hidden = tuple(dict.fromkeys(os.path.realpath(path) for path in (*secrets, *private)))
        self.builder = Builder(self.cache, hidden)
        guards = _guards(settings)
        self.pool = LocalPool(settings.jobs, lambda: Worker(self.builder, guards, head_start))

    def __enter__(self) -> "Session":
        try:
            self.pool.warm_up()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.close()

    def close(self) -> None:
        try:
            self.pool.close()
        finally:
            self.cache.close()

    @cached_property
    def confinement(self) -> Confinement:
        return self.pool.submit(Probe()).result().confinement


def _guards(settings: Settings) -> Guards:
    if settings.runner == "portable":
        return Guards(portable=True)
    return Guards() if settings.sandbox else UNCONFINED
