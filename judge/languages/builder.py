"""Building sources in the sandbox, once for each content and toolchain."""

import posixpath
import re
import shutil
import threading
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from judge.cache import Cache, Digest, key_of
from judge.languages import commands
from judge.languages.program import Built, with_original_names
from judge.languages.selection import is_header, is_source
from judge.languages.source import Source
from judge.languages.toolchain import Toolchain, find_toolchain
from judge.model.errors import JudgeFault
from judge.model.language import Language, Warmup
from judge.model.limits import GB, MB, format_duration
from judge.model.text import printable_bytes
from judge.sandbox.client import Sandbox
from judge.sandbox.spec import Ending, Outcome, Run, RunLimits

_COMPILER_MEMORY = 2 * GB
# At a line's end, where a compiler that quotes the source would not put these words.
_MACHINE_TROUBLE = re.compile(
    r"(?m): (No space left on device|Cannot allocate memory|Killed signal terminated program \S+)$"
)
_NO_MAIN = "no class has a method `public static void main(String[] args)`"


class CompileError(Struct, frozen=True):
    output: str


class Builder:
    """Shared by a pool's threads, each of which brings its own sandbox."""

    def __init__(self, cache: Cache, hidden: Sequence[str]) -> None:
        self.cache, self.hidden = cache, tuple(hidden)
        self._toolchains: dict[Digest, Toolchain] = {}
        self._folders: dict[Digest, Path] = {}  # already checked against their hashes
        self._locks: defaultdict[Digest, threading.Lock] = defaultdict(threading.Lock)
        self._table_lock = threading.Lock()

    def toolchain(self, language: Language) -> Toolchain:
        key = key_of(language)
        with self._lock(key):
            if key not in self._toolchains:
                self._toolchains[key] = find_toolchain(language, self.cache)
        return self._toolchains[key]

    def build(self, source: Source, sandbox: Sandbox) -> Built | CompileError:
        """Raises JudgeFault, and caches nothing, when the source is not to blame."""
        result = self._build(source, sandbox)
        if isinstance(result, Built):
            return result
        # A broken toolchain fails in just the same way, so it must first pass its self-test.
        language = source.language
        if language.self_test:
            name = "Main.java" if language.family == "java" else f"main{language.extensions[0]}"
            probe = Source(language, {name: self.cache.hold(language.self_test.encode())}, name)
            if isinstance(failure := self._build(probe, sandbox), CompileError):
                raise JudgeFault(
                    f"{language.name} cannot build a correct program:\n{failure.output}"
                )
        self.cache.remember(self._key(source, sandbox), result)
        return CompileError(with_original_names(result.output, source))

    def _build(self, source: Source, sandbox: Sandbox) -> Built | CompileError:
        key = self._key(source, sandbox)
        with self._lock(key):
            made = self._find(key) or self.cache.recall(key, CompileError)
            made = made or self._compile(key, source, sandbox)
        if isinstance(made, CompileError):
            return made
        return Built(source, self.toolchain(source.language), made)

    def _key(self, source: Source, sandbox: Sandbox) -> Digest:
        # An unconfined compiler can include any file, so its work is no good to a confined run.
        toolchain = self.toolchain(source.language)
        return key_of("build", source.identity, toolchain, sandbox.confinement.isolated)

    def _compile(self, key: Digest, source: Source, sandbox: Sandbox) -> Path | CompileError:
        language, draft = source.language, self.cache.draft()
        files = {name: str(self.cache.path(digest)) for name, digest in source.files.items()}
        if not language.compile:
            for name, path in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, draft / name)
            return self._keep(key, draft)

        names = [name for name in files if is_source(name, language)] or list(files)
        folders = {posixpath.dirname(name) for name in files if is_header(name, language)}
        values: dict[str, str | Sequence[str]] = {
            "sources": [_as_argument(name) for name in names if name not in source.passive],
            "includes": [f"-iquote./{folder}" for folder in sorted(folders)],
            "entry": _as_argument(source.entry),
            "warm": (),
        }
        warm = self._warm_folder(source, sandbox)
        if warm and language.warmup:
            values["warm"] = commands.expand(language.warmup.flags, {"warm": str(warm)})
            if language.warmup.copy:
                files[language.warmup.copy] = str(warm / language.warmup.copy)
        outcome, output = self._run(language, language.compile, values, files, warm, draft, sandbox)
        if outcome.succeeded and source.entry:
            return self._keep(key, draft)
        shutil.rmtree(draft, ignore_errors=True)
        if outcome.ending is not Ending.EXITED or _MACHINE_TROUBLE.search(output):
            raise JudgeFault(_compiler_trouble(language, outcome, output))
        return CompileError(_NO_MAIN if outcome.succeeded else output)

    def _warm_folder(self, source: Source, sandbox: Sandbox) -> Path | None:
        """The language's shared groundwork, once enough builds have wanted it to repay it."""
        language, warmup = source.language, source.language.warmup
        if not warmup or not self._gains_from(warmup, source):
            return None
        key = key_of("warmup", language, self.toolchain(language))
        with self._lock(key):
            if found := self._find(key):
                return found
        lock = self._lock(key_of("making", key))
        # Where builds can do without it, they do not wait for it to be made.
        if not lock.acquire(blocking=not warmup.after):
            return None
        try:
            if key in self._folders:
                return self._folders[key]
            wanted = self.cache.recall(key, int) or 0
            self.cache.remember(key, wanted + 1)
            if wanted < warmup.after:
                return None
            files = {
                name: str(self.cache.path(self.cache.hold(text.encode())))
                for name, text in warmup.files.items()
            }
            draft = self.cache.draft()
            if self._run(language, warmup.compile, {}, files, None, draft, sandbox)[0].succeeded:
                return self._keep(key, draft)
            self.cache.remember(key, -100)  # this toolchain cannot do it; try again much later
            return None
        finally:
            lock.release()

    def _gains_from(self, warmup: Warmup, source: Source) -> bool:
        if not warmup.copy and "{warm}" not in source.language.compile:
            return False
        texts = (self.cache.path(digest).read_text("utf-8") for digest in source.files.values())
        return not warmup.when or all(re.search(warmup.when, text) for text in texts)

    def _run(
        self,
        language: Language,
        template: Sequence[str],
        values: commands.Values,
        files: dict[str, str],
        warm: Path | None,
        keep: Path,
        sandbox: Sandbox,
    ) -> tuple[Outcome, str]:
        toolchain, stdout = self.toolchain(language), self.cache.draft()
        values = {**commands.placeholders(toolchain, _COMPILER_MEMORY), **values}
        program, *arguments = commands.expand(template, values)
        seconds = language.compile_seconds
        run = Run(
            argv=(shutil.which(program) or program, *arguments),
            limits=RunLimits(
                cpu=seconds, idle=seconds, memory=_COMPILER_MEMORY, output=64 * MB, scratch=512 * MB
            ),
            environment=commands.environment(language, values),
            stdout=str(stdout),
            files=files,
            keep=str(keep),
            readable=(*toolchain.readable, *([str(warm)] if warm else [])),
            hidden=(*toolchain.hidden, *self.hidden),
            measured=False,
        )
        [outcome] = sandbox.run(run)
        with stdout.open("rb") as file:
            output = file.read(8192) + outcome.stderr
        stdout.unlink()
        return outcome, printable_bytes(output.replace(b"\r\n", b"\n")).rstrip()

    def _find(self, key: Digest) -> Path | None:
        if key not in self._folders and (folder := self.cache.find_folder(key)):
            self._folders[key] = folder
        return self._folders.get(key)

    def _keep(self, key: Digest, draft: Path) -> Path:
        for path in draft.rglob("*"):
            path.chmod(0o755)  # a confined linker cannot set the run bit itself
        self._folders[key] = self.cache.keep_folder(key, draft)
        return self._folders[key]

    def _lock(self, key: Digest) -> threading.Lock:
        with self._table_lock:
            return self._locks[key]


def _as_argument(name: str) -> str:
    """A file's name must not be taken for an option, or for a file of options."""
    return f"./{name}" if name.startswith(("-", "@", "+")) else name


def _compiler_trouble(language: Language, outcome: Outcome, output: str) -> str:
    timed_out = f"timed out after {format_duration(language.compile_seconds)}"
    causes = {
        **dict.fromkeys((Ending.CPU, Ending.IDLE, Ending.WALL), timed_out),
        Ending.MEMORY: "ran out of memory",
        Ending.OUTPUT: "printed too much",
        Ending.SCRATCH: "wrote too much",
        Ending.TASKS: "started too many processes",
    }
    cause = causes.get(outcome.ending, "crashed")
    return f"the {language.name} compiler {cause}\n{output[-1000:]}".rstrip()
