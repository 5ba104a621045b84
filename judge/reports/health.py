"""What `judge doctor` shows."""

from collections.abc import Sequence

from click import style

from judge.grading.selftest import Health
from judge.model.result import Confinement
from judge.model.text import Locale, Text
from judge.reports.layout import bold, clip, dim, indented, table

_STATUS_COLOURS = {"ok": "green", "failed": "red"}
_LAYERS = {
    "Landlock": Text("which files a program can open", "프로그램이 열 수 있는 파일 제한"),
    "seccomp": Text(
        "sockets, other processes, file permissions", "소켓, 다른 프로세스, 권한 변경 차단"
    ),
    "namespaces": Text("private processes, network and /tmp", "프로세스, 네트워크, /tmp 분리"),
}


def doctor_lines(
    languages: Sequence[Health], confinement: Confinement, locale: Locale
) -> list[str]:
    rows = [
        [health.id, _status(health.status), clip(health.version, 44), dim(health.tool)]
        for health in languages
    ]
    lines = [bold(Text("Languages", "언어").pick(locale)), *indented(table(rows))]
    for health in languages:
        if health.status == "failed":
            lines += indented(["", *f"{health.id}: {health.message}".splitlines()])

    layers = []
    for name, purpose in _LAYERS.items():
        found = next((layer for layer in confinement.layers if layer.startswith(name)), None)
        layers.append(
            [found or name, _status("ok" if found else "missing"), dim(purpose.pick(locale))]
        )
    heading = Text("Confinement", "격리").pick(locale)
    lines += ["", bold(f"{heading}: {confinement.level}"), *indented(table(layers))]
    if confinement.gaps:
        lines += indented(["", Text("Left open:", "막지 못하는 것:").pick(locale)])
        lines += indented([f"- {gap}" for gap in confinement.gaps])
    return lines


def _status(status: str) -> str:
    return style(status, fg=_STATUS_COLOURS.get(status, "yellow"))
