"""Verdicts and their names."""

from enum import StrEnum

from judge.model.text import Text


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"
    SKIPPED = "SKIPPED"
    MISSING = "MISSING"
    INVALID = "INVALID"

    @property
    def label(self) -> Text:
        return _LABELS[self]


_LABELS = {
    Verdict.AC: Text("Accepted", "맞았습니다"),
    Verdict.WA: Text("Wrong answer", "틀렸습니다"),
    Verdict.TLE: Text("Time limit exceeded", "시간 초과"),
    Verdict.MLE: Text("Memory limit exceeded", "메모리 초과"),
    Verdict.OLE: Text("Output limit exceeded", "출력 초과"),
    Verdict.RE: Text("Runtime error", "런타임 에러"),
    Verdict.CE: Text("Compile error", "컴파일 에러"),
    Verdict.JE: Text("Judge error", "채점 오류"),
    Verdict.SKIPPED: Text("Skipped", "건너뜀"),
    Verdict.MISSING: Text("Nothing handed in", "미제출"),
    Verdict.INVALID: Text("Cannot be graded", "채점 불가"),
}
