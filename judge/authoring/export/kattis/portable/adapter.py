"""Runs a program written for another convention, and answers as a Kattis validator does.

adapter.py SETTINGS.json ARGUMENT..., with the arguments and the stdin that Kattis gives.
"""

from __future__ import annotations

import json
import re
import select
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from judge.authoring.export.kattis.portable.compare import ACCEPTED, REJECTED, rule, trimmed

Finished = subprocess.CompletedProcess[bytes]


def run(settings: dict[str, Any], arguments: list[str], **streams: Any) -> Finished:
    command = ["/bin/sh", str(Path(__file__).with_name("kattis_program.sh"))]
    return subprocess.run(
        [*command, *arguments, *settings["args"]], stderr=subprocess.PIPE, **streams
    )


def reason_of(settings: dict[str, Any], finished: Finished) -> str | None:
    """Empty if it accepted, and None if it gave no ruling."""
    status, errors = finished.returncode, finished.stderr.decode(errors="replace")
    if status and settings["crash"] and re.search(settings["crash"], errors):
        return None
    reason = (finished.stdout or b"").decode(errors="replace").strip() or errors.strip() or "wrong"
    if settings["protocol"] == "plain":
        return {0: "", 1: reason}.get(status)
    partly = re.search(r"(?m)^partially correct \((\d{1,3})\)", errors)
    points = re.search(r"(?m)^points (\S+)", errors)
    if partly and status in (int(partly[1]), int(partly[1]) + 50):
        return "" if int(partly[1]) >= (settings["max_score"] or 100) else reason
    if points and status == 7:
        return "" if float(points[1]) >= (settings["max_score"] or 1) else reason
    return reason if status in (1, 2, 4, 8) else None if status else ""


def check(settings: dict[str, Any], input: str, answer: str, output: Path) -> tuple[Finished, str]:
    """How the checker ended, and how the submission is to blame if it gave no ruling."""
    data = sys.stdin.buffer.read()
    if settings["protocol"] == "plain":
        data = trimmed(data)
        data += b"\n" if data else b""
    output.write_bytes(data)
    arguments = [input, str(output), answer]
    finished = run(settings, arguments, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    is_text = data.decode(errors="ignore").encode() == data
    choked = b"UnicodeDecodeError" in finished.stderr and not is_text
    return finished, "the output is not UTF-8 text" if choked else ""


def talk(settings: dict[str, Any], input: str, answer: str, output: Path) -> tuple[Finished, str]:
    """The same for an interactor, which takes over stdin and stdout."""
    written = [str(output)] if settings["protocol"] == "testlib" else []
    finished = run(settings, [input, *written, answer])
    if b"UnicodeDecodeError" in finished.stderr:
        return finished, "the output is not UTF-8 text"
    waiting = select.poll()
    waiting.register(sys.stdin, select.POLLHUP)
    return finished, "the program ended too early" if waiting.poll(0) else ""


def main(settings: dict[str, Any], arguments: list[str]) -> int:
    if settings["role"] == "validator":
        finished = run(settings, [])
        sys.stderr.buffer.write(finished.stderr)
        return REJECTED if finished.returncode else ACCEPTED
    input, answer, feedback = arguments[:3]
    with tempfile.TemporaryDirectory(dir=feedback) as scratch:
        play = talk if settings["role"] == "interactor" else check
        finished, blame = play(settings, input, answer, Path(scratch, "output"))
    reason = reason_of(settings, finished)
    if reason is None and not blame:
        sys.stderr.buffer.write(finished.stderr)
        print(f"the {settings['role']} ended with status {finished.returncode}", file=sys.stderr)
        return 1
    return rule(blame if reason is None else reason, feedback)


if __name__ == "__main__":
    sys.exit(main(json.loads(Path(sys.argv[1]).read_bytes()), sys.argv[2:]))
