"""The JSON documents. Users script against these names: add to them, and rename none."""

from collections.abc import Mapping
from typing import Any

from msgspec import json

from judge.model.limits import KB, Limits
from judge.model.result import Confinement, Result, TestResult
from judge.model.text import Locale

FORMAT = 1

Json = dict[str, Any]


def document(body: Mapping[str, Any]) -> bytes:
    return json.format(json.encode({"format": FORMAT, **body}), indent=2) + b"\n"


def milliseconds(seconds: float) -> float:
    return round(seconds * 1000, 1)


def result_json(result: Result, locale: Locale) -> Json:
    return {
        "problem": result.problem,
        "submission": result.submission,
        "language": result.language,
        "verdict": result.verdict,
        "score": result.score,
        "max_score": result.max_score,
        "message": result.message.pick(locale),
        "compiler_output": result.compiler_output,
        "notes": [note.pick(locale) for note in result.notes],
        "limits": limits_json(result.limits) if result.limits else None,
        "host": result.site.host,
        "toolchain": result.site.toolchain,
        "confinement": confinement_json(result.site.confinement) if result.site.host else None,
        "groups": [
            {"name": group.name, "score": group.score, "max_score": group.max_score}
            for group in result.groups
        ],
        "tests": [test_json(test, locale) for test in result.tests],
    }


def test_json(test: TestResult, locale: Locale) -> Json:
    return {
        "name": test.name,
        "verdict": test.verdict,
        "time_ms": milliseconds(test.time),
        "wall_ms": milliseconds(test.wall),
        "memory_kb": test.memory // KB,
        "runs": test.runs,
        "message": test.message.pick(locale),
        "hint": test.hint.pick(locale),
        "stderr": test.stderr,
        "credit": test.credit,
        "judge_message": test.judge_message,
        "transcript": [
            {"from": "submission" if remark.by_submission else "interactor", "text": remark.text}
            for remark in test.transcript
        ],
    }


def limits_json(limits: Limits) -> Json:
    return {
        "time_ms": milliseconds(limits.time),
        "memory_kb": limits.memory // KB,
        "output_kb": limits.output // KB,
    }


def confinement_json(confinement: Confinement) -> Json:
    return {"level": confinement.level, "layers": confinement.layers, "open": confinement.gaps}
