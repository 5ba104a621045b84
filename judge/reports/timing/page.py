"""Timings as one self-contained page."""

from collections.abc import Sequence
from pathlib import Path

from judge.model.text import Locale
from judge.reports.pages import stream
from judge.reports.timing import growth_wording, wording
from judge.reports.timing.axes import growth_axes
from judge.timing.compliance import SAFE_SHARE, compliance
from judge.timing.model import Advice, Machine, Timing


def write_page(
    path: Path, timings: Sequence[Timing], advice: Advice | None, machine: Machine, locale: Locale
) -> None:
    stream(
        path,
        "timing/report.html",
        locale=locale,
        timings=timings,
        advice=advice,
        machine=machine,
        words=wording,
        growth_words=growth_wording,
        growth_axes=growth_axes,
        compliance=compliance,
        safe_share=SAFE_SHARE,
    )
